"""Following each canal from its orifice to its apex, and measuring it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from dss_canal_unet.segment import FAINT_PULP, PIXEL_MM, SECTION_MM, STEPS, Image, Mask, Points, Segmentation, sample

_FAINTEST = 0.1
"""A section in which the centreline is fainter than this counts against a track."""
_SIDESTEPS = np.arange(-3, 4)
_COST_ON_AXIS = 0.025 * _SIDESTEPS.astype(np.float32) ** 2
_SIDESTEP_COST = _COST_ON_AXIS[:, None] + _COST_ON_AXIS
"""For each move from one section to the next, in blocks of two pixels."""
LEAST_EVIDENCE = 2.5
_EVIDENCE_BESIDE = 4.25
"""A track beside a clearer one needs more, since the far edge of a ribbon canal looks like a second canal."""
_RIBBON_CONTRAST, _RIBBON_SHARE = 0.85, 0.7
"""The middle of a ribbon shows this clearly beside its edges, in this share of the sections."""
_MOST_CANALS = 7
_SHALLOWEST_FLOOR_MM, _DEEPEST_FLOOR_MM = 1.0, 5.0
"""Below the neck."""
_FLOOR_SHARE = 0.5
"""Of the chamber's largest cross-section."""
_JOINING_MM = 2.5
"""A canal that fades this near to another in its root is taken to run into it."""
_BRANCH_MM = 3.0
"""A canal that begins this far below its neighbour's orifice is a branch of it. Others run on beside it."""
_BLEND_SECTIONS = 6
_SMOOTHING_MM = 0.5
_END_MM = 1.5


@dataclass(frozen=True, eq=False)
class TracedCanal:
    path: Points
    """One point for each section, from the apex to the orifice."""
    own: Points
    """The part of it that was seen apart from the other canals."""
    evidence: float
    """The centreline's strength, summed over those sections."""
    joins: bool = False
    """Whether it runs into another canal before the apex."""

    @property
    def length_mm(self) -> float:
        return float(np.linalg.norm(np.diff(self.path, axis=0), axis=1).sum())

    @property
    def curvature_deg(self) -> float:
        """Of a cubic fitted to the path, which a stray end does not bend."""
        heights = self.path[:, 0] - self.path[:, 0].mean()
        powers = np.vander(heights, 4)
        return schneider_angle(powers @ np.linalg.lstsq(powers, self.path)[0])

    @property
    def probability(self) -> float:
        return float(1 - 0.5 ** (self.evidence / LEAST_EVIDENCE))

    def at(self, heights: Points) -> Points:
        return path_at(self.path, heights)

    def distance_to(self, path: Points) -> float:
        """The usual distance from its own part, within a section."""
        return float(np.median(np.linalg.norm(path_at(path, self.own[:, 0]) - self.own[:, 1:], axis=1)))


def path_at(path: Points, heights: Points) -> Points:
    """The (row, column) of a path at these heights, or of its nearer end."""
    return np.stack([np.interp(heights, path[:, 0], path[:, axis]) for axis in (1, 2)], axis=-1)


def bow(path: Points) -> tuple[int, Points]:
    """The index of the point that is farthest from the line between a path's ends, and the way to it from there."""
    chord = (path[-1] - path[0]) / max(np.linalg.norm(path[-1] - path[0]), 1e-6)
    along = (path - path[0]) @ chord
    aside = path - path[0] - np.outer(along, chord)
    index = int((np.linalg.norm(aside, axis=1) * (np.minimum(along, along[-1] - along) > _END_MM)).argmax())
    return index, aside[index]


def schneider_angle(path: Points) -> float:
    """In degrees and three dimensions: between the lines from the bend to the orifice and to the apex."""
    index, _ = bow(path)
    apical, coronal = path[index] - path[0], path[-1] - path[index]
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(apical, coronal)), apical @ coronal)))


def find_tracks(tooth: Segmentation) -> list[TracedCanal]:
    """The stretches of canal that show, the clearest first.

    A pulp horn looks like a canal, so one canal is followed only up to the neck, and several up to the chamber's floor.
    """
    tracks = _tracks_below(tooth, tooth.sections.neck)
    if len(tracks) < 2:
        return tracks
    below = _tracks_below(tooth, _floor(tooth, tracks) + 1)
    return below if len(below) > 1 else tracks[:1]


def _is_one_ribbon(image: Image, one: TracedCanal, other: TracedCanal) -> bool:
    """Whether two tracks run along the edges of one flat canal. Two canals with an isthmus are fainter between."""
    own = other.own[(other.own[:, 0] >= one.own[0, 0]) & (other.own[:, 0] <= one.own[-1, 0])]
    if len(own) < _RIBBON_SHARE * len(other.own):
        return False
    beside = np.column_stack([own[:, 0], one.at(own[:, 0])])
    contrast = abs(1 - sample(image, np.linspace(own, beside, 7)))
    middle, edges = contrast[2:-2].min(axis=0), contrast[[0, -1]].min(axis=0)
    return bool(np.mean(middle > _RIBBON_CONTRAST * edges) > _RIBBON_SHARE)


