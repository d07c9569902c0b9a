"""From the tooth meant to what the plugin reports."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss import Abstain, Finding, Frame, Reading, Scan, ToothSections, darkest_tissue, volume_extent
from dss_canal_unet.mb2 import THRESHOLD, Mesiobuccal, read_root
from dss_canal_unet.naming import by_root, name_canals, name_upper_molar
from dss_canal_unet.picture import draw
from dss_canal_unet.roots import find_roots, sides_agree
from dss_canal_unet.segment import PIXEL_MM, SECTION_MM, STEPS, Mask, Points, Segmentation, sample, segment
from dss_canal_unet.tracing import LEAST_EVIDENCE, TracedCanal, complete, find_tracks, track

PULP, MB2 = 1, 2
"""The labels of the mask."""
COARSEST_MM = 0.3
_UPPER_MOLARS = ("16", "17", "18", "26", "27", "28")
_FILLED_GREY = 1.2
_LOWEST_CROWN_MM, _CUSP_REACH_MM = 5, 4
_PAST_APEX_MM = 0.5
"""A scan must reach this far beyond a canal for its end to be the apex."""
_NEAR_CUT_MM = 1.5
"""This near to where the scan's edge cuts the tooth, a track follows the edge as readily as the canal."""
_UNSEEN_MM = 3
"""The note says so when more than this of a canal's coronal end is inferred."""
_ORIFICE_SECTIONS = 6
_WIDEST_MB2_MM = 1.0
_SECOND_TRACK_ODDS = 3
"""A second track in the mesiobuccal root multiplies the CNN's odds of an MB2 by this."""
_CANAL_MARGIN = np.array([[0, -0.5, -0.5], [0, 0.5, 0.5], [0, -0.5, 0.5], [0, 0.5, -0.5]])


def read(scan: Scan, teeth: Sequence[Finding]) -> Reading:
    _check_voxels(scan)
    tooth = segment(ToothSections.of(scan, teeth))
    tracks = find_tracks(tooth)
    if not tracks:
        raise Abstain("found no canal: the tooth is calcified, or unlike those that the model knows")
    try:
        root = _mesiobuccal(tooth, tracks)
    except Abstain as reason:
        canals = name_canals(complete(tracks, tooth.body), tooth.sections)
        sides = True
        mb2, remark = [], f"; no MB2 answer, as {reason}" if str(reason) else ""
    else:
        canals = name_upper_molar(complete(_agreeing_with(root, tracks), tooth.body), root.roots)
        sides = sides_agree(tooth, *root.roots.values())
        mb2, remark = [_mb2_finding(tooth, root, canals)], ""
    remarks = [""] * (len(canals) - 1) + [remark]
    findings = [_canal_finding(tooth, *each, end) for each, end in zip(canals.items(), remarks, strict=True)]
    second = _second_canal(tooth, canals)
    orifice = f"MB2: {_mb2_place(mb2[0].details)}" if "MB2" in canals else ""
    captions = [f"{each.details['length_mm'] or '?'} mm, {each.details['curvature_deg']}°" for each in findings]
    return Reading(
        findings + mb2,
        mask=_mask(tooth, second),
        picture=draw(tooth, canals, captions, orifice, sides),
        not_assessed=() if mb2 else ("mb2_canal",),
    )


def _check_voxels(scan: Scan) -> None:
    if scan.pixels.ndim != 3 or scan.spacing is None:
        raise Abstain("canals need a whole CBCT volume, not one slice")
    if (coarsest := max(scan.spacing)) > COARSEST_MM + 1e-3:
        raise Abstain(
            f"voxels of {coarsest:.3g} mm are too coarse to show an MB2 canal, which needs {COARSEST_MM} mm or "
            "less; if the file misstates their size, give --spacing"
        )


def _mesiobuccal(tooth: Segmentation, tracks: list[TracedCanal]) -> Mesiobuccal:
    """The CNN's reading of an upper molar. The abstention has no reason where no one would expect an answer."""
    number, details = tooth.sections.scan.tooth, tooth.sections.tooth.details
    if details.get("jaw") == "lower" or "molar" not in details.get("could_be", ["molar"]):
        raise Abstain("it does not look like an upper molar" if number in _UPPER_MOLARS else "")
    if number is not None and number not in _UPPER_MOLARS:
        raise Abstain(f"tooth {number} is no permanent upper molar")
    namings = find_roots(tooth)
    if not namings:
        expected = number or len(tracks) > 2 or details.get("tooth_type") == "molar"
        raise Abstain("it is not clearly a three-rooted upper molar" if expected else "")
    root = read_root(tooth, namings)
    traced = by_root(tracks, root.roots)
    if len(traced["MB"]) > 1:
        raised = _SECOND_TRACK_ODDS * root.probability
        root = replace(root, probability=raised / (raised + 1 - root.probability))
    if root.probability < THRESHOLD and len(traced["DB"]) > 1 and len(namings) > 1:
        raise Abstain("the root with two canals does not look like the mesiobuccal one")
    return root


