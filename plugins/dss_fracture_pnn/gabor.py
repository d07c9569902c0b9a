"""A bank of Gabor filters, with the conventions of `skimage.filters.gabor`.

A Gabor kernel with a round envelope is the product of a complex row and a complex column. The orientations theta and
pi - theta differ only in the sign of the row's imaginary part, so one pair of passes yields both.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from dss_fracture_pnn.jit import compiled

Floats = NDArray[np.float32]

BLOCK = 1024
"""Rows are filtered end to end in runs of about this many pixels, which stay in the first-level cache."""


def angles(orientations: int) -> NDArray[np.float64]:
    """The direction of each filter's wave, in radians from the x axis towards the y axis."""
    return np.arange(orientations) * np.pi / orientations


def gabor_bank(image: NDArray, frequency: float, sigma: float, orientations: int = 8) -> tuple[Floats, Floats]:
    """The even and odd responses, each (orientations, y, x). `frequency` is in cycles a pixel, `sigma` in pixels."""
    theta = angles(orientations)[: orientations // 2 + 1]
    radii = np.ceil(np.maximum(3 * sigma * np.maximum(abs(np.cos(theta)), np.sin(theta)), 1)).astype(np.int64)
    reach = int(radii.max())
    offset = np.arange(reach + 1)
    envelope = np.exp(-0.5 * (offset / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma)
    envelope[0] /= 2  # Taps are applied in mirrored pairs, and the centre is its own mirror.
    along_x, along_y = (2 * np.pi * frequency * np.outer(part(theta), offset) for part in (np.cos, np.sin))
    taps = envelope * np.array([np.cos(along_x), np.sin(along_x), np.cos(along_y), np.sin(along_y)])
    padded = np.pad(np.ascontiguousarray(image, np.float32), reach, mode="symmetric")
    even, odd = np.empty((2, orientations, *image.shape), np.float32)
    stride = padded.shape[1]
    block = np.empty((6, max(BLOCK // stride, 1) * stride), np.float32)
    _filter(padded.ravel(), taps.astype(np.float32), radii, block, even, odd)
    return even, odd


@compiled
def _filter(padded: Floats, taps: Floats, radii: NDArray[np.int64], block: Floats, even: Floats, odd: Floats) -> None:
    orientations, height, width = even.shape
    reach = taps.shape[2] - 1
    stride = width + 2 * reach
    cos_y, sin_y, cos_cos, sin_sin, sin_cos, cos_sin = block[0], block[1], block[2], block[3], block[4], block[5]
    plus, minus = np.float32(1), np.float32(-1)
    for top in range(0, height, len(cos_y) // stride):
        bottom = min(top + len(cos_y) // stride, height)
        size = (bottom - top) * stride
        for o in range(len(radii)):
            block.fill(0)
            for k in range(radii[o] + 1):
                above, below = padded[(top + reach - k) * stride :], padded[(top + reach + k) * stride :]
                _add_tap(above, below[:size], taps[2, o, k], taps[3, o, k], cos_y, sin_y)
            for k in range(radii[o] + 1):
                left, right, end, cos, sin = reach - k, reach + k, size - reach + k, taps[0, o, k], taps[1, o, k]
                _add_tap(cos_y[left:], cos_y[right:end], cos, sin, cos_cos, sin_cos)
                _add_tap(sin_y[left:], sin_y[right:end], cos, sin, cos_sin, sin_sin)
            for y in range(top, bottom):
                start = (y - top) * stride
                _combine(cos_cos[start:], sin_sin[start:], minus, even[o, y])
                _combine(cos_sin[start:], sin_cos[start:], plus, odd[o, y])
                if 0 < 2 * o < orientations:
                    _combine(cos_cos[start:], sin_sin[start:], plus, even[orientations - o, y])
                    _combine(cos_sin[start:], sin_cos[start:], minus, odd[orientations - o, y])


@compiled
def _add_tap(before: Floats, after: Floats, cos: float, sin: float, even: Floats, odd: Floats) -> None:
    for x in range(len(after)):
        first, second = before[x], after[x]
        even[x] += cos * (first + second)
        odd[x] += sin * (first - second)


@compiled
def _combine(first: Floats, second: Floats, sign: float, out: Floats) -> None:
    for x in range(len(out)):
        out[x] = first[x] + sign * second[x]


def smooth(image: NDArray, sigma: float) -> Floats:
    """A Gaussian blur, which is the filter of frequency 0."""
    return gabor_bank(image, 0, sigma, 1)[0][0]


def valleys(image: NDArray, wavelength: float, sigma: float, orientations: int = 8) -> tuple[Floats, Floats]:
    """How dark a line each filter sees, and how much of an edge. Both are 0 wherever the image is even."""
    even, odd = gabor_bank(image, 1 / wavelength, sigma, orientations)
    return _gain(wavelength, sigma, orientations) * smooth(image, sigma) - even, abs(odd)


@cache
def _gain(wavelength: float, sigma: float, orientations: int) -> Floats:
    white = np.ones((1, 1))
    return gabor_bank(white, 1 / wavelength, sigma, orientations)[0] / smooth(white, sigma)
