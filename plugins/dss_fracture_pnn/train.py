"""`dss train fracture-pnn`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from dss import InputError, training_folder
from dss_fracture_pnn.fit import fit
from dss_fracture_pnn.model import Model
from dss_fracture_pnn.phantoms import LEARNT_WIDTHS, TRAINING, specimens
from dss_fracture_pnn.recipes import Recipe
from dss_fracture_pnn.store import NAME
from dss_fracture_pnn.teeth import Folder, Modality, ModalityOption, Sigma, Spacing, Tooth, from_folder, from_phantom
from dss_training.metrics import Estimate, binary_metrics

FEWEST = 4
"""Teeth of each class; cross-validation needs some to learn from and some to leave out."""


def train(
    folder: Folder = None,
    output: Annotated[Path | None, typer.Option(help="The folder to write the model to.")] = None,
    recipe: Annotated[Recipe, typer.Option(help="'paper' is the published one.")] = Recipe.LINES,
    modality: ModalityOption = None,
    spacing: Spacing = None,
    sigma: Sigma = None,
    teeth: Annotated[int, typer.Option(min=2 * FEWEST, help="How many phantom teeth.")] = 1200,
) -> None:
    """Build a root fracture model from teeth known to be fractured or intact."""
    output = output or training_folder(NAME)
    if folder:
        examples = from_folder(folder, modality, spacing, [recipe])
    else:
        examples = from_phantom(specimens(teeth, TRAINING, LEARNT_WIDTHS), modality or Modality.CBCT, [recipe])
    model, auc = fit_teeth(examples, recipe, sigma)
    path = output / f"{examples[0].modality}.npz"
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{output}: cannot be made: {error.strerror}") from error
    replace(model, simulated=folder is None).save(path)

    used = sum(bool(tooth.lines) for tooth in examples)
    print(f"Learnt from {used} of {len(examples)} teeth as {examples[0].modality}, with sigma {model.sigma:g}.")
    print(f"Cross-validated AUC {auc}." + (" That is no better than chance: do not use it." * (auc.low <= 0.5)))
    home = output.resolve().parent if output.name == NAME else f"the parent of a folder named {NAME} that holds it"
    print(f"Wrote {path}. To turn it on, set DSS_MODELS to {home}")


def fit_teeth(teeth: Sequence[Tooth], recipe: Recipe, sigma: float | None) -> tuple[Model, Estimate]:
    """A model, and its cross-validated AUC."""
    usable = [tooth for tooth in teeth if tooth.lines]
    fractured = np.array([tooth.fractured for tooth in usable], bool)
    if min(fractured.sum(), (~fractured).sum()) < FEWEST:
        raise InputError(
            f"training needs {FEWEST} fractured and {FEWEST} intact teeth, and has {fractured.sum()} and "
            f"{(~fractured).sum()} in which a root was found; periapicals need --modality periapical"
        )
    model, scores = fit([tooth.lines[recipe] for tooth in usable], fractured, recipe, sigma)
    return model, binary_metrics(fractured, scores)["AUC"]
