"""The lines that might be a crack, and how those in neighbouring sections join into one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dss_fracture_pnn.sections import PIXEL, Vector

REACH = 5
"""A line is judged with this many sections on either side."""
FLOOR, CEILING = -4.0, 6.0
"""The most that one section counts against or for a crack, as a log-likelihood ratio."""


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

    @cached_property
    def _links(self) -> tuple[NDArray[np.intp], ...]:
        """The pairs of lines that one sheet could pass through, given that roots lean and taper."""
        apart = abs(self.sections[:, None] - self.sections)
        shift = (self.starts - self.starts[:, None]) * PIXEL
        sideways = abs(shift[..., 0] * self.directions[:, 1:] - shift[..., 1] * self.directions[:, :1])
        near = (sideways < 0.3 + 0.22 * apart) & (np.hypot(shift[..., 0], shift[..., 1]) < 0.5 + 0.4 * apart)
        return np.nonzero(near & (apart <= REACH) & (self.directions @ self.directions.T > np.cos(np.radians(28))))

    @property
    def depth(self) -> int:
        """How many sections they span."""
        return int(np.ptp(self.sections)) + 1

    def best_sheet(self, scores: Vector) -> tuple[float, NDArray[np.intp]]:
        """The highest mean score of a run of joined lines, one from each section, and those lines, best first."""
        line, other = self._links
        place = self.sections[other] - self.sections[line] + REACH
        runs = np.full((len(scores), 2 * REACH + 1), FLOOR)
        np.maximum.at(runs, (line, place), scores[other])
        means = np.sort(runs)[:, -self.depth :].mean(axis=1)
        best = means.argmax()
        members = other[(line == best) & (scores[other] >= runs[best, place])]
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
