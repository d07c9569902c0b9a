"""`dss evaluate canal-unet`."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from tqdm import tqdm

from dss import Abstain, Finding, InputError, Reading, Scan
from dss_canal_unet.findings import read
from dss_canal_unet.mb2 import THRESHOLD
from dss_canal_unet.tracing import schneider_angle
from dss_training.cbct.canal_cases import Case, folder_cases
from dss_training.cbct.scans import PLACES, UNSEEN_SEEDS, as_scan, find_teeth, tooth_in_jaw
from dss_training.cbct.scenes import tooth_truth
from dss_training.metrics import binary_metrics, table
from dss_training.phantom import KINDS, ScannedTooth, make_tooth, render_cbct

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
    count_right: bool | None = None
    length_errors_mm: list[float] = field(default_factory=list)
    curvature_errors_deg: list[float] = field(default_factory=list)
    names_right: list[bool] = field(default_factory=list)


def evaluate(
    folder: Annotated[Path | None, typer.Argument(help="Holds images/NAME.nii.gz and masks/NAME.nii.gz.")] = None,
    simulate: Annotated[int, typer.Option(min=0, help="Use this many unseen simulated teeth.")] = 0,
    kind: Annotated[str, typer.Option(help=f"Of simulated tooth: {', '.join(PLACES)}.")] = "upper_molar",
    jaws: Annotated[bool, typer.Option(help="Put each simulated tooth in a jaw, and point at it.")] = False,
) -> None:
    """Measure the canals' Dice and, where label 2 marks MB2, how well that canal is found."""
    if bool(folder) == bool(simulate):
        raise InputError("give either a FOLDER to measure on, or --simulate N")
    if kind not in (kinds := PLACES if jaws else KINDS):
        raise InputError(f"--kind is one of {', '.join(kinds)}")
    if folder:
        _report([_score(case, _read(case.scan)) for case in tqdm(folder_cases(folder), "teeth")])
    else:
        score = _score_in_jaw if jaws else _score_alone
        _report([score(UNSEEN_SEEDS + index, kind) for index in tqdm(range(simulate), "teeth")])


def _read(scan: Scan) -> Reading:
    try:
        return read(scan, find_teeth(scan))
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


def _score_alone(seed: int, kind: str) -> Score:
    """A tooth in air or a ridge of bone, on voxels of 0.1 to 0.2 mm, in any axis order and either way up."""
    rng = np.random.default_rng(seed)
    tooth = make_tooth(seed, kind, root_filled=rng.random() < 0.1)
    volume = render_cbct(tooth, seed, voxel=rng.uniform(0.1, 0.2))
    order, flips = rng.permutation(3), tuple(np.flatnonzero(rng.random(3) < 0.5).tolist())
    pixels = np.flip(volume.pixels, flips).transpose(order).copy()
    canals = np.flip(volume.canals, flips).transpose(order)
    to_voxels = np.linalg.inv(np.vstack([volume.pose, [0, 0, 0, 1]]))[2::-1]
    for axis in flips:
        to_voxels[axis] = (0, 0, 0, volume.pixels.shape[axis] - 1) - to_voxels[axis]
    scanned = ScannedTooth(tooth, None, to_voxels[order][::-1])
    return _score_simulated(Scan(pixels, "cbct", (volume.voxel,) * 3), canals, scanned)


def _score_in_jaw(seed: int, kind: str) -> Score:
    scene, index = tooth_in_jaw(seed, kind)
    tooth = scene.teeth[index]
    return _score_simulated(as_scan(scene, tooth), scene.canals * (scene.numbers == index + 1), tooth)


