"""Using the networks that a clinic fine-tuned with dss 0.1."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from dss_caries_cnn.outputs import TILE, Map
from dss_caries_cnn.pixels import Network, Pixels, resize, sigmoid, standardize
from dss_caries_cnn.predictions import FilmNetwork

OLD_TILE, OLD_INTRAORAL_SIDE = 128, 176
OLD_CHANNELS = {Map.CARIES: 0, Map.RESTORATION: 1, Map.DEEP: 4}
USUAL_SPREAD = 0.25
"""Of a film's grey levels, from 0 to 1."""


def with_clinic_networks(film_network: FilmNetwork, own: Sequence[Network]) -> FilmNetwork:
    """Give the clinic's U-Net the third of the vote that it had, for which the clinic's calibration was fitted.

    The other two thirds go to the clinic's second network if it trained one, and else to the film network.
    """

    def network(tile: Pixels, panoramic: bool) -> tuple[Pixels, Pixels]:
        logits, view = film_network(tile, panoramic)
        side = OLD_TILE if tile.shape[-1] < TILE else TILE if panoramic else OLD_INTRAORAL_SIDE
        image = resize(tile[0], (side, side)) * USUAL_SPREAD
        first, second, *_ = (
            *(_tiled(model, image, logits.shape[1:]) for model in own),
            sigmoid(logits[list(OLD_CHANNELS)]),
        )
        chances = np.clip((first + 2 * second) / 3, 1e-5, 1 - 1e-5)
        logits[list(OLD_CHANNELS)] = np.log(chances / (1 - chances))
        return logits, view

    return network


def _tiled(network: Network, image: Pixels, shape: tuple[int, ...]) -> Pixels:
    """Blend the answers for tiles that overlap by at least half."""
    half = OLD_TILE // 2
    taper = np.outer(*[np.hanning(half + 4)[2:-2].astype(np.float32)] * 2)
    total = np.zeros((len(OLD_CHANNELS), len(image) // 2, len(image) // 2), np.float32)
    weight = np.zeros_like(total[0])
    for y, x in product(np.unique(np.linspace(0, len(image) - OLD_TILE, 3).astype(int)), repeat=2):
        ((logits,),) = network(standardize(image[y : y + OLD_TILE, x : x + OLD_TILE])[None])
        cells = np.s_[..., y // 2 : y // 2 + half, x // 2 : x // 2 + half]
        total[cells] += sigmoid(logits[list(OLD_CHANNELS.values())]) * taper
        weight[cells] += taper
    return np.stack([resize(part, shape) for part in total / weight])