def _agreeing_with(root: Mesiobuccal, tracks: list[TracedCanal]) -> list[TracedCanal]:
    """The tracks, with as many in the mesiobuccal root as the CNN sees. It also follows a canal too faint to trace."""
    groups = by_root(tracks, root.roots)
    mesial = groups.pop("MB")
    if root.probability < THRESHOLD:
        mesial = mesial[:1]
    elif len(mesial) < 2:
        followed = [track(points, LEAST_EVIDENCE) for points in (root.first, root.second[root.apart])]
        mesial = [*mesial, max(followed, key=lambda each: each.distance_to(mesial[0].path))] if mesial else followed
    return mesial + [each for group in groups.values() for each in group]


def _in_scan(tooth: Segmentation, points: Points) -> Points:
    return tooth.sections.frame.place(points / STEPS)


def _voxel(tooth: Segmentation, point: Points) -> list[int]:
    scan = tooth.sections.scan
    return np.rint(scan.to_file((_in_scan(tooth, point) / np.array(scan.spacing))[::-1])).astype(int).tolist()


def _finding(tooth: Segmentation, kind: str, probability: float, path: Points, note: str, **details: Any) -> Finding:
    box, slices = volume_extent(tooth.sections.scan, _in_scan(tooth, (path[:, None] + _CANAL_MARGIN).reshape(-1, 3)))
    return Finding(kind, probability, box, within=tooth.sections.tooth, details=details | {"slices": slices}, note=note)


def _filled(tooth: Segmentation, canal: TracedCanal) -> bool:
    return bool(np.median(sample(tooth.sections.image, canal.own)) > _FILLED_GREY)


def _near_cut(sections: ToothSections, points: Points) -> Mask:
    """Whether each point is near a place where the scan's edge runs through tooth or bone."""
    scan, spacing = sections.scan, np.array(sections.scan.spacing)
    last = np.array(scan.pixels.shape) - 1
    voxels = (sections.frame.place(points / STEPS) / spacing).clip(0, last)
    hard = (darkest_tissue(scan.pixels) + np.median(scan.pixels[sections.mask])) / 2
    near = np.zeros(len(points), bool)
    for axis, side in itertools.product(range(3), (0, 1)):
        edge = np.rint(voxels).astype(int)
        edge[:, axis] = side * last[axis]
        near |= (abs(edge - voxels)[:, axis] * spacing[axis] < _NEAR_CUT_MM) & (scan.pixels[tuple(edge.T)] > hard)
    return near


def _crown_mm(sections: ToothSections, orifice: Points) -> float:
    """From an orifice up to the cusp above it."""
    rows, columns = np.indices(sections.inside.shape[1:]) * PIXEL_MM
    above = sections.inside & (np.hypot(rows - orifice[1], columns - orifice[2]) < _CUSP_REACH_MM)
    return float(np.flatnonzero(above.any(axis=(1, 2))).max(initial=0) * SECTION_MM - orifice[0])


def _canal_finding(tooth: Segmentation, name: str, canal: TracedCanal, remark: str) -> Finding:
    scan, (apex, orifice) = tooth.sections.scan, canal.path[[0, -1]]
    clear = ~_near_cut(tooth.sections, canal.path)
    beyond = _in_scan(tooth, apex - (_PAST_APEX_MM, 0, 0)) / np.array(scan.spacing)
    scanned = bool(clear[0] and ((beyond >= 0) & (beyond <= np.array(scan.pixels.shape) - 1)).all())
    whole = scanned and apex[0] > SECTION_MM  # A track that runs out of the sections has shown no end.
    crown = _crown_mm(tooth.sections, orifice)
    curved = replace(canal, path=canal.path[clear.argmax() :])
    details = {
        "name": name,
        "length_mm": round(canal.length_mm, 1) if whole else None,
        "crown_to_apex_mm": round(canal.length_mm + crown, 1) if whole and crown > _LOWEST_CROWN_MM else None,
        "curvature_deg": round(curved.curvature_deg),
        "orifice": _voxel(tooth, orifice),
        "apex": _voxel(tooth, apex),
        "joins": canal.joins,
        "filled": _filled(tooth, canal),
    }
    unknown = "its apex is not clear" if scanned else "its apex is outside the scan"
    length = f"{details['length_mm']} mm from orifice to apex" if whole else unknown
    if details["crown_to_apex_mm"]:
        length += f" ({details['crown_to_apex_mm']:.0f} mm from the top of the crown)"
    if (unseen := orifice[0] - canal.own[-1, 0]) > _UNSEEN_MM:
        remark = f"; it first shows {unseen:.0f} mm below the chamber floor{remark}"
    note = f"{name}: {length}, curved {details['curvature_deg']}°{' in the part scanned' * (not scanned)}{remark}"
    return _finding(tooth, "canal", canal.probability, canal.path, note, **details)


