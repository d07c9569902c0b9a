"""Telling a dental radiograph, and its kind, from any other image."""

import numpy as np

from dss import Modality
from dss_caries_cnn.pixels import Pixels, resize, standardize, stretch, unframed
from dss_caries_cnn.teeth import Network

SHAPE = (160, 160)
VIEWS: tuple[Modality, ...] = ("panoramic", "periapical", "bitewing")
"""The network's classes, in order. One more, the last, stands for everything else."""


def thumbnail(pixels: Pixels) -> Pixels:
    return standardize(stretch(resize(pixels[unframed(pixels)], SHAPE)))


def recognize(network: Network, pixels: Pixels) -> Modality | None:
    """The network gives each class's probability, and a strangeness that is under 1 for the films it knows."""
    (chances,), (strangeness,) = network(thumbnail(pixels)[None])
    if chances[-1] > 0.75 or chances[-1] + strangeness > 1.6:
        return None
    return VIEWS[int(np.argmax(chances[:-1]))]
