"""The lines that might be a crack, and how those in neighbouring sections join into one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Vector = NDArray[np.floating]

PIXEL = 0.1
"""Millimetres, in the sections that are searched for lines."""
STEP = 0.5
"""Millimetres between sections, each of which averages a slab as thick."""
REACH = 5
"""A line is judged with this many sections on either side."""
FLOOR, CEILING = -4.0, 6.0
"""The most that one section counts against or for a crack, as a log-likelihood ratio."""
_SIDEWAYS_MM, _SHIFT_MM = (0.3, 0.22), (0.5, 0.4)
"""How far apart two lines of one crack may start, across them and in all: at least, and more for each section."""
_TURN_DEGREES = 28


@dataclass(frozen=True, eq=False)
class Lines:
    """One tooth's candidates, a row each. The first feature grows with how much a line looks like a crack."""

    features: Vector
    sections: NDArray[np.intp]
    starts: Vector
    """(y, x) in the section."""
    directions: Vector
    ends: Vector
    """Both ends, (line, 2, 3), as (z, y, x) in the scan's pixels."""

    @classmethod
    def single(cls, features: Vector, ends: Vector) -> "Lines":
        """One candidate that stands for the whole tooth."""
        return cls(features[None], np.zeros(1, np.intp), np.zeros((1, 2)), np.eye(1, 2), ends[None])

    @cached_property
    def _links(self) -> tuple[NDArray[np.intp], ...]:
        """The pairs of lines that one sheet could pass through, given that roots lean and taper."""
        apart = abs(self.sections[:, None] - self.sections)
        shift = (self.starts - self.starts[:, None]) * PIXEL
        sideways = abs(shift[..., 0] * self.directions[:, 1:] - shift[..., 1] * self.directions[:, :1])
        near = sideways < _SIDEWAYS_MM[0] + _SIDEWAYS_MM[1] * apart
        near &= np.hypot(shift[..., 0], shift[..., 1]) < _SHIFT_MM[0] + _SHIFT_MM[1] * apart
        parallel = self.directions @ self.directions.T > np.cos(np.radians(_TURN_DEGREES))
        return np.nonzero(near & parallel & (apart <= REACH))

    @property
    def depth(self) -> int:
        """How many sections they span."""
        return int(np.ptp(self.sections)) + 1

    def best_sheet(self, scores: Vector) -> tuple[float, NDArray[np.intp]]:
        """The highest mean score of a run of joined lines, one from each section, and those lines, best first."""
        line, other = self._links
        offset = self.sections[other] - self.sections[line] + REACH
        runs = np.full((len(scores), 2 * REACH + 1), FLOOR)
        np.maximum.at(runs, (line, offset), scores[other])
        means = np.sort(runs)[:, -self.depth :].mean(axis=1)
        best = means.argmax()
        members = other[(line == best) & (scores[other] >= runs[best, offset])]
        return float(means[best]), members[np.argsort(-scores[members], kind="stable")]

    def continuing(self, members: NDArray[np.intp], wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The wanted lines that join these, near or far; or else the first of these."""
        line, other = self._links
        joined = np.isin(np.arange(len(wanted)), members) & wanted
        for _ in range(self.depth // REACH):
            joined[other[joined[line] & wanted[other]]] = True
        return np.flatnonzero(joined) if joined.any() else members[:1]


def strongest(scores: Vector, places: NDArray, count: int, apart: float) -> list[int]:
    """The indices of the highest scores whose places are at least `apart` pixels from each other."""
    left, best = scores.copy(), list[int]()
    while len(best) < count and left.max() > -np.inf:
        best.append(int(left.argmax()))
        left[np.linalg.norm(places - places[best[-1]], axis=1) < apart] = -np.inf
    return best
