"""Cross-sections of the root: of the tooth that was found in a volume, or of the one that a slice shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dss import Abstain, Finding, Frame, Scan, TFLiteModel, ToothSections, load_model, section_maps, standardise
from dss_fracture_pnn.intensity import NO_ROOT, grey_levels, guess_spacing
from dss_fracture_pnn.lines import PIXEL, STEP, Floats, Vector
from dss_fracture_pnn.masks import Mask, bounds, dilate, erode, fill_holes
from dss_fracture_pnn.store import network_file

_COARSEST_MM = 0.4
_THIN_MM = 4.0
"""A volume thinner than this is taken to be cut across the tooth already."""
_ABOVE_NECK_MM = 0.5
_BOX_MARGIN_MM = 2.0
_WIDEST_ROOT_MM = 15.0
_ONE_TOOTH_MM = 8.0
"""The roots of one tooth lie within this distance of their middle."""
_SLICE_REACH_MM = 30.0
_REPEATS = 40
"""The network reads volumes, so a slice is shown to it as a stack of copies."""
_ENAMEL_GREY, _ENAMEL_SHARE = 1.2, 0.2
_UNDER_ENAMEL = (0.55, 0.8)
"""Dentine's grey as a share of enamel's."""
_ROUGHEST = 0.5
"""How far a root's greys may usually lie from dentine's, as a share of its contrast. Heavy streaks reach 0.36."""
_SMALLEST_CROWN_MM2 = 22.0
CORE_PIXELS = 6
"""A section holds a root if something is left after its outline is worn down by this much."""


@dataclass(frozen=True, eq=False)
class RootSections:
    pixels: Floats
    """Sections across it, (section, y, x), in which its surroundings are 0 and dentine is 1."""
    mask: Mask
    """Its outline, with canals and cracks filled in."""
    cracks: Floats
    """The network's log odds of a crack at each pixel."""
    frame: Frame
    """In millimetres from the scan's first voxel."""
    spacing: Vector
    """The scan's, along (z, y, x); guessed where it has none."""
    tooth: Finding | None


def find_root(scan: Scan, teeth: Sequence[Finding]) -> RootSections:
    spacing = _spacing(scan)
    pixels = scan.pixels.reshape(-1, *scan.pixels.shape[-2:])
    grid = Frame.of(pixels.shape, spacing)
    if (spacing * pixels.shape).min() < _THIN_MM:
        frame, (body, cracks), tooth = *_read_slices(scan, pixels, grid), None
    else:
        sections = ToothSections.of(scan, teeth)
        frame, (body, cracks), tooth = *_read_tooth(sections), sections.tooth
    if not (body > 0.5).any():
        raise Abstain(NO_ROOT)

    levels, *sides = bounds(body > 0.5)
    margin, steps = _BOX_MARGIN_MM / ToothSections.STEPS[1], np.divide((STEP, PIXEL, PIXEL), ToothSections.STEPS)
    corner = [levels.start + 0.5 * (levels.stop - levels.start > 1), *(side.start - margin for side in sides)]
    size = np.array([levels.stop - levels.start, *(side.stop - side.start + 2 * margin for side in sides)]) / steps
    part = Frame(np.array(corner), np.diag(steps), tuple(size.astype(int).clip(1).tolist()))
    mask, cracks = (part.resample(values, Frame.of(body.shape)) for values in (body, cracks))
    outline = fill_holes(mask > 0.5)
    frame = Frame(frame.place(part.origin), frame.steps @ part.steps, part.shape)
    greys = _cut(pixels, grid, frame)
    inner, around = greys[erode(outline, 3)], greys[dilate(outline, 12) & ~dilate(outline, 2)]
    if not erode(outline, CORE_PIXELS).any() or np.isnan(inner).all() or np.isnan(around).all():
        raise Abstain(NO_ROOT)
    surround, dentine = np.nanpercentile(around, 20), np.nanpercentile(inner, 55)
    if np.nanmedian(abs(inner - dentine)) >= _ROUGHEST * (dentine - surround):
        raise Abstain(NO_ROOT)
    greys = np.nan_to_num((greys - surround) / (dentine - surround))
    if len(greys) == 1 and not _crosses_a_root(greys[0], outline[0]):
        raise Abstain(NO_ROOT)
    odds = cracks.clip(1e-5, 1 - 1e-5)
    return RootSections(greys, outline, np.log(odds / (1 - odds)), frame, spacing, tooth)


def _spacing(scan: Scan) -> Vector:
    given = scan.spacing or (guess_spacing(scan.pixels),) * scan.pixels.ndim
    if (step := sorted(given)[1]) > _COARSEST_MM:
        raise Abstain(f"voxels of {step:.2g} mm are too coarse to show a crack; if that is wrong, give --spacing")
    if np.sort(np.multiply(scan.pixels.shape, given))[-2] < 2:
        raise Abstain(NO_ROOT)
    return np.array([STEP, *given][-3:])


