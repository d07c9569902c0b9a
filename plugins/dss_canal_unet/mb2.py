"""The CNN's reading of 29 axial slices that follow the mesiobuccal root."""

from dataclasses import dataclass

import numpy as np

from dss_canal_unet.models import NETWORKS, model, neighbours
from dss_canal_unet.roots import RootPath
from dss_canal_unet.segment import Mask, Points, Segmentation, peaks, sample

SLICES, _, HEIGHT, WIDTH = NETWORKS["mb2"]
STEP = 0.15
THRESHOLD = 0.5
BRIGHTEST = 2
_WIDE_STEP = 0.19
"""For a second look, since in a very broad root MB2 lies near the edge of the first."""


@dataclass(frozen=True, eq=False)
class Mesiobuccal:
    """Its slices run from the apex to the orifices; points are in the tooth's own frame."""

    roots: dict[str, RootPath]
    probability: float
    first: Points
    second: Points
    """The centres of MB1 and MB2 in each slice."""
    apart: Mask
    """The slices in which MB2 is seen beside MB1, if there is one."""


def stack_points(roots: dict[str, RootPath], shape: tuple[int, int], step: float = STEP) -> Points:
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


def read_root(tooth: Segmentation, namings: list[dict[str, RootPath]]) -> Mesiobuccal:
    """Of two buccal roots that look alike, one with two canals is the mesial: a distal root seldom has two."""
    looks = (_read(tooth, roots, step) for roots in namings for step in (STEP, _WIDE_STEP))
    return max(looks, key=lambda root: root.probability)


def _read(tooth: Segmentation, roots: dict[str, RootPath], step: float) -> Mesiobuccal:
    points = stack_points(roots, (HEIGHT, WIDTH), step)
    slices = sample(tooth.sections.image, points).clip(max=BRIGHTEST)
    (heat, answer), (mirrored, again) = (model("mb2")(slices[neighbours(SLICES), :, ::side]) for side in (1, -1))
    heat = (heat + mirrored[..., ::-1]) / 2
    probability = (answer + again).item() / 2
    heights, centres = peaks(heat)
    corner = points[:, :1, 0]
    found = corner + centres @ (np.array([points[0, 1, 0], points[0, 0, 1]]) - points[0, 0, 0])
    apart = heights[:, 1] > heights[:, 1].max() / 2
    return Mesiobuccal(roots, probability, found[:, 0], found[:, 1], apart)
