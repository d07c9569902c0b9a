"""Examples varied afresh for each training step, and the loss on them."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.functional import binary_cross_entropy_with_logits

from dss_canal_unet.examples import Example
from dss_canal_unet.models import NETWORKS, neighbours
from dss_canal_unet.roots import in_context

BATCH = {"locator": 32, "unet": 24, "layout": 6, "mb2": 4}


def batch_loss(network: nn.Module, examples: list[Example], rng: Generator) -> Tensor:
    name = examples[0].network
    chosen = [examples[index] for index in rng.integers(len(examples), size=BATCH[name])]
    vary = {"layout": _vary_layout, "mb2": _vary_stack}.get(name, _vary_slab)
    inputs, maps = (torch.cat(part) for part in zip(*(vary(rng, example) for example in chosen), strict=True))
    predicted, *answered = network(inputs.contiguous(memory_format=torch.channels_last))
    loss = _map_loss(*_known(predicted.contiguous(), maps))
    for logits in answered:
        answers = torch.tensor([[float(example.answer)] for example in chosen])
        loss += 0.25 * binary_cross_entropy_with_logits(logits, answers)
    return loss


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


def _rescanned(rng: Generator, x: Tensor, gain: float) -> Tensor:
    """As another scanner, with another grey window, might show it."""
    if rng.random() < 0.5:
        x = x + torch.from_numpy(rng.random(x.shape, np.float32) - 0.5) * rng.uniform(0, 0.14)
    x = x * np.exp(rng.normal(0, gain / 2))
    if rng.random() < 0.5:
        black = rng.uniform(0, 0.45)
        x = ((x - black) / (1 - black)).clamp(min=0) ** np.exp(rng.normal(-0.05, 0.2))
    else:
        lift = rng.uniform(-0.05, 0.25)
        x = lift + x * (1 - lift)
    return (x.clamp(max=rng.uniform(1.1, 3.5)) * np.exp(rng.normal(0, gain))).clamp(-0.25, 2)


def _vary_slab(rng: Generator, example: Example) -> tuple[Tensor, Tensor]:
    x, maps = _tensors(example)
    flips, turns = [axis for axis in (0, 1) if rng.random() < 0.5], int(rng.integers(4))
    x, maps = x.flip(flips).rot90(turns, (1, 2)), maps.flip([1] * (1 in flips)).rot90(turns, (1, 2))
    return _rescanned(rng, x, 0.18 if example.network == "locator" else 0.09)[None], maps[None]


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
    return _rescanned(rng, both[:, 0], 0.09)[neighbours(len(both))], both[:, 1:]
