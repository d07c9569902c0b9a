"""Cutting a CBCT volume across the tooth, at one resolution whatever the scanner's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

PIXEL = 0.1
"""Millimetres, in the sections that are searched for lines."""
COARSE = 0.4
"""Millimetres, in those that only locate the root."""
STEP = 0.5
"""Millimetres between sections, each of which averages a slab as thick."""
THIN = 5.0
"""A volume thinner than this many millimetres is taken to be cut across the tooth already."""

Floats = NDArray[np.float32]
Vector = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Frame:
    """A grid of (section, y, x). A point of it lies at `origin + basis @ point`, in millimetres along (z, y, x)."""

    origin: Vector
    basis: Vector
    shape: tuple[int, ...]

    def to_mm(self, points: NDArray) -> Vector:
        return self.origin + points @ self.basis.T

    def from_mm(self, points: NDArray) -> Vector:
        return (points - self.origin) @ np.linalg.inv(self.basis).T

    def part(self, box: tuple[slice, ...], zoom: float = 1) -> "Frame":
        """A box of this grid, with `zoom` times as many pixels along the sides of a section."""
        scale = np.array([1, zoom, zoom])
        shape = tuple(round((side.stop - side.start) * times) for side, times in zip(box, scale, strict=True))
        return Frame(self.to_mm(np.array([side.start for side in box])), self.basis / scale, shape)


@dataclass(frozen=True, eq=False)
class Voxels:
    """A volume whose voxel i lies at `origin + spacing * i` millimetres. A lone slice is a volume one voxel deep."""

    values: Floats
    spacing: Vector
    origin: Vector

    def around(self, point: Vector, reach: float) -> "Voxels":
        low, high = (((point + side - self.origin) / self.spacing).astype(int).clip(0) for side in (-reach, reach))
        box = tuple(slice(start, stop + 1) for start, stop in zip(low, high, strict=True))
        return Voxels(self.values[box], self.spacing, self.origin + low * self.spacing)

    def shrunk(self, size: float) -> "Voxels":
        """Means of the largest blocks that are no more than `size` millimetres wide."""
        factors = (1.01 * size / self.spacing).astype(int).clip(1, self.values.shape)
        values = self.values
        for axis in np.flatnonzero(factors > 1):
            planes, factor = np.moveaxis(values, axis, 0), int(factors[axis])
            end = len(planes) // factor * factor
            total = sum((planes[i:end:factor] for i in range(1, factor)), planes[:end:factor])
            values = np.moveaxis(total, 0, axis) / np.float32(factor)
        return Voxels(values, self.spacing * factors, self.origin + self.spacing * (factors - 1) / 2)

    def cut(self, frame: Frame, outside: float, depths: tuple[float, ...] = (0.0,)) -> Floats:
        """The frame's sections, each the mean of planes at `depths` millimetres from it."""
        planes = np.empty((len(depths), *frame.shape), np.float32)
        normal = frame.basis[:, 0] / STEP
        for depth, plane in zip(depths, planes, strict=True):
            offset = (frame.origin + depth * normal - self.origin) / self.spacing
            matrix = frame.basis / self.spacing[:, None]
            ndimage.affine_transform(self.values, matrix, offset, output=plane, order=1, cval=outside)
        return planes.mean(axis=0)

    @property
    def extent(self) -> Vector:
        return (np.array(self.values.shape) - 1) * self.spacing

    def frame(self, axis: Vector) -> Frame:
        """A coarse grid over the whole volume, with its sections across `axis`."""
        down = np.eye(3)[1 if abs(axis[1]) < 0.7 else 0]
        down = down - (down @ axis) * axis
        down /= np.linalg.norm(down)
        directions, steps = np.column_stack([axis, down, np.cross(axis, down)]), np.array([STEP, COARSE, COARSE])
        halves = (0.999 * self.extent / 2 @ abs(directions) / steps).astype(int)
        basis = directions * steps
        return Frame(self.origin + self.extent / 2 - basis @ halves, basis, tuple(2 * halves + 1))

    def long_axis(self, darkest: float = -np.inf, brightest: float = np.inf) -> Vector:
        """Roots and canals are tubes, so the image changes least along them. Other greys have no say."""
        if self.extent.min() < THIN:
            return np.eye(3)[self.extent.argmin()]
        slopes = np.array(np.gradient(ndimage.gaussian_filter(self.values.clip(darkest), 0.7), *self.spacing))
        slopes = slopes[:, ndimage.maximum_filter(self.values, 5) <= brightest]
        steepness = np.linalg.norm(slopes, axis=0)
        slopes /= np.maximum(steepness, 0.3 * steepness.max(initial=0) + 1e-9)
        axis = np.linalg.eigh(slopes @ slopes.T)[1][:, 0].astype(float)
        return axis * np.sign(axis[abs(axis).argmax()])
