"""Cutting a turned, stretched and bent patch out of a stored scan, as another scanner might have shown it."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from dss import jit
from dss.host.volumes import GREY_RANGE
from dss_training.cbct.scenes import DARKEST, GREYS_PER_DENTINE
from dss_training.phantom import scanner
from dss_training.phantom.solid import Array, Image

BYTES = np.arange(256)
DENSITIES = (BYTES / GREYS_PER_DENTINE + DARKEST).astype(np.float32)


@jit
def _interpolate(layer: NDArray[np.uint8], values: Image, points: Image, outside: float) -> Image:
    result = np.empty(points.shape[1], np.float32)
    depth, height, width = layer.shape
    for n in range(len(result)):
        z, y, x = points[0, n], points[1, n], points[2, n]
        if not (0 <= z < depth - 1 and 0 <= y < height - 1 and 0 <= x < width - 1):
            result[n] = outside
            continue
        k, j, i = int(z), int(y), int(x)
        total = 0.0
        for dk in range(2):
            for dj in range(2):
                left, right = values[layer[k + dk, j + dj, i]], values[layer[k + dk, j + dj, i + 1]]
                total += abs(1 - dk - (z - k)) * abs(1 - dj - (y - j)) * (left + (x - i) * (right - left))
        result[n] = total
    return result


def interpolate(layer: NDArray[np.uint8], values: NDArray, points: Image, outside: float = 0.0) -> Image:
    """`values[layer]` at `points`, which are (3, z, y, x). Only the voxels needed are read, which SciPy cannot do."""
    flat = _interpolate(np.asarray(layer), values.astype(np.float32), points.reshape(3, -1), outside)
    return flat.reshape(points.shape[1:])


def nearest(layer: NDArray[np.uint8], points: Image) -> NDArray[np.uint8]:
    """The voxel nearest each point, and 0 outside the layer."""
    voxels = np.rint(points).astype(np.intp)
    inside = ((voxels >= 0) & (voxels < np.reshape(layer.shape, (3,) + (1,) * (points.ndim - 1)))).all(axis=0)
    return np.asarray(layer).take(np.ravel_multi_index(tuple(voxels), layer.shape, mode="clip")) * inside


def along(axis: Array) -> Array:
    """A rotation whose first column is the unit vector `axis`."""
    return Rotation.align_vectors([axis], [[1, 0, 0]])[0].as_matrix()


def turn(rng: Generator, tilt: float) -> Array:
    """Any turn about the first axis or its mirror image, and a tilt from that axis of about `tilt` degrees."""
    angles = [rng.uniform(0, 360), *rng.normal(0, tilt, 2)]
    return Rotation.from_euler("xyz", angles, degrees=True).as_matrix() * [1, 1, rng.choice([-1, 1])]


def bent_grid(rng: Generator, centre: Array, steps: Array, shape: tuple[int, ...], knots: int, bend: float) -> Image:
    """The points (3, z, y, x) of a grid round `centre`, each moved smoothly by about `bend`."""
    corners = np.array(np.meshgrid(*(np.linspace(-n / 2, n / 2, knots) for n in shape), indexing="ij"))
    straight = (
        np.tensordot(steps, corners[:, :: knots - 1, :: knots - 1, :: knots - 1], 1) + centre[:, None, None, None]
    )
    moves = rng.normal(0, bend, corners.shape)
    return np.array(
        [
            scanner.enlarge(line, shape) + scanner.enlarge(move, shape, 2)
            for line, move in zip(straight, moves, strict=True)
        ]
    )


def rescan(rng: Generator, density: Image, gain: float) -> Image:
    """Another sharpness, noise and grey window. NaN, which is outside the scan, becomes 0 as it does in use."""
    outside = np.isnan(density)
    x = np.where(outside, np.float32(0.4), density)
    if rng.random() < 0.5:
        x = x + rng.uniform(-0.7, 0.9) * (x - scanner.blur(x, rng.uniform(0.6, 1.3)))
    if rng.random() < 0.3:
        x = x + (rng.random(x.shape, np.float32) - 0.5) * rng.uniform(0, 0.14)
    if rng.random() < 0.4:
        black = rng.uniform(0, 0.45)
        x = ((x - black) / (1 - black)).clip(0) ** float(np.exp(rng.normal(-0.05, 0.2)))
    elif rng.random() < 0.6:
        lift = rng.uniform(-0.05, 0.3)
        x = lift + x * (1 - lift)
    x = np.minimum(x, rng.uniform(1.05, 3.5)) * float(np.exp(rng.normal(0, gain)))
    return np.where(outside, 0, x.clip(*GREY_RANGE)).astype(np.float32)
