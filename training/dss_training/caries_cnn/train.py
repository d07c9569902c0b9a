"""`dss train caries-cnn`."""

from pathlib import Path
from typing import Annotated

import typer

from dss import training_folder
from dss_caries_cnn.store import NAME


def train(
    folder: Path,
    output: Annotated[Path | None, typer.Option(help="Where the models and checkpoints go.")] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps, of 12 tiles each.")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Train every network from its public starting weights.")
    ] = False,
    teacher: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="A folder of another model's maps of caries, to learn from."),
    ] = None,
) -> None:
    """Fine-tune the film network on a folder of labelled radiographs. Run it again to resume."""
    from dss_training.caries_cnn.recipe import run

    output = output or training_folder(NAME)
    run(folder, output, steps, from_scratch, teacher)
    typer.echo(f"The models are in {output}. Measure them: dss evaluate {NAME} {folder} --models {output}", err=True)
    if output.name == NAME:
        typer.echo(f"To use them, set DSS_MODELS={output.resolve().parent}", err=True)
    else:
        typer.echo(f"To use them, name that folder {NAME} and set DSS_MODELS to its parent.", err=True)
