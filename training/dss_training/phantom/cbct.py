"""A tooth as a cone-beam scanner shows it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage, sparse
from scipy.spatial.transform import Rotation

from dss_training.phantom.solid import SOFT, Array, Image, paint
from dss_training.phantom.tooth import Tooth, given, make_tooth

_MARROW_STEP = 0.12
_VIEWS = 72


@dataclass(frozen=True, eq=False)
class Volume:
    """Arrays are (z, y, x), from the apex to the crown. The truth is of the middle tooth, but for `neighbours`."""

    pixels: Image
    """On [0, 1], through a random grey window."""
    density: Image
    """The same before the window: air is 0 and dentine about 1."""
    voxel: float
    tooth: Tooth
    tooth_mask: NDArray[np.bool_]
    canals: NDArray[np.uint8]
    """The pulp space, filled or not, by `LABELS`. A canal thinner than a voxel is labelled about one voxel wide."""
    crack_mask: NDArray[np.bool_]
    neighbours: NDArray[np.uint8]
    """1 in the other teeth, and 2 in their pulp."""
    pose: Array
    """From a voxel's (x, y, z, 1) to the tooth's frame."""
    setting: str

    def locate(self, point: tuple[float, float, float]) -> Array:
        """The voxel (x, y, z) of a point in the tooth's frame."""
        return np.linalg.solve(self.pose[:, :3], point - self.pose[:, 3]).astype(float)


def render_cbct(
    tooth: Tooth,
    seed: int = 0,
    *,
    voxel: float = 0.15,
    setting: str | None = None,
    slices: int | None = None,
    z: float | None = None,
    field: float | None = None,
    turn: float | None = None,
    tilt: float | None = None,
    blur: float | None = None,
    noise: float | None = None,
    streaks: float | None = None,
) -> Volume:
    """Scan a tooth in "air", "water" or "bone" (between neighbours); what is not given is drawn from `seed`.

    `slices` gives only that many axial slices, around height `z` (by default mid-root). `field` is the side of a slice
    in millimetres. `turn` about the long axis and `tilt` from it are degrees. `blur` is the sigma of the scanner's
    blur in millimetres, `noise` a share of dentine's density, and `streaks` 0 for none and 1 for strong.
    """
    rng = np.random.default_rng([seed, 1])
    setting = given(setting, str(rng.choice(["air", "bone"])))
    blur = given(blur, rng.uniform(0.1, 0.22))
    noise = given(noise, rng.uniform(0.015, 0.06) if setting == "bone" else rng.uniform(0.005, 0.035))
    streaks = given(streaks, rng.uniform(0.1, 0.7))
    turn, tilt, towards = given(turn, rng.uniform(0, 360)), given(tilt, abs(rng.normal(0, 6))), rng.uniform(0, 360)
    rotation = Rotation.from_euler("zxz", [turn - towards, tilt, towards], degrees=True).as_matrix()

    apron = int(np.ceil(2 * blur / voxel)) if slices else 0
    pose, shape = _frame(tooth, rotation, voxel, slices and slices + 2 * apron, z, field)
    density = np.full(shape, SOFT if setting == "water" else 0, np.float32)
    labels, marks = np.zeros(shape, np.uint8), np.zeros(shape, np.uint8)
    void = rng.uniform(0, 0.3) if setting == "air" else SOFT
    crest, ligament = -rng.uniform(1.0, 3.0) if setting == "bone" else -99.0, rng.uniform(0.12, 0.3)
    if setting == "bone":
        density = _jaw(rng, tooth, pose, shape, crest)
        for neighbour, placed in _neighbours(rng, tooth, pose):
            paint(neighbour.solid, placed, voxel, void, crest, ligament, (density, labels, marks))
    others = np.add(marks > 0, labels > 0, dtype=np.uint8)
    labels[:] = marks[:] = 0
    paint(tooth.solid, pose, voxel, void, crest, ligament, (density, labels, marks))

    if streaks and density.max() > 2:
        density += streaks * _streaks(rng, density, voxel)
    density = _detect(rng, density, blur / voxel, noise)
    keep = slice(apron, shape[0] - apron)
    pose[:, 3] += apron * pose[:, 2]
    density, labels, marks = density[keep], labels[keep], marks[keep]
    black, white = rng.uniform(-0.1, 0.15), rng.uniform(1.25, 2.6)
    pixels = np.clip((density - black) / (white - black), 0, 1)
    return Volume(pixels, density, voxel, tooth, marks >= 16, labels, marks & 1 > 0, others[keep], pose, setting)


def _frame(
    tooth: Tooth, rotation: Array, voxel: float, slices: int | None, z: float | None, field: float | None
) -> tuple[Array, tuple[int, int, int]]:
    """The pose and shape of a grid around the whole tooth, or around its roots at one height."""
    corners = tooth.corners()
    centre, extent = corners.mean(axis=0), np.ptp(corners, axis=0)
    side = round((field or 1.08 * max(extent[:2]) + 2 + extent[2] * np.hypot(*rotation[2, :2]) / 2) / voxel)
    if slices:
        centre[2] = tooth.apex * 0.55 if z is None else z
    shape = (slices or round((extent[2] + 2.5) / voxel), side, side)
    origin = centre - rotation @ (np.array(shape[::-1]) - 1) / 2 * voxel
    return np.column_stack([rotation * voxel, origin]), shape


