"""From a scan to the tooth meant or, in a jaw where none is pointed at, to an overview."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss import Abstain, Finding, Frame, Reading, Scan, volume_extent
from dss_tooth_finder.outputs import SETTINGS, STEP, TYPES
from dss_tooth_finder.overview import draw_overview
from dss_tooth_finder.search import TILE, ShrunkScan, first_look, inner_point, tooth_at, upright
from dss_tooth_finder.separation import FoundTooth, Separation, Vector

_COARSEST_MM, _THINNEST_MM = 0.7, 4.0
_TOOTH_SIZED_MM = 22
"""A volume that is narrower was cropped to one tooth, though its neighbours may reach in."""
_LENGTHS_MM, _WIDEST_MM = (4, 36), 22
_LIKELY_TOOTH, _CLEAR_OUTLINE = 0.4, 0.5
"""The sureness from which a tooth is shown in an overview, and from which it is given a mask."""
_SURE_TYPE, _POSSIBLE_TYPE = 0.9, 0.02
_SURE_JAW = 0.95
_NEIGHBOUR_MM, _NEIGHBOUR_RISE_MM = 13, 5
"""How far a neighbour's neck can be along the arch, and above or below."""
_SURE_BUCCAL, _SURE_MESIAL = np.sin(np.radians([10, 30]))
"""How far a side must face forwards to be told from the opposite one."""
_SUPERIOR, _POSTERIOR, _LEFT = range(3)


def read(scan: Scan) -> Reading:
    spacing = _spacing(scan)
    point = None if scan.at is None else scan.at[::-1] * spacing
    shrunk, axes = ShrunkScan.of(scan, spacing, point), _patient_axes(scan)
    if point is not None:
        shrunk, found = first_look(shrunk, Frame.around(point, axes * STEP, TILE))
        found, tooth = upright(shrunk, found, tooth_at(found, point))
        if tooth_at(found, point) is not tooth:
            raise Abstain("--at lies between two teeth; point at the middle of the one meant")
        return Reading([_tooth_meant(scan, found, tooth)])

    shrunk, found = first_look(shrunk, shrunk.whole(axes))
    teeth = [tooth for tooth in found.teeth if tooth.sureness > _LIKELY_TOOTH]
    if not teeth:
        raise Abstain("found no tooth in the volume")
    largest = max(teeth, key=lambda tooth: len(tooth.voxels))
    rival = len(largest.voxels) * (0.7 if _tooth_sized(scan) else 0.15)
    if sum(len(tooth.voxels) > rival for tooth in teeth) == 1:
        return Reading([_tooth_meant(scan, *upright(shrunk, found, largest))])
    if standing := int(np.abs([tooth.occlusal @ axes for tooth in teeth]).sum(axis=0).argmax()):
        # The file does not say truly which way the head lies.
        found = shrunk.measured_on(found, teeth).search(shrunk.whole(np.roll(axes, -standing, axis=1)))
    return _overview(scan, found, placed=_placed(scan) and not standing)


def _spacing(scan: Scan) -> Vector:
    if scan.pixels.ndim != 3 or scan.spacing is None:
        raise Abstain("teeth are separated in a whole CBCT volume, not in one slice")
    spacing = np.array(scan.spacing)
    if np.median(spacing) > _COARSEST_MM:
        raise Abstain(f"voxels of {spacing.max():.3g} mm are too coarse; if the file misstates them, give --spacing")
    if (thinnest := (spacing * scan.pixels.shape).min()) < _THINNEST_MM:
        raise Abstain(f"the volume is only {thinnest:.2g} mm thick, too little to hold a tooth")
    return spacing


def _placed(scan: Scan) -> bool:
    return bool(scan.grid and scan.grid.placed)


def _tooth_sized(scan: Scan) -> bool:
    return bool(np.median(np.multiply(scan.pixels.shape, np.array(scan.spacing))) < _TOOTH_SIZED_MM)


def _patient_axes(scan: Scan) -> Vector:
    """Columns that point up, back and to the patient's left. Where the file does not say, the array's own axes."""
    if not (scan.grid and scan.grid.placed):
        return np.eye(3)
    left, _, right = np.linalg.svd(scan.grid.affine[2::-1, 2::-1].T)
    return left @ right * (1, -1, -1)


def _jaw(scan: Scan, tooth: FoundTooth) -> str | None:
    """The jaw follows from which way the crown points. It is left open where the anatomy disagrees."""
    chances = dict(zip(SETTINGS, tooth.settings, strict=True))
    if chances["extracted"] > 0.5:
        return None
    rise = tooth.occlusal @ _patient_axes(scan)[:, _SUPERIOR]
    if not _placed(scan) or abs(rise) < 0.4:
        return next((jaw for jaw in ("upper", "lower") if chances[jaw] > _SURE_JAW), None)
    jaw, other = ("lower", "upper") if rise > 0 else ("upper", "lower")
    # Programs that crop a volume often lose its orientation.
    return jaw if chances[other] < (0.5 if _tooth_sized(scan) else _SURE_JAW) else None


