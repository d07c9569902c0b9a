"""Which of an image's teeth a finding or a point lies on."""

import math
from collections.abc import Sequence

import numpy as np

from dss.host.details import slices_of
from dss.host.geometry import (
    Point,
    centre,
    distance,
    distance_to_box,
    overlap_over_union,
    share_slices,
    width,
)
from dss.model.finding import Finding
from dss.scans import Scan

REACH = 0.35
"""A point this many tooth widths outside a tooth's outline still belongs to it, as cavities eat into outlines."""
CLEARLY_NEARER = 0.05
"""In tooth widths. A point that is about as near to two teeth belongs to neither."""
SAME_TOOTH = 0.4
"""The intersection over union from which two plugins' boxes are one tooth."""
_IN_PLACE_OF_A_TOOTH = ("missing_tooth", "implant")


def tooth_of(finding: Finding, teeth: Sequence[Finding], scan: Scan, checked: bool = True) -> Finding | None:
    """The one of `teeth` that a finding is sure to lie on. It may come from a plugin that found teeth of its own."""
    home = finding if finding.kind == "tooth" else finding.within
    if home in teeth:
        return home
    if home and (same := [tooth for tooth in teeth if _same_tooth(home, tooth)]):
        return same[0] if len(same) == 1 else None
    if home is finding:
        return None
    if scan.modality == "cbct":
        holding = [tooth for tooth in teeth if _in_volume(finding, tooth, scan, checked)]
        return holding[0] if len(holding) == 1 else None
    if finding.kind == "missing_tooth" and finding.tooth:  # a neighbour may have drifted into its place
        return None
    if finding.kind in _IN_PLACE_OF_A_TOOTH:
        return tooth_at(centre(finding.box), teeth, reach=0)
    # An apical lesion lies wholly outside its tooth, so its centre may be as far away as its radius.
    radius = width(finding.box) / 2 if finding.kind == "apical_lesion" else 0
    return tooth_at(centre(finding.box), teeth, radius=radius)


def tooth_at(point: Point, teeth: Sequence[Finding], reach: float = REACH, radius: float = 0) -> Finding | None:
    """The tooth that a point lies on or beside, unless another is about as near."""
    limits = {tooth: reach * width(tooth.box) + radius for tooth in teeth}
    gaps = {tooth: distance(tooth, point) for tooth in teeth if distance_to_box(tooth.box, point) <= limits[tooth]}
    gaps = {tooth: gap for tooth, gap in gaps.items() if gap <= limits[tooth]}
    if inside := [tooth for tooth, gap in gaps.items() if gap == 0]:
        gaps = {tooth: math.dist(centre(tooth.box), point[:2]) for tooth in inside}
    if not gaps:
        return None
    first, *others = sorted(gaps, key=gaps.__getitem__)
    return None if others and gaps[others[0]] - gaps[first] < CLEARLY_NEARER * width(first.box) else first


def _same_tooth(a: Finding, b: Finding) -> bool:
    return overlap_over_union(a.box, b.box) > SAME_TOOTH and share_slices(a, b)


def _in_volume(finding: Finding, tooth: Finding, scan: Scan, checked: bool) -> bool:
    """A checked model's finding may touch the tooth from outside. Any other must have its centre in the tooth."""
    point, margin = centre(finding.box), REACH * width(tooth.box) if checked else 0
    if distance_to_box(tooth.box, point) > margin or not share_slices(finding, tooth, margin):
        return False
    if checked or tooth.mask is None:
        return True
    depth = [float(np.mean(slices_of(finding) or -1))] if tooth.mask.ndim == 3 else []
    index = scan.from_file([*point, *depth])[::-1].round().astype(int)
    return bool((index >= 0).all() and (index < tooth.mask.shape).all() and tooth.mask[tuple(index)])