def _neighbours(rng: Generator, tooth: Tooth, pose: Array) -> list[tuple[Tooth, Array]]:
    placed = []
    for sign in (1, -1):
        kind = "premolar" if sign > 0 and rng.random() < 0.7 else tooth.kind
        neighbour = make_tooth(int(rng.integers(2**31)), kind, root_filled=rng.random() < 0.1)
        shifted = pose.copy()
        shifted[:, 3] -= sign * (tooth.width + neighbour.width) / 2, rng.normal(0, 0.5), rng.normal(0, 0.3)
        if rng.random() < 0.9:
            placed.append((neighbour, shifted))
    return placed


@cache
def _marrow() -> Image:
    """A tile of smooth noise with unit variance; trabeculae are where it is near zero."""
    tile = ndimage.gaussian_filter(np.random.default_rng(0).standard_normal((96,) * 3, np.float32), 3, mode="wrap")
    return tile / tile.std()


def _jaw(rng: Generator, tooth: Tooth, pose: Array, shape: tuple[int, int, int], crest: float) -> Image:
    """A ridge of trabecular bone between cortical plates, under gum, with air or cheek around the crowns."""
    k, j, i = (index.astype(np.float32) for index in np.ogrid[: shape[0], : shape[1], : shape[2]])
    y, z = (row[0] * i + row[1] * j + (row[2] * k + row[3]) for row in pose[1:].astype(np.float32))
    zoom = np.linalg.norm(pose[:, 0]) / _MARROW_STEP * rng.uniform(0.6, 1.2)
    texture = _marrow()
    for axis, size in enumerate(shape):
        texture = texture.take((np.arange(size) * zoom + rng.integers(96)).astype(int), axis, mode="wrap")
    half, widening = float(tooth.solid.trunk[:, 1].max()) + rng.uniform(-0.3, 1.2), rng.uniform(0.05, 0.3)
    outside = np.maximum(np.abs(y) - half + widening * (z - crest), z - crest) + 0.08 * texture
    bone = SOFT + rng.uniform(0.3, 0.6) * (np.abs(texture) < rng.uniform(0.25, 0.8)).astype(np.float32)
    bone[(outside > -rng.uniform(0.6, 1.6)) & (z < crest - 0.3)] = rng.uniform(0.85, 1.15)
    bone[outside > 0] = SOFT
    if rng.random() < 0.7:
        bone[(outside > 2) & (z > crest)] = 0
    return bone


def _streaks(rng: Generator, density: Image, voxel: float) -> Image:
    """Back-project what beam hardening and photon starvation take from the rays through dense material."""
    depth, side, _ = density.shape
    keys = np.unique(np.linspace(0, depth - 1, int(depth * voxel / 0.7) + 2).round().astype(int))
    dense = np.maximum(density[keys] - 1.9, 0).reshape(len(keys), -1)
    angles = np.linspace(0, np.pi, _VIEWS, endpoint=False)
    grid = np.indices((side, side), np.float32).reshape(2, -1).T - (side - 1) / 2
    bins = (grid @ np.array([np.sin(angles), np.cos(angles)], np.float32) + side).astype(np.int32)
    bins += 2 * side * np.arange(_VIEWS, dtype=np.int32)
    rays = sparse.csr_array(
        (np.ones(bins.size, np.float32), bins.ravel(), np.arange(side * side + 1, dtype=np.int32) * _VIEWS),
        shape=(side * side, _VIEWS * 2 * side),
    )
    path = ndimage.gaussian_filter1d((rays.T @ dense.T).reshape(_VIEWS, 2 * side, -1), 0.12 / voxel, axis=1) * voxel
    starved = ndimage.gaussian_filter1d(rng.normal(0, 1.5, _VIEWS), 1.2, mode="wrap")
    uneven = 1 + rng.uniform(0.5, 2.5) * np.cos(2 * angles + rng.uniform(0, 7)) ** 3 + starved
    lost = 1.6 * path * path / (path + 1) / (1 + path / 8) * uneven.astype(np.float32)[:, None, None]
    ramp = fft.rfftfreq(2 * side, voxel).astype(np.float32)[:, None]
    filtered = fft.irfft(fft.rfft(lost, axis=1) * ramp, axis=1).reshape(-1, len(keys))
    shown = (rays @ filtered).T * (-np.pi / _VIEWS)
    weights = np.array([np.interp(np.arange(depth), keys, row) for row in np.eye(len(keys))], np.float32)
    return np.clip((weights.T @ shown).reshape(density.shape), -0.7, 1.5)


def _blur(image: Image, sigma: float) -> Image:
    """A Gaussian blur as three matrix products, which is several times faster than filtering along each axis."""
    z, y, x = (ndimage.gaussian_filter1d(np.eye(n, dtype=np.float32), sigma, axis=0, truncate=3) for n in image.shape)
    return (z @ (y @ (image @ x.T)).reshape(len(z), -1)).reshape(image.shape)


def _detect(rng: Generator, density: Image, sigma: float, noise: float) -> Image:
    """Blur, at times the rim that a sharpening filter leaves, and noise with a grain of its own."""
    image = _blur(density, sigma)
    if rng.random() < 0.5:
        image += rng.uniform(0, 0.35) * (image - _blur(image, 2.5 * sigma))
    grain = _blur(rng.random(image.shape, np.float32) - 0.5, sigma * rng.uniform(0.4, 0.9))
    return image + grain * float(noise / grain.std())
