"""Running the film network over one film."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dss import Window
from dss_caries_cnn.arch import Arch
from dss_caries_cnn.grain import measure_grain, smoothed
from dss_caries_cnn.outputs import CHANNELS, CLOSE_UP, CLOSE_UP_TOOTH_SIZE, STRIDE, TILE, Map, View
from dss_caries_cnn.pixels import Pixels, interpolation, resize, sigmoid, softmax, standardize, stretch
from dss_caries_cnn.regions import components, regions

FilmNetwork = Callable[[Pixels, bool], tuple[Pixels, Pixels]]
"""From a tile, and whether it is cut from a panoramic, to the logits of each `Map` and each `View`."""

CELLS = TILE // STRIDE
INTRAORAL_SIDE = 2 * CELLS
MAP_TOOTH_SIZE = 33
"""Pixels to a tooth size in a panoramic's maps. An intra-oral film's maps have about the same scale."""
# A panoramic's tiles, in tooth sizes.
WIDEST_TILE, NARROWEST_TILE, LOWEST_TILE, OVERLAP = 4.7, 3.2, 3.8, 0.3
SIDE_MARGIN, APEX_MARGIN = 0.15, 0.4
CROWN_ZOOM = 1.2
"""A tile's middle rows, which hold the crowns, are magnified by this much at the cost of the roots."""
ABSENT = -12.0
"""The logit where no tile lies."""
CLOSE_UP_RIM = 0.25
"""The share of a close-up's side over which its say fades towards each edge."""


class CloseUps(NamedTuple):
    """One round of close-ups of the likeliest caries on a panoramic."""

    least_logit: float
    places: int
    zoom: float
    mirrored: bool
    share: float
    """Their say against all that was seen before them."""


ROUNDS = (CloseUps(-3.0, 10, 1.0, True, 0.75), CloseUps(-1.5, 6, 1.25, False, 0.45))


@dataclass(frozen=True, eq=False)
class FilmPredictions:
    """The film network's answer. `maps` holds each `Map` as probabilities, over `window` of the film."""

    window: Window
    maps: Pixels
    view_logits: Pixels
    arch: Arch | None = None
    grain: float = 0.0
    """Of a panoramic, before it was smoothed."""

    def chance(self, view: View) -> float:
        if view == View.NEGATIVE:
            return float(sigmoid(self.view_logits[view]))
        return float(softmax(self.view_logits[: View.NEGATIVE])[view])


def _probabilities(logits: Pixels) -> Pixels:
    return np.concatenate([sigmoid(logits[: Map.POSITION]), softmax(logits[Map.POSITION :])])


def predict_whole(network: FilmNetwork, pixels: Pixels) -> FilmPredictions:
    """One pass over the whole film, stretched to a square."""
    logits, view = network(standardize(stretch(resize(pixels, (TILE, TILE)))), False)
    doubling = interpolation((np.arange(INTRAORAL_SIDE) + 0.5) * CELLS / INTRAORAL_SIDE, CELLS)
    return FilmPredictions(Window.whole(pixels), _probabilities(doubling @ logits @ doubling.T), view)


def with_flips(network: FilmNetwork, pixels: Pixels, upright: FilmPredictions) -> FilmPredictions:
    """The mean of a pass and of three over the flipped film, so that a mirror or a half turn changes nothing."""
    flipped = [np.flip(predict_whole(network, np.flip(pixels, axes)).maps, axes) for axes in (-1, -2, (-2, -1))]
    return replace(upright, maps=np.mean([upright.maps, *flipped], 0))


