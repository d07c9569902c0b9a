"""The options that several commands share."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from dss import InputError, write_file

Rules = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A rules folder. Default: $DSS_RULES, else the shipped rules.")
]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here instead of to stdout.")]
Modality = Annotated[
    Literal["panoramic", "periapical", "bitewing", "cbct"] | None,
    typer.Option(case_sensitive=False, help="Default: what the file states or the image looks like."),
]
Spacing = Annotated[str | None, typer.Option(metavar="MM", help="Millimetres per pixel.")]
Tooth = Annotated[str | None, typer.Option(metavar="T", help="The tooth meant: 'FDI 36', 'Universal 19' or LL6.")]
At = Annotated[str | None, typer.Option(metavar="X,Y[,Z]", help="A pixel in the tooth meant.")]
Mirrored = Annotated[bool, typer.Option("--mirrored", help="Left and right are swapped in the image.")]


def emit(text: str, output: Path | None = None) -> None:
    """A result, to a file or to stdout."""
    if output:
        write_file(output, text)
    else:
        sys.stdout.write(text)
        sys.stdout.flush()


def protect(output: Path | None, *inputs: Path | None) -> None:
    """Refuse to write a result over one of the files that it is made from."""
    if output and output.is_file() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output}: is also an input; write the result to another file")
