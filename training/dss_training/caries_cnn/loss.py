"""The film network's training loss."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dss_caries_cnn.outputs import Map, View
from dss_training.caries_cnn.tiles import Framing, TileSampler
from dss_training.fit import forward

BATCH = ((Framing.CROP,) * 5 + (Framing.ENLARGED,) * 7, (Framing.WHOLE,) * 2)
"""The tiles of one step, in groups of one size."""
IMPORTANCE = {
    Map.TOOTH: 0.3,
    Map.CORE: 0.5,
    Map.CORONAL: 0.1,
    Map.APEX: 0.15,
    Map.CARIES: 1.7,
    Map.RESTORATION: 0.15,
    Map.CROWN: 0.15,
    Map.IMPLANT: 0.15,
    Map.ROOT_FILLING: 0.3,
    Map.APICAL_LESION: 1.0,
    Map.DEEP: 0.3,
    Map.SHORT: 0.2,
    Map.UPPER: 0.5,
}
POSITION_IMPORTANCE, VIEW_IMPORTANCE, TEACHER_IMPORTANCE = 0.3, 0.2, 5
DICE_SMOOTHING = 20
ENTROPY_WEIGHT, MISS_WEIGHT = 4, 0.1
"""Dice gives no gradient on a lesion that is missed altogether, so the labelled cells get a term of their own."""
LABEL_SMOOTHING = 0.03


def objective(
    network: nn.Module, sampler: TileSampler, teacher: nn.Module | None = None
) -> Callable[[np.random.Generator], Tensor]:
    """A `teacher` gives the targets that nobody labelled."""
    importance = torch.tensor([IMPORTANCE[channel] for channel in sorted(IMPORTANCE)])

    def loss(rng: np.random.Generator) -> Tensor:
        cells, whole, attributes, drift = [], [], [], torch.zeros(())
        for group in BATCH:
            tiles = [sampler.draw(rng, framing) for framing in group]
            images, targets, weights, positions, view, negative = (
                torch.from_numpy(np.stack(part)) for part in zip(*tiles, strict=True)
            )
            maps, views = forward(network, images)
            maps = maps.contiguous()
            if teacher:
                with torch.no_grad():
                    taught = forward(teacher, images)[0]
                real = (view == View.CLOSE) & ~negative
                drift = drift + (real[:, None, None, None] * _divergence(maps, taught, weights)).mean((0, 2, 3)).sum()
            cells.append([part[:, : Map.DEEP].transpose(0, 1).flatten(1) for part in (maps, targets, weights)])
            attributes.append(_attribute_losses(maps, targets, weights, positions))
            whole.append(_view_loss(views, view, negative))
        regions = region_losses(*(torch.cat(part, 1) for part in zip(*cells, strict=True)))
        described = torch.cat(attributes).mean(0)
        return (
            torch.cat([regions, described[:-1]]) @ importance
            + POSITION_IMPORTANCE * described[-1]
            + VIEW_IMPORTANCE * torch.stack(whole).sum()
            + TEACHER_IMPORTANCE * drift
        )

    return loss


def region_losses(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy plus Dice for each row of (map, cell). A weight of 0 marks what nobody labelled."""
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="none")
    chances = torch.sigmoid(logits)
    found, wanted = chances * weights, targets * weights
    # With squares below the line, Dice is highest at a soft target and not at 0 or 1.
    squares = (found * chances + wanted * targets).sum(1)
    dice = (2 * (found * targets).sum(1) + DICE_SMOOTHING) / (squares + DICE_SMOOTHING)
    missed = -(functional.logsigmoid(logits) * wanted).sum(1) / (wanted.sum(1) + DICE_SMOOTHING)
    return ENTROPY_WEIGHT * entropy.sum(1) / (weights.sum(1) + 1) + MISS_WEIGHT * missed + 1 - dice


def _attribute_losses(maps: Tensor, targets: Tensor, weights: Tensor, positions: Tensor) -> Tensor:
    """(tile, attribute), with the position last. Each tile counts alike, so that large lesions do not drown small."""
    weights = weights[:, Map.DEEP :]
    smoothed = LABEL_SMOOTHING + (1 - 2 * LABEL_SMOOTHING) * targets[:, Map.DEEP :]
    logits = maps[:, Map.DEEP : Map.POSITION]
    binary = functional.binary_cross_entropy_with_logits(logits, smoothed, weights, reduction="none")
    chances = maps[:, Map.POSITION :].softmax(1)
    position = -((chances * positions).sum(1) + 1e-3).log() * (known := ~positions.all(1))
    totals = torch.cat([binary.sum((2, 3)), position.sum((1, 2))[:, None]], 1)
    return totals / (torch.cat([weights.sum((2, 3)), known.sum((1, 2))[:, None]], 1) + 4)


def _divergence(logits: Tensor, taught: Tensor, weights: Tensor) -> Tensor:
    """How far each probability has moved from the teacher's, where no label weighs on it."""
    unlabelled = 1 - functional.pad(weights, (0, 0, 0, 0, 0, logits.shape[1] - weights.shape[1]))
    return unlabelled * (logits.sigmoid() - taught.sigmoid()) * (logits - taught)


def _view_loss(logits: Tensor, view: Tensor, negative: Tensor) -> Tensor:
    dental = (view != View.OTHER).float()
    polarity = functional.binary_cross_entropy_with_logits(logits[:, View.NEGATIVE], negative.float(), dental)
    return polarity + functional.cross_entropy(logits[:, : View.NEGATIVE], view, label_smoothing=0.01)