def _floor(tooth: Segmentation, tracks: list[TracedCanal]) -> int:
    """The section in which the chamber has narrowed to the orifices. A calcified one is taken to be at the neck."""
    neck = min(tooth.sections.neck, len(tooth.pulp))
    levels = range(max(neck - round(_DEEPEST_FLOOR_MM / SECTION_MM), 0), neck)
    areas = np.zeros(len(levels))
    for index, z in enumerate(levels):
        pieces, _ = ndimage.label(tooth.pulp[z] > FAINT_PULP)
        pixels = np.rint([each.at(np.array(z * SECTION_MM)) / PIXEL_MM for each in tracks]).astype(int)
        shared = np.flatnonzero(np.bincount(pieces[tuple(pixels.T)], minlength=2)[1:] > 1) + 1
        areas[index] = np.bincount(pieces.ravel())[shared].max(initial=0)
    highest = neck - round(_SHALLOWEST_FLOOR_MM / SECTION_MM)
    # What joins two canals and is small beside the rest of the pulp is an isthmus.
    if areas.max(initial=0) <= _FLOOR_SHARE * (tooth.pulp[levels] > FAINT_PULP).sum(axis=(1, 2)).max(initial=0):
        return highest
    narrow = np.flatnonzero(areas[: areas.argmax()] < _FLOOR_SHARE * areas.max())
    return min(levels[narrow.max(initial=-1) + 1], highest)


