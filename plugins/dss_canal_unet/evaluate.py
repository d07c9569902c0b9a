"""`dss evaluate canal-unet`."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from tqdm import tqdm

from dss import Abstain, InputError, Reading, Scan
from dss_canal_unet.cases import Case, folder_cases
from dss_canal_unet.findings import read
from dss_canal_unet.mb2 import THRESHOLD
from dss_training.metrics import binary_metrics, table
from dss_training.phantom import KINDS, LABELS, Volume, make_tooth, render_cbct

_FIRST_SEED = 10**6
"""Training draws its teeth at random from 2 ** 62 seeds, so these are unseen."""
_WIDTHS_MM = (0, 0.12, 0.2, 0.3, 1)


@dataclass
class Score:
    """The plugin's answer on one tooth, beside the truth. What is not known is None."""

    dice: float
    """Over the slices that the true mask reaches; 0 on an abstention."""
    mb2: bool | None
    probability: float | None = None
    root_dice: float | None = None
    """The same below the chamber."""
    width_mm: float | None = None
    joins_right: bool | None = None
    distance_error_mm: float | None = None


def evaluate(
    folder: Annotated[Path | None, typer.Argument(help="Holds images/NAME.nii.gz and masks/NAME.nii.gz.")] = None,
    simulate: Annotated[int, typer.Option(min=0, help="Use this many unseen simulated teeth.")] = 0,
    kind: Annotated[str, typer.Option(help=f"Of simulated tooth: {', '.join(KINDS)}.")] = "upper_molar",
) -> None:
    """Measure the canals' Dice and, where label 2 marks MB2, how well that canal is found."""
    if bool(folder) == bool(simulate):
        raise InputError("give either a FOLDER to measure on, or --simulate N")
    if kind not in KINDS:
        raise InputError(f"--kind is one of {', '.join(KINDS)}")
    if folder:
        _report([_score(case, _read(case.scan)) for case in tqdm(folder_cases(folder), "teeth")])
    else:
        _report([_score_phantom(_FIRST_SEED + index, kind) for index in tqdm(range(simulate), "teeth")])


def _read(scan: Scan) -> Reading:
    try:
        return read(scan)
    except Abstain:
        return Reading([], mask=np.zeros(scan.pixels.shape, np.uint8))


def _dice(found: NDArray, truth: NDArray) -> float:
    """Over the slices in which `truth` marks anything, since a clinic's mask may cover the roots alone."""
    marked = truth.any(axis=(1, 2))
    found, truth = found[marked] > 0, truth[marked] > 0
    return float(2 * (found & truth).sum() / max(found.sum() + truth.sum(), 1))


def _score(case: Case, reading: Reading) -> Score:
    probability = next((finding.probability for finding in reading.findings if finding.kind == "mb2_canal"), None)
    return Score(_dice(np.asarray(reading.mask), case.labels), case.mb2, probability)


def _score_phantom(seed: int, kind: str) -> Score:
    """A tooth in air or bone, on voxels of 0.1 to 0.2 mm, in any axis order and either way up."""
    rng = np.random.default_rng(seed)
    tooth = make_tooth(seed, kind, root_filled=rng.random() < 0.1)
    volume = render_cbct(tooth, seed, voxel=rng.uniform(0.1, 0.2))
    order, flips = rng.permutation(3), tuple(np.flatnonzero(rng.random(3) < 0.5).tolist())
    scan = Scan(np.flip(volume.pixels, flips).transpose(order).copy(), "cbct", (volume.voxel,) * 3)
    reading = _read(scan)
    mask = np.flip(np.asarray(reading.mask).transpose(np.argsort(order)), flips)
    score = _score(Case(scan, volume.canals, tooth.mb2), Reading(reading.findings, mask=mask))
    floor = np.argmax((volume.canals == LABELS["chamber"]).any(axis=(1, 2)))
    score.root_dice, score.width_mm = _dice(mask[:floor], volume.canals[:floor]), tooth.mb2_width_mm
    details = reading.findings[-1].details if reading.findings else {}
    if tooth.mb2 and details.get("mb1_mb2_mm") is not None:
        score.joins_right = details["joins"] == tooth.mb2_joins
        score.distance_error_mm = abs(details["mb1_mb2_mm"] - _orifice_distance(volume))
    return score


def _orifice_distance(volume: Volume) -> float:
    """Between the centres of MB1 and MB2, over the top 1.5 mm of MB2."""
    first, second = (np.argwhere(volume.canals == LABELS[name]) * volume.voxel for name in ("MB1", "MB2"))
    top = second[:, 0].max()
    one, two = (points[np.abs(points[:, 0] - top + 0.75) <= 0.75, 1:].mean(axis=0) for points in (first, second))
    return float(np.linalg.norm(one - two))


def _report(scores: list[Score]) -> None:
    def summarise(title: str, values: list) -> None:
        if known := [value for value in values if value is not None]:
            low, median, high = np.percentile(known, [10, 50, 90])
            print(
                f"{title}: mean {np.mean(known):.3f}, median {median:.3f}, 10th to 90th centile {low:.2f} to {high:.2f}"
            )

    answered = [score for score in scores if score.probability is not None]
    print(f"{len(scores)} teeth, {len(answered)} with an MB2 answer")
    summarise("Dice", [score.dice for score in scores])
    summarise("Dice below the chamber", [score.root_dice for score in scores])
    summarise("Error of the MB1 to MB2 distance, mm", [score.distance_error_mm for score in scores])
    if joins := [score.joins_right for score in scores if score.joins_right is not None]:
        print(f"Whether MB2 joins MB1: {sum(joins)} of {len(joins)} right")
    if judged := [(score.mb2, score.probability) for score in answered if score.mb2 is not None]:
        truth, probabilities = np.array(judged).T
        print(table(binary_metrics(truth, probabilities, threshold=THRESHOLD)))
    for low, high in pairwise(_WIDTHS_MM):
        if found := [(s.probability or 0) >= THRESHOLD for s in scores if s.width_mm and low < s.width_mm <= high]:
            print(f"MB2 of {low} to {high} mm: {sum(found)} of {len(found)} found")
