"""Where to run the network: over a whole scan, or again and again round one tooth until it stands upright."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from dss import Abstain, Frame, Scan, darkest_tissue, shrink, standardise
from dss_tooth_finder.outputs import CELL, STEP
from dss_tooth_finder.separation import METAL_GREY, FoundTooth, Image, Separation, Vector, separate

SHRUNK_STEP = 0.33
TILE = (80, 64, 64)
"""The voxels that the network sees at once. Any one tooth fits."""
_ALL_MIRRORS = ((), (1,), (2,), (1, 2))
_REACH_MM = 34.0
"""From any point of a tooth to the far corner of a tile round that tooth."""
_NEAR_MM = 1.5
"""A point this far outside a tooth still means it."""
_UPRIGHT_COSINE = np.cos(np.radians(12))
_MOST_TURNS = 3
_ARCHES_MM = 88
"""Both arches fit in a cube of this side. No more of a large scan is searched, which bounds the time and the memory."""
_ENAMEL_MM3, _TEETH_MM3 = 3000, 12_000
"""A full set of teeth has more than this of enamel, and in all."""
_ROUND_ENAMEL_MM = 25
_LEAST_TISSUE = 0.2
"""If less of a tooth than this is darker than metal, the guess at dentine was too low."""
_ROW_OF_TEETH, _CLEAR_TOOTH = 3, 0.6


@dataclass(frozen=True, eq=False)
class ShrunkScan:
    values: Image
    frame: Frame
    dark: float
    dentine: float
    """The greys of the emptiest part of the scan and, at first as a guess, of dentine."""

    @classmethod
    def of(cls, scan: Scan, spacing: Vector, point: Vector | None) -> "ShrunkScan":
        corners = _arches(scan, spacing) if point is None else (point - _REACH_MM, point + _REACH_MM)
        start, stop = ((corner / spacing).astype(int).clip(0) for corner in corners)
        pixels = scan.pixels[tuple(map(slice, start, stop))]
        values = shrink(pixels, spacing, SHRUNK_STEP)
        dark = darkest_tissue(pixels)
        dentine = _hard_tissue(values - dark) + dark
        if dentine <= dark:
            raise Abstain("the volume is blank")
        return cls(values, Frame(start * spacing, np.eye(3) * SHRUNK_STEP, values.shape), dark, dentine)

    def search(self, frame: Frame, mirrors: tuple[tuple[int, ...], ...] = ((),)) -> Separation:
        values = frame.resample(self.values, self.frame, self.dark)
        return separate(standardise(values, self.dark, self.dentine), frame, mirrors)

    def whole(self, axes: Vector) -> Frame:
        """A grid along `axes` that covers the scan."""
        corners = self.frame.place(list(itertools.product(*((0, n - 1) for n in self.frame.shape))))
        shape = np.ceil(np.ptp(corners @ axes, axis=0) / STEP / CELL).astype(int).clip(1) * CELL
        return Frame.around(corners.mean(axis=0), axes * STEP, tuple(shape.tolist()))

    def measured_on(self, found: Separation, teeth: list[FoundTooth]) -> "ShrunkScan":
        """The same with dentine's grey measured in these teeth, without their crowns and fillings."""
        points = found.frame.place(np.concatenate([tooth.voxels for tooth in teeth]))
        voxels = np.rint(self.frame.index(points)).astype(int).clip(0, np.array(self.frame.shape) - 1)
        greys = self.values[tuple(voxels.T)]
        tissue = greys[greys - self.dark < METAL_GREY * (self.dentine - self.dark)]
        dentine = float(np.percentile(tissue if len(tissue) > _LEAST_TISSUE * len(greys) else greys, 45))
        return replace(self, dentine=dentine) if dentine > self.dark else self


