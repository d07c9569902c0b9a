"""What the networks see on one film, before it is put into findings."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dss_caries_cnn.lesions import FILM_SIZE, TOOTH_SIZE, Maps, Spot, every_way_up, spots, tiled
from dss_caries_cnn.pixels import Pixels, Window, resize, stretch
from dss_caries_cnn.teeth import Labels, Network, extent, find_teeth, nearest, separate

REACH = 14
"""How far from a tooth, in the network's pixels (about 3 mm), a finding may lie and still be on it."""


@dataclass(frozen=True, eq=False)
class Survey:
    """`maps` and `teeth` are cuts of `window`. Tooth i has the value i + 1, and `places[i]` on a panoramic."""

    window: Window
    maps: Maps
    teeth: Labels
    places: np.ndarray | None = None

    @cached_property
    def owners(self) -> Labels:
        labels, distance = nearest(self.teeth)
        return labels * (distance <= REACH)

    @cached_property
    def lesions(self) -> list[Spot]:
        return spots(self.maps.caries, self.owners)

    def lesion_features(self, lesion: Spot) -> tuple[float, float, float]:
        return _logit(lesion.peak), _size(lesion), 1

    def depth_features(self, lesion: Spot) -> tuple[float, float, float]:
        """The depth map averaged over the lesion, which makes the network a classifier of each lesion."""
        deep = np.average(self.maps.deep[lesion.mask], weights=self.maps.caries[lesion.mask])
        return _logit(deep), _size(lesion), 1


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.005), 0.995)
    return float(np.log(chance / (1 - chance)))


def _size(lesion: Spot) -> float:
    return float(np.log(lesion.mask.sum() / 400))


def survey_intraoral(lesion_network: Network, pixels: Pixels) -> Survey:
    window = Window.whole(pixels)
    image = stretch(resize(pixels, window.shape(FILM_SIZE / pixels.size**0.5)))
    maps = Maps(*every_way_up(lesion_network, image))
    return Survey(window, maps, separate(maps.body, maps.core, 90))


def survey_panoramic(teeth_network: Network, lesion_network: Network, pixels: Pixels) -> Survey | None:
    """None if it shows no teeth."""
    if pixels.shape[1] < 1.3 * pixels.shape[0]:  # squeezed into a square, as some tools save every image
        widened = resize(pixels, (pixels.shape[0], 2 * pixels.shape[0]))
        survey = survey_panoramic(teeth_network, lesion_network, widened)
        return survey and replace(survey, window=survey.window.seen_in(Window.whole(widened), pixels.shape))
    found = find_teeth(teeth_network, pixels)
    if not found.labels.any():
        return None
    arch = extent(found.body > 0.3, found.window)
    window = arch.widened(arch.width + found.size, arch.height + 0.2 * found.size)
    shape = window.shape(TOOTH_SIZE / found.size)
    seen = window.seen_in(found.window, found.labels.shape)
    image, wanted = stretch(window.cut(pixels, shape)), seen.cut(found.body, shape) > 0.2
    maps = Maps(*tiled(lesion_network, image, wanted))
    return Survey(window, maps, seen.cut(found.labels, shape, labels=True).astype(np.int32), found.places)
