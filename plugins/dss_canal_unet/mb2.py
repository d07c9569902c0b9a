"""The CNN's reading of 29 axial slices that follow the mesiobuccal root."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss_canal_unet.geometry import Image, Mask, Points, peaks
from dss_canal_unet.models import NETWORKS, model, neighbours
from dss_canal_unet.roots import Root
from dss_canal_unet.segment import STEP as FINE_STEP
from dss_canal_unet.segment import Tooth

SLICES, _, HEIGHT, WIDTH = NETWORKS["mb2"]
STEP = 0.15
THRESHOLD = 0.5
_WIDE_STEP = 0.19
"""For a second look, since in a very broad root MB2 lies near the edge of the first."""
_APICAL_SLICES = 4
_LARGEST_SECTION_MM2 = 2.0


@dataclass(frozen=True, eq=False)
class Mesiobuccal:
    """Its slices run from the apex to the orifices; points are in the tooth's own frame."""

    roots: dict[str, Root]
    probability: float
    first: Points
    second: Points
    """The centres of MB1 and MB2 in each slice."""
    apart: Mask
    """The slices in which MB2 is seen beside MB1; none when there is probably no MB2."""
    filled: bool

    @property
    def joins(self) -> bool:
        """Whether MB2 is lost before the apex."""
        return not self.apart[:_APICAL_SLICES].any()

    @property
    def orifice(self) -> NDArray[np.intp]:
        """The slices where MB2 begins: the topmost few in which it is seen."""
        return np.flatnonzero(self.apart)[-5:]


def stack_points(roots: dict[str, Root], shape: tuple[int, int], step: float = STEP) -> Points:
    """Where each pixel of the slices lies. They are centred on the root, with palatal down."""
    mesial, distal, palatal = (root.path[-3:, 1:].mean(axis=0) for root in roots.values())
    down = palatal - (mesial + distal) / 2
    down /= max(np.linalg.norm(down), 1e-6)
    y, x = (np.indices(shape) - (np.array(shape)[:, None, None] - 1) / 2)[..., None] * step
    heights = np.linspace(
        roots["MB"].path[0, 0] - 0.3, np.median([root.path[-1, 0] for root in roots.values()]) + 0.5, SLICES
    )
    plane = roots["MB"].at(heights)[:, None, None] + y * down + x * np.array([-down[1], down[0]])
    return np.concatenate([np.broadcast_to(heights[:, None, None, None], (SLICES, *shape, 1)), plane], axis=-1)


def sample(values: NDArray, step: float, points: Points) -> Image:
    """Slices about 0.3 mm thick, so that no dose between two of them goes unused."""
    indices = np.moveaxis(points, -1, 0) / step
    shifts = np.array([[-0.08, 0, 0], [0.08, 0, 0]])[..., None, None, None] / step
    return np.mean([ndimage.map_coordinates(values, indices + shift, np.float32, order=1) for shift in shifts], axis=0)


def read_root(tooth: Tooth, namings: list[dict[str, Root]]) -> Mesiobuccal:
    """Of two buccal roots that look alike, one with two canals is the mesial: a distal root seldom has two."""
    looks = (_read(tooth, roots, step) for roots in namings for step in (STEP, _WIDE_STEP))
    return max(looks, key=lambda root: root.probability)


def _read(tooth: Tooth, roots: dict[str, Root], step: float) -> Mesiobuccal:
    points = stack_points(roots, (HEIGHT, WIDTH), step)
    slices = sample(tooth.image, FINE_STEP, points)
    (heat, answer), (mirrored, again) = (model("mb2")(slices[neighbours(SLICES), :, ::side]) for side in (1, -1))
    heat = (heat + mirrored[..., ::-1]) / 2
    probability = (answer + again).item() / 2
    heights, centres = peaks(heat)
    corner = points[:, :1, 0]
    found = corner + centres @ (np.array([points[0, 1, 0], points[0, 0, 1]]) - points[0, 0, 0])
    apart = (heights[:, 1] > heights[:, 1].max() / 2) & (probability >= THRESHOLD)
    y, x = centres[:, 1].round().astype(int).T
    filled = bool(apart.any() and np.median(slices[np.arange(SLICES), y, x][apart]) > 1.2)
    return Mesiobuccal(roots, probability, found[:, 0], found[:, 1], apart, filled)


def second_canal(root: Mesiobuccal, pulp: Mask) -> Mask:
    """MB2 on the tooth's grid: the pulp round the CNN's track, and the track itself where the U-Net sees no pulp."""
    canal = np.zeros_like(pulp)
    levels = np.arange(len(pulp))
    nearest = np.rint(np.interp(levels * FINE_STEP, root.first[:, 0], np.arange(SLICES))).astype(int)
    inside = (levels * FINE_STEP >= root.first[0, 0]) & (levels * FINE_STEP <= root.first[-1, 0])
    y, x = np.indices(pulp.shape[1:]) * FINE_STEP
    for level in levels[1:]:
        if inside[level] and root.apart[index := nearest[level]]:
            first, second = (np.hypot(y - path[index, 1], x - path[index, 2]) for path in (root.first, root.second))
            canal[level] = (pulp[level] & (second < np.minimum(first, 1.0))) | (second < FINE_STEP)
        elif canal[level - 1].any():  # follow it on up to the chamber, while it stays small and apart from MB1
            section = ndimage.binary_propagation(canal[level - 1] & pulp[level], mask=pulp[level])
            if section.sum() < min(_LARGEST_SECTION_MM2 / FINE_STEP**2, 1.5 * canal[level - 1].sum() + 4):
                canal[level] = section
    return canal
