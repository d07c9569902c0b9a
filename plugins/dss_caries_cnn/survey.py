"""What the networks see on one film, before it is put into findings."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_caries_cnn.lesions import FILM_SIZE, TILE, TOOTH_SIZE, Maps, Spot, every_way_up, spots, tiled
from dss_caries_cnn.pixels import Pixels, Window, resize, stretch
from dss_caries_cnn.teeth import Labels, Network, extent, find_teeth, nearest, separate

REACH = 14
"""How far from a tooth, in the network's pixels (about 3 mm), a finding may lie and still be on it."""
HINT, NEAR = 0.12, 40
"""The first reader's least peak that calls the second, and how far from it the second is heard."""

Readers = tuple[Network, Network]
"""The U-Net and the transformer. Both give the same maps."""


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

    def lesion_features(self, lesion: Spot) -> tuple[float, float, float, float]:
        return _logit(self.maps.caries[lesion.mask].mean()), _size(lesion), self.places is None, 1

    def depth_features(self, lesion: Spot) -> tuple[float, float, float]:
        """The depth map averaged over the lesion, which makes the network a classifier of each lesion."""
        deep = np.average(self.maps.deep[lesion.mask], weights=self.maps.caries[lesion.mask])
        return _logit(float(deep)), _size(lesion), 1


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.005), 0.995)
    return float(np.log(chance / (1 - chance)))


def _size(lesion: Spot) -> float:
    return float(np.log(lesion.mask.sum() / 400))


def agreed(first: Pixels, second: Pixels) -> Maps:
    """On lesions and their depth the second reader counts double."""
    mean = Maps(*(first + 2 * second) / 3)
    return Maps(*first)._replace(caries=mean.caries, deep=mean.deep)


def survey_intraoral(readers: Readers, pixels: Pixels) -> Survey:
    """A film's scale is not known, so lesions are also sought at a smaller size, which suits a close view."""
    window = Window.whole(pixels)
    images = (stretch(resize(pixels, window.shape(size / pixels.size**0.5))) for size in (FILM_SIZE, TILE))
    maps, small = (agreed(*(every_way_up(reader, image) for reader in readers)) for image in images)
    maps = maps._replace(caries=(maps.caries + resize(small.caries, maps.caries.shape)) / 2)
    return Survey(window, maps, separate(maps.body, maps.core, 90))


def _read_arch(readers: Readers, image: Pixels, teeth: NDArray[np.bool_]) -> Maps:
    """The second reader is five times as slow, so it looks only where the first hints at a lesion."""
    first = tiled(readers[0], image, teeth)
    caries = Maps(*first).caries
    hints = (caries > HINT) & (caries == ndimage.maximum_filter(caries, 15))
    heard = ndimage.maximum_filter(hints, 2 * NEAR + 1)
    return agreed(first, np.where(heard, tiled(readers[1], image, hints), 0))


def survey_panoramic(teeth_network: Network, readers: Readers, pixels: Pixels) -> Survey | None:
    """None if it shows no teeth."""
    if pixels.shape[1] < 1.3 * pixels.shape[0]:  # squeezed into a square, as some tools save every image
        widened = resize(pixels, (pixels.shape[0], 2 * pixels.shape[0]))
        survey = survey_panoramic(teeth_network, readers, widened)
        return survey and replace(survey, window=survey.window.seen_in(Window.whole(widened), pixels.shape))
    found = find_teeth(teeth_network, pixels)
    if not found.labels.any():
        return None
    arch = extent(found.body > 0.3, found.window)
    window = arch.widened(arch.width + found.size, arch.height + 0.2 * found.size)
    shape = window.shape(TOOTH_SIZE / found.size)
    seen = window.seen_in(found.window, found.labels.shape)
    image, wanted = stretch(window.cut(pixels, shape)), seen.cut(found.body, shape) > 0.2
    maps = _read_arch(readers, image, wanted)
    return Survey(window, maps, seen.cut(found.labels, shape, labels=True).astype(np.int32), found.places)
