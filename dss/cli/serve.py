"""`dss serve`."""

from pathlib import Path
from typing import Annotated

import typer

from dss.cli.options import Rules


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    rules: Rules = None,
    token: Annotated[str | None, typer.Option(envvar="DSS_TOKEN", help="What every caller must send.")] = None,
    edit_token: Annotated[
        str | None,
        typer.Option(envvar="DSS_EDIT_TOKEN", help="The right to change rules. Default: a new one, printed."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name to answer to; may be repeated.")
    ] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="PEM", help="Serve HTTPS with this certificate and its private key.")
    ] = None,
    max_upload: Annotated[int, typer.Option(min=1, metavar="MB", help="The largest request with an image.")] = 256,
) -> None:
    """Serve the chairside page, the rule editor, the HTTP API and CDS Hooks."""
    from dss.service import server

    server.serve(host, port, rules, token, edit_token, allow_host or (), certificate, max_upload)
