"""From the maps of caries and of apical lesions to single lesions, each on its tooth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from dss_caries_cnn.pixels import Pixels, logit
from dss_caries_cnn.regions import Labels, Region, components, grow, regions
from dss_caries_cnn.teeth import Tooth

# Lengths and areas are in the maps' pixels, of which a millimetre has about three.
FAINTEST = 0.1
SMALLEST = 4
USUAL_AREA = 100
REACH = 8
"""How far from a tooth a lesion may lie and still be on it."""
APEX_REACH = 3
SHARED = 0.35
"""Caries of which two teeth each hold this share is a lesion on each."""
OPPOSED, LARGEST_GAP = -0.3, 250
"""Teeth whose axes have a lower cosine bite on each other. A smaller patch on both lies between their cusps."""


@dataclass(frozen=True, eq=False)
class Lesion:
    region: Region
    tooth: int | None
    """An index into the film's teeth."""
    score: float
    """The mean of its map."""

    def features(self, score: float) -> tuple[float, float]:
        """The logit of a score and the logarithm of its size, which the calibration weighs."""
        return logit(score), float(np.log(len(self.region) / USUAL_AREA))


def owner_map(teeth: Sequence[Tooth], shape: tuple[int, ...]) -> Labels:
    """For each pixel, one more than the index of the nearest tooth, or 0 if none is within `REACH`."""
    labels = np.zeros(shape, np.int32)
    for index, tooth in enumerate(teeth):
        labels[tooth.region.cells] = index + 1
    return grow(labels, np.ones(shape, bool), REACH)


def _patches(chance: Pixels) -> Iterator[Region]:
    """Each patch of the map down to half its peak."""
    kept = np.zeros(chance.shape, bool)
    for region in regions(components(chance > FAINTEST / 2)):
        values = chance[region.cells]
        kept[region.cells] = (values > values.max() / 2) & (values.max() >= FAINTEST)
    return regions(components(kept, SMALLEST))


def find_caries(chance: Pixels, owners: Labels, teeth: Sequence[Tooth]) -> list[Lesion]:
    found = []
    for patch in _patches(chance):
        shares = np.bincount(owners[patch.cells], chance[patch.cells]) / chance[patch.cells].sum()
        shares[0] = 0
        sharers = np.flatnonzero(shares >= SHARED).tolist()
        pieces = {owner: patch.where(owners[patch.cells] == owner) for owner in sharers}
        biting = any(teeth[one - 1].axis @ teeth[other - 1].axis < OPPOSED for one, other in combinations(sharers, 2))
        if biting and len(patch) < LARGEST_GAP:
            continue
        for owner, piece in (pieces if len(pieces) > 1 else {int(shares.argmax()): patch}).items():
            found.append(Lesion(piece, owner - 1 if owner else None, float(chance[piece.cells].mean())))
    return found


def find_apical_lesions(chance: Pixels, owners: Labels, teeth: Sequence[Tooth]) -> list[Lesion]:
    """A lesion belongs to the tooth that it lies nearest, and to any other whose apex lies well inside it."""
    found = []
    for patch in _patches(chance):
        shares = np.bincount(owners[patch.cells], chance[patch.cells], len(teeth) + 1)[1:]
        if not shares.any():
            continue
        holders = {int(shares.argmax())}
        for index in np.flatnonzero(shares > SHARED * shares.sum()).tolist():
            apex = teeth[index].apex
            if apex is not None and np.hypot(*(patch.points - apex).T).min() <= APEX_REACH:
                holders.add(index)
        score = float(chance[patch.cells].mean())
        found += [Lesion(patch, index, score) for index in sorted(holders) if not teeth[index].implant]
    return found
