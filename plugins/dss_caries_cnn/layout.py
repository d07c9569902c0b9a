"""Finding the films in a picture: inside margins, on a mount or a light box, or among the panels of a screenshot."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dss_caries_cnn.pixels import Pixels, quantiles, reduce
from dss_caries_cnn.regions import Region, components, regions

SAME_GREY = 0.012
BLANK, BUSY = 0.004, 0.3
"""Shares of a line that differ from its usual grey. Between the two lies a toolbar, or the tips of some cusps."""
STRAIGHT_EDGE = 0.4
"""The least jump in that share at the edge of a film."""
SAMPLES = 200
SMALLEST_SIDE = 48
SMALLEST_SHARE = 0.2
"""Of the largest film's area. Smaller parts are thumbnails or labels."""
FILM_ASPECT, STRIP_ASPECT = 2.1, 4
"""Sides of an intra-oral film differ by less than the first ratio. Past the second it is a bar or a panel."""
MAXIMUM_FILMS = 40
MAXIMUM_DEPTH = 8
GROUND_CELLS, CELL_SAMPLES = 200, 3
"""A light box is looked for on a grid of about this many cells along the picture, each a mean of 3 x 3 pixels."""
SMOOTH_STEP = 0.02
"""Neighbouring cells of a light box differ by less."""
SMALLEST_GROUND, SMALLEST_ISLAND = 0.1, 0.03
"""Shares of the picture."""
STRAIGHT, STRAIGHT_SIDES = 0.4, 3
"""Half of a straight side lies within this many cells of a line. A film's air may merge with a dark ground."""


class Box(NamedTuple):
    x0: int
    y0: int
    x1: int
    y1: int

    @property
    def area(self) -> int:
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    @property
    def aspect(self) -> float:
        """The longer side over the shorter."""
        short, long = sorted([self.x1 - self.x0, self.y1 - self.y0])
        return long / short

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[self.y0 : self.y1, self.x0 : self.x1]


def find_films(pixels: Pixels) -> list[Box]:
    """The rectangles that could each hold one film, in reading order. None if the picture is blank or tiny."""
    places = _on_uneven_ground(pixels) or [Box(0, 0, *pixels.shape[::-1])]
    parts = [part for place in places for part in _cut(pixels, place, MAXIMUM_DEPTH)]
    parts = [part for part in parts if part.aspect < STRIP_ASPECT] or parts
    largest = max((part.area for part in parts), default=0)
    parts = [part for part in parts if part.area >= SMALLEST_SHARE * largest]
    misshapen = sum(part.aspect > FILM_ASPECT for part in parts)
    if len(parts) > MAXIMUM_FILMS or misshapen > max(1, len(parts) / 2):
        # These are the two jaws of one bitewing, or teeth that stand apart.
        x0, y0, x1, y1 = zip(*parts, strict=True)
        return [Box(min(x0), min(y0), max(x1), max(y1))]
    return parts


def _on_uneven_ground(pixels: Pixels) -> list[Box]:
    """The films on a smooth ground that is not of one grey, such as a photographed light box or a shaded panel."""
    stride = max(1, round(max(pixels.shape) / GROUND_CELLS / CELL_SAMPLES))
    cells, cell = reduce(np.ascontiguousarray(pixels[::stride, ::stride]), CELL_SAMPLES), stride * CELL_SAMPLES
    steps = np.maximum(np.abs(cells[1:, :-1] - cells[:-1, :-1]), np.abs(cells[:-1, 1:] - cells[:-1, :-1]))
    if not steps.size:
        return []
    smooth = components(steps < SMOOTH_STEP, SMALLEST_GROUND * steps.size)
    found = []
    for label in range(1, smooth.max() + 1):
        darkest, brightest = quantiles(cells[:-1, :-1][smooth == label], 0.1, 0.9)
        if brightest - darkest <= SAME_GREY:
            continue
        islands = regions(components(smooth != label, SMALLEST_ISLAND * steps.size))
        inside = [each for each in islands if each.corners.min() > 0 and (each.corners[1] < steps.shape[::-1]).all()]
        if inside and _straight_sides(max(inside, key=len)) >= STRAIGHT_SIDES:
            found.append(inside)
    innermost = min(found, key=lambda islands: sum(map(len, islands)), default=[])
    return [Box(*((each.corners + np.array([[1], [0]])) * cell).astype(int).ravel().tolist()) for each in innermost]


def _straight_sides(island: Region) -> int:
    """It tells a film from a tooth in smooth bone. The corners are left out, since they are often rounded."""
    mask = np.zeros((np.ptp(island.rows) + 1, np.ptp(island.columns) + 1), bool)
    mask[island.rows - island.rows.min(), island.columns - island.columns.min()] = True
    count = 0
    for turns in range(4):
        side = np.rot90(mask, turns).argmax(0)
        side = side[len(side) // 6 : len(side) - len(side) // 6]
        places = np.arange(len(side))
        count += quantiles(np.abs(np.polyval(np.polyfit(places, side, 1), places) - side), 0.5)[0] < STRAIGHT
    return count


def _cut(pixels: Pixels, box: Box, depth: int) -> list[Box]:
    """Cut along plain rows, or else plain columns, and again inside each part."""
    if min(box.of(pixels).shape) < SMALLEST_SIDE:
        return []
    if not depth:
        return [box]
    shares = _varied(box.of(pixels)), _varied(box.of(pixels).T)
    for skip_panels in (False, True):
        rows, columns = (_spans(varied, skip_panels) for varied in shares)
        by_rows = [box._replace(y0=box.y0 + start, y1=box.y0 + stop) for start, stop in rows]
        by_columns = [box._replace(x0=box.x0 + start, x1=box.x0 + stop) for start, stop in columns]
        for parts in (by_rows, by_columns):
            if parts != [box]:
                return [film for part in parts for film in _cut(pixels, part, depth - 1)]
    return [box]


def _varied(pixels: Pixels) -> NDArray[np.floating]:
    """For each row, the share that differs from its usual grey: the middle one, the darkest or the brightest."""
    sample = np.sort(pixels[:, :: max(1, pixels.shape[1] // SAMPLES)], axis=1)
    usual = (sample[:, [column]] for column in (0, sample.shape[1] // 2, -1))
    return np.min([np.count_nonzero(np.abs(sample - grey) > SAME_GREY, axis=1) for grey in usual], 0) / sample.shape[1]


def _spans(varied: NDArray[np.floating], skip_panels: bool) -> list[tuple[int, int]]:
    """The runs of lines that hold a picture. A panel is a nearly plain run that meets a film's straight edge."""
    wanted, padded = varied > BLANK, np.pad(varied, 3, "edge")
    jump = padded[5:-1] - padded[:-6]
    for start, stop in _runs(wanted & (varied < BUSY) & skip_panels):
        after_film, before_film = jump[start] < -STRAIGHT_EDGE, stop < len(jump) and jump[stop] > STRAIGHT_EDGE
        if after_film or before_film:
            wanted[start:stop] = False
    return _runs(wanted)


def _runs(chosen: NDArray[np.bool_]) -> list[tuple[int, int]]:
    return list(pairwise(np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()))[::2]