def _finding(scan: Scan, found: Separation, tooth: FoundTooth) -> Finding:
    spacing = np.array(scan.spacing)
    box, slices = volume_extent(scan, found.frame.place(tooth.voxels))
    at = scan.to_file((inner_point(found, tooth) / spacing).clip(0, np.array(scan.pixels.shape) - 1)[::-1])
    details: dict[str, Any] = {"slices": slices, "at": np.rint(at).astype(int).tolist()}
    details["could_be"] = [name for name, chance in zip(TYPES, tooth.types, strict=True) if chance > _POSSIBLE_TYPE]
    if jaw := _jaw(scan, tooth):
        details["jaw"] = jaw
    if tooth.types.max() > _SURE_TYPE:
        details["tooth_type"] = TYPES[tooth.types.argmax()]
    note = " ".join(filter(None, (jaw, details.get("tooth_type", "tooth"))))
    return Finding("tooth", float(found.body[tuple(tooth.voxels.T)].mean()), box, details=details, note=note)


def _tooth_meant(scan: Scan, found: Separation, tooth: FoundTooth) -> Finding:
    length, *widths = np.ptp(tooth.voxels, axis=0) * STEP
    if tooth.sureness < _CLEAR_OUTLINE:
        raise Abstain("found no tooth with a clear outline")
    if not _LENGTHS_MM[0] < length < _LENGTHS_MM[1] or max(widths) > _WIDEST_MM:
        raise Abstain(f"what it found is {length:.0f} by {max(widths):.0f} mm, which is not the size of a tooth")
    finding = _finding(scan, found, tooth)
    vectors = {"occlusal": tooth.occlusal}
    if "jaw" in finding.details and _placed(scan) and not _tooth_sized(scan):
        vectors |= _sides(_patient_axes(scan), found, tooth)
    details = {name: vector[::-1].round(3).tolist() for name, vector in vectors.items()}
    if {"buccal", "mesial"} <= vectors.keys():
        details["side"] = "left" if vectors["buccal"] @ _patient_axes(scan)[:, _LEFT] > 0 else "right"
    details["neck"] = scan.to_file((tooth.neck / np.array(scan.spacing))[::-1]).round(1).tolist()
    return replace(finding, details={**finding.details, **details}, mask=_mask(scan, found, tooth))


def _sides(axes: Vector, found: Separation, tooth: FoundTooth) -> dict[str, Vector]:
    """The neighbours' necks give the line of the arch. It narrows forwards, so both buccal and mesial face that way."""
    offsets = np.array([other.neck - tooth.neck for other in found.teeth]) @ axes
    beside = (abs(offsets[:, _SUPERIOR]) < _NEIGHBOUR_RISE_MM) & (np.linalg.norm(offsets, axis=1) < _NEIGHBOUR_MM)
    if beside.sum() < 2:
        return {}
    level = offsets[beside][:, [_POSTERIOR, _LEFT]]
    along, across = np.linalg.svd(level - level.mean(axis=0))[2]
    sides = {}
    for name, (back, left), least in (("mesial", along, _SURE_MESIAL), ("buccal", across, _SURE_BUCCAL)):
        if abs(back) > least:
            vector = -np.sign(back) * axes @ (0, back, left)
            vector -= (vector @ tooth.occlusal) * tooth.occlusal
            sides[name] = vector / np.linalg.norm(vector)
    return sides


def _mask(scan: Scan, found: Separation, tooth: FoundTooth) -> NDArray[np.bool_]:
    """The tooth on the scan's own grid, worked out only in the box that holds it."""
    own, others = np.zeros((2, *found.frame.shape), bool)
    for each in found.teeth:
        (own if each is tooth else others)[tuple(each.voxels.T)] = True
    near = ndimage.binary_dilation(own) & ~others
    share = np.where(ndimage.binary_fill_holes(own), found.body.clip(0.5), found.body.clip(0, 0.5) * near)
    grid = Frame.of(scan.pixels.shape, np.array(scan.spacing))
    reached = grid.index(found.frame.place(np.argwhere(near)))
    low = reached.min(axis=0).astype(int).clip(0, np.array(grid.shape) - 1)
    high = (reached.max(axis=0).astype(int) + 2).clip(low + 1, grid.shape)
    mask = np.zeros(grid.shape, bool)
    box = Frame(grid.place(low), grid.steps, tuple(high - low))
    mask[tuple(map(slice, low, high))] = box.resample(share, found.frame) > 0.45
    return mask


def _overview(scan: Scan, found: Separation, placed: bool) -> Reading:
    teeth = [tooth for tooth in found.teeth if tooth.sureness > _LIKELY_TOOTH]
    findings = [_finding(scan, found, tooth) for tooth in teeth]
    picture, marks = draw_overview(found, teeth, placed)
    labelled = []
    for index, (label, box) in marks.items():
        finding = findings[index]
        note = f"{label}: {finding.note}, --at {','.join(map(str, finding.details['at']))}"
        labelled.append(replace(finding, details={**finding.details, "label": label, "overview_box": box}, note=note))
    return Reading(labelled, picture=picture)
