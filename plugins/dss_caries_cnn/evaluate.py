"""`dss evaluate caries-cnn`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from tqdm import tqdm

from dss import Abstain, Finding, InputError, read_scan
from dss_caries_cnn.findings import OPERATING_POINT, report
from dss_caries_cnn.reader import Reader, open_reader
from dss_caries_cnn.recipe.labels import graded, labelled_teeth
from dss_training import metrics
from dss_training.films import Film, read_films

Figures = Iterator[tuple[str, dict[str, metrics.Estimate]]]


class Split(StrEnum):
    TEST = "test"
    VAL = "val"
    TRAIN = "train"
    ALL = "all"


@dataclass(frozen=True)
class Result:
    """A film and all that was found on it, faint lesions included. An abstention finds nothing."""

    film: Film
    findings: Sequence[Finding]

    def of(self, kind: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind == kind]

    def marks(self, kind: str) -> metrics.Marks:
        found = self.of(kind)
        return metrics.match_boxes([f.box for f in found], [f.probability for f in found], self.film.boxes(kind))


def evaluate(
    folder: Path,
    split: Annotated[Split, typer.Option(help="Use 'all' if no film of the folder was trained on.")] = Split.TEST,
    models: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder written by dss train.")
    ] = None,
    plots: Annotated[Path | None, typer.Option(help="A folder for the FROC and calibration plots.")] = None,
) -> None:
    """Measure the models on a folder of labelled radiographs, with 95% intervals."""
    films = [
        film for film in graded(read_films(folder)) if split in (film.split, Split.ALL) and (film.kinds or film.mask)
    ]
    if not films:
        raise InputError(f"{folder}: no labelled film is in the {split} split; --split all takes every film")
    reader = open_reader(models)
    results = [_read(reader, film) for film in tqdm(films, desc="films", disable=None)]
    for name, panoramic in (("Panoramic", True), ("Intra-oral", False)):
        if chosen := [result for result in results if result.film.panoramic == panoramic]:
            typer.echo(f"{name} films: {len(chosen)}; abstained on {sum(not r.findings for r in chosen)}\n")
            labelled = [result for result in chosen if "caries" in result.film.kinds]
            for title, figures in (*_detection(chosen), *_by_tooth(labelled), *_depth(labelled), *_teeth(chosen)):
                typer.echo(f"{title}\n{metrics.table(figures)}\n")
            if plots and labelled:
                _plot(labelled, plots, name)


def _read(reader: Reader, film: Film) -> Result:
    scan = read_scan(film.path)
    try:
        return Result(film, report(reader.survey(scan), scan, reader.calibration, floor=0).findings)
    except Abstain:
        return Result(film, [])


def _detection(results: Sequence[Result]) -> Figures:
    for kind in ("caries", "restoration"):
        if chosen := [result for result in results if kind in result.film.kinds]:
            marks, groups = [result.marks(kind) for result in chosen], [result.film.group for result in chosen]
            title = f"{sum(m.targets for m in marks)} {kind} boxes, matched at IoU 0.1"
            yield title, metrics.detection_metrics(marks, groups, OPERATING_POINT)


def _by_tooth(results: Sequence[Result]) -> Figures:
    """A tooth is carious if a box's centre lies in it, or nearer to it than to any other."""
    cases = []
    for result in results:
        teeth = result.of("tooth")
        if not teeth:
            continue
        shapes = [np.argwhere(_filled(tooth, result.film)[::4, ::4])[:, ::-1] * 4 for tooth in teeth]
        centres = np.reshape(result.film.boxes("caries"), (-1, 2, 2)).mean(1)
        carious = {np.argmin([np.hypot(*(s - centre).T).min(initial=np.inf) for s in shapes]) for centre in centres}
        for index, tooth in enumerate(teeth):
            score = max((lesion.probability for lesion in result.of("caries") if lesion.within is tooth), default=0)
            cases.append((index in carious, score, result.film.group))
    if cases:
        truth, scores, groups = zip(*cases, strict=True)
        yield (
            f"{len(cases)} teeth found: carious or not",
            metrics.binary_metrics(truth, scores, groups, OPERATING_POINT),
        )


def _graded(results: Sequence[Result]) -> Iterator[tuple[bool, Finding | None, str]]:
    """Each lesion with a depth label, and the listed finding that fits it best."""
    for result in results:
        listed = [lesion for lesion in result.of("caries") if lesion.probability >= OPERATING_POINT]
        for label in result.film.labels:
            if label.deep is not None:
                (overlap,) = metrics.box_iou(label.box, [lesion.box for lesion in listed])
                yield label.deep, listed[overlap.argmax()] if overlap.max(initial=0) >= 0.1 else None, result.film.group


def _depth(results: Sequence[Result]) -> Figures:
    lesions = list(_graded(results))
    for name, deep in (("deep", True), ("shallow", False)):
        if cases := [(bool(found), group) for truth, found, group in lesions if truth == deep]:
            yield f"{len(cases)} {name} lesions", _share("found", cases)
    if matched := [(truth, found.details["deep"], group) for truth, found, group in lesions if found]:
        yield (
            f"{len(matched)} graded lesions found: deep or shallow",
            metrics.binary_metrics(*zip(*matched, strict=True)),
        )


def _share(name: str, cases: Sequence[tuple[bool, str]]) -> dict[str, metrics.Estimate]:
    hits = np.array([hit for hit, _ in cases])
    return metrics.bootstrap(lambda chosen: {name: hits[chosen].mean()}, [group for _, group in cases])


def _teeth(results: Sequence[Result]) -> Figures:
    cases: dict[str, list[tuple[bool, str]]] = {"separated": [], "right number": [], "wrong number": []}
    for result in results:
        if (truth := labelled_teeth(result.film)) is None:
            continue
        areas, matched = np.bincount(truth.ravel()), dict[int, str | None]()
        for tooth in result.of("tooth"):
            common = np.bincount(truth[_filled(tooth, result.film)], minlength=len(areas))
            overlap = common / np.maximum(areas + common.sum() - common, 1)
            matched |= {int(label) + 1: tooth.tooth for label in np.flatnonzero(overlap[1:] >= 0.5)}
        for label in (np.flatnonzero(areas[1:]) + 1).tolist():
            cases["separated"].append((label in matched, result.film.group))
            if result.film.panoramic:
                cases["right number"].append((matched.get(label) == str(label), result.film.group))
                cases["wrong number"].append((matched.get(label) not in (None, str(label)), result.film.group))
    if cases["separated"]:
        figures = {name: _share(name, found)[name] for name, found in cases.items() if found}
        yield f"{len(cases['separated'])} outlined teeth, matched at IoU 0.5", figures


def _filled(tooth: Finding, film: Film) -> NDArray[np.bool_]:
    mask = Image.new("1", film.shape[::-1])
    ImageDraw.Draw(mask).polygon(tooth.outline, 1)
    return np.asarray(mask)


def _plot(results: Sequence[Result], folder: Path, name: str) -> None:
    from dss_training.plots import plot_calibration, plot_froc

    marks = [result.marks("caries") for result in results]
    plot_froc(marks, folder / f"{name.lower()}-froc.png", f"{name} lesions")
    hits, scores = np.concatenate([m.hits for m in marks]), np.concatenate([m.scores for m in marks])
    plot_calibration(hits, scores, folder / f"{name.lower()}-calibration.png", f"{name} lesions")
    if matched := [(truth, found.details["deep"]) for truth, found, _ in _graded(results) if found]:
        deep, stated = zip(*matched, strict=True)
        plot_calibration(deep, stated, folder / f"{name.lower()}-depth-calibration.png", f"{name} lesions: deep")
