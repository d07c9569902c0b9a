"""Training the network that marks tooth, pulp, canal centrelines and cracks in sections across an upright tooth.

canal-unet and fracture-pnn each start from this one network. Cracks are drawn afresh into each patch, so that the
network sees the same root both intact and cracked.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from scipy.special import expit, ndtr
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from dss import ToothSections, to_cells
from dss_canal_unet.models import NETWORKS
from dss_training.cbct.patches import BYTES, DENSITIES, along, bent_grid, interpolate, nearest, rescan, turn
from dss_training.cbct.scenes import (
    BITS,
    CENTRELINE_SHIFT,
    CENTRELINE_TOP,
    CRACK_BIT,
    GREY,
    NUMBER,
    PULP_BIT,
    StoredScene,
    ToothTruth,
)
from dss_training.cbct.unet3d import Muon, UNet3d, export
from dss_training.fit import fit
from dss_training.phantom import scanner
from dss_training.phantom.solid import Array, Image

MAPS = ("body", "pulp", "centreline", "crack")
BODY, PULP, CENTRELINE, CRACK = range(len(MAPS))
Batch = list[tuple[Image, Image]]
"""Patches, each with its maps."""
RATE = 6e-3
_RARE_LOG_ODDS = -4
PATCH, BATCH = (24, 64, 64), 4
_DRAWN_CRACKS = 0.35
_CRACK_WIDTHS_MM = (0.05, 0.5)
_CRACK_LABEL_MM = 0.14
_SLICES_ALONE = 0.05
"""The share of patches that repeat one slice, as a slice given alone is shown to the network."""


def network() -> UNet3d:
    cell = int(np.prod(ToothSections.CELL))
    return UNet3d(cell, cell * len(MAPS), (16, 32, 64), (1, 1, 2))


def _choose_place(rng: Generator, scene: StoredScene) -> tuple[int, Array]:
    """A tooth's index, and a point in its frame that lies in the scan: on a canal as a rule, or in the crown."""
    layers = scene.layers
    for _ in range(100):
        index = int(rng.integers(len(scene.teeth)))
        tooth = scene.teeth[index]
        path = list(tooth.canals.values())[rng.integers(len(tooth.canals))]
        point = path[rng.integers(len(path))] if rng.random() < 0.85 else np.array([0, 0, rng.uniform(-2, 6)])
        if nearest(layers[NUMBER], tooth.locate(point)[:, None])[0] == index + 1:
            break
    return index, point


def _crack(rng: Generator, tooth: ToothTruth, point: Array, places: Image, blur: float) -> tuple[Image, Image]:
    """The share of the dentine that a crack takes from each of `places`, in the tooth's frame, and its label."""
    x, y, z = places
    canal = min(tooth.canals.values(), key=lambda path: np.linalg.norm(path - point, axis=1).min())
    if rng.random() < 0.6:  # it follows the canal, or else it is flat
        u, v = x - np.interp(z, canal[:, 2], canal[:, 0]), y - np.interp(z, canal[:, 2], canal[:, 1])
    else:
        anchor, lean = point[:2] + rng.normal(0, 0.3, 2), rng.normal(0, 0.18, 2)
        u, v = x - anchor[0] - lean[0] * (z - point[2]), y - anchor[1] - lean[1] * (z - point[2])
    angle = rng.normal(np.pi / 2, 0.3) + np.pi * rng.integers(2) if rng.random() < 0.35 else rng.uniform(0, 2 * np.pi)
    lengthwise, across = u * np.cos(angle) + v * np.sin(angle), v * np.cos(angle) - u * np.sin(angle)
    if rng.random() < 0.6:
        across += rng.normal(0, 0.04) * lengthwise**2 + rng.uniform(0, 0.1) * scanner.clouds(rng, x.shape, 12)
    extent = expit(2 * (point[2] + rng.uniform(0, 12) - z)) * expit(2 * (z - point[2] + rng.uniform(0, 12)))
    if rng.random() < 0.3:
        extent *= ndtr(lengthwise / blur)
    if len(tooth.roots) > 1 and rng.random() < 0.5:
        level = z.mean(axis=(1, 2), keepdims=True)
        paths = sorted(tooth.roots.values(), key=lambda path: np.linalg.norm(path - point, axis=1).min())
        own, *others = (np.hypot(*(places[i] - np.interp(level, p[:, 2], p[:, i]) for i in (0, 1))) for p in paths)
        extent *= expit(4 * (np.min(others, axis=0) - own + 0.5))
    half = np.exp(rng.uniform(*np.log(_CRACK_WIDTHS_MM))) / 2 * extent
    share = ndtr((across + half) / blur) - ndtr((across - half) / blur)
    return share, np.exp(-((across / _CRACK_LABEL_MM) ** 2) / 2) * (1.6 * extent - 0.3).clip(0, 1)


