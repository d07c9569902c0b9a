"""Telling a dental radiograph, and its kind, from any other image."""

import numpy as np

from dss import Modality
from dss_caries_cnn.pixels import Pixels, resize, standardize, stretch, unframed
from dss_caries_cnn.teeth import Network

SHAPE = (160, 160)
VIEWS: tuple[Modality, ...] = ("panoramic", "periapical", "bitewing")
"""The network's classes, in order. Two more follow: any other image, and a film with black and white swapped."""


def thumbnail(pixels: Pixels) -> Pixels:
    return standardize(stretch(resize(pixels[unframed(pixels)], SHAPE)))


def recognize(network: Network, pixels: Pixels) -> Modality | None:
    """The network gives each class's probability, and a strangeness that is under 1 for the films it knows."""
    small = thumbnail(pixels)[None]
    ((*views, other, negative),), (strangeness,) = network(small)
    if other > 0.8 or other + strangeness > 1.6:
        return None
    if (view := VIEWS[int(np.argmax(views))]) == "panoramic":
        return view
    # In a negative, fillings look like lesions. It is told best beside its own negative.
    ((*swapped, _, swapped_negative),), _ = network(-small)
    return None if negative * sum(swapped) > 7 * swapped_negative * sum(views) else view
