"""Random changes that make one clinic's radiographs look like many clinics'."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.float32]


def view(
    rng: np.random.Generator, centre: NDArray, shape: tuple[int, int], zoom: float, degrees: float, mirror: bool
) -> NDArray[np.float64]:
    """An affine map that puts `centre` (x, y) in the middle of `shape`, with a random stretch and shear."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    stretch = np.exp(rng.uniform(-0.13, 0.13))
    skew = np.array([[-stretch if mirror else stretch, rng.uniform(-0.08, 0.08)], [0, 1 / stretch]])
    linear = zoom * np.array([[cos, -sin], [sin, cos]]) @ skew
    return np.column_stack([linear, np.array(shape[::-1]) / 2 - linear @ centre])


def warp(image: NDArray, matrix: NDArray, shape: tuple[int, int], labels: bool = False) -> NDArray:
    return cv2.warpAffine(image, matrix, shape[::-1], flags=cv2.INTER_NEAREST if labels else cv2.INTER_LINEAR)


def smooth_noise(rng: np.random.Generator, shape: tuple[int, ...], cells: int) -> Pixels:
    """A field of about unit spread that changes `cells` times across the image."""
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC)


def expose(rng: np.random.Generator, image: Pixels) -> Pixels:
    """Another exposure, sensor and viewer: tone curve, shading, local contrast, sharpness and noise."""
    image = np.clip(image, 0, 1) ** np.float32(np.exp(rng.uniform(-0.55, 0.55)))
    if rng.random() < 0.5:
        image = image * (1 + 0.1 * smooth_noise(rng, image.shape, 3))
    if rng.random() < 0.5:
        levels = np.sort(image[::4, ::4], axis=None)
        low, high = levels[(rng.uniform((0, 0.88), (0.18, 1)) * len(levels)).astype(int)]
        image = (image - low) / max(high - low, 0.2)
    image = np.clip(image, 0, 1)
    if rng.random() < 0.2:
        equalizer = cv2.createCLAHE(rng.uniform(1, 4), (int(rng.integers(1, 5)),) * 2)
        image = equalizer.apply((image * 255).astype(np.uint8)).astype(np.float32) / 255
    if rng.random() < 0.5:
        image = image + rng.uniform(0, 0.12) * float(image.std()) * rng.standard_normal(image.shape, np.float32)
    sharpness = rng.random()
    if sharpness < 0.25:
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.1))
    elif sharpness < 0.6:
        image = image + rng.uniform(0.3, 1.6) * (image - cv2.GaussianBlur(image, (0, 0), rng.uniform(0.8, 4)))
    return np.clip(image, 0, 1).astype(np.float32)
