"""The tooth stood upright on a fine grid, and its pulp as the U-Net sees it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dss import Abstain, Scan
from dss_canal_unet.geometry import Frame, Image, Mask, Points
from dss_canal_unet.locate import Located, locate, standardise
from dss_canal_unet.models import NETWORKS, by_slice

STEP = 0.125
SIDE = NETWORKS["unet"][-1]
COARSEST_MM = 0.3
_MARGIN_MM, _APEX_ROOM_MM = 1.0, 3.0
_BLOCK = 4
_SHORTEST_MM, _LONGEST_MM = 6, 36
_SURE_SHARE = 0.78
"""The U-Net is sure of about nine tenths of a tooth, and of less of anything else that it takes for one."""


@dataclass(frozen=True, eq=False)
class Tooth:
    """Axial slices from the apex to the crown."""

    frame: Frame
    image: Image
    """Air is 0 and dentine 1."""
    body: Mask
    pulp: Image
    """The probability of chamber or canal, filled or not."""


def segment(scan: Scan) -> Tooth:
    spacing = _spacing(scan)
    found = locate(scan.pixels, spacing, None if scan.at is None else scan.at[::-1] * spacing)
    frame = _upright(found)
    values = frame.resample(scan.pixels, Frame.of(scan.pixels.shape, spacing), found.dark)
    image = standardise(values, found.dark, found.dentine)
    body, pulp = by_slice("unet", image)
    territory = _territory(found, frame, body)
    solid = (body > 0.5) & territory
    if (body[solid] > 0.9).sum() <= _SURE_SHARE * solid.sum():
        raise Abstain("found no tooth with a clear outline")
    return Tooth(frame, image, solid, _without_strays(pulp * territory))


def _spacing(scan: Scan) -> Points:
    if scan.pixels.ndim != 3 or scan.spacing is None:
        raise Abstain("canals need a whole CBCT volume, not one slice")
    spacing = np.array(scan.spacing)
    if spacing.max() > COARSEST_MM + 1e-3:
        raise Abstain(
            f"voxels of {spacing.max():.3g} mm are too coarse to show an MB2 canal, which needs {COARSEST_MM} mm or "
            "less; if the file misstates their size, give --spacing"
        )
    if (thinnest := (spacing * scan.pixels.shape).min()) < 4:
        raise Abstain(f"the volume is only {thinnest:.2g} mm thick, too little to hold a tooth")
    return spacing


def _upright(found: Located) -> Frame:
    """Along the tooth, and turned about it so that splayed roots fit the slice."""
    points = found.frame.place(np.argwhere(found.teeth == 1))
    across = np.cross(found.axis, np.eye(3)[np.abs(found.axis).argmin()])
    across /= np.linalg.norm(across)
    turns = []
    for angle in np.radians(range(0, 90, 10)):
        down = np.cos(angle) * across + np.sin(angle) * np.cross(found.axis, across)
        turns.append(np.column_stack([found.axis, down, np.cross(found.axis, down)]))
    axes = min(turns, key=lambda axes: np.ptp(points @ axes[:, 1:], axis=0).max())
    low, high = np.percentile(points @ axes, [0.05, 99.95], axis=0)
    length, *widths = high - low
    if not _SHORTEST_MM < length < _LONGEST_MM or max(widths) > SIDE * STEP + 3:
        raise Abstain(
            f"what it found is {length:.0f} by {max(widths):.0f} mm, not a tooth's size; check the voxel size"
        )
    low[0] -= _APEX_ROOM_MM
    high[0] += _MARGIN_MM
    depth = _BLOCK * int((high[0] - low[0]) / STEP / _BLOCK + 1)
    return Frame.around(axes @ (low + high) / 2, axes * STEP, (depth, SIDE, SIDE))


def _territory(found: Located, frame: Frame, body: Image) -> Mask:
    """What is near the tooth, and nearer to it than to its neighbours, in blocks of half a millimetre.

    The U-Net sees roots in dense bone that the locator misses, so the tooth is what it joins to the located one.
    """
    blocks = Frame(frame.place([(_BLOCK - 1) / 2] * 3), frame.steps * _BLOCK, tuple(n // _BLOCK for n in frame.shape))
    located, others = (blocks.resample((found.teeth == n).view(np.uint8), found.frame) > 0.5 for n in (1, 2))
    from_others = ndimage.distance_transform_edt(~others, _BLOCK * STEP) if others.any() else np.inf
    solid = body.reshape([n for size in blocks.shape for n in (size, _BLOCK)]).mean(axis=(1, 3, 5)) > 0.8
    own = ndimage.binary_propagation(solid & located, mask=solid & (located | (from_others > _MARGIN_MM)))
    near = ndimage.distance_transform_edt(~own, _BLOCK * STEP) <= np.minimum(from_others, _MARGIN_MM)
    return (near & own.any()).repeat(_BLOCK, 0).repeat(_BLOCK, 1).repeat(_BLOCK, 2)


def _without_strays(pulp: Image) -> Image:
    """Drop specks, and short pieces in the crown, which are caries. A fine canal in a root may be seen in stretches."""
    pieces, count = ndimage.label(pulp > 0.3, np.ones((3, 3, 3)))
    if not count:
        return pulp
    largest = np.bincount(pieces[pieces > 0]).argmax()
    middle = (pieces == largest).sum(axis=(1, 2)).argmax()
    for name, box in enumerate(ndimage.find_objects(pieces), 1):
        shortest_mm = 1 if box[0].start < middle - 2 / STEP else 4
        if name != largest and (box[0].stop - box[0].start) * STEP < shortest_mm:
            pulp[box][pieces[box] == name] = 0
    return pulp
