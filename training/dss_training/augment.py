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


def bend(maps: NDArray, shifts: Pixels) -> Pixels:
    """Move the pixels of (map, y, x) squares by (y, x, 2) `shifts`, which are in shares of the side."""
    side = maps.shape[-1]
    rows, columns = np.indices((side, side), np.float32)
    sources = np.dstack([columns, rows]) + side * cv2.resize(shifts, (side, side), interpolation=cv2.INTER_CUBIC)
    maps = maps.astype(np.float32)
    return np.stack([cv2.remap(each, sources, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for each in maps])


def superimpose(rng: np.random.Generator, image: Pixels, other: NDArray) -> Pixels:
    """Lay a faint and blurred part of `other` over the image, as the anatomy outside the focal trough is."""
    side = int(min(other.shape) * rng.uniform(0.3, 0.7))
    top, left = rng.integers(np.subtract(other.shape, side))
    part = np.rot90(other[top : top + side, left : left + side], int(rng.integers(4))).astype(np.float32)
    ghost = cv2.GaussianBlur(cv2.resize(part, image.shape[::-1]), (0, 0), rng.uniform(1, 4))
    return image + (ghost - ghost.mean()) * np.float32(rng.uniform(0.15, 0.5) * image.std() / (ghost.std() + 1))


def shade(rng: np.random.Generator, image: Pixels) -> Pixels:
    """Darken a curved band across the image, as the air between the lips or over the tongue does."""
    rows, columns = np.indices(image.shape, np.float32) / len(image) - 0.5
    across = rows - np.polyval(rng.normal(0, (0.8, 0.4, 0.2)), columns)
    inside = np.clip((rng.uniform(0.05, 0.3) - np.abs(across)) / rng.uniform(0.01, 0.08), 0, 1)
    return (image * (1 - rng.uniform(0.1, 0.4) * inside)).astype(np.float32)


def overlap(rng: np.random.Generator, image: Pixels, teeth: NDArray, reach: int) -> Pixels:
    """Brighten where neighbours in a map of `teeth` would overlap if each moved by `reach`.

    The enamel beside a true overlap looks dark by contrast, and is easily taken for caries.
    """
    left, right = np.roll(teeth, -reach, 1), np.roll(teeth, reach, 1)
    both = cv2.GaussianBlur(((left != right) & (left > 0) & (right > 0)).astype(np.float32), (0, 0), 1.2)
    gain = np.clip(0.25 + 0.15 * smooth_noise(rng, image.shape, 6), 0, 0.5)
    return image + both * gain * np.minimum(image, 1.2 - image)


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
    if rng.random() < 0.25:  # many viewers darken dentine against enamel in this way
        surround = cv2.blur(image, (int(rng.integers(15, 50)),) * 2)
        image = np.clip(image + rng.uniform(0.4, 1.5) * (image - surround), 0, 1)
    if rng.random() < 0.12:
        image = cv2.bilateralFilter(image.astype(np.float32), 7, rng.uniform(0.05, 0.2), 3)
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


def degrade(rng: np.random.Generator, image: Pixels) -> Pixels:
    """At times a small or a much compressed picture."""
    if rng.random() < 0.12:
        small = cv2.resize(image, None, None, *[rng.uniform(0.45, 0.8)] * 2, cv2.INTER_AREA)
        image = cv2.resize(small, image.shape[::-1], interpolation=cv2.INTER_CUBIC).clip(0, 1)
    if rng.random() < 0.12:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 85))]
        encoded = cv2.imencode(".jpg", (image * 255).astype(np.uint8), quality)[1]
        image = cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE) / np.float32(255)
    return image


def add_film_marks(rng: np.random.Generator, image: Pixels) -> tuple[Pixels, Pixels]:
    """At times a rim, cut corners, a cone cut, a sensor's dot or lettering. Also gives what is left in view."""
    height, width = image.shape
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j].astype(np.float32)
    uncovered = np.ones_like(image)

    def cover(outside: NDArray, grey: float, blur: float) -> Pixels:
        cover = cv2.GaussianBlur(outside.astype(np.float32), (0, 0), blur)
        uncovered[:] *= 1 - cover
        return image * (1 - cover) + np.float32(grey) * cover

    if rng.random() < 0.08:
        centre = rng.normal(0, 0.4, 2)
        image = cover(np.hypot(x - centre[0], y - centre[1]) > rng.uniform(1.2, 1.6), rng.uniform(0.8, 1), 4)
    if rng.random() < 0.3:
        if rng.random() < 0.5:
            power = rng.uniform(5, 16)
            outside = abs(x) ** power + abs(y) ** power > rng.uniform(0.5, 1.05)
        else:
            outside = (abs(x) + (y * rng.choice([-1, 1]) if rng.random() < 0.5 else abs(y))) > rng.uniform(1.6, 1.85)
        image = cover(outside, rng.choice([0, 0, 1, 1, rng.random()]), 0.6)
    if rng.random() < 0.25:
        marks = np.zeros(image.shape, np.uint8)
        for _ in range(rng.integers(1, 4)):
            place = int(rng.integers(width - 20)), int(rng.choice([12, 24, height - 16, height - 4]))
            if rng.random() < 0.3:
                cv2.circle(marks, place, int(rng.integers(3, 9)), 255, int(rng.choice([-1, 1, 2])))
            else:
                text = "".join(rng.choice(list("RLabcdeKMP0123456789 /:"), rng.integers(1, 16)))
                cv2.putText(marks, text, place, 0, rng.uniform(0.25, 0.6), 255)
        ink = np.rot90(marks, 2 * int(rng.integers(2))) / np.float32(255)
        image = (image * (1 - ink) + ink * (rng.random() < 0.75)).astype(np.float32)
    return image.astype(np.float32), uncovered
