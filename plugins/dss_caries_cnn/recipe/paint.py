"""Painting a lesion of known depth into a real, sound tooth."""

import cv2
import numpy as np
from numpy.typing import NDArray

from dss_training.augment import Pixels, smooth_noise


def paint(
    rng: np.random.Generator, image: Pixels, tooth: NDArray[np.bool_], upper: bool
) -> tuple[Pixels, NDArray[np.bool_], bool | None]:
    """The image with a lesion in `tooth`, the lesion's mask, and whether it is deep (None in between)."""
    points = np.argwhere(tooth)
    centre = points.mean(0)
    side, axis = np.linalg.eigh(np.cov(points.T))[1].T
    if abs(side[0]) > abs(axis[0]):
        side, axis = axis, side
    axis = axis * np.sign(axis[0]) * (-1 if upper else 1)
    offsets = np.moveaxis(np.indices(image.shape), 0, -1) - centre
    down, across = offsets @ axis, offsets @ side * rng.choice([-1, 1])
    down -= down[tooth].min()
    length = max(down[tooth].max(), 80)
    crown = across[tooth & (down < 0.35 * length)]
    width = np.ptp(crown) + 1

    if width > 40 and rng.random() < 0.4:
        reach = rng.uniform(0.14, 0.38)
        middle = 0.55 * reach * length + 2, crown.mean() + rng.uniform(-0.2, 0.2) * width
        radii = 0.5 * reach * length, rng.uniform(0.8, 1.5) * 0.5 * reach * length
        deep = True if reach > 0.27 else False if reach < 0.2 else None
    else:
        reach = rng.uniform(0.14, 0.62)
        level = rng.uniform(0.14, 0.3) * length
        edge = across[tooth & (np.abs(down - level) < 3)].min(initial=0)
        middle = level, edge + 0.35 * reach * width
        radii = max(4, rng.uniform(0.55, 0.95) * reach * min(width, 45)), max(3, 0.65 * reach * width)
        deep = True if reach > 0.38 else False if reach < 0.27 else None

    radius = np.hypot((down - middle[0]) / radii[0], (across - middle[1]) / radii[1])
    radius += 0.1 * smooth_noise(rng, image.shape, 10)
    loss = np.clip((1.15 - radius) / rng.uniform(0.25, 0.8), 0, 1)
    loss *= cv2.GaussianBlur(cv2.dilate(tooth.astype(np.float32), None), (0, 0), 1.2)
    loss *= rng.uniform(0.35, 0.7) + 0.3 * rng.random() * bool(deep) + 0.07 * smooth_noise(rng, image.shape, 24)
    # Losing mineral takes a tooth down towards the grey of the soft tissue round it, and keeps the grain.
    floor = np.percentile(image, 6)
    mineral = np.maximum(cv2.GaussianBlur(image, (0, 0), 1.2) - floor, 0)
    lost = np.clip(loss, 0, 1) * mineral
    lesion = (radius < 1) & tooth
    if lesion.sum() < 15 or lost[lesion].mean() < 0.03:
        return image, np.zeros_like(tooth), None
    return (image - lost).astype(np.float32), lesion, deep
