"""Grids laid through a volume. Points are (z, y, x) millimetres from the volume's first voxel."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

Image = NDArray[np.float32]
Points = NDArray[np.floating]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Frame:
    """A regular grid at any angle."""

    origin: Points
    steps: Points
    """Its columns lead to the next slice, row and column."""
    shape: tuple[int, ...]

    @classmethod
    def around(cls, centre: ArrayLike, steps: Points, shape: tuple[int, ...]) -> "Frame":
        return cls(np.asarray(centre) - steps @ (np.array(shape) - 1) / 2, steps, shape)

    @classmethod
    def of(cls, shape: tuple[int, ...], spacing: ArrayLike) -> "Frame":
        """A volume's own grid."""
        return cls(np.zeros(3), np.eye(3) * np.asarray(spacing, float), shape)

    def place(self, indices: ArrayLike) -> Points:
        return self.origin + np.asarray(indices) @ self.steps.T

    def index(self, points: ArrayLike) -> Points:
        return (np.asarray(points) - self.origin) @ np.linalg.inv(self.steps).T

    def resample(self, values: NDArray, source: "Frame", outside: float = 0.0) -> Image:
        """`values`, which lie on `source`, on this grid."""
        matrix = np.linalg.solve(source.steps, self.steps)
        return ndimage.affine_transform(
            values, matrix, source.index(self.origin), self.shape, np.float32, order=1, cval=outside
        )


def resize(volume: Image, spacing: ArrayLike, step: float) -> Image:
    """The volume on cubic voxels of `step`, smoothed so that the larger voxels also hold less noise."""
    weights = []
    for size, pitch in zip(volume.shape, np.asarray(spacing), strict=True):
        away = np.arange(0, size * pitch - pitch / 2, step)[:, None] - np.arange(size) * pitch
        bell = np.maximum(1 - np.abs(away) / max(step, pitch), 0)
        weights.append((bell / bell.sum(axis=1, keepdims=True)).astype(np.float32))
    z, y, x = weights
    return y @ (z @ volume.reshape(len(volume), -1)).reshape(len(z), *volume.shape[1:]) @ x.T


def peaks(heat: Image) -> tuple[Image, Points]:
    """The height and (y, x) of the highest peak of each map on the last two axes."""
    height = heat.max(axis=(-2, -1))
    y, x = np.indices(heat.shape[-2:])
    best = heat.reshape(*height.shape, -1).argmax(axis=-1)[..., None, None]
    weight = (heat + 1e-9) * (np.hypot(y - y.ravel()[best], x - x.ravel()[best]) <= 3)
    centre = np.stack([(weight * axis).sum(axis=(-2, -1)) for axis in (y, x)], axis=-1)
    return height, centre / weight.sum(axis=(-2, -1))[..., None]
