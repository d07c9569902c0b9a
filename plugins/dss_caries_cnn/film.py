"""One film as the networks read it: its view, teeth and lesions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dss import Abstain, Modality, Window
from dss_caries_cnn.arch import JAW_SLOTS, Arch, find_arch
from dss_caries_cnn.layout import Box
from dss_caries_cnn.lesions import Lesion, find_apical_lesions, find_caries, owner_map
from dss_caries_cnn.outputs import Map, View
from dss_caries_cnn.pixels import Network, Pixels, quantiles, reduce, resize
from dss_caries_cnn.predictions import FilmNetwork, FilmPredictions, predict_arch, predict_whole, with_flips
from dss_caries_cnn.regions import Labels, Region
from dss_caries_cnn.teeth import Tooth, find_teeth, in_two_rows, numbered

NOT_DENTAL = "the image does not look like a panoramic, a periapical or a bitewing radiograph"
SAVE_UPRIGHT = "so its sides cannot be told; save it upright"
FEWEST_PIXELS, FEWEST_PANORAMIC_PIXELS = 128, 400
"""Along the longer side; below it a lesion is a pixel or two."""
WIDE = 1.45
"""A film this much wider than it is high is first tried as a panoramic."""
PANORAMIC_ASPECT = 1.9
WORKING_HEIGHT = 512
CLEAR_ARCH_CONFIDENCE, CLEAR_ARCH_TEETH = 0.65, 10
"""An arch whose votes are this sure, with the area of this many teeth, needs no other proof of being a panoramic."""
OVERRULES, CLEAR_TOOTH = 0.97, 0.8
"""How sure the network must be to decline an image whose modality was stated, and on which it sees a tooth."""
POSSIBLE_TOOTH, CERTAIN_TOOTH, LEAST_CERTAIN_SHARE = 0.15, 0.85, 0.38
"""On an intra-oral film, most of what may be a tooth clearly is one. On a CBCT slice it is not."""
POSSIBLY_NEGATIVE, POLARITY_MARGIN = 0.2, 1.5
"""From this probability the image is also read inverted, and the two logits must differ by the margin."""
UPRIGHT_CONFIDENCE, TURNING_MARGIN = 0.85, 0.04
HALF_ARCH = 5.0
"""Numbers are given only if the film reaches this many tooth sizes from the midline on both sides."""
SIDE_CLEARANCE, MAXIMUM_CUT_SHARE = 0.15, 0.25
"""The film must also go on this many tooth sizes past the last tooth, and cut off few of the apices."""
SLOT_WIDTH = 0.65
FEWEST_PANORAMIC_APICES = 5


@dataclass(frozen=True, eq=False)
class Film:
    """Regions are in the pixels of the maps, whose window is in those of `box`."""

    box: Box
    predictions: FilmPredictions
    teeth: list[Tooth]

    @property
    def maps(self) -> Pixels:
        return self.predictions.maps

    @property
    def panoramic(self) -> bool:
        return self.predictions.arch is not None

    @cached_property
    def modality(self) -> Modality:
        return "panoramic" if self.panoramic else "bitewing" if in_two_rows(self.teeth) else "periapical"

    @cached_property
    def owners(self) -> Labels:
        return owner_map(self.teeth, self.maps.shape[1:])

    @cached_property
    def caries(self) -> list[Lesion]:
        found = find_caries(self.maps[Map.CARIES], self.owners, self.teeth)
        return [lesion for lesion in found if lesion.tooth is None or not self.teeth[lesion.tooth].implant]

    @cached_property
    def apical_lesions(self) -> list[Lesion]:
        return find_apical_lesions(self.maps[Map.APICAL_LESION], self.owners, self.teeth)

    def lesion_features(self, lesion: Lesion) -> tuple[float, ...]:
        return *lesion.features(lesion.score), not self.panoramic, 1

    def depth_features(self, lesion: Lesion) -> tuple[float, ...]:
        """The depth map averaged over the lesion, which makes the network a classifier of each lesion."""
        deep, caries = self.maps[[Map.DEEP, Map.CARIES]][:, *lesion.region.cells]
        return *lesion.features(float(np.average(deep, weights=caries))), 1

    def locate(self, points: NDArray) -> NDArray[np.float64]:
        """Where (x, y) points of the maps lie in the image, kept inside the film."""
        located = self.predictions.window.locate(points, self.maps.shape[1:]) + self.box[:2]
        return located.clip(self.box[:2], self.box[2:])

    def box_of(self, region: Region) -> NDArray[np.float64]:
        return self.locate(region.corners).ravel()


@dataclass(frozen=True)
class FilmReader:
    network: FilmNetwork
    numbering: Network

    def read(self, image: Pixels, box: Box, stated: Modality) -> Film:
        """Raises `Abstain` unless `box` of the image holds a usable dental radiograph."""
        pixels = box.of(image)
        if max(pixels.shape) < FEWEST_PIXELS:
            raise Abstain(f"the image is too small: a radiograph needs {FEWEST_PIXELS} pixels on its longer side")
        # A whole number of pixels is averaged into one, which is the quickest way down from a large file.
        factor = max(1, min(pixels.shape) // WORKING_HEIGHT)
        small = reduce(pixels, factor)
        predictions = self._predict(small, stated)
        teeth = find_teeth(predictions, small.shape) if predictions else []
        if predictions is None or not teeth:
            raise Abstain(NOT_DENTAL)
        if arch := predictions.arch:
            if max(pixels.shape) < FEWEST_PANORAMIC_PIXELS:
                raise Abstain(f"the image is too small: a panoramic needs {FEWEST_PANORAMIC_PIXELS} pixels across")
            teeth = _numbered_if_whole(teeth, predictions, arch, small.shape)
        window = predictions.window.seen_in(Window.whole(small), pixels.shape)
        return Film(box, replace(predictions, window=window), teeth)

    def _predict(self, pixels: Pixels, stated: Modality) -> FilmPredictions | None:
        intraoral = stated in ("periapical", "bitewing")
        if pixels.shape[1] >= WIDE * pixels.shape[0] and not intraoral:
            arch = find_arch(self.numbering, pixels)
            if arch and _is_clear(arch, pixels) and not self._upside_down(arch, pixels):
                predictions = predict_arch(self.network, pixels, arch)
                if max(predictions.chance(View.NEGATIVE), predictions.chance(View.OTHER)) < POSSIBLY_NEGATIVE:
                    return predictions
        pixels, whole = self._positive(pixels)
        vouched_for = stated != "unknown" and whole.maps[Map.CORE].max() > CLEAR_TOOTH
        if whole.chance(View.OTHER) > (OVERRULES if vouched_for else 0.5):
            return None
        panoramic = whole.chance(View.PANORAMIC) / (1 - whole.chance(View.OTHER))
        if (intraoral and panoramic > OVERRULES) or (stated == "panoramic" and 1 - panoramic > OVERRULES):
            raise Abstain(f"the image is stated to be a {stated} but looks like {_LOOKS[intraoral]}")
        if not intraoral and (stated == "panoramic" or panoramic >= 0.5):
            return self._predict_panoramic(pixels)
        whole = with_flips(self.network, pixels, whole)
        if not intraoral and _shows_both_jaws_whole(find_teeth(whole, pixels.shape)):
            return self._predict_panoramic(pixels) or whole
        return whole if intraoral or _teeth_are_distinct(whole) else None

    def _upside_down(self, arch: Arch, pixels: Pixels) -> bool:
        """The numbering network learnt upright films alone, and is less sure of any other."""
        if arch.confidence >= UPRIGHT_CONFIDENCE:
            return False
        turned = find_arch(self.numbering, pixels[::-1, ::-1])
        return turned is not None and turned.confidence > arch.confidence + TURNING_MARGIN

    def _on_its_side(self, pixels: Pixels) -> bool:
        turned = (np.rot90(pixels, turns) for turns in (1, 3) if pixels.shape[0] >= WIDE * pixels.shape[1])
        return any((arch := find_arch(self.numbering, each)) and _is_clear(arch, each) for each in turned)

    def _positive(self, pixels: Pixels) -> tuple[Pixels, FilmPredictions]:
        """The film with its teeth bright, and one pass over it. In a negative, fillings would look like lesions."""
        given = predict_whole(self.network, pixels)
        if given.chance(View.NEGATIVE) < POSSIBLY_NEGATIVE:
            return pixels, given
        inverted = predict_whole(self.network, 1 - pixels)
        lead = given.view_logits[View.NEGATIVE] - inverted.view_logits[View.NEGATIVE]
        if abs(lead) < POLARITY_MARGIN:
            raise Abstain(NOT_DENTAL)
        return (1 - pixels, inverted) if lead > 0 else (pixels, given)

    def _predict_panoramic(self, pixels: Pixels) -> FilmPredictions | None:
        """A narrow panoramic is either a part of one, or a whole one that some tool has squeezed into a square."""
        if self._on_its_side(pixels):
            raise Abstain(f"the panoramic lies on its side, {SAVE_UPRIGHT}")
        shapes = [pixels]
        if pixels.shape[1] < WIDE * pixels.shape[0]:
            shapes.append(resize(pixels, (pixels.shape[0], round(PANORAMIC_ASPECT * pixels.shape[0]))))
        found = [(arch, shaped) for shaped in shapes if (arch := find_arch(self.numbering, shaped))]
        if not found:
            return None
        arch, shaped = max(found, key=lambda pair: pair[0].confidence)
        if self._upside_down(arch, shaped):
            raise Abstain(f"the panoramic looks upside down, {SAVE_UPRIGHT}")
        predictions = predict_arch(self.network, shaped, arch)
        whole = Window.whole(shaped)
        restored = replace(
            arch,
            window=arch.window.seen_in(whole, pixels.shape),
            tooth_size=arch.tooth_size * pixels.shape[1] / whole.width,
        )
        return replace(predictions, window=predictions.window.seen_in(whole, pixels.shape), arch=restored)


_LOOKS = {True: "a panoramic", False: "an intra-oral film"}


def _shows_both_jaws_whole(teeth: list[Tooth]) -> bool:
    """No intra-oral film does, so it is a part of a panoramic."""
    apices = sum(tooth.apex is not None for tooth in teeth)
    return in_two_rows(teeth) and apices >= max(FEWEST_PANORAMIC_APICES, len(teeth) / 2)


def _teeth_are_distinct(predictions: FilmPredictions) -> bool:
    teeth = predictions.maps[Map.TOOTH]
    return bool((teeth > CERTAIN_TOOTH).sum() > LEAST_CERTAIN_SHARE * (teeth > POSSIBLE_TOOTH).sum())


def _is_clear(arch: Arch, pixels: Pixels) -> bool:
    area = (arch.body > 0.5).mean() * arch.window.width * arch.window.height
    wide = pixels.shape[1] > 2 * HALF_ARCH * arch.tooth_size
    return bool(wide and arch.confidence > CLEAR_ARCH_CONFIDENCE and area > CLEAR_ARCH_TEETH * arch.tooth_size**2)


def _numbered_if_whole(
    teeth: list[Tooth], predictions: FilmPredictions, arch: Arch, shape: tuple[int, ...]
) -> list[Tooth]:
    """Teeth are told apart by their places in the arch, so a part of a panoramic gets no numbers."""
    with_slots = numbered(teeth, predictions, arch)
    points = np.vstack([tooth.region.corners for tooth in teeth])
    across = predictions.window.locate(points, predictions.maps.shape[1:])[:, 0]
    clearance = min(across.min(), shape[1] - across.max()) / arch.tooth_size
    if clearance < SIDE_CLEARANCE or np.mean([tooth.apex is None for tooth in teeth]) > MAXIMUM_CUT_SHARE:
        return teeth
    midlines = []
    for tooth in with_slots:
        if tooth.number and tooth.slots is not None:
            x = predictions.window.locate(tooth.region.points.mean(0), predictions.maps.shape[1:])[0]
            midlines.append(x - (tooth.slots.argmax() % JAW_SLOTS - (JAW_SLOTS - 1) / 2) * SLOT_WIDTH * arch.tooth_size)
    if not midlines:
        return teeth
    (midline,) = quantiles(midlines, 0.5)
    return with_slots if min(midline, shape[1] - midline) > HALF_ARCH * arch.tooth_size else teeth
