"""Connected regions of small maps. These take NumPy alone, since importing SciPy costs as much as reading a film."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Region:
    """Some pixels of a map. Index the map with `region.cells` to get their values."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def cells(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return self.rows, self.columns

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """The (x, y) centre of each pixel."""
        return np.column_stack([self.columns, self.rows]).astype(float) + 0.5

    @cached_property
    def corners(self) -> NDArray[np.float64]:
        """The top left and bottom right (x, y) of its box."""
        return np.array([[self.columns.min(), self.rows.min()], [self.columns.max() + 1, self.rows.max() + 1]], float)

    def where(self, kept: Mask) -> "Region":
        return Region(self.rows[kept], self.columns[kept])

    def distance(self, other: "Region") -> float:
        """Between the nearest two pixels, to within a pixel or two."""
        own, others = (region.points[(region.rows % 2 == 0) & (region.columns % 2 == 0)] for region in (self, other))
        return float(np.hypot(*(own[:, None] - others).T).min(initial=np.inf))

    def outline(self, slices: int = 12) -> NDArray[np.float64]:
        """A polygon of (x, y) points: the two sides of the shape along its long axis, so it spans a tooth's roots."""
        centre = self.points.mean(0)
        offsets = self.points - centre
        axes = np.linalg.eigh(offsets.T @ offsets)[1]
        across, along = (offsets @ axes).T
        stations = np.linspace(along.min() - 0.5, along.max() + 0.5, slices)
        bands = np.abs(along - stations[:, None]) <= max(1, (stations[1] - stations[0]) / 3)
        stations, bands = stations[bands.any(1)], bands[bands.any(1)]
        left = np.column_stack([np.where(bands, across, np.inf).min(1) - 0.5, stations])
        right = np.column_stack([np.where(bands, across, -np.inf).max(1) + 0.5, stations])
        return np.vstack([left, right[::-1]]) @ axes.T + centre


def components(mask: Mask, smallest: float = 1) -> Labels:
    """Label the 4-connected regions of at least `smallest` pixels, from 1."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(mask.shape) * mask
    joined = mask[1:] & mask[:-1] & (starts[1:] | starts[:-1])
    above, below = runs[:-1][joined], runs[1:][joined]
    # Union-find over the horizontal runs, with all pairs merged at once.
    roots = np.arange(runs.max(initial=0) + 1)
    while (roots[above] != roots[below]).any():
        first, second = roots[above], roots[below]
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    kept = np.bincount(roots[runs[mask]], minlength=len(roots)) >= max(smallest, 1)
    return (np.cumsum(kept, dtype=np.int32) * kept)[roots][runs]


def regions(labels: Labels) -> Iterator[Region]:
    """The pixels of each label, in the order of the labels."""
    rows, columns = np.nonzero(labels)
    values = labels[rows, columns]
    order = np.argsort(values, kind="stable")
    for part in np.split(order, np.flatnonzero(np.diff(values[order])) + 1) if len(order) else ():
        yield Region(rows[part], columns[part])


def grow(labels: Labels, allowed: Mask, steps: int) -> Labels:
    """Spread each label by up to `steps` pixels into the `allowed` pixels that have none."""
    padded, width = np.pad(labels, 1), labels.shape[1] + 2
    flat, empty = padded.ravel(), np.flatnonzero(np.pad(allowed & (labels == 0), 1))
    for _ in range(steps):
        nearby = np.maximum.reduce([flat[empty + step] for step in (-1, 1, -width, width)])
        if not nearby.any():
            break
        flat[empty] = nearby
        empty = empty[nearby == 0]
    return padded[1:-1, 1:-1]