def _arches(scan: Scan, spacing: Vector) -> tuple[Vector, Vector]:
    """The corners of the part to search: all of a small scan, and in a large one the part with the most enamel."""
    size = (np.array(scan.pixels.shape) + 1) * spacing
    if size.max() <= _ARCHES_MM:
        return np.zeros(3), size
    stride = np.maximum(1 // spacing, 1).astype(int)
    coarse, pitch = scan.pixels[:: stride[0], :: stride[1], :: stride[2]], stride * spacing
    bright = coarse >= np.quantile(coarse, max(1 - _ENAMEL_MM3 / size.prod(), 0.9))
    bright &= coarse > np.median(coarse)
    if not bright.any():
        raise Abstain("the volume is blank")
    crowd = ndimage.uniform_filter(bright.astype(np.float32), (_ARCHES_MM / pitch).astype(int), mode="constant")
    points = np.argwhere(bright) * pitch
    near = (abs(points - np.unravel_index(crowd.argmax(), crowd.shape) * pitch) <= _ARCHES_MM / 2).all(axis=1)
    low, high = np.percentile(points[near], [2, 98], axis=0)
    reach = np.minimum((high - low) / 2 + _ROUND_ENAMEL_MM, _ARCHES_MM / 2)
    return (low + high) / 2 - reach, (low + high) / 2 + reach


def _hard_tissue(values: Image) -> float:
    """The usual grey of teeth and bone, whatever metal the volume holds. Air is 0."""
    ordered = np.sort(values, axis=None)

    def brightest(mm3: float, least_share: float) -> float:
        least = min(least_share * len(ordered), _TEETH_MM3 / SHRUNK_STEP**3)
        return ordered[-1 - int(np.clip(mm3 / SHRUNK_STEP**3, least, 0.3 * len(ordered)))]

    # No metal crown fills 400 cubic millimetres; but neither does a small tooth in air.
    hard = max(brightest(400, 0.06), 0.15 * brightest(40, 0))
    above = ordered[ordered >= 0.55 * hard]
    return float(above[len(above) * 3 // 5]) if len(above) else 0.0


def first_look(shrunk: ShrunkScan, frame: Frame) -> tuple[ShrunkScan, Separation]:
    """What is much brighter than the rest is either metal, or a small tooth in much wax or water. Both are tried."""
    brightest = float(np.sort(shrunk.values, axis=None)[-min(shrunk.values.size, int(80 / SHRUNK_STEP**3))])
    looks = [(shrunk, found := shrunk.search(frame))]
    in_jaw = sum(tooth.sureness > _CLEAR_TOOTH for tooth in found.teeth) >= _ROW_OF_TEETH
    if not in_jaw and brightest - shrunk.dark > METAL_GREY * (shrunk.dentine - shrunk.dark):
        looks.append((brighter := replace(shrunk, dentine=brightest), brighter.search(frame)))
    return max(looks, key=lambda look: max((tooth.sureness for tooth in look[1].teeth), default=0))


def tooth_at(found: Separation, point: Vector) -> FoundTooth:
    index = found.frame.index(point)
    gaps = [np.linalg.norm(tooth.voxels - index, axis=1).min() * STEP for tooth in found.teeth]
    if not gaps:
        raise Abstain("found no tooth at --at")
    if min(gaps) > _NEAR_MM:
        raise Abstain(f"found no tooth at --at; the nearest is {min(gaps):.0f} mm away")
    return found.teeth[int(np.argmin(gaps))]


def inner_point(found: Separation, tooth: FoundTooth) -> Vector:
    """The point of a tooth that is nearest the middle of its neck."""
    points = found.frame.place(tooth.voxels)
    return points[np.linalg.norm(points - tooth.neck, axis=1).argmin()]


def upright(shrunk: ShrunkScan, found: Separation, tooth: FoundTooth) -> tuple[Separation, FoundTooth]:
    """Look again along the tooth's own axis, where the network sees best, and at last from all four sides."""
    settled = False
    for turn in range(_MOST_TURNS):
        shrunk, last = shrunk.measured_on(found, [tooth]), settled or turn == _MOST_TURNS - 1
        across = np.cross(tooth.occlusal, np.eye(3)[abs(tooth.occlusal).argmin()])
        across /= np.linalg.norm(across)
        axes = np.column_stack([tooth.occlusal, across, np.cross(tooth.occlusal, across)])
        points = found.frame.place(tooth.voxels)
        middle = axes @ ((points @ axes).min(axis=0) + (points @ axes).max(axis=0)) / 2
        found = shrunk.search(Frame.around(middle, axes * STEP, TILE), _ALL_MIRRORS if last else ((),))
        before = np.zeros(TILE, bool)
        before[tuple(np.rint(found.frame.index(points)).astype(int).clip(0, np.array(TILE) - 1).T)] = True
        shared = [before[tuple(other.voxels.T)].sum() for other in found.teeth]
        if not any(shared):
            raise Abstain("found no tooth with a clear outline")
        tooth = found.teeth[int(np.argmax(shared))]
        settled = tooth.occlusal @ axes[:, 0] > _UPRIGHT_COSINE
        if last:
            break
    return found, tooth
