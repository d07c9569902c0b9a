"""Resampling a part of a scan, and finding the way back to the scan's own pixels.

`Window` is an upright rectangle of a picture, and needs only Pillow. `Frame` is a grid at any angle in any number of
dimensions, and needs SciPy.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Window:
    """A rectangle of a picture, in its pixels. It may reach past the edges. Points are (x, y)."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def whole(cls, pixels: NDArray) -> "Window":
        return cls(0, 0, pixels.shape[1], pixels.shape[0])

    @classmethod
    def of(cls, box: ArrayLike) -> "Window":
        """From x0, y0, x1, y1."""
        x0, y0, x1, y1 = np.asarray(box, float).tolist()
        return cls(x0, y0, x1 - x0, y1 - y0)

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def widened(self, width: float, height: float) -> "Window":
        """The same centre, with another size."""
        return Window(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)

    def shape(self, zoom: float) -> tuple[int, int]:
        """The rows and columns of a cut at this magnification."""
        return max(1, round(self.height * zoom)), max(1, round(self.width * zoom))

    def locate(self, points: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """Where the points of a cut of this `shape` lie in the picture."""
        return np.asarray(points) * (self.width / shape[1], self.height / shape[0]) + (self.x, self.y)

    def seen_in(self, other: "Window", shape: tuple[int, ...]) -> "Window":
        """This rectangle in the pixels of a cut of `other`."""
        across, down = shape[1] / other.width, shape[0] / other.height
        return Window((self.x - other.x) * across, (self.y - other.y) * down, self.width * across, self.height * down)

    def cut(self, pixels: NDArray, shape: tuple[int, ...], labels: bool = False) -> NDArray[np.float32]:
        """Resample the rectangle to `shape`. What lies outside the picture is 0. `labels` are not blended."""
        from PIL import Image

        left, top = int(np.floor(self.x)), int(np.floor(self.y))
        right, bottom = int(np.ceil(self.x + self.width)) + 1, int(np.ceil(self.y + self.height)) + 1
        x, y = max(left, 0), max(top, 0)  # Pillow copies all that it is given
        inside = np.asarray(pixels[y : max(bottom, 0), x : max(right, 0)], np.float32)
        part = Image.fromarray(inside).crop((left - x, top - y, right - x, bottom - y))
        box = (self.x - left, self.y - top, self.x - left + self.width, self.y - top + self.height)
        method = Image.Resampling.NEAREST if labels else Image.Resampling.BILINEAR
        return np.asarray(part.resize((shape[1], shape[0]), method, box))


@dataclass(frozen=True, eq=False)
class Frame:
    """A regular grid at any angle. Points are in the order of the array's axes, (y, x) or (z, y, x)."""

    origin: NDArray[np.floating]
    """The place of the first sample, in the unit of `steps`: millimetres or pixels."""
    steps: NDArray[np.floating]
    """Each column leads to the next sample along that axis."""
    shape: tuple[int, ...]

    @classmethod
    def around(cls, centre: ArrayLike, steps: NDArray[np.floating], shape: tuple[int, ...]) -> "Frame":
        return cls(np.asarray(centre) - steps @ (np.array(shape) - 1) / 2, steps, shape)

    @classmethod
    def of(cls, shape: tuple[int, ...], spacing: ArrayLike = 1.0) -> "Frame":
        """An array's own grid, with its first sample at the origin."""
        return cls(np.zeros(len(shape)), np.eye(len(shape)) * np.asarray(spacing, float), shape)

    def place(self, indices: ArrayLike) -> NDArray[np.floating]:
        """The points at these indices."""
        return self.origin + np.asarray(indices) @ self.steps.T

    def index(self, points: ArrayLike) -> NDArray[np.floating]:
        """The indices of these points, as fractions."""
        return (np.asarray(points) - self.origin) @ np.linalg.inv(self.steps).T

    def resample(self, values: NDArray, source: "Frame", outside: float = 0.0) -> NDArray[np.float32]:
        """Interpolate `values`, which lie on `source`, onto this grid."""
        from scipy import ndimage

        matrix = np.linalg.solve(source.steps, self.steps)
        return ndimage.affine_transform(
            values, matrix, source.index(self.origin), self.shape, np.float32, order=1, cval=outside
        )
