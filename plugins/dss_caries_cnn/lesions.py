"""Running the lesion network over a film, and turning its maps into spots."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_caries_cnn.pixels import Pixels, resize, sigmoid, standardize
from dss_caries_cnn.teeth import Labels, Network

TILE = 128
TOOTH_SIZE = 66
"""Pixels to the square root of a tooth's area, on a panoramic as the network sees it."""
FILM_SIZE = 176
"""Pixels to the square root of an intra-oral film's area."""
FAINTEST = 0.15
SMALLEST = 12


class Maps(NamedTuple):
    """The network's answer for each pixel, as probabilities."""

    caries: Pixels
    restoration: Pixels
    body: Pixels
    core: Pixels
    deep: Pixels


@dataclass(frozen=True, eq=False)
class Spot:
    """A patch of one map. `tooth` is the label of the tooth that it lies on, or 0."""

    mask: NDArray[np.bool_]
    peak: float
    tooth: int


def tiled(network: Network, image: Pixels, wanted: NDArray[np.bool_] | None = None) -> Pixels:
    """Blend tiles that overlap by half, every other one mirrored; skip those whose middle is not `wanted`."""
    height, width = (max(TILE, size + size % 2) for size in image.shape)
    padded = np.pad(image, [(0, height - image.shape[0]), (0, width - image.shape[1])])
    half, rim = TILE // 2, TILE // 8
    taper = np.outer(*[np.hanning(half + 4)[2:-2].astype(np.float32)] * 2)
    total = np.zeros((len(Maps._fields), height // 2, width // 2), np.float32)
    weight = np.full(total.shape[1:], 1e-9, np.float32)
    for (row, y), (column, x) in product(enumerate(_starts(height)), enumerate(_starts(width))):
        if wanted is None or wanted[y + rim : y + TILE - rim, x + rim : x + TILE - rim].any():
            step = -1 if (row + column) % 2 else 1
            ((logits,),) = network(standardize(padded[y : y + TILE, x : x + TILE][:, ::step])[None])
            place = np.s_[..., y // 2 : y // 2 + half, x // 2 : x // 2 + half]
            total[place] += sigmoid(logits[..., ::step]) * taper
            weight[place] += taper
    return np.stack([resize(part, padded.shape) for part in total / weight])[:, : image.shape[0], : image.shape[1]]


def every_way_up(network: Network, image: Pixels) -> Pixels:
    """The mean over the quarter turns, so the way a film was saved cannot matter."""
    views = (tiled(network, np.rot90(image, turns)) for turns in range(4))
    return np.mean([np.rot90(maps, -turns, (1, 2)) for turns, maps in enumerate(views)], 0)


def _starts(size: int) -> list[int]:
    count = -(-(size - TILE) // (TILE // 2)) + 1
    return [2 * round(start / 2) for start in np.linspace(0, size - TILE, count)]


def spots(chance: Pixels, owners: Labels) -> list[Spot]:
    """Each patch down to half its peak. One that two teeth share about evenly becomes a spot on each."""
    patches, _ = ndimage.label(chance > FAINTEST / 2)
    found = []
    for label, place in enumerate(ndimage.find_objects(patches), 1):
        values = chance[place] * (patches[place] == label)
        parts, count = ndimage.label(values > max(FAINTEST, values.max()) / 2)
        for part in (parts == index + 1 for index in range(count)):
            shares = np.bincount(owners[place][part], values[part]) / values[part].sum()
            shares[0] = 0
            sharers = np.flatnonzero(shares >= 0.35)
            pieces = {tooth: part & (owners[place] == tooth) for tooth in sharers}
            for tooth, piece in (pieces if len(pieces) > 1 else {shares.argmax(): part}).items():
                if piece.sum() >= SMALLEST and (peak := float(values[piece].max())) >= FAINTEST:
                    mask = np.zeros(chance.shape, bool)
                    mask[place] = piece
                    found.append(Spot(mask, peak, int(tooth)))
    return found
