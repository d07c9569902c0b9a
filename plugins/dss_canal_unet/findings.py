"""From a scan to what the plugin reports."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dss import Abstain, Finding, Reading, Scan
from dss_canal_unet.geometry import Frame, Points
from dss_canal_unet.mb2 import Mesiobuccal, read_root, second_canal
from dss_canal_unet.picture import draw
from dss_canal_unet.roots import count_canals, find_roots
from dss_canal_unet.segment import STEP, Tooth, segment

PULP, MB2 = 1, 2
"""The labels of the mask."""
_UPPER_MOLARS = ("16", "17", "18", "26", "27", "28")
_LEAST_PULP_MM3 = 0.5


def read(scan: Scan) -> Reading:
    tooth = segment(scan)
    pulp = tooth.pulp > 0.5
    if pulp.sum() * STEP**3 < _LEAST_PULP_MM3:
        raise Abstain("found no canal: the tooth is calcified, or unlike those that the model knows")
    labels = pulp * np.uint8(PULP)
    try:
        root, counts = _mesiobuccal(tooth, scan.tooth)
    except Abstain as reason:
        findings = [_tooth_finding(scan, tooth, count_canals(tooth, {}), f"; no MB2 answer, as {reason}")]
        return Reading(findings, mask=_mask(scan, tooth, labels), picture=draw(tooth, labels, {}))
    labels[second_canal(root, pulp)] = MB2
    whole = _tooth_finding(scan, tooth, counts)
    findings = [whole, _mb2_finding(scan, tooth, root, counts, whole)]
    return Reading(findings, mask=_mask(scan, tooth, labels), picture=draw(tooth, labels, root.roots))


def _mesiobuccal(tooth: Tooth, number: str | None) -> tuple[Mesiobuccal, dict[str, int]]:
    """The CNN's reading of an upper molar, and the canals in each root."""
    if number is not None and number not in _UPPER_MOLARS:
        raise Abstain(f"tooth {number} is no permanent upper molar")
    molar, namings = find_roots(tooth)
    if molar < 0.5 or not namings:
        raise Abstain("it is not clearly a three-rooted upper molar")
    root = read_root(tooth, namings)
    counts = count_canals(tooth, root.roots) | {"MB": 2 if root.apart.any() else 1}
    if max(counts.values()) > counts["MB"] == 1:
        raise Abstain("the root with two canals does not look like the mesiobuccal one")
    return root, counts


def _tooth_finding(scan: Scan, tooth: Tooth, counts: dict[str, int], remark: str = "") -> Finding:
    """Its probability is the U-Net's mean confidence in the pulp that it marked."""
    total = sum(counts.values())
    box, slices = _extent(_in_file(scan, tooth, np.argwhere(tooth.body[::2, ::2, ::2]) * 2 * STEP))
    note = f"{total} canal{'s' * (total != 1)} seen{remark}"
    sureness = float(tooth.pulp[tooth.pulp > 0.5].mean())
    return Finding("tooth", sureness, box, details={"canals": total, "slices": slices}, note=note)


def _mb2_finding(scan: Scan, tooth: Tooth, root: Mesiobuccal, counts: dict[str, int], whole: Finding) -> Finding:
    details: dict[str, Any] = {"canals": sum(counts.values()), "canals_per_root": counts}
    if root.apart.any():
        distance = float(np.median(np.linalg.norm(root.second - root.first, axis=1)[root.orifice]))
        point = np.rint(_in_file(scan, tooth, np.median(root.second[root.orifice], axis=0))).astype(int)[::-1].tolist()
        details |= {"joins": root.joins, "mb1_mb2_mm": round(distance, 1), "orifice": point, "filled": root.filled}
        course = "join MB1" if root.joins else "have its own exit"
        note = f"{distance:.1f} mm palatal to MB1, near voxel {','.join(map(str, point))}; it seems to {course}"
        note += " and looks filled" * root.filled
    else:
        details |= dict.fromkeys(("joins", "mb1_mb2_mm", "orifice", "filled"))
        note = "none seen, but a fine canal can lie below the scanner's resolution"
    path = root.second[root.apart] if root.apart.any() else root.first
    corners = np.concatenate([path + np.array([0, y, x]) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])
    box, details["slices"] = _extent(_in_file(scan, tooth, corners))
    return Finding("mb2_canal", root.probability, box, within=whole, details=details, note=note)


def _scan_frame(scan: Scan) -> Frame:
    return Frame.of(scan.pixels.shape, np.array(scan.spacing))


def _in_file(scan: Scan, tooth: Tooth, points: Points) -> Points:
    """From the tooth's own frame to (z, y, x) voxels of the file."""
    voxels = _scan_frame(scan).index(tooth.frame.place(points / STEP))
    return voxels.clip(0, np.array(scan.pixels.shape) - 1) + (scan.grid.offset if scan.grid else 0)


def _extent(voxels: Points) -> tuple[tuple[float, float, float, float], list[int]]:
    (z0, y0, x0), (z1, y1, x1) = (np.rint(ends).astype(int).tolist() for ends in (voxels.min(0), voxels.max(0)))
    return (x0, y0, x1 + 1, y1 + 1), [z0, z1]


def _mask(scan: Scan, tooth: Tooth, labels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The labels on the scan's own grid, worked out only in the box that holds them."""
    grid = _scan_frame(scan)
    reached = grid.index(tooth.frame.place(np.argwhere(labels)))
    low = (reached.min(axis=0).astype(int) - 1).clip(0, np.array(grid.shape) - 1)
    high = (reached.max(axis=0).astype(int) + 3).clip(low + 1, grid.shape)
    box = Frame(grid.place(low), grid.steps, tuple(high - low))
    second = labels == MB2
    voxels = np.argwhere(box.resample(np.maximum(tooth.pulp, second * np.float32(0.8)), tooth.frame) > 0.5) + low
    share = ndimage.map_coordinates(second.view(np.uint8), tooth.frame.index(grid.place(voxels)).T, float, order=1)
    mask = np.zeros(grid.shape, np.uint8)
    mask[tuple(voxels.T)] = np.where(share > 0.1, MB2, PULP)
    return mask
