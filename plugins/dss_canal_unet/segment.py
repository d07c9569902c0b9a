"""The pulp of an upright tooth. Points are (section, row, column) in millimetres from its first voxel."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss import ToothSections, section_maps
from dss_canal_unet.models import has_slice_unet, model, neighbours

Image = NDArray[np.float32]
Points = NDArray[np.floating]
Mask = NDArray[np.bool_]

STEPS = np.array(ToothSections.STEPS)
SECTION_MM, PIXEL_MM, _ = ToothSections.STEPS
MIDDLE = np.s_[..., 8:-8, 8:-8]
"""The part of a section that the 2-D networks see."""
FAINT_PULP = 0.3
"""The probability from which pulp connects. A narrowed chamber falls apart at a higher one."""
_SHORTEST_IN_ROOT_MM, _SHORTEST_IN_CROWN_MM = 1, 4
_CLEAR_CENTRELINE = 0.15
_LONGEST_TIP_MM, _TIP_WIDTH_MM = 4, 1.1
_STRONGEST_GRAIN, _GRAIN_MM = 0.034, 0.25
"""How far a root's greys may usually lie from their mean over this distance. Dentine is 1."""
_SMOOTHINGS_MM = (0.18, 0.25)


@dataclass(frozen=True, eq=False)
class Segmentation:
    sections: ToothSections
    body: Mask
    pulp: Image
    """The probability of chamber or canal, filled or not."""
    centreline: Image
    """Near 1 along the middle of each canal, up to its orifice."""
    outlined: Mask
    """The tooth as it was given, before its root tips were led on."""
    denoised: Image
    """The image in which the canals are traced."""


def segment(sections: ToothSections) -> Segmentation:
    denoised = _denoised(sections)
    body, pulp, centreline = section_maps(model("sections"), denoised)
    if has_slice_unet():
        pulp = _pulp_by_slice(sections.image)
    inside = _with_tips(sections.inside, body > 0.5, centreline > _CLEAR_CENTRELINE)
    pulp = _without_strays(pulp * inside)
    extended = replace(sections, inside=inside)
    return Segmentation(extended, (body > 0.5) & inside, pulp, centreline * inside, sections.inside, denoised)


def _denoised(sections: ToothSections) -> Image:
    """Strong noise looks like fine canals. Smoothing hides true ones, so there is no more of it than is needed."""
    image, root = sections.image, ndimage.binary_erosion(sections.inside[: sections.neck], iterations=2)
    for sigma in _SMOOTHINGS_MM:
        grain = (image - ndimage.gaussian_filter(image, _GRAIN_MM / STEPS))[: len(root)][root]
        if not grain.size or np.median(abs(grain)) <= _STRONGEST_GRAIN:
            break
        image = ndimage.gaussian_filter(sections.image, sigma / STEPS)
    return image


def _with_tips(inside: Mask, body: Mask, canals: Mask) -> Mask:
    """In dense bone the tooth's coarser outline can stop short of an apex. It is led on along its own canals."""
    downwards = np.zeros((3, 3, 3), bool)
    downwards[0] = downwards[1, 1, 1] = True
    beyond = ndimage.binary_dilation(canals & inside, downwards, round(_LONGEST_TIP_MM / SECTION_MM), canals & body)
    side = round(_TIP_WIDTH_MM / PIXEL_MM)
    return inside | (ndimage.maximum_filter(beyond & ~inside, (1, side, side)) & body)


def _pulp_by_slice(image: Image) -> Image:
    """The 2-D U-Net expects slices half as far apart as the sections."""
    slices = np.repeat(image[MIDDLE].clip(max=2), 2, axis=0)
    slices[1:-1:2] = (slices[:-2:2] + slices[2::2]) / 2
    pulp, network = np.zeros_like(image), model("unet")
    pulp[MIDDLE] = [network(slices[None, channels])[0][0, 1] for channels in neighbours(len(slices))[::2]]
    return pulp


def _without_strays(pulp: Image) -> Image:
    """Drop specks, and short pieces in the crown, which are caries. A fine canal in a root may be seen in stretches."""
    pieces, count = ndimage.label(pulp > FAINT_PULP, np.ones((3, 3, 3)))
    if not count:
        return pulp
    largest = np.bincount(pieces[pieces > 0]).argmax()
    widest = (pieces == largest).sum(axis=(1, 2)).argmax()
    for name, box in enumerate(ndimage.find_objects(pieces), 1):
        shortest = _SHORTEST_IN_ROOT_MM if box[0].start < widest - 2 / SECTION_MM else _SHORTEST_IN_CROWN_MM
        if name != largest and (box[0].stop - box[0].start) * SECTION_MM < shortest:
            pulp[box][pieces[box] == name] = 0
    return pulp


def sample(values: NDArray, points: Points) -> Image:
    """Interpolate at points whose coordinates are on the last axis."""
    return ndimage.map_coordinates(values, np.moveaxis(points / STEPS, -1, 0), np.float32, order=1)


def peaks(heat: Image) -> tuple[Image, Points]:
    """The height and (y, x) of the highest peak of each map on the last two axes."""
    height = heat.max(axis=(-2, -1))
    y, x = np.indices(heat.shape[-2:])
    best = heat.reshape(*height.shape, -1).argmax(axis=-1)[..., None, None]
    weight = (heat + 1e-9) * (np.hypot(y - y.ravel()[best], x - x.ravel()[best]) <= 3)
    centre = np.stack([(weight * axis).sum(axis=(-2, -1)) for axis in (y, x)], axis=-1)
    return height, centre / weight.sum(axis=(-2, -1))[..., None]