def _tracks_below(tooth: Segmentation, top: int) -> list[TracedCanal]:
    """Each is the best path through the centreline's peaks."""
    if not (inside := tooth.sections.inside[:top]).any():
        return []
    (box,) = ndimage.find_objects(inside.view(np.uint8))
    box = (box[0], *(slice(side.start // 2 * 2, (side.stop + 1) // 2 * 2) for side in box[1:]))
    heat, corner = tooth.centreline[box], np.array([side.start for side in box])
    crests = heat * (heat == ndimage.maximum_filter(heat, (1, 5, 5)))
    blocks = (len(heat), heat.shape[1] // 2, 2, heat.shape[2] // 2, 2)
    reward = crests.reshape(blocks).max(axis=(2, 4)) - _FAINTEST
    reward[~inside[box].reshape(blocks).any(axis=(2, 4))] = -1
    tracks: list[TracedCanal] = []
    for _ in range(_MOST_CANALS):
        cells = _best_path(reward)
        seen = cells[reward[tuple(cells.T)] > 0]
        if (evidence := float(reward[tuple(seen.T)].sum())) < LEAST_EVIDENCE:
            break
        points = [(z, *_centre(heat[z], y, x)) for z, y, x in seen]
        found = track((np.array(points) + corner) * STEPS, evidence)
        beside = [other for other in tracks if found.distance_to(other.path) < _JOINING_MM]
        if ribbon := next((other for other in beside if _is_one_ribbon(tooth.denoised, other, found)), None):
            tracks[tracks.index(ribbon)] = _midway(ribbon, found)
        elif evidence * _share_outlined(tooth, found) >= (_EVIDENCE_BESIDE if beside else LEAST_EVIDENCE):
            tracks.append(found)
        for z, y, x in seen:
            used = reward[z, max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
            used[used > 0] = -_FAINTEST
    return tracks


def _share_outlined(tooth: Segmentation, canal: TracedCanal) -> float:
    """A marrow space beside a root looks like a canal, so only what lies within the tooth's outline vouches for one."""
    return float(sample(tooth.outlined.view(np.uint8), canal.own).mean())


def track(points: Points, evidence: float) -> TracedCanal:
    """A canal through points that rise, with one point for each section between them."""
    first, last = np.rint(points[[0, -1], 0] / SECTION_MM)
    heights = np.arange(first, last + 1) * SECTION_MM
    path = np.column_stack([heights, path_at(points, heights)])
    return TracedCanal(path, path, evidence)


def _midway(one: TracedCanal, other: TracedCanal) -> TracedCanal:
    """The first track, moved to halfway between the two where both run."""
    heights = one.path[:, 0]
    both = ndimage.gaussian_filter1d(1.0 * ((heights >= other.own[0, 0]) & (heights <= other.own[-1, 0])), 3)
    path = np.column_stack([heights, one.path[:, 1:] + both[:, None] * (other.at(heights) - one.path[:, 1:]) / 2])
    return TracedCanal(path, path, one.evidence + other.evidence)


def _best_path(reward: Image) -> Points:
    """The run of cells, one in each section, with the highest total. It may start and end anywhere."""
    reach, (_, height, width) = int(_SIDESTEPS[-1]), reward.shape
    padded = np.pad(reward, ((0, 0), (reach, reach), (reach, reach)))
    totals = padded[:, reach:-reach, reach:-reach]
    for z in range(1, len(reward)):
        rows = np.max([padded[z - 1, i : i + height] - cost for i, cost in enumerate(_COST_ON_AXIS)], axis=0)
        totals[z] += np.max([rows[:, i : i + width] - cost for i, cost in enumerate(_COST_ON_AXIS)], axis=0).clip(0)
    z, y, x = map(int, np.unravel_index(totals.argmax(), totals.shape))
    cells = [(z, y, x)]
    while z and (below := padded[z - 1, y : y + 2 * reach + 1, x : x + 2 * reach + 1] - _SIDESTEP_COST).max() > 0:
        down, right = np.unravel_index(below.argmax(), below.shape)
        z, y, x = z - 1, y + int(down) - reach, x + int(right) - reach
        cells.append((z, y, x))
    return np.array(cells[::-1])


def _centre(heat: Image, y: int, x: int) -> Points:
    """Of the peak in a block of two pixels."""
    top, left = max(2 * y - 1, 0), max(2 * x - 1, 0)
    return np.add(ndimage.center_of_mass(heat[top : 2 * y + 3, left : 2 * x + 3] ** 2), (top, left))


def complete(tracks: list[TracedCanal], body: Mask) -> list[TracedCanal]:
    """Lead each track on to an apex and to an orifice: through another canal, or else along the middle of its root."""
    canals: list[TracedCanal] = []
    for each in sorted(tracks, key=lambda each: each.path[0, 0]):
        into = _beside(each.path[0], [canal for canal in canals if canal.path[0, 0] < each.path[0, 0] - _END_MM], body)
        below = _merging(each.path[0], into.path[::-1], -1) if into else _along_the_root(each.path[0], 0, body)
        canals.append(replace(each, path=np.concatenate([below[::-1], each.path]), joins=into is not None))
    floor = max(canal.path[-1, 0] for canal in canals)
    for index, canal in enumerate(canals):
        path, top = canal.path, canal.path[-1]
        if trunk := _beside(top, [other for other in canals if other.path[-1, 0] > top[0] + SECTION_MM], body):
            branch = trunk.path[-1, 0] > top[0] + _BRANCH_MM
            path = np.concatenate([path, _merging(top, trunk.path, 1, _BLEND_SECTIONS if branch else np.inf)])
        elif top[0] < floor - _END_MM:
            path = np.concatenate([path, _along_the_root(top, floor, body)])
        canals[index] = replace(canal, path=_smoothed(path))
    return canals


def _beside(point: Points, canals: list[TracedCanal], body: Mask) -> TracedCanal | None:
    """The nearest of `canals` at the point's height, if it is near and only tooth lies between them."""
    gaps = {}
    for canal in canals:
        there = np.array([point[0], *canal.at(point[0])])
        between = np.rint(np.linspace(point, there, 20) / STEPS).astype(int).clip(0, np.array(body.shape) - 1)
        if canal.path[0, 0] <= point[0] <= canal.path[-1, 0] and body[tuple(between.T)].all():
            gaps[canal] = np.linalg.norm(there - point)
    return min((canal for canal in gaps if gaps[canal] < _JOINING_MM), key=gaps.__getitem__, default=None)


def _merging(point: Points, path: Points, way: int, blend: float = _BLEND_SECTIONS) -> Points:
    """The rest of `path` beyond the point's height, eased away from the point over `blend` sections.

    `way` is 1 upwards and -1 downwards.
    """
    rest = path[way * (path[:, 0] - point[0]) > SECTION_MM / 2].copy()
    share = np.clip(1 - np.arange(1, len(rest) + 1) / blend, 0, 1)
    rest[:, 1:] += np.outer(share, point[1:] - rest[0, 1:])
    return rest


def _along_the_root(point: Points, height: float, body: Mask) -> Points:
    """The middle of the root from just beyond the point to a height, or to the root's tip if that comes first."""
    rows, columns = np.indices(body.shape[1:]) * PIXEL_MM
    start, stop = round(point[0] / SECTION_MM), round(height / SECTION_MM)
    points, centre, way = [], point[1:], 1 if stop > start else -1
    for z in range(start + way, stop + way, way):
        away = np.hypot(rows - centre[0], columns - centre[1])
        if not body[z][away < 0.4].any():
            break
        near = body[z] & (away < 1.2)
        centre = (centre + np.array([rows[near].mean(), columns[near].mean()])) / 2
        points.append((z * SECTION_MM, *centre))
    return np.array(points).reshape(-1, 3)


def _smoothed(path: Points) -> Points:
    """The ends stay where they are."""
    reach = round(4 * _SMOOTHING_MM / SECTION_MM)
    padded = np.pad(path, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return ndimage.gaussian_filter1d(padded, _SMOOTHING_MM / SECTION_MM, axis=0)[reach:-reach]
