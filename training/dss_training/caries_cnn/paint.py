"""Painting lesions of known size and depth into real, sound teeth."""

import cv2
import numpy as np
from numpy.typing import NDArray

from dss_training.augment import Pixels, smooth_noise


def paint_caries(
    rng: np.random.Generator, image: Pixels, tooth: NDArray[np.bool_], crown_centre: NDArray
) -> tuple[Pixels, NDArray[np.bool_], bool | None]:
    """The image with a lesion in `tooth`, the lesion's mask, and whether it is deep (None in between).

    `crown_centre` is an (x, y) point.
    """
    points = np.argwhere(tooth)
    centre = points.mean(0)
    side, axis = np.linalg.eigh(np.cov(points.T))[1].T
    rootward = centre - crown_centre[::-1]
    if abs(side @ rootward) > abs(axis @ rootward):
        side, axis = axis, side
    axis = axis * np.copysign(1, axis @ rootward)
    offsets = np.moveaxis(np.indices(image.shape), 0, -1) - centre
    down, across = offsets @ axis, offsets @ side * rng.choice([-1, 1])
    down -= down[tooth].min()
    length = max(down[tooth].max(), 80)
    crown = across[tooth & (down < 0.35 * length)]
    width = np.ptp(crown) + 1

    if width > 40 and rng.random() < 0.25:
        reach = rng.uniform(0.12, 0.32)
        middle = 0.55 * reach * length + 2, crown.mean() + rng.uniform(-0.2, 0.2) * width
        radii = 0.5 * reach * length, rng.uniform(0.7, 1.3) * 0.5 * reach * length
        deep = True if reach > 0.27 else False if reach < 0.2 else None
    else:
        reach = float(np.exp(rng.uniform(np.log(0.15), np.log(0.55))))
        level = rng.uniform(0.14, 0.32) * length
        edge = across[tooth & (np.abs(down - level) < 3)].min(initial=0)
        middle = level, edge + rng.uniform(0.1, 0.45) * reach * width
        radii = max(5, rng.uniform(0.6, 1.05) * reach * min(width, 45)), max(3, 0.65 * reach * width)
        deep = True if reach > 0.38 else False if reach < 0.27 else None

    radius = np.hypot((down - middle[0]) / radii[0], (across - middle[1]) / radii[1])
    radius += rng.uniform(0.05, 0.2) * smooth_noise(rng, image.shape, 10)
    loss = cv2.GaussianBlur(np.clip((1.2 - radius) / rng.uniform(0.3, 1), 0, 1), (0, 0), rng.uniform(0.6, 1.5))
    loss *= cv2.GaussianBlur(cv2.dilate(tooth.astype(np.float32), None), (0, 0), 1.2)
    loss *= (
        rng.uniform(0.3, 0.75)
        + 0.3 * rng.random() * bool(deep)
        + rng.uniform(0, 0.05) * smooth_noise(rng, image.shape, 24)
    )
    # Losing mineral takes a tooth down towards the grey of the soft tissue round it, and keeps the grain.
    floor = np.percentile(image, 6)
    mineral = np.maximum(cv2.GaussianBlur(image, (0, 0), 1.2) - floor, 0)
    lost = np.clip(loss, 0, 1) * mineral
    lesion = (radius < 1) & tooth
    if lesion.sum() < 15 or lost[lesion].mean() < 0.045:
        return image, np.zeros_like(tooth), None
    return (image - lost).astype(np.float32), lesion, deep


def paint_apical_lesion(
    rng: np.random.Generator, image: Pixels, teeth: NDArray[np.bool_], apex: NDArray, axis: NDArray, tooth_size: float
) -> tuple[Pixels, NDArray[np.bool_]]:
    """The image with a radiolucency round `apex` (x, y), and its mask. `axis` points from crown to apex."""
    radius = tooth_size * np.exp(rng.uniform(np.log(0.15), np.log(0.55)))
    side = np.array([-axis[1], axis[0]])
    centre = apex + radius * (axis * rng.uniform(-0.3, 0.45) + side * rng.normal(0, 0.2))
    offsets = np.moveaxis(np.indices(image.shape)[::-1], 0, -1) - centre
    elongation = np.exp(rng.normal(0, 0.15))
    distance = np.hypot(offsets @ axis / elongation, offsets @ side * elongation) / radius
    distance += rng.uniform(0.08, 0.22) * smooth_noise(rng, image.shape, max(3, round(max(image.shape) / radius)))
    loss = np.clip((1.15 - distance) / rng.uniform(0.25, 0.7), 0, 1)
    loss = cv2.GaussianBlur(loss, (0, 0), 1.2)
    # The root keeps most of its shadow, since the bone is lost round it and not in it.
    loss *= 1 - rng.uniform(0.3, 0.75) * cv2.GaussianBlur(teeth.astype(np.float32), (0, 0), 1.5)
    smooth = cv2.GaussianBlur(image, (0, 0), tooth_size / 14)
    bone = np.median(smooth[~teeth & (distance < 2)]) if (~teeth & (distance < 2)).any() else 1
    loss *= np.clip(1.2 - 3 * (cv2.GaussianBlur(image, (0, 0), 1) - bone), 0, 1)
    trabeculae = (cv2.GaussianBlur(image, (0, 0), 0.8) - smooth) * ~teeth
    mineral = np.maximum(smooth - np.percentile(image, 1) + 0.1, 0)
    lost = loss * (rng.uniform(0.3, 0.7) * np.minimum(mineral, smooth) + rng.uniform(0.2, 0.7) * trabeculae)
    if rng.random() < 0.3:  # a corticated rim
        lost -= rng.uniform(0.01, 0.05) * np.exp(-(((distance - 1.2) * radius / 2.5) ** 2)) * ~teeth
    lesion = distance < 1
    if lesion.sum() < 15 or lost[lesion].mean() < max(0.04, 0.6 * smooth[distance < 2].std()):  # nobody would see it
        return image, np.zeros_like(teeth)
    return np.clip(image - lost, 0, 1).astype(np.float32), lesion
