"""The metal bar, 1 cm long, that gives a film of extracted teeth its scale."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dss_caries_fcm.view import Array, Image, Mask

LENGTH_MM = 10.0


@dataclass(frozen=True, eq=False)
class Bar:
    mask: Mask
    length: float
    direction: Array
    """A unit (row, column)."""
    alone: bool
    """Whether it lies on bare background."""


def find_bars(pixels: Image) -> list[Bar]:
    """Straight, even bars, alone or brighter than all else, on a film whose background is 0 and whose teeth are 1."""
    bars: list[Bar] = []
    for level in (0.6, 0.88 * np.percentile(pixels[::2, ::2], 99.9)):
        parts, _ = ndimage.label(pixels > level)
        sizes = np.bincount(parts.ravel())
        for number, (rows, columns) in enumerate(ndimage.find_objects(parts), 1):
            if 40 <= sizes[number] <= 0.04 * pixels.size:
                window = np.s_[max(rows.start - 8, 0) : rows.stop + 8, max(columns.start - 8, 0) : columns.stop + 8]
                bar = _as_bar(pixels, window, parts[window] == number)
                if bar and not any((bar.mask & other.mask).any() for other in bars):
                    bars.append(bar)
    return bars


def _as_bar(pixels: Image, window: tuple[slice, slice], core: Mask) -> Bar | None:
    patch, away = pixels[window], ndimage.distance_transform_edt(~core)
    ring, metal = patch[(away > 4) & (away < 7)], np.percentile(patch[core], 75)
    if not len(ring) or np.percentile(ring, 85) > 0.8 * metal:
        return None
    shape = (patch > (np.median(ring) + metal) / 2) & (away < 5)
    points = np.argwhere(shape)
    spread, axes = np.linalg.eigh(np.cov(points.T))
    # A rectangle's side is the square root of 12 times its variance; a tapered or bent shape overruns that.
    breadth, length = np.sqrt(12 * spread + 1)
    even = np.ptp(points @ axes[:, 1]) < 1.05 * length and len(points) > 0.93 * length * breadth
    if not even or length < max(3 * breadth, 25) or shape[[0, -1]].any() or shape[:, [0, -1]].any():
        return None
    mask = np.zeros(pixels.shape, bool)
    mask[window] = away < 6
    return Bar(mask, float(length), axes[:, 1], bool(np.percentile(ring, 85) < 0.2))
