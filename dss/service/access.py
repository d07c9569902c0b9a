"""Who may call the service, and under which names."""

import ipaddress
import re
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from dss import InputError

SHORTEST_TOKEN = 16
HOW_TO_MAKE_ONE = 'python -c "import secrets; print(secrets.token_urlsafe())" makes one'

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


def is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


@dataclass(frozen=True, repr=False)
class Access:
    """Without a `token`, anyone on this machine may diagnose. Without an `edit_token`, nobody may change the rules."""

    token: str | None = None
    edit_token: str | None = None
    names: Collection[str] = ()
    """Host names by which the service is reached, besides localhost and IP addresses."""

    def __post_init__(self) -> None:
        for token in (self.token, self.edit_token):
            if token and not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},}}", token):
                raise InputError(f"a token needs {SHORTEST_TOKEN} or more ASCII characters; {HOW_TO_MAKE_ONE}")
        if self.token and self.token == self.edit_token:
            raise InputError("the edit token must differ from the token, as changing rules is a separate right")
        if self.names and not self.token:
            raise InputError(f"--allow-host lets other machines in, so it needs DSS_TOKEN; {HOW_TO_MAKE_ONE}")

    def check_host(self, headers: Mapping[str, str]) -> None:
        """Refuse a name that some web site could have pointed at this machine."""
        match = _HOST.fullmatch(headers.get("host", "").lower())
        name = (match[1] or match[2]) if match else ""
        if not (is_loopback(name) or (self.token and (_address(name) or name in map(str.lower, self.names)))):
            raise HTTPException(403, "the service does not answer to this host name; --allow-host adds one")

    def check_origin(self, headers: Mapping[str, str]) -> None:
        """Refuse what another web site sends through the user's browser, other than a link that the user follows."""
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower().partition("://")[2] != headers["host"].lower()
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or (embedded and headers.get("sec-fetch-mode") != "navigate"):
            raise HTTPException(403, "other web sites may not call this service")

    def check_token(self, headers: Mapping[str, str]) -> None:
        if self.token and not (_bears(headers, self.token) or self.may_edit(headers)):
            raise HTTPException(401, "send the token as 'Authorization: Bearer TOKEN'", {"WWW-Authenticate": "Bearer"})

    def may_edit(self, headers: Mapping[str, str]) -> bool:
        return bool(self.edit_token and _bears(headers, self.edit_token))


def _bears(headers: Mapping[str, str], token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), token.encode())
