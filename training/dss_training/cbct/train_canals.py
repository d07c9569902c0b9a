"""`dss train canal-unet`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from dss import InputError, training_folder
from dss_canal_unet.models import PLUGIN
from dss_training.cbct.canal_cases import folder_cases
from dss_training.cbct.scenes import ScenesFolder, stored_scenes


def train(
    folder: Annotated[Path | None, typer.Argument(help="Holds images/NAME.nii.gz and masks/NAME.nii.gz.")] = None,
    output: Annotated[Path | None, typer.Option(help="Where the models go.")] = None,
    simulate: Annotated[int, typer.Option(min=0, help="Train from scratch on this many simulated scans.")] = 0,
    scenes: ScenesFolder = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps for each network.")] = None,
) -> None:
    """Fine-tune on a clinic's teeth: the U-Net on any label above 0, and the MB2 CNN if label 2 marks MB2."""
    if bool(folder) == bool(simulate):
        raise InputError("give either a FOLDER to fine-tune on, or --simulate N")
    cases = folder_cases(folder) if folder else None
    from dss_training.cbct import canal_recipe

    output = output or training_folder(PLUGIN)
    if cases is None:
        names = canal_recipe.from_scratch(stored_scenes(scenes or output / "scenes", simulate), output, steps)
    else:
        names = canal_recipe.fine_tune(cases, output, steps)
    print(f"Wrote {', '.join(names)} to {output}. To use them, set DSS_MODELS={output.parent}", file=sys.stderr)
