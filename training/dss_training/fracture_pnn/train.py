"""`dss train fracture-pnn`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from unittest.mock import patch

import numpy as np
import typer

from dss import InputError, training_folder
from dss_fracture_pnn.model import Model
from dss_fracture_pnn.recipes import Recipe
from dss_fracture_pnn.store import NAME
from dss_training.fracture_pnn.drawn_cracks import DRAWN_HELP, labelled, periapicals
from dss_training.fracture_pnn.fit import fit
from dss_training.fracture_pnn.labelled_teeth import (
    Folder,
    LabelledTooth,
    Modality,
    ModalityOption,
    Sigma,
    Spacing,
    from_folder,
    from_phantom,
    recipes_for,
)
from dss_training.fracture_pnn.phantoms import LEARNT_WIDTHS, TRAINING, VARIED, specimens
from dss_training.metrics import Estimate, binary_metrics

FEWEST = 4
"""Teeth of each class; cross-validation needs some to learn from and some to leave out."""
PRIOR_ODDS = 1 / 3
"""Of a fracture, for a CBCT model from the phantom. It then flags one simulated intact tooth in 50."""


def train(
    folder: Folder = None,
    output: Annotated[Path | None, typer.Option(help="The folder to write the model to.")] = None,
    recipe: Annotated[
        Recipe | None, typer.Option(help="By default 'network' for CBCT and 'lines' for periapicals.")
    ] = None,
    modality: ModalityOption = None,
    spacing: Spacing = None,
    sigma: Sigma = None,
    teeth: Annotated[int, typer.Option(min=2 * FEWEST, help="How many phantom teeth.")] = 400,
    drawn: Annotated[bool, typer.Option(help=DRAWN_HELP)] = False,
    network: Annotated[
        Path | None, typer.Option(help="canal-unet's sections.pt, from which to make the U-Net.")
    ] = None,
) -> None:
    """Build a root fracture model from teeth known to be fractured or intact."""
    output = output or training_folder(NAME)
    recipes = [recipe] if recipe else [Recipe.NETWORK, Recipe.LINES]
    if network or (folder and drawn):
        examples = _with_new_network(network, folder if drawn else None, output, teeth)
        recipe, folder = Recipe.NETWORK, None
    elif folder:
        examples = from_folder(folder, modality, spacing, recipes)
    else:
        examples = from_phantom(specimens(teeth, TRAINING, LEARNT_WIDTHS, VARIED), modality or Modality.CBCT, recipes)
    model, auc = fit_teeth(examples, recipe or recipes_for(examples[0].modality)[0], sigma)
    if examples[0].specimen and examples[0].modality == Modality.CBCT:
        model = replace(model, calibration=model.calibration + np.array([0, np.log(PRIOR_ODDS)]))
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


@patch.dict(os.environ)
def _with_new_network(weights: Path | None, films: Path | None, output: Path, count: int) -> list[LabelledTooth]:
    """Write a U-Net to `output`, and give simulated cracks as it sees them."""
    if output.name != NAME:
        raise InputError(f"--output must be a folder named {NAME}, so that the new U-Net can be used for the PNN")
    output.mkdir(parents=True, exist_ok=True)
    os.environ["DSS_MODELS"] = str(output.parent)
    if films:
        from dss_training.fracture_pnn.film_network import train_film_network

        train_film_network(periapicals(films, "train"), output / "periapical.tflite")
        return [tooth for tooth, _ in labelled(periapicals(films, "val"), draws=3)]
    import torch

    from dss_training.cbct import sections

    model = sections.network()
    model.load_state_dict(torch.load(weights))
    sections.export_maps(model, [sections.BODY, sections.CRACK], output / "cbct.tflite")
    return from_phantom(specimens(count, TRAINING, LEARNT_WIDTHS, VARIED), Modality.CBCT, [Recipe.NETWORK])


def fit_teeth(teeth: Sequence[LabelledTooth], recipe: Recipe, sigma: float | None) -> tuple[Model, Estimate]:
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
