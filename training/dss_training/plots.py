"""The plots that every plugin's evaluation draws, as PNG files."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from dss import write_file
from dss_training.metrics import Marks, froc

BINS = 5


def plot_froc(images: Sequence[Marks], path: Path, title: str = "") -> None:
    with _axes(path, title, "False marks an image", "Sensitivity") as axes:
        axes.step(*froc(images), where="post")
        axes.set_xlim(left=0)


def plot_calibration(truth: ArrayLike, probabilities: ArrayLike, path: Path, title: str = "") -> None:
    """Each point is a bin of probabilities, labelled with its number of cases."""
    actual, stated = np.asarray(truth, bool), np.asarray(probabilities, float)
    bins = np.minimum((stated * BINS).astype(int), BINS - 1)
    with _axes(path, title, "Stated probability", "Share that was true") as axes:
        axes.plot([0, 1], [0, 1], ":", color="grey")
        for inside in (bins == index for index in np.unique(bins)):
            point = stated[inside].mean(), actual[inside].mean()
            axes.plot(*point, "o", color="C0")
            axes.annotate(str(inside.sum()), point, xytext=(6, -10), textcoords="offset points")


@contextmanager
def _axes(path: Path, title: str, across: str, up: str) -> Iterator[Axes]:
    figure = Figure(figsize=(5, 4.5), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel=across, ylabel=up, ylim=(-0.02, 1.02))
    axes.grid(alpha=0.3)
    yield axes
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, picture.getvalue())
