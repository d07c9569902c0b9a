"""`dss rules ...`."""

import typer

app = typer.Typer(help="Copy, check, test, compare and exchange the rules.", no_args_is_help=True)