def example(rng: Generator, scene: StoredScene) -> tuple[Image, Image]:
    """A patch, and its `MAPS`."""
    index, point = _choose_place(rng, scene)
    tooth, layers = scene.teeth[index], scene.layers
    axis = tooth.to_voxels[::-1, 2]
    axes = along(axis / np.linalg.norm(axis)) @ turn(rng, 8 if rng.random() < 0.9 else 25)
    steps = axes * ToothSections.STEPS / scene.voxel * np.exp(rng.normal(-0.03, 0.08) + rng.normal(0, 0.07, 3))
    centre = tooth.locate(point) + rng.normal(0, 1.0, 3) / scene.voxel
    points = bent_grid(rng, centre, steps, PATCH, int(rng.integers(3, 6)), rng.uniform(0, 0.3) / scene.voxel)
    alone = rng.random() < _SLICES_ALONE
    if alone:
        points = points[:, [PATCH[0] // 2] * PATCH[0]]
    density = interpolate(layers[GREY], DENSITIES, points, np.nan)
    body = interpolate(layers[NUMBER], BYTES > 0, points)
    bits = (BYTES & PULP_BIT, (BYTES >> CENTRELINE_SHIFT) / CENTRELINE_TOP, (BYTES & CRACK_BIT > 0) * 1.4)
    pulp, centreline, crack = (interpolate(layers[BITS], values, points) for values in bits)
    if rng.random() < _DRAWN_CRACKS and point[2] < 0:
        to_tooth = np.linalg.inv(tooth.to_voxels[:, :3]).astype(np.float32)
        places = np.tensordot(to_tooth, points[::-1] - tooth.to_voxels[:, 3:, None, None].astype(np.float32), 1)
        blur = float(np.hypot(scene.blur * rng.uniform(0.7, 1.15), 0.3 * scene.voxel))
        share, label = _crack(rng, tooth, point, places, blur)
        own = interpolate(layers[NUMBER], np.equal(BYTES, index + 1), points)
        void = rng.uniform(0.2, 0.5) * (tooth.fdi is not None or rng.random() < 0.2)
        lost = (np.minimum(density, 2) - void).clip(0) * (density < 1.6)
        density -= share * scanner.blur(own, 1.0) * lost
        crack = np.maximum(crack, label * own * (1 - pulp))
    image = rescan(rng, density, 0.08)
    if alone:
        image[:] = image[PATCH[0] // 2]
    return image, np.stack([body, pulp, centreline, crack.clip(0, 1)], dtype=np.float32)


def patch_loss(model: UNet3d, examples: Batch) -> Tensor:
    """Cross-entropy, and Dice slice by slice so that a thin canal counts for as much as the chamber.

    A NaN in the maps is not known, and teaches nothing.
    """
    x = np.stack([to_cells(image, ToothSections.CELL) for image, _ in examples])
    truth = torch.from_numpy(np.array([[to_cells(each, ToothSections.CELL) for each in maps] for _, maps in examples]))
    logits = model(torch.from_numpy(x).contiguous(memory_format=torch.channels_last_3d)).contiguous().view(truth.shape)
    if truth.sum().isnan():
        logits, truth = logits.masked_fill(truth.isnan(), -20), truth.nan_to_num()
    found = logits.sigmoid()
    error, size = (((found - truth) ** 2).sum((2, 4, 5)), (found**2 + truth**2).sum((2, 4, 5)))
    entropy = binary_cross_entropy_with_logits(logits, truth, reduction="none").mean((0, 2, 3, 4, 5))
    dice = (error[:, :CRACK] / (size[:, :CRACK] + 8)).mean((0, 2))
    crack_dice = error[:, CRACK].sum() / (size[:, CRACK].sum() + 400)
    return entropy @ torch.tensor([2.0, 6, 10, 20]) + dice @ torch.tensor([0.4, 0.7, 0.7]) + 0.4 * crack_dice


def simulated_batch(rng: Generator, scenes: list[StoredScene]) -> Batch:
    chances = np.array([1.5 if scene.teeth[0].fdi else 1.0 for scene in scenes])
    return [example(rng, scenes[i]) for i in rng.choice(len(scenes), BATCH, p=chances / chances.sum())]


def train_sections(
    draw: Callable[[Generator], Batch], steps: int, checkpoint: Path, start: Path | None, rate: float = RATE
) -> UNet3d:
    """Train on the batches that `draw` gives, from the weights in `start` or from scratch."""
    model = network()
    model.out[-1].bias.data.view(len(MAPS), -1)[PULP:] = _RARE_LOG_ODDS
    if start:
        model.load_state_dict(torch.load(start))
    return fit(model, lambda rng: patch_loss(model, draw(rng)), steps, checkpoint, rate, optimizer_type=Muon)


def export_maps(model: UNet3d, maps: list[int], path: Path) -> None:
    channels = np.arange(model.out[-1].out_channels).reshape(len(MAPS), -1)[maps]
    export(model, NETWORKS["sections"], path, channels.ravel().tolist())
