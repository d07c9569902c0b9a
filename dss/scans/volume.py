"""A volume still in its file, and the part of it that is read."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dss.errors import InputError
from dss.scans import limits

_SMALL_VOXELS = 32_000_000
"""Up to this size a volume is read whole, wherever `at` points."""
_REACH_ALONG_MM, _REACH_ACROSS_MM = 22.0, 15.0
"""How far from `at` the region goes: from head to foot, as teeth stand, and sideways."""


@dataclass(frozen=True, eq=False)
class Volume:
    shape: tuple[int, int, int]
    """As (z, y, x)."""
    affine: NDArray[np.float64]
    """From a voxel (x, y, z) to RAS millimetres."""
    slices: Callable[[range], Iterator[NDArray[np.number]]]
    """Decodes the (y, x) slices at these z, one at a time, dense tissue bright."""
    placed: bool = True
    """Whether the file says where the volume lies in the patient."""

    def __post_init__(self) -> None:
        depth, height, width = self.shape
        limits.check(depth, limits.SLICES, "slices")
        limits.check(height * width, limits.PIXELS, "pixels in a slice")
        limits.check(depth * height * width, limits.VOXELS, "voxels")
        if not (np.isfinite(self.affine).all() and abs(np.linalg.det(self.affine)) > 0):
            raise InputError("states an impossible voxel size or orientation")

    @property
    def spacing(self) -> tuple[float, ...]:
        return tuple(round(float(step), 6) for step in np.linalg.norm(self.affine[:3, 2::-1], axis=0))

    def region(self, at: tuple[float, ...] | None, spacing: tuple[float, ...]) -> list[range]:
        """The z, y and x to read: all of a small volume, a tooth's length round `at` in a large one."""
        if math.prod(self.shape) <= (_SMALL_VOXELS if at else limits.REGION_VOXELS):
            return [range(size) for size in self.shape]
        if at is None:
            size = " x ".join(map(str, self.shape[::-1]))
            raise InputError(f"is {size} voxels, too large for one tooth; point at the tooth with --at X,Y,Z")
        reach = np.full(3, _REACH_ACROSS_MM)
        reach[np.argmax(np.abs(self.affine[2, 2::-1]) / self.spacing)] = _REACH_ALONG_MM
        reach /= spacing
        while True:
            region = [
                range(max(0, int(centre - half)), min(size, int(centre + half) + 1))
                for centre, half, size in zip(at[::-1], reach, self.shape, strict=True)
            ]
            if math.prod(map(len, region)) <= limits.REGION_VOXELS:
                return region
            reach *= 0.98

    def read(self, region: list[range]) -> NDArray[np.float32]:
        z, y, x = region
        values = np.empty((len(z), len(y), len(x)), np.float32)
        for target, source in zip(values, self.slices(z), strict=True):
            target[:] = source[y.start : y.stop, x.start : x.stop]
        return values
