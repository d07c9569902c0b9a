"""Finding the dental arch on a panoramic, and numbering its teeth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dss import Window
from dss_caries_cnn.pixels import Network, Pixels, quantiles, resize, sigmoid, softmax, standardize, stretch
from dss_caries_cnn.regions import Region, components, grow

SHAPE = (224, 448)
"""The numbering network's input. Its maps have half that size, and its votes a quarter."""
FDI_NUMBERS = (*range(18, 10, -1), *range(21, 29), *range(48, 40, -1), *range(31, 39))
"""From left to right as a panoramic is usually viewed, the upper jaw first. A "slot" is an index into these."""
JAW_SLOTS = 16
MIRRORED_SLOTS = np.arange(2 * JAW_SLOTS).reshape(2, -1)[:, ::-1].ravel()
FILM_WIDTH, WINDOW_WIDTH = 18.5, 13.0
"""A usual panoramic, and the part that the network is shown, in tooth sizes."""
TEETH_TO_TRUST = 4
"""With this many teeth, their own size counts as much as the size that the film's width suggests."""
SMALLEST_CORE = 4
UNNUMBERED = 0.01
"""The weight of "this piece is a fragment or an extra tooth" against a number's probability."""


@dataclass(frozen=True, eq=False)
class Arch:
    """What the numbering network sees. The maps are cuts of `window`."""

    window: Window
    tooth_size: float
    """The square root of a typical tooth's area, in the film's pixels."""
    body: Pixels
    core: Pixels
    votes: Pixels
    """(slot, y, x) probabilities."""

    @property
    def points(self) -> NDArray[np.float64]:
        """The (x, y) on the film of each pixel of a tooth."""
        return self.window.locate(Region(*np.nonzero(self.body > 0.5)).points, self.body.shape)

    @cached_property
    def confidence(self) -> float:
        """How sure the votes are, on average over the teeth."""
        teeth = resize(self.body, self.votes.shape[1:]) > 0.5
        return float(self.votes.max(0)[teeth].mean()) if teeth.any() else 0.0


def find_arch(network: Network, pixels: Pixels) -> Arch | None:
    """Look at the whole film to find the arch and its scale, then at the arch. None if there are no teeth."""
    whole = Window.whole(pixels)
    width = max(whole.width, 2 * whole.height)
    window = whole.widened(width, width / 2)
    body, core, _ = _predict(network, stretch(window.cut(pixels, SHAPE)))
    teeth = grow(components(core > 0.6, SMALLEST_CORE), body > 0.5, 4)
    if not (count := teeth.max()):
        return None
    measured = quantiles(np.bincount(teeth.ravel())[1:], 0.5)[0] ** 0.5 * width / body.shape[1]
    usual = width / FILM_WIDTH
    size = float(usual * (measured / usual) ** (count / (count + TEETH_TO_TRUST)))
    (x0, y0), (x1, y1) = window.locate(Region(*np.nonzero(teeth)).corners, teeth.shape).tolist()
    width = max(size * WINDOW_WIDTH, 1.1 * (x1 - x0), 2.2 * (y1 - y0))
    window = Window(x0, y0, x1 - x0, y1 - y0).widened(width, width / 2)
    image = stretch(window.cut(pixels, SHAPE))
    body, core, votes = _predict(network, image)
    other_body, other_core, other_votes = (part[..., ::-1] for part in _predict(network, image[:, ::-1]))
    arch = Arch(
        window, size, (body + other_body) / 2, (core + other_core) / 2, (votes + other_votes[MIRRORED_SLOTS]) / 2
    )
    return arch if (arch.body > 0.5).any() else None


def _predict(network: Network, image: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    ((body, core),), (votes,) = network(standardize(image)[None])
    return sigmoid(body), sigmoid(core), softmax(votes)


def assign_slots(votes: NDArray[np.float64], across: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each tooth's probability of each slot, from its (tooth, slot) votes and its x."""
    slots = np.zeros_like(votes)
    upper = votes[:, :JAW_SLOTS].sum(1) > 0.5
    for jaw, inside in ((slice(JAW_SLOTS), upper), (slice(JAW_SLOTS, None), ~upper)):
        order = np.flatnonzero(inside)[np.argsort(across[inside])]
        slots[order, jaw] = in_order(votes[order, jaw])
    return slots


def in_order(votes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each tooth's probability of each slot, given that slots rise along the row and none is taken twice."""

    def sweep(rows: NDArray[np.float64]) -> NDArray[np.float64]:
        """[i, p]: the weight of all ways to put the first i teeth in the first p slots."""
        ways = np.ones((len(rows) + 1, rows.shape[1] + 1))
        for i, row in enumerate(rows):
            ways[i + 1] = UNNUMBERED * ways[i]
            ways[i + 1, 1:] += np.cumsum(ways[i, :-1] * row)
        return ways

    before, after = sweep(votes), sweep(votes[::-1, ::-1])[::-1, ::-1]
    return before[:-1, :-1] * votes * after[1:, 1:] / before[-1, -1]
