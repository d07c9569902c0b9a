"""Whether a tooth is an upper molar, where its three roots run, and how many canals there are."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_canal_unet.geometry import Image, Mask, Points, peaks
from dss_canal_unet.models import NETWORKS, model, neighbours
from dss_canal_unet.segment import STEP, Tooth

ROOTS = ("MB", "DB", "P")
LEVELS = 3 + 10 * np.arange(NETWORKS["layout"][0])
"""The slices that the layout network sees, counted from the apex."""
POOL = 4
_CLEAR_LEAD = 0.2
_ROOTS_APART_MM = 2.6
_SHORTEST_CANAL_MM = 1.5
_IN_SLICE = np.pad(np.ones((1, 3, 3), bool), ((1, 1), (0, 0), (0, 0)))


@dataclass(frozen=True, eq=False)
class Root:
    path: Points
    """Its centre from its apex to the chamber, in millimetres from the first voxel of the tooth's slices."""

    def at(self, heights: NDArray[np.floating]) -> Points:
        """The (y, x) of its centre."""
        return np.stack([np.interp(heights, self.path[:, 0], self.path[:, axis]) for axis in (1, 2)], axis=-1)


def outline(body: Mask, pulp: Mask) -> Image:
    """The masks at `LEVELS`, coarsened. The layout network sees only these, so no scanner's look misleads it."""
    count, side, _ = body.shape
    blocks = (count, side // POOL, POOL, side // POOL, POOL)
    return np.stack([body.reshape(blocks).mean((2, 4)), np.sqrt(pulp.reshape(blocks).mean((2, 4)))], 1, dtype="f4")


def in_context(shapes: Image) -> Image:
    """Each level with its neighbours, and with the mean of all levels."""
    whole = np.broadcast_to(2 * shapes.mean(axis=0), shapes.shape)
    return np.concatenate([*shapes[neighbours(len(shapes)).T], whole], axis=1)


def find_roots(tooth: Tooth) -> tuple[float, list[dict[str, Root]]]:
    """The probability of an upper molar, and the ways to name its roots.

    There is one as a rule, two where the buccal roots look alike, and none where three roots cannot be followed.
    """
    levels = np.argmax(tooth.body.sum(axis=(1, 2)) * STEP**2 > 0.5) + LEVELS
    inside = (levels < len(tooth.body))[:, None, None]
    body, pulp = (values.take(levels, axis=0, mode="clip") * inside for values in (tooth.body, tooth.pulp > 0.5))
    shapes = outline(body, pulp)
    molar, heat = _from_all_sides(in_context(shapes))
    territories = _territories(heat)
    heights, centres = peaks(heat.sum(axis=1) * territories[:, None])
    seen = heights > np.maximum(0.08, 0.25 * np.median(heights.max(axis=1)))
    if seen.sum(axis=1).min() < 2:
        return molar, []
    first, second, palatal = (
        Root(np.column_stack([levels[own], centre[own] * POOL + (POOL - 1) / 2]) * STEP)
        for own, centre in zip(seen, centres, strict=True)
    )
    one, other = (_mesial(shapes[seen[0] | seen[1], 0], heat, territory) for territory in territories[:2])
    namings = [(one - other, (first, second, palatal)), (other - one, (second, first, palatal))]
    return molar, [dict(zip(ROOTS, roots, strict=True)) for lead, roots in namings if lead > -_CLEAR_LEAD]


def _territories(heat: Image) -> Mask:
    """The places nearest to one buccal root, to the other and to the palatal. All levels vote, as one alone may err."""
    buccal, palatal = (ndimage.gaussian_filter(maps.sum(axis=0), 1) for maps in (heat[:, :2].sum(axis=1), heat[:, 2]))
    away: list[Points] = []
    for votes in (palatal, buccal, buccal):
        free = np.min(away, axis=0, initial=99) > _ROOTS_APART_MM / (POOL * STEP)
        y, x = np.indices(votes.shape) - np.reshape(np.unravel_index((votes * free).argmax(), votes.shape), (2, 1, 1))
        away.append(np.hypot(y, x))
    return np.argmin(away, axis=0) == np.array([1, 2, 0])[:, None, None]


def _mesial(body: Image, heat: Image, territory: Mask) -> float:
    """How like the mesiobuccal root the one in `territory` is: by the network's vote, and by being broad."""
    mesial, distal = (heat[:, :2] * territory).sum(axis=(0, 2, 3))
    places = np.indices(territory.shape).reshape(2, -1)
    spreads = [np.linalg.eigvalsh(np.cov(places, aweights=(level * territory).ravel() + 1e-9))[1] for level in body]
    return float(mesial / (mesial + distal + 1e-6) + np.log(np.median(spreads) + 1e-6))


def _from_all_sides(x: Image) -> tuple[float, Image]:
    """The layout network's mean answer over the four turns of its input and their mirror images."""
    answers, maps = [], []
    for turns, side in itertools.product(range(4), (1, -1)):
        heat, answer = model("layout")(np.rot90(x[..., ::side], turns, (2, 3)))
        answers.append(answer[0, 0])
        maps.append(np.rot90(heat, -turns, (2, 3))[..., ::side])
    return float(np.mean(answers)), np.mean(maps, axis=0)


def count_canals(tooth: Tooth, roots: dict[str, Root]) -> dict[str, int]:
    """The most canals that stay apart for 1.5 mm below the chamber: in each root, or without roots in "all"."""
    pulp = tooth.pulp > 0.5
    pulp[pulp.sum(axis=(1, 2)).argmax() + 1 :] = False  # the horns, above the chamber's widest slice, are no canals
    sections, count = ndimage.label(pulp, _IN_SLICE)
    voxels, section = np.argwhere(sections), sections[sections > 0] - 1
    centres = np.column_stack([np.bincount(section, axis) / np.bincount(section) for axis in voxels.T])
    away = [np.linalg.norm(root.at(centres[:, 0] * STEP) - centres[:, 1:] * STEP, axis=1) for root in roots.values()]
    owner = np.argmin(away, axis=0) if roots else np.zeros(count, int)
    counts = {}
    for index, name in enumerate(roots or ["all"]):
        per_slice = np.bincount(centres[owner == index, 0].round().astype(int), minlength=len(pulp))
        counts[name] = int(np.sort(per_slice)[-round(_SHORTEST_CANAL_MM / STEP)])
    return counts
