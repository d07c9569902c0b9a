"""Bringing a radiograph to the size and the grey levels that the networks know."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

Pixels = NDArray[np.float32]
Network = Callable[[Pixels], list[Pixels]]


def resize(pixels: NDArray, shape: tuple[int, ...]) -> Pixels:
    image = Image.fromarray(np.asarray(pixels, np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR, reducing_gap=3))


def reduce(pixels: Pixels, factor: int) -> Pixels:
    """Average each square of `factor` pixels a side."""
    return np.asarray(Image.fromarray(pixels).reduce(factor)) if factor > 1 else pixels


def interpolation(positions: NDArray, count: int) -> Pixels:
    """The matrix that samples a line of `count` pixels at `positions`, where pixel i spans i to i + 1."""
    centres = np.clip(positions - 0.5, 0, count - 1)
    return np.maximum(1 - np.abs(centres[:, None] - np.arange(count)), 0).astype(np.float32)


def quantiles(values: ArrayLike, *shares: float) -> list[float]:
    """NumPy's own is several times slower on small arrays, and imports `numpy.ma`."""
    ordered = np.sort(values, axis=None)
    return [float(ordered[round(share * (len(ordered) - 1))]) for share in shares]


def stretch(pixels: Pixels) -> Pixels:
    """Spread the grey levels over [0, 1], ignoring specks and lettering."""
    low, high = quantiles(pixels[::2, ::2], 0.005, 0.995)
    return np.clip((pixels - low) / max(high - low, 1e-6), 0, 1)


def standardize(pixels: Pixels) -> Pixels:
    """A network's input, (1, y, x). The floor keeps a flat patch from turning into pure noise."""
    return ((pixels - pixels.mean()) / (pixels.std() + 0.04))[None]


def sigmoid(logits: ArrayLike) -> NDArray:
    return 0.5 + 0.5 * np.tanh(np.asarray(logits) / 2)


def logit(chance: float) -> float:
    """The ends are clipped, since no network is that sure."""
    chance = min(max(chance, 0.005), 0.995)
    return float(np.log(chance / (1 - chance)))


def softmax(logits: Pixels) -> Pixels:
    """Over the first axis."""
    odds = np.exp(logits - logits.max(0))
    return odds / odds.sum(0)
