"""Model-labelled additions to the public films: lesion depths and the teeth of periapicals, keyed by file hash."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from dss import InputError
from dss_training.films import CORNERS, Film


@cache
def _table(name: str) -> dict[str, list[dict[str, str]]]:
    rows = defaultdict(list)
    for row in csv.DictReader(Path(__file__).with_name(name).read_text().splitlines()):
        rows[row["sha256"]].append(row)
    return dict(rows)


def graded(films: Sequence[Film]) -> list[Film]:
    """The films, with a depth on each lesion that was graded."""
    result = []
    for film in films:
        rows = _table("depths.csv").get(film.digest, [])
        depths = {tuple(float(row[corner]) for corner in CORNERS): row["depth"] == "deep" for row in rows}
        labels = (replace(label, deep=depths.get(label.box)) if label.deep is None else label for label in film.labels)
        result.append(replace(film, labels=tuple(labels)))
    return result


def labelled_teeth(film: Film) -> NDArray[np.uint8] | None:
    """A map in which each tooth has its own value, where anyone drew one."""
    if film.mask:
        teeth = np.asarray(Image.open(film.mask))
        if teeth.shape != film.shape:
            raise InputError(f"{film.mask}: expected a grey PNG of the same size as its radiograph")
        return teeth.astype(np.uint8)
    if film.digest not in _table("outlines.csv"):
        return None
    drawn = Image.new("L", film.shape[::-1])
    for label, row in enumerate(_table("outlines.csv")[film.digest], 1):
        ImageDraw.Draw(drawn).polygon([int(value) for value in row["outline"].split()], label)
    return np.asarray(drawn)
