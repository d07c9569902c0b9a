"""The `dss` command. Each subcommand imports what it needs when it runs."""

import gc
import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import dss
from dss.cli import batch, diagnose, plugins, rules, serve

BAD_INPUT = 2

# Pretty tracebacks are off because they can print local variables, and so patient data.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (diagnose.diagnose, diagnose.analyze, diagnose.template, batch.batch, serve.serve, plugins.plugins):
    app.command()(_command)
for _delegating in (plugins.train, plugins.evaluate):
    app.command(context_settings=plugins.PASS_THROUGH)(_delegating)
app.add_typer(rules.app, name="rules")


def _version(wanted: bool) -> None:
    if wanted:
        print(f"dss {dss.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Decision support for dentists. Exit status: 0 an answer, 2 bad input, 1 anything else."""


def main(arguments: Sequence[str] | None = None) -> None:
    gc.freeze()  # the libraries live until exit, so the collector need not walk them again and again
    gc.set_threshold(50_000)  # nor the rules, while they are being built
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(arguments, prog_name="dss")
    except dss.InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
