"""Whether a tooth is an upper molar, and where its three roots run."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dss_canal_unet.models import NETWORKS, model, neighbours
from dss_canal_unet.segment import MIDDLE, PIXEL_MM, SECTION_MM, Image, Mask, Points, Segmentation, peaks
from dss_canal_unet.tracing import path_at

ROOTS = ("MB", "DB", "P")
LEVELS = 1 + 5 * np.arange(NETWORKS["layout"][0])
"""The sections that the layout network sees, counted from the apex."""
POOL = 4
_RULED_OUT = 0.05
"""Below this the roots outweigh the tooth's place, since a file can have head and foot reversed."""
_CLEAR_LEAD = 0.2
_ROOTS_APART_MM = 2.6
_APEX_MM2 = 0.5


@dataclass(frozen=True, eq=False)
class RootPath:
    path: Points
    """Its centre from its apex to the chamber."""

    def at(self, heights: Points) -> Points:
        return path_at(self.path, heights)


def outline(body: Mask, pulp: Mask) -> Image:
    """The masks at `LEVELS`, coarsened. The layout network sees only these, so no scanner's look misleads it."""
    count, side, _ = body.shape
    blocks = (count, side // POOL, POOL, side // POOL, POOL)
    return np.stack([body.reshape(blocks).mean((2, 4)), np.sqrt(pulp.reshape(blocks).mean((2, 4)))], 1, dtype="f4")


def in_context(shapes: Image) -> Image:
    """Each level with its neighbours, and with the mean of all levels."""
    whole = np.broadcast_to(2 * shapes.mean(axis=0), shapes.shape)
    return np.concatenate([*shapes[neighbours(len(shapes)).T], whole], axis=1)


def find_roots(tooth: Segmentation) -> list[dict[str, RootPath]]:
    """The ways to name an upper molar's roots.

    There is one as a rule, two where the buccal roots look alike, and none where three roots cannot be followed.
    """
    levels = np.argmax(tooth.body.sum(axis=(1, 2)) * PIXEL_MM**2 > _APEX_MM2) + LEVELS
    inside = (levels < len(tooth.body))[:, None, None]
    body, pulp = (values.take(levels, axis=0, mode="clip") * inside for values in (tooth.body, tooth.pulp > 0.5))
    shapes = outline(body[MIDDLE], pulp[MIDDLE])
    molar, heat = _from_all_sides(in_context(shapes))
    details = tooth.sections.tooth.details
    expected = (details.get("jaw"), details.get("tooth_type")) == ("upper", "molar")
    if molar < (_RULED_OUT if expected else 0.5):
        return []
    territories = _territories(heat)
    heights, centres = peaks(heat.sum(axis=1) * territories[:, None])
    seen = heights > np.maximum(0.08, 0.25 * np.median(heights.max(axis=1)))
    if seen.sum(axis=1).min() < 2:
        return []
    pixels = centres * POOL + (POOL - 1) / 2 + MIDDLE[-1].start
    first, second, palatal = (
        RootPath(np.column_stack([levels[own] * SECTION_MM, centre[own] * PIXEL_MM]))
        for own, centre in zip(seen, pixels, strict=True)
    )
    if (mesial := tooth.sections.direction("mesial")) is not None and sides_agree(tooth, first, second, palatal):
        lead = float((first.path[-1, 1:] - second.path[-1, 1:]) @ mesial)
    else:
        one, other = (_mesial(shapes[seen[0] | seen[1], 0], heat, territory) for territory in territories[:2])
        lead = one - other
    namings = [(lead, (first, second, palatal)), (-lead, (second, first, palatal))]
    return [dict(zip(ROOTS, roots, strict=True)) for ahead, roots in namings if ahead > -_CLEAR_LEAD]


def sides_agree(tooth: Segmentation, first: RootPath, second: RootPath, palatal: RootPath) -> bool:
    """False if the palatal root is on the side taken for buccal, as when a file has front and back reversed."""
    buccal = tooth.sections.direction("buccal")
    outwards = (first.path[:, 1:].mean(axis=0) + second.path[:, 1:].mean(axis=0)) / 2 - palatal.path[:, 1:].mean(axis=0)
    return buccal is None or bool(outwards @ buccal > 0)


def _territories(heat: Image) -> Mask:
    """The places nearest to one buccal root, to the other and to the palatal. All levels vote, as one alone may err."""
    buccal, palatal = (ndimage.gaussian_filter(maps.sum(axis=0), 1) for maps in (heat[:, :2].sum(axis=1), heat[:, 2]))
    away: list[Points] = []
    for votes in (palatal, buccal, buccal):
        free = np.min(away, axis=0, initial=99) > _ROOTS_APART_MM / (POOL * PIXEL_MM)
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
