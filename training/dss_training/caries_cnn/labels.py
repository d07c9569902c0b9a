"""Model-labelled additions to the public films, keyed by the start of each file's SHA-256.

`depths.csv` grades the public caries boxes. `findings.csv` has one row for each thing seen, with its points in pixels:

    film                  no points; the note gives the view, the jaw, and what else was labelled on this film
    tooth                 an outline that starts at the biting surface; the note gives its type, and apex_cut
    apical_lesion         an outline
    implant               an outline
    root_filling, post    a line along the canal; the note of a filling may be short
    caries                a box; the note may be deep or shallow
    crown, instrument, access_cavity, normal_lucency      a box
    apical_doubt, caries_doubt                            a box that is left out of the loss and of the figures

A doubt with the very box of a public label takes its place, which is done on training films only.
A film noted as `twin` seems to show the same mouth as one that is held out, so it is not trained on.
"""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from dss import InputError
from dss_training.films import CORNERS, Film, Label
from dss_training.metrics import LESION_IOU, Marks, box_iou, match_boxes

ALWAYS_LABELLED = frozenset({"apical_lesion", "root_filling", "crown", "implant"})
"""What was looked for on every film that has a `film` row."""
LINES = ("root_filling", "post")
DOUBTFUL = {"caries": "caries_doubt", "apical_lesion": "apical_doubt"}


@cache
def _table(name: str) -> dict[str, list[dict[str, str]]]:
    rows = defaultdict(list)
    for row in csv.DictReader(Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()):
        rows[row["sha256"]].append(row)
    return dict(rows)


def with_added_labels(films: Sequence[Film]) -> list[Film]:
    """The films, with the project's own labels on those that are public ones."""
    return [_with_findings(_with_depths(film)) for film in films]


def _with_depths(film: Film) -> Film:
    rows = _table("depths.csv").get(film.digest, [])
    depths = {tuple(float(row[corner]) for corner in CORNERS): row["depth"] == "deep" for row in rows}
    labels = (replace(label, deep=depths.get(label.box)) if label.deep is None else label for label in film.labels)
    return replace(film, labels=tuple(labels))


def _with_findings(film: Film) -> Film:
    for row in _table("findings.csv").get(film.digest, []):
        notes = frozenset(row["note"].split())
        if row["label"] == "film":
            film = replace(film, notes=film.notes | notes, kinds=film.kinds | ALWAYS_LABELLED | notes & {"caries"})
            film = replace(film, split="unused") if "twin" in notes else film
            continue
        points = np.array(row["points"].split(), float).reshape(-1, 2)
        x0, y0, x1, y1 = np.r_[points.min(0), points.max(0)].tolist()
        drawn = tuple(map(tuple, points.tolist())) if len(points) > 2 or row["label"] in LINES else ()
        deep = "deep" in notes if notes & {"deep", "shallow"} else None
        added = Label(row["label"], (x0, y0, x1, y1), deep, drawn, notes)
        kept = (label for label in film.labels if (DOUBTFUL.get(label.kind), label.box) != (added.kind, added.box))
        film = replace(film, labels=(*kept, added))
    return film


def labelled_teeth(film: Film) -> NDArray[np.uint8] | None:
    """A map in which each tooth has its own value: that of the film's mask, or else its place among the outlines."""
    if film.mask:
        teeth = np.asarray(Image.open(film.mask))
        if teeth.shape != film.shape:
            raise InputError(f"{film.mask}: expected a grey PNG of the same size as its radiograph")
        return teeth.astype(np.uint8)
    if not film.of("tooth"):
        return None
    drawn = Image.new("L", film.shape[::-1])
    for value, tooth in enumerate(film.of("tooth"), 1):
        ImageDraw.Draw(drawn).polygon(tooth.points, value)
    return np.asarray(drawn)


def match_marks(film: Film, kind: str, boxes: ArrayLike, scores: ArrayLike) -> tuple[Marks, NDArray[np.bool_]]:
    """Score marks against a film's labels. Also gives which marks count: a miss on a doubtful place does not."""
    marks = match_boxes(boxes, scores, film.boxes(kind))
    counted = marks.hits | (box_iou(boxes, film.boxes(DOUBTFUL.get(kind, ""))).max(1, initial=0) < LESION_IOU)
    return Marks(marks.scores[counted], marks.hits[counted], marks.targets), counted