def _mb2_place(details: Mapping[str, Any]) -> str:
    direction = details["direction_deg"]
    return f"{details['mb1_mb2_mm']} mm from MB1, {abs(direction)}° {'mesial' if direction >= 0 else 'distal'}"


def _mb2_finding(tooth: Segmentation, root: Mesiobuccal, canals: dict[str, TracedCanal]) -> Finding:
    counts = {name: sum(canal.startswith(name) for canal in canals) for name in root.roots}
    details: dict[str, Any] = {"canals": len(canals), "canals_per_root": counts}
    if "MB2" not in canals:
        details |= dict.fromkeys(("joins", "mb1_mb2_mm", "direction_deg", "orifice", "filled"))
        note = "a fine canal can lie below the scanner's resolution"
        return _finding(tooth, "mb2_canal", root.probability, root.first, note, **details)
    first, second = canals["MB1"], canals["MB2"]
    top = min(first.own[-1, 0], second.own[-1, 0])
    heights = top - np.arange(_ORIFICE_SECTIONS) * SECTION_MM
    mb1, mb2, distal, palatal = (
        (canals.get(name) or root.roots[name]).at(heights).mean(axis=0) @ (1, 1j) for name in ("MB1", "MB2", "DB", "P")
    )
    turn, distal_turn = (np.angle((point - mb1) / (palatal - mb1), deg=True) for point in (mb2, distal))
    direction, distance = round(-turn * np.sign(distal_turn)), round(abs(mb2 - mb1), 1)
    point, joins, filled = _voxel(tooth, second.own[-1]), first.joins or second.joins, _filled(tooth, second)
    details |= {"joins": joins, "mb1_mb2_mm": distance, "direction_deg": direction, "orifice": point, "filled": filled}
    note = (
        f"{distance} mm palatal to MB1, {abs(direction)}° {'mesial' if direction >= 0 else 'distal'} of the line to "
        f"the palatal orifice, near voxel {','.join(map(str, point))}; it seems to "
        f"{'join MB1' if joins else 'have its own exit'}{' and looks filled' * filled}"
    )
    return _finding(tooth, "mb2_canal", root.probability, second.own, note, **details)


def _second_canal(tooth: Segmentation, canals: dict[str, TracedCanal]) -> Mask:
    """MB2 in the sections: the pulp round its track, and the track itself where the U-Net sees no pulp."""
    second = np.zeros(tooth.pulp.shape, bool)
    if "MB2" in canals:
        rows, columns = np.indices(second.shape[1:]) * PIXEL_MM
        heights = canals["MB2"].own[:, 0]
        for height, *centres in zip(heights, canals["MB1"].at(heights), canals["MB2"].at(heights), strict=True):
            to_first, to_second = (np.hypot(rows - y, columns - x) for y, x in centres)
            z = min(round(height / SECTION_MM), len(second) - 1)
            second[z] = (to_second < np.minimum(to_first, _WIDEST_MB2_MM)) & (tooth.pulp[z] > 0.5)
            second[z] |= (to_second < PIXEL_MM) & (to_first > 2 * PIXEL_MM)
    return second


def _mask(tooth: Segmentation, second: Mask) -> NDArray[np.uint8]:
    """The labels on the scan's own grid, worked out only in the box that holds them."""
    scan, frame = tooth.sections.scan, tooth.sections.frame
    grid, mask = Frame.of(scan.pixels.shape, np.array(scan.spacing)), np.zeros(scan.pixels.shape, np.uint8)
    pulp = np.maximum(tooth.pulp, second * np.float32(0.8))
    reached = grid.index(frame.place(np.argwhere(pulp >= min(0.4, pulp.max()))))
    low = (reached.min(axis=0).astype(int) - 1).clip(0, np.array(grid.shape) - 1)
    high = (reached.max(axis=0).astype(int) + 3).clip(low + 1, grid.shape)
    voxels = np.argwhere(Frame(grid.place(low), grid.steps, tuple(high - low)).resample(pulp, frame) > 0.45) + low
    share = ndimage.map_coordinates(second.view(np.uint8), frame.index(grid.place(voxels)).T, float, order=1)
    mask[tuple(voxels.T)] = np.where(share > 0.1, MB2, PULP) * tooth.sections.mask[tuple(voxels.T)]
    return mask
