"""A resampled part of the film that remembers where it came from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

Image = NDArray[np.float32]
Array = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class View:
    pixels: Image
    """NaN where it lies off the film."""
    matrix: Array
    """From its own (row, column, 1) to the film's."""

    def to_film(self, points: ArrayLike) -> Array:
        """Points given as (row, column) here, as (row, column) on the film."""
        return np.asarray(points) @ self.matrix[:2, :2].T + self.matrix[:2, 2]

    def from_film(self, points: Array) -> Array:
        return (points - self.matrix[:2, 2]) @ np.linalg.inv(self.matrix[:2, :2]).T

    def resample(self, matrix: Array, shape: tuple[int, int]) -> "View":
        """A view whose pixels lie at `matrix` times their (row, column, 1) in this one."""
        pixels = ndimage.affine_transform(self.pixels, matrix, output_shape=shape, order=1, cval=np.nan)
        return View(pixels, self.matrix @ matrix)

    def crop(self, top: int, bottom: int, left: int = 0, right: int | None = None) -> "View":
        return View(self.pixels[top:bottom, left:right], self.matrix @ [[1, 0, top], [0, 1, left], [0, 0, 1]])

    def flip(self, axis: int) -> "View":
        matrix = np.eye(3)
        matrix[axis, axis], matrix[axis, 2] = -1, self.pixels.shape[axis] - 1
        return View(np.flip(self.pixels, axis), self.matrix @ matrix)


def placement(angle: float, zoom: float, source: ArrayLike, target: ArrayLike) -> Array:
    """The matrix that turns by `angle`, takes `zoom` old pixels for each new one and puts `source` at `target`."""
    turn = zoom * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.vstack([np.column_stack([turn, source - turn @ target]), [0, 0, 1]])