def predict_arch(network: FilmNetwork, pixels: Pixels, arch: Arch) -> FilmPredictions:
    """One pass over the arch, in tiles side by side: three, for a full set of teeth."""
    size, points, grain = arch.tooth_size, arch.points, measure_grain(pixels, arch)
    pixels = smoothed(pixels, grain, size)
    left, right = points[:, 0].min() - SIDE_MARGIN * size, points[:, 0].max() + SIDE_MARGIN * size
    count = max(1, int(np.ceil((right - left - OVERLAP * size) / ((WIDEST_TILE - OVERLAP) * size))))
    width = max((right - left + (count - 1) * OVERLAP * size) / count, NARROWEST_TILE * size)
    tiles = []
    for x in np.linspace(left, right - width, count).tolist():
        if len(rows := points[(points[:, 0] >= x) & (points[:, 0] <= x + width), 1]):
            teeth = Window(x, float(rows.min()), width, float(np.ptp(rows)))
            tiles.append(teeth.widened(width, max(teeth.height + 2 * APEX_MARGIN * size, LOWEST_TILE * size)))
    top, bottom = min(tile.y for tile in tiles), max(tile.y + tile.height for tile in tiles)
    window = Window(tiles[0].x, top, tiles[-1].x + width - tiles[0].x, bottom - top)
    shape = window.shape(MAP_TOOTH_SIZE / size)

    total, weight = np.zeros((CHANNELS, *shape), np.float32), np.full(shape, 1e-6, np.float32)
    total[: Map.DEEP] = ABSENT * weight
    views = []
    # Row v of a tile, from 0 to 1, shows the height `heights[v]` of its window, from 0 to 1.
    even = np.linspace(-1, 1, TILE + 1)
    heights = (even / CROWN_ZOOM + even**3 * (1 - 1 / CROWN_ZOOM) + 1) / 2
    tall = round(TILE * CROWN_ZOOM)
    magnify = interpolation((heights[1:] + heights[:-1]) / 2 * tall, tall)
    for tile in tiles:
        logits, view = network(standardize(stretch(magnify @ tile.cut(pixels, (tall, TILE)))), True)
        rows, down, columns, across = _covered(tile.seen_in(window, shape), shape)
        down = np.interp(down, heights, (even + 1) / 2)
        taper = np.minimum(across, 1 - across).astype(np.float32) + 1e-3
        spread = interpolation(across * CELLS, CELLS).T * taper
        total[:, rows, columns] += interpolation(down * CELLS, CELLS) @ logits @ spread
        weight[rows, columns] += taper
        views.append(view)
    total /= weight
    for close_ups in ROUNDS:
        _look_closer(network, pixels, window, total, size, close_ups)
    return FilmPredictions(window, _probabilities(total), np.mean(views, 0), arch, grain)


def _look_closer(
    network: FilmNetwork, pixels: Pixels, window: Window, logits: Pixels, tooth_size: float, close_ups: CloseUps
) -> None:
    """Read each possible caries again, enlarged, and blend the answers into `logits`."""
    shape, side = logits.shape[1:], tooth_size * CLOSE_UP / CLOSE_UP_TOOTH_SIZE / close_ups.zoom
    step = -1 if close_ups.mirrored else 1
    channels, cells = [Map.CARIES, Map.DEEP], CLOSE_UP // STRIDE
    total, weight = np.zeros((len(channels), *shape), np.float32), np.zeros(shape, np.float32)
    hints = regions(components(logits[Map.CARIES] > close_ups.least_logit))
    looks = 0
    for hint in sorted(hints, key=lambda hint: -logits[Map.CARIES][hint.cells].max()):
        if looks == close_ups.places or weight[hint.cells].mean() > 0.9:
            continue
        looks += 1
        x, y = window.locate(hint.points.mean(0), shape).tolist()
        close_up = Window(x, y, 0, 0).widened(side, side)
        found, _ = network(standardize(stretch(close_up.cut(pixels, (CLOSE_UP, CLOSE_UP))[:, ::step])), True)
        rows, down, columns, across = _covered(close_up.seen_in(window, shape), shape)
        taper = np.outer(*(np.minimum(np.minimum(line, 1 - line) / CLOSE_UP_RIM, 1) for line in (down, across)))
        spread = (
            interpolation(down * cells, cells) @ found[channels, :, ::step] @ interpolation(across * cells, cells).T
        )
        total[:, rows, columns] += spread * taper
        weight[rows, columns] += taper
    logits[channels] += close_ups.share * (total - weight * logits[channels]) / np.maximum(weight, 1)


def _covered(part: Window, shape: tuple[int, ...]) -> tuple[slice, NDArray, slice, NDArray]:
    """The rows of a map that `part` covers and how far down it each lies, from 0 to 1; then the columns likewise."""
    down = (np.arange(shape[0]) + 0.5 - part.y) / part.height
    across = (np.arange(shape[1]) + 0.5 - part.x) / part.width
    rows, columns = (slice(*np.searchsorted(line, [0, 1])) for line in (down, across))
    return rows, down[rows], columns, across[columns]