def _score_simulated(scan: Scan, labels: NDArray[np.uint8], scanned: ScannedTooth) -> Score:
    reading, tooth, truth = _read(scan), scanned.tooth, tooth_truth(scanned)
    score = _score(Case(scan, labels, tooth.mb2), reading)
    found, true = np.argwhere(np.asarray(reading.mask)), np.argwhere(labels)
    in_roots = [
        {tuple(voxel) for voxel in voxels[_heights(scanned, voxels) < truth.floor].tolist()} for voxels in (found, true)
    ]
    score.root_dice = 2 * len(set.intersection(*in_roots)) / max(sum(map(len, in_roots)), 1)
    score.width_mm = tooth.mb2_width_mm
    canals = [finding for finding in reading.findings if finding.kind == "canal"]
    score.count_right = len(canals) == len(truth.canals)
    for finding in canals:
        _compare_canal(score, finding, scanned, truth.canals)
    details = reading.findings[-1].details if reading.findings else {}
    if tooth.mb2 and details.get("mb1_mb2_mm") is not None:
        score.joins_right = details["joins"] == tooth.mb2_joins
        first, second = truth.canals["MB1"], truth.canals["MB2"][-15:]
        beside = first[abs(first[:, 2] - second[:, 2:]).argmin(axis=1)]
        score.distance_error_mm = abs(details["mb1_mb2_mm"] - np.linalg.norm((second - beside).mean(axis=0)))
    return score


def _heights(tooth: ScannedTooth, voxels: NDArray[np.intp]) -> NDArray:
    return np.linalg.solve(tooth.to_voxels[:, :3], (voxels[:, ::-1] - tooth.to_voxels[:, 3]).T)[2]


def _compare_canal(score: Score, finding: Finding, tooth: ScannedTooth, paths: dict[str, NDArray]) -> None:
    """With the true canal whose ends are nearest. One that runs into another is measured along both."""
    ends = np.array([finding.details["apex"], finding.details["orifice"]])
    main = {canal.root: canal.name for canal in reversed(tooth.tooth.canals)}
    whole = {}
    for canal in tooth.tooth.canals:
        own, trunk = paths[canal.name], paths[main[canal.root]]
        whole[canal.name] = np.concatenate([trunk[trunk[:, 2] < own[0, 2]], own, trunk[trunk[:, 2] > own[-1, 2]]])
    name = min(whole, key=lambda name: np.linalg.norm(tooth.locate(whole[name][[0, -1]]) - ends, axis=1).sum())
    path = whole[name][::3]
    if finding.details["length_mm"] is not None:
        score.length_errors_mm.append(
            abs(finding.details["length_mm"] - np.linalg.norm(np.diff(path, axis=0), axis=1).sum())
        )
    score.curvature_errors_deg.append(abs(finding.details["curvature_deg"] - schneider_angle(path)))
    if tooth.tooth.kind in ("upper_molar", "lower_molar") and not finding.details["name"].isdigit():
        score.names_right.append(finding.details["name"] in (name, *{"D": ["DB"], "MB": ["M"]}.get(name, [])))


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
    summarise("Error of a canal's length, mm", [error for score in scores for error in score.length_errors_mm])
    summarise("Error of its curvature, degrees", [error for score in scores for error in score.curvature_errors_deg])
    if counts := [score.count_right for score in scores if score.count_right is not None]:
        print(f"The number of canals: {sum(counts)} of {len(counts)} right")
    if names := [right for score in scores for right in score.names_right]:
        print(f"The names of molars' canals: {sum(names)} of {len(names)} right")
    if joins := [score.joins_right for score in scores if score.joins_right is not None]:
        print(f"Whether MB2 joins MB1: {sum(joins)} of {len(joins)} right")
    if judged := [(score.mb2, score.probability) for score in answered if score.mb2 is not None]:
        truth, probabilities = np.array(judged).T
        print(table(binary_metrics(truth, probabilities, threshold=THRESHOLD)))
    for low, high in pairwise(_WIDTHS_MM):
        if found := [(s.probability or 0) >= THRESHOLD for s in scores if s.width_mm and low < s.width_mm <= high]:
            print(f"MB2 of {low} to {high} mm: {sum(found)} of {len(found)} found")
