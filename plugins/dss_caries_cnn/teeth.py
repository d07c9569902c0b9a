"""Separating teeth, and numbering those of a panoramic."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_caries_cnn.pixels import Pixels, Window, resize, sigmoid, standardize, stretch

Network = Callable[[Pixels], list[Pixels]]
Labels = NDArray[np.int32]

SHAPE = (224, 448)
ARCH = (*range(18, 10, -1), *range(21, 29), *range(48, 40, -1), *range(31, 39))
"""FDI numbers from left to right as a panoramic is usually viewed, the upper jaw first."""
TOOTH_SIZES_IN_FILM = 18.5
"""A usual panoramic's width, in square roots of its median tooth's area."""
TOOTH_SIZES_IN_WINDOW = 13.0
UNNUMBERED = 0.01
"""The weight of "this piece is a fragment or an extra tooth" against a number's probability."""


@dataclass(frozen=True, eq=False)
class Dentition:
    """The teeth of a panoramic. Tooth i has the value i + 1 in `labels`, a cut of `window`."""

    window: Window
    labels: Labels
    places: NDArray[np.float64]
    """For each tooth, the probability of each place in `ARCH`."""
    size: float
    """The square root of a typical tooth's area, in the film's pixels."""
    body: Pixels


def separate(body: Pixels, core: Pixels, smallest: float) -> Labels:
    """Give each pixel of a tooth's body to the nearest core of at least `smallest` pixels."""
    cores = _pieces(core > 0.4, smallest)
    inside = (cores > 0) | (body > 0.5) & (nearest(cores)[1] < 2 * smallest**0.5)
    # Neighbours that touch are joined by a weaker bridge, which a higher level breaks.
    for level in (0.55, 0.7, 0.8, 0.9):
        peaks = _pieces(core > level, 1.5 * smallest)
        for label, place in enumerate(ndimage.find_objects(cores), 1):
            mine = cores[place] == label
            parts = peaks[place] * mine
            if len(names := np.unique(parts[parts > 0])) > 1:
                renamed = np.r_[label, cores.max() + np.arange(1, len(names))]
                cores[place][mine] = renamed[np.searchsorted(names, nearest(parts)[0][mine])]
    return nearest(cores)[0] * inside


def _pieces(mask: NDArray[np.bool_], smallest: float) -> Labels:
    labels, _ = ndimage.label(mask)
    kept = np.bincount(labels.ravel()) >= smallest
    kept[0] = False
    return (np.cumsum(kept) * kept)[labels].astype(np.int32)


def nearest(labels: Labels) -> tuple[Labels, NDArray[np.float64]]:
    """For each pixel, the closest label and its distance."""
    if not labels.any():
        return labels, np.full(labels.shape, np.inf)
    distance, where = ndimage.distance_transform_edt(labels == 0, return_indices=True)
    return labels[tuple(where)], distance


def find_teeth(network: Network, pixels: Pixels) -> Dentition:
    """Look at the whole film to find the arch and its scale, then at the arch."""
    whole = Window.whole(pixels)
    width = max(whole.width, 2 * whole.height)
    window = whole.widened(width, width / 2)
    body, core, _ = _look(network, stretch(window.cut(pixels, SHAPE)))
    labels = separate(body, core, 15)
    size = whole.width / TOOTH_SIZES_IN_FILM
    if count := labels.max():
        seen = np.median(np.bincount(labels.ravel())[1:]) ** 0.5 * width / SHAPE[1]
        size *= (seen / size) ** (count / (count + 8))
        arch = extent(labels > 0, window)
        width = max(size * TOOTH_SIZES_IN_WINDOW, 1.1 * arch.width, 2.2 * arch.height)
        window = arch.widened(width, width / 2)
    image = stretch(window.cut(pixels, SHAPE))
    body, core, classes = _look(network, image)
    body_, core_, classes_ = (part[..., ::-1] for part in _look(network, image[:, ::-1]))
    classes = (classes + classes_[np.arange(32).reshape(2, 16)[:, ::-1].ravel()]) / 2
    body = (body + body_) / 2
    labels = separate(body, (core + core_) / 2, 30)
    return Dentition(window, labels, _places(labels, classes), float(size), body)


def extent(mask: NDArray[np.bool_], window: Window) -> Window:
    corners = _corners(mask)
    (x0, y0), (x1, y1) = window.locate(corners, mask.shape).tolist()
    return Window(x0, y0, x1 - x0, y1 - y0)


def _corners(mask: NDArray[np.bool_]) -> tuple[tuple[int, int], tuple[int, int]]:
    rows, columns = np.flatnonzero(mask.any(1)), np.flatnonzero(mask.any(0))
    return (columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)


def _look(network: Network, image: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    (maps,), (classes,) = network(standardize(image)[None])
    body, core = (sigmoid(resize(logits, SHAPE)) for logits in maps)
    odds = np.exp(classes - classes.max(0))
    return body, core, odds / odds.sum(0)


def _places(labels: Labels, classes: Pixels) -> NDArray[np.float64]:
    votes, across = np.zeros((labels.max(), 32)), np.zeros(labels.max())
    for tooth in range(labels.max()):
        rows, columns = np.nonzero(labels == tooth + 1)
        votes[tooth], across[tooth] = classes[:, rows // 4, columns // 4].mean(1), columns.mean()
    places = np.zeros_like(votes)
    upper = votes[:, :16].sum(1) > 0.5
    for jaw, inside in ((slice(0, 16), upper), (slice(16, 32), ~upper)):
        order = np.flatnonzero(inside)[np.argsort(across[inside])]
        places[order, jaw] = in_order(votes[order, jaw])
    return places


def in_order(votes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each tooth's chance of each place, given that places rise along the row and none is taken twice."""

    def sweep(rows: NDArray[np.float64]) -> NDArray[np.float64]:
        """[i, p]: the weight of all ways to seat the first i teeth in the first p places."""
        ways = np.ones((len(rows) + 1, rows.shape[1] + 1))
        for i, row in enumerate(rows):
            ways[i + 1] = UNNUMBERED * ways[i] + np.r_[0, np.cumsum(ways[i, :-1] * row)]
        return ways

    before, after = sweep(votes), sweep(votes[::-1, ::-1])[::-1, ::-1]
    return before[:-1, :-1] * votes * after[1:, 1:] / before[-1, -1]


def outline(mask: NDArray[np.bool_], slices: int = 12) -> NDArray[np.float64]:
    """A polygon of (x, y) points: the two sides of the shape along its long axis, so it spans the roots."""
    (x0, y0), (x1, y1) = _corners(mask)
    points = np.argwhere(mask[y0:y1, x0:x1])[:, ::-1] + (x0 + 0.5, y0 + 0.5)
    centre = points.mean(0)
    axes = np.linalg.eigh((points - centre).T @ (points - centre))[1]
    across, along = ((points - centre) @ axes).T
    stations = np.linspace(along.min() - 0.5, along.max() + 0.5, slices)
    reach = max(1, (stations[1] - stations[0]) / 3)
    bands = [(station, band) for station in stations if len(band := across[np.abs(along - station) <= reach])]
    left = [(band.min() - 0.5, station) for station, band in bands]
    right = [(band.max() + 0.5, station) for station, band in bands]
    return np.array(left + right[::-1]) @ axes.T + centre