def _cut(pixels: Floats, grid: Frame, frame: Frame) -> Floats:
    """Each section is the mean of two planes, if the scan is thick enough. What lies outside the scan is NaN."""
    shifts = (-0.25, 0.25) if frame.shape[0] > 1 else (0,)
    planes = (Frame(frame.place([shift, 0, 0]), frame.steps, frame.shape) for shift in shifts)
    return np.mean([plane.resample(pixels, grid, np.nan) for plane in planes], axis=0)


def _maps(image: Floats) -> Floats:
    """The probabilities of tooth and of a crack, as the mean of a look at the sections and at their mirror image."""
    network = load_model(network_file("cbct"), TFLiteModel)
    return (section_maps(network, image) + section_maps(network, image[..., ::-1])[..., ::-1]) / 2


def _read_tooth(sections: ToothSections) -> tuple[Frame, Floats]:
    """The maps from the apex to the neck."""
    top = sections.neck + round(_ABOVE_NECK_MM / sections.STEPS[0])
    maps = _maps(sections.image[:top])
    maps[0] *= dilate(sections.inside[:top], 2)
    return sections.frame, maps


def _read_slices(scan: Scan, pixels: Floats, grid: Frame) -> tuple[Frame, Floats]:
    """The maps of one slice or a few, in which only the tooth meant is kept."""
    size = (np.array(grid.shape) - 1) * grid.steps.diagonal()
    axes = np.roll(np.eye(3), -size.argmin(), axis=1)
    centre, extent = size / 2, size @ axes
    if scan.at is not None:
        point = np.array([*scan.at, 0][2::-1]) * grid.steps.diagonal()
        centre, extent = np.where(axes[:, 0], centre, point), np.minimum(extent, _SLICE_REACH_MM)
    elif extent.max() > 4 * _SLICE_REACH_MM:
        raise Abstain("the slice shows more than one tooth; point at a tooth with --at")
    frame = Frame.around(centre, axes * ToothSections.STEPS, tuple((extent // ToothSections.STEPS + 1).astype(int)))
    fine = ndimage.gaussian_filter(pixels, 0.4 * (ToothSections.STEPS[1] / grid.steps.diagonal() - 1).clip(0))
    greys = frame.resample(fine, grid, np.nan)
    image = np.nan_to_num(standardise(greys, *grey_levels(greys[len(greys) // 2])))
    before = (_REPEATS - len(image)) // 2
    maps = _maps(np.pad(image, ((before, before), (0, 0), (0, 0)), "edge"))[:, before : before + len(image)]
    maps[0] *= _tooth_meant(maps[0].mean(axis=0) > 0.5, pointed=scan.at is not None)
    return frame, maps


def _tooth_meant(body: Mask, pointed: bool) -> Mask:
    """The roots in a slice or, if one was `pointed` at, the root in its middle."""
    pieces, count = ndimage.label(dilate(erode(body, 3), 3))
    if not count:
        raise Abstain(NO_ROOT)
    points = np.argwhere(pieces) * ToothSections.STEPS[1]
    if not pointed and np.linalg.norm(points - points.mean(axis=0), axis=1).max() < _ONE_TOOTH_MM:
        return dilate(pieces > 0, 2)
    away = np.linalg.norm(points - np.array(body.shape) / 2 * ToothSections.STEPS[1], axis=1)
    if not pointed and (max(body.shape) * ToothSections.STEPS[1] > 3 * _ONE_TOOTH_MM or away.min() > 1):
        raise Abstain("the slice shows more than one tooth, or no cross-section of one; point at a tooth with --at")
    if away.min() > _ONE_TOOTH_MM / 4:
        raise Abstain("found no root at --at")
    return dilate(pieces == pieces[pieces > 0][away.argmin()], 2)


def _crosses_a_root(section: Floats, mask: Mask) -> bool:
    """A lone slice might instead run along the tooth, or show enamel round duller dentine."""
    length = max(side.stop - side.start for box in ndimage.find_objects(ndimage.label(mask)[0]) for side in box) * PIXEL
    rim = section[erode(mask, 2) & ~erode(mask, CORE_PIXELS)]
    duller = mask & (section > _UNDER_ENAMEL[0] * np.median(rim)) & (section < _UNDER_ENAMEL[1] * np.median(rim))
    enamel = np.mean(rim > _ENAMEL_GREY) > _ENAMEL_SHARE or erode(duller, 4).any()
    crown = enamel and mask.sum() * PIXEL**2 > _SMALLEST_CROWN_MM2
    return length < _WIDEST_ROOT_MM and not crown
