"""Listening, and running the application on uvicorn."""

import contextlib
import gc
import logging
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from dss import InputError, analyze
from dss.service.access import HOW_TO_MAKE_ONE, is_loopback
from dss.service.app import EXAMPLES
from dss.service.connection import TimedConnection
from dss.service.guard import log
from dss.service.live_rules import LiveRules
from dss.service.state import Service

CONNECTIONS = 256
"""Beyond these, uvicorn answers 503."""
SWITCH_SECONDS = 0.0005
"""How long a plugin's Python may keep the interpreter from the thread that answers requests."""


def serve(app: FastAPI, host: str, port: int, certificate: Path | None, edit_token: str | None, browse: bool) -> None:
    """Serve until interrupted. `edit_token` is one to print in the link to the editor."""
    service: Service = app.state.service
    if not (service.access.token or is_loopback(host)):
        raise InputError(f"other machines can reach {host}, so it needs a token in DSS_TOKEN; {HOW_TO_MAKE_ONE}")
    config = configure(app, certificate)
    listener = listen(host, port)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http{'s' if certificate else ''}://{name}:{listener.getsockname()[1]}"
    _announce(url, service.rules, edit_token)
    for source in service.tray.sources:
        log.info("Films come from %s.", source)
    if not (certificate or is_loopback(host)):
        log.warning("Without --certificate, charts and tokens cross the network unencrypted.")
    if browse:  # on a thread, as some browsers return only when they are closed
        threading.Thread(target=webbrowser.open, args=[f"{url}/"], daemon=True).start()
    threading.Thread(target=_load_models, args=[service], daemon=True).start()
    gc.freeze()  # else the collector keeps walking through all that Numba has loaded
    sys.setswitchinterval(SWITCH_SECONDS)
    uvicorn.Server(config).run([listener])


def _load_models(service: Service) -> None:
    """Read the example, so that the day's first film does not wait. A fault is reported when a film meets it."""
    with contextlib.suppress(InputError):
        analyze(EXAMPLES / "periapical.png", host=service.host)


def configure(app: FastAPI, certificate: Path | None = None) -> uvicorn.Config:
    config = uvicorn.Config(
        app,
        http=TimedConnection,
        ws="none",
        log_config=None,  # its own would close every logging handler in the process
        log_level="warning",
        access_log=False,  # a caller can put anything in a URL
        proxy_headers=False,
        server_header=False,
        limit_concurrency=CONNECTIONS,
        timeout_graceful_shutdown=10,
        ssl_certfile=certificate,
    )
    try:
        config.load()
    except OSError as error:
        raise InputError(f"{certificate}: expected a PEM file with a certificate and its private key") from error
    return config


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}; try another --port") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer's body waits 40 ms for an ACK
    return listener


def _announce(url: str, rules: LiveRules, edit_token: str | None) -> None:
    log.info("Chairside page: %s/", url)
    if rules.shipped:
        log.info("Rule editor:    %s/editor", url)
        log.info("The shipped rules are read-only. To edit: dss rules init my-rules; dss serve --rules my-rules")
    else:
        log.info("Rule editor:    %s/editor%s", url, f"#token={edit_token}" if edit_token else "")
