"""Labelled teeth, from a clinic's folder or from the phantom, reduced to their lines."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast

import typer
from tqdm import tqdm

import dss
from dss import Abstain, Host, InputError, Scan, read_scan
from dss.host.placement import FilmTeeth
from dss_fracture_pnn.film_network import lines_by_tooth
from dss_fracture_pnn.lines import Lines
from dss_fracture_pnn.recipes import Recipe, describe, locate
from dss_training.cbct.scans import find_teeth
from dss_training.fracture_pnn.phantoms import Specimen

CLUTTER = {"thumbs.db", "desktop.ini"}


class Modality(StrEnum):
    CBCT = "cbct"
    PERIAPICAL = "periapical"


Folder = Annotated[
    Path | None, typer.Argument(help="Holds fractured/ and intact/, one scan a tooth. Without it, the phantom.")
]
ModalityOption = Annotated[Modality | None, typer.Option(help="For files that do not say; CBCT if not given.")]
Spacing = Annotated[float | None, typer.Option(help="Millimetres a pixel, for files that do not say.")]
Sigma = Annotated[
    float | None, typer.Option(min=0.001, max=100, help="The kernel's width. By default chosen on the training teeth.")
]


@dataclass(frozen=True, eq=False)
class LabelledTooth:
    fractured: bool
    modality: str
    lines: dict[str, Lines]
    """By recipe; empty where no root was found."""
    specimen: Specimen | None = None


def recipes_for(modality: str) -> list[Recipe]:
    """Those that can learn from labelled teeth, the best first."""
    return list(Recipe) if modality == Modality.CBCT else [Recipe.LINES, Recipe.PAPER]


def from_phantom(specimens: Iterable[Specimen], modality: Modality, recipes: Sequence[str]) -> list[LabelledTooth]:
    teeth = []
    for specimen in tqdm(list(specimens), f"simulating {modality}", unit="tooth", disable=None):
        scan = specimen.cbct() if modality == Modality.CBCT else specimen.periapical()
        teeth.append(
            LabelledTooth(specimen.width > 0, modality, _lines(scan, recipes, f"tooth {specimen.seed}"), specimen)
        )
    return teeth


def from_folder(
    folder: Path, modality: Modality | None, spacing: float | None, recipes: Sequence[str]
) -> list[LabelledTooth]:
    labelled = [(path, name == "fractured") for name in ("fractured", "intact") for path in _scans(folder, name)]
    teeth: list[LabelledTooth] = []
    for path, fractured in tqdm(labelled, "reading", unit="tooth", disable=None):
        scan = read_scan(path, modality=cast(dss.Modality | None, modality and modality.value), spacing=spacing)
        scan = replace(scan, modality="cbct") if scan.modality == "unknown" else scan
        if scan.modality not in list(Modality) or (teeth and scan.modality != teeth[0].modality):
            raise InputError(f"{path}: is a {scan.modality} image; give all CBCT or all periapicals")
        if not set(recipes) & set(recipes_for(scan.modality)):
            raise InputError(f"periapicals are learnt with --recipe {' or '.join(recipes_for(scan.modality))}")
        teeth.append(LabelledTooth(fractured, scan.modality, _lines(scan, recipes, str(path))))
    return teeth


def _scans(folder: Path, name: str) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    homes = [home for home in folder.iterdir() if home.name.lower() == name and home.is_dir()]
    paths = [
        path for home in homes for path in home.iterdir() if path.name[0] != "." and path.name.lower() not in CLUTTER
    ]
    if not paths:
        raise InputError(f"{folder}: has no scans in {name}/; it needs the folders fractured/ and intact/")
    return sorted(paths)


def _lines(scan: Scan, recipes: Sequence[str], name: str) -> dict[str, Lines]:
    try:
        root = locate(scan, find_teeth(scan))
        lines = {recipe: describe(scan, root, recipe) for recipe in recipes if recipe in recipes_for(scan.modality)}
    except Abstain as reason:
        tqdm.write(f"{name}: {reason}", sys.stderr)
        return {}
    if scan.modality == "periapical" and {Recipe.NETWORK, Recipe.PAPER} <= set(recipes):
        # The shipped model is being measured too, and it reads the teeth that caries-cnn finds.
        middle = FilmTeeth(Host().analyze(scan, only=["caries-cnn"])).aimed[:1]
        with suppress(Abstain):
            (lines[Recipe.NETWORK],) = lines_by_tooth(scan, middle).values()
    return lines
