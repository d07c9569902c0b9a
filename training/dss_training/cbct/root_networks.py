"""Training canal-unet's `layout` and `mb2` networks, on examples that are varied afresh for each step."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.functional import binary_cross_entropy_with_logits

from dss_canal_unet import mb2
from dss_canal_unet.models import NETWORKS, neighbours
from dss_canal_unet.roots import LEVELS, POOL, ROOTS, RootPath, in_context, outline
from dss_canal_unet.segment import PIXEL_MM, SECTION_MM, Image, Points
from dss_canal_unet.tracing import path_at
from dss_training.cbct.patches import BYTES, DENSITIES, interpolate, nearest, rescan
from dss_training.cbct.scenes import BITS, GREY, NUMBER, PULP_BIT, StoredScene, ToothTruth

BATCH = {"layout": 6, "mb2": 4}
STACK = (64, 64)
"""Larger than the MB2 network's input, to leave room for turning."""
_LAYOUT_SIDE = NETWORKS["layout"][-1] * POOL


class Example(NamedTuple):
    """NaN in `maps` is not known, and is not learnt."""

    network: str
    x: NDArray[np.floating]
    maps: NDArray[np.floating]
    answer: bool


def simulated_examples(scene: StoredScene, rng: Generator) -> Iterator[Example]:
    """From each back tooth whose roots are all in the scan."""
    for number, tooth in enumerate(scene.teeth, 1):
        tips = tooth.locate(np.array([path[len(path) // 8] for path in tooth.roots.values()]))
        if not tooth.kind.endswith("molar") or (nearest(scene.layers[NUMBER], tips.T) != number).any():
            continue
        if tooth.kind == "upper_molar":
            yield _stack(rng, scene, tooth)
        if tooth.kind != "premolar" or rng.random() < 0.3:
            yield _layout(rng, scene, number)


def bumps(centres: Points, shape: tuple[int, ...], sigma: float) -> Image:
    """A bell at each (y, x), and nothing where that is NaN."""
    away = np.moveaxis(np.indices(shape), 0, -1) - centres[:, None, None]
    return np.nan_to_num(np.exp(-(away**2).sum(axis=-1) / (2 * sigma**2))).astype(np.float32)


def _voxels(tooth: ToothTruth, points: Points) -> Image:
    """From (z, y, x) in the tooth's frame, on the last axis, to voxels on the first."""
    return np.ascontiguousarray(np.moveaxis(tooth.locate(points[..., ::-1]), -1, 0), np.float32)


def _centres(path: Points, heights: Points) -> Points:
    """The (y, x) of a true path at each height that it reaches, and NaN at the others."""
    reached = abs(heights[:, None] - path[:, 2]).min(axis=1) < SECTION_MM
    return np.where(reached[:, None], path_at(path[:, ::-1], heights), np.nan)


def _layout(rng: Generator, scene: StoredScene, number: int) -> Example:
    tooth, layers = scene.teeth[number - 1], scene.layers
    apex = tooth.apex + (rng.uniform(0, 3) if rng.random() < 0.15 else 0.1)
    heights = apex + LEVELS * SECTION_MM * rng.uniform(0.85, 1.25)
    across = (np.arange(_LAYOUT_SIDE) - (_LAYOUT_SIDE - 1) / 2) * PIXEL_MM
    voxels = _voxels(tooth, np.stack(np.meshgrid(heights, across, across, indexing="ij"), axis=-1))
    body = interpolate(layers[NUMBER], np.equal(BYTES, number), voxels) > 0.4
    x = outline(body, body & (interpolate(layers[BITS], BYTES & PULP_BIT, voxels) > 0.4))
    maps = np.zeros((len(LEVELS), len(ROOTS), *x.shape[2:]), np.float16)
    if molar := tooth.kind == "upper_molar":
        for index, name in enumerate(ROOTS):
            centres = (_centres(tooth.roots[name], heights) / PIXEL_MM + _LAYOUT_SIDE / 2) / POOL - 0.5
            maps[:, index] = bumps(centres, x.shape[2:], 1.8)
    return Example("layout", x.astype(np.float16), maps, molar)


def _stack(rng: Generator, scene: StoredScene, tooth: ToothTruth) -> Example:
    roots = {}
    for name, path in tooth.roots.items():
        heights = np.linspace(path[0, 2] + 0.7, tooth.floor - 0.6, 8)
        errors = rng.normal(0, [0.2, 0.12, 0.12], (len(heights), 3))
        roots[name] = RootPath(np.column_stack([heights, path_at(path[:, ::-1], heights)]) + errors)
    points = mb2.stack_points(roots, STACK)
    planes = (_voxels(tooth, points + np.array([shift, 0, 0])) for shift in (-0.08, 0.08))
    image = np.mean([interpolate(scene.layers[GREY], DENSITIES, plane) for plane in planes], axis=0)
    to_pixels = np.linalg.inv((np.array([points[0, 1, 0], points[0, 0, 1]]) - points[0, 0, 0])[:, 1:])
    maps = np.zeros((mb2.SLICES, 2, *STACK), np.float16)
    for index, name in enumerate(("MB1", "MB2")):
        if name in tooth.canals:
            centres = _centres(tooth.canals[name], points[:, 0, 0, 0]) - points[:, 0, 0, 1:]
            maps[:, index] = bumps(centres @ to_pixels, STACK, 2.0)
    return Example("mb2", image[:, None].astype(np.float16), maps, "MB2" in tooth.canals)


def batch_loss(network: nn.Module, examples: list[Example], rng: Generator) -> Tensor:
    name = examples[0].network
    chosen = [examples[index] for index in rng.integers(len(examples), size=BATCH[name])]
    vary = {"layout": _vary_layout, "mb2": _vary_stack}[name]
    inputs, maps = (torch.cat(part) for part in zip(*(vary(rng, example) for example in chosen), strict=True))
    predicted, answered = network(inputs.contiguous(memory_format=torch.channels_last))
    loss = _map_loss(*_known(predicted.contiguous(), maps))
    answers = torch.tensor([[float(example.answer)] for example in chosen])
    return loss + 0.25 * binary_cross_entropy_with_logits(answered, answers)


def _known(logits: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """Where the truth is NaN, put a sure and right "no" that teaches nothing."""
    if not truth.sum().isnan():
        return logits, truth
    return logits.masked_fill(truth.isnan(), -20), truth.nan_to_num()


def _map_loss(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy, and Dice slice by slice so that a thin canal counts for as much as the chamber."""
    predicted = logits.sigmoid()
    overlap, size = (predicted * truth).sum((2, 3)), (predicted * predicted).sum((2, 3)) + (truth * truth).sum((2, 3))
    return 3 * binary_cross_entropy_with_logits(logits, truth) + ((size - 2 * overlap) / (size + 6)).mean()


def _tensors(example: Example) -> tuple[Tensor, Tensor]:
    return torch.from_numpy(example.x).float(), torch.from_numpy(example.maps).float()


def _warp(rng: Generator, stack: Tensor, size: tuple[int, ...], degrees: float, bend: float) -> Tensor:
    """Flip, turn, stretch and bend (slices, channels, y, x): real roots are less regular than the phantom's."""
    angle = np.radians(rng.uniform(-degrees, degrees))
    matrix = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    matrix = matrix @ (np.eye(2) + rng.normal(0, 0.07, (2, 2))) * [rng.choice([-1, 1]), 1]
    affine = np.column_stack([matrix * np.divide(size, stack.shape[2:])[::-1], rng.normal(0, 0.04, 2)])
    grid = functional.affine_grid(torch.tensor(affine[None]).float(), [1, 1, *size], align_corners=False)
    knots = torch.tensor(rng.normal(0, bend * rng.random(), (1, 2, 3, 5, 5))).float()
    bends = functional.interpolate(knots, (len(stack), *size), mode="trilinear", align_corners=True)
    return functional.grid_sample(
        stack, grid + bends[0].permute(1, 2, 3, 0), padding_mode="border", align_corners=False
    )


def _vary_layout(rng: Generator, example: Example) -> tuple[Tensor, Tensor]:
    both = _warp(rng, torch.cat(_tensors(example), dim=1), NETWORKS["layout"][2:], 180, 0.1)
    body, pulp = both[:, 0].numpy(), both[:, 1].numpy()
    body = np.minimum(body * rng.uniform(1, 2), 1) ** rng.uniform(1, 2)
    unseen = rng.uniform(0, 0.4) * (rng.random() < 0.5)  # the U-Net misses some thin canals
    pulp = np.minimum(pulp * (pulp > unseen) * rng.uniform(0.8, 1.8), 1)
    return torch.from_numpy(in_context(np.stack([body, pulp], axis=1))), both[:, 2:]


def _vary_stack(rng: Generator, example: Example) -> tuple[Tensor, Tensor]:
    both = _warp(rng, torch.cat(_tensors(example), dim=1), NETWORKS["mb2"][2:], 30, 0.08)
    slices = rescan(rng, both[:, 0].numpy(), 0.09).clip(max=mb2.BRIGHTEST)
    return torch.from_numpy(slices[neighbours(len(both))]), both[:, 1:]
