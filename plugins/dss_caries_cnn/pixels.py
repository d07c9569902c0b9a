"""Bringing a radiograph to the size and the grey levels that the networks know."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Pixels = NDArray[np.float32]


@dataclass(frozen=True)
class Window:
    """A rectangle of an image, in its pixels. It may reach past the edges."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def whole(cls, pixels: NDArray) -> "Window":
        return cls(0, 0, pixels.shape[1], pixels.shape[0])

    def widened(self, width: float, height: float) -> "Window":
        """The same centre, with another size."""
        return Window(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)

    def shape(self, zoom: float) -> tuple[int, int]:
        return max(1, round(self.height * zoom)), max(1, round(self.width * zoom))

    def locate(self, points: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.float64]:
        """Where (x, y) points of a cut of this `shape` lie in the image."""
        return np.asarray(points) * (self.width / shape[1], self.height / shape[0]) + (self.x, self.y)

    def seen_in(self, other: "Window", shape: tuple[int, ...]) -> "Window":
        """This rectangle in the pixels of a cut of `other`."""
        across, down = shape[1] / other.width, shape[0] / other.height
        return Window((self.x - other.x) * across, (self.y - other.y) * down, self.width * across, self.height * down)

    def cut(self, pixels: NDArray, shape: tuple[int, ...], labels: bool = False) -> Pixels:
        """Resample the rectangle to `shape`; what lies outside the image is 0."""
        left, top = int(np.floor(self.x)), int(np.floor(self.y))
        right, bottom = int(np.ceil(self.x + self.width)) + 1, int(np.ceil(self.y + self.height)) + 1
        part = Image.fromarray(np.asarray(pixels, np.float32)).crop((left, top, right, bottom))
        box = (self.x - left, self.y - top, self.x - left + self.width, self.y - top + self.height)
        method = Image.Resampling.NEAREST if labels else Image.Resampling.BILINEAR
        return np.asarray(part.resize((shape[1], shape[0]), method, box))


def resize(pixels: NDArray, shape: tuple[int, ...]) -> Pixels:
    image = Image.fromarray(np.asarray(pixels, np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR, reducing_gap=3))


def unframed(pixels: Pixels) -> tuple[slice, slice]:
    """The rows and columns inside any plain border, such as a viewer or a slide leaves."""
    rows, columns = slice(0, pixels.shape[0]), slice(0, pixels.shape[1])
    for _ in range(2):
        rows = _varied(np.ptp(pixels[:, columns], axis=1), rows)
        columns = _varied(np.ptp(pixels[rows], axis=0), columns)
    return rows, columns


def _varied(spread: Pixels, otherwise: slice) -> slice:
    (lines,) = np.nonzero(spread > 0.02)
    return slice(int(lines[0]), int(lines[-1]) + 1) if len(lines) else otherwise


def stretch(pixels: Pixels) -> Pixels:
    """Spread the grey levels over [0, 1], ignoring specks and lettering."""
    low, high = np.percentile(pixels, [0.5, 99.5]).tolist()
    return np.clip((pixels - low) / max(high - low, 1e-6), 0, 1)


def standardize(pixels: Pixels) -> Pixels:
    """A network's input, (1, y, x). The floor keeps a flat patch from turning into pure noise."""
    return ((pixels - pixels.mean()) / (pixels.std() + 0.04))[None]


def sigmoid(logits: ArrayLike) -> NDArray:
    return 0.5 + 0.5 * np.tanh(np.asarray(logits) / 2)
