"""Making the film network faster by removing the hidden units that radiographs need least."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from dss_training.caries_cnn.network import WIDTH, FilmNetwork

DAMPING = 1e-3


@torch.no_grad()
def prune(network: FilmNetwork, batches: Iterable[Tensor], hidden: Sequence[int]) -> None:
    """Leave each layer its number of `hidden` units, which take over the work of the others on these images."""
    for layer, moments, count in zip(network.layers, _moments(network, batches), hidden, strict=True):
        weights = torch.cat([layer.fc2.weight, layer.fc2.bias[:, None]], 1)
        kept, weights = _fewer_inputs(weights, moments, layer.scale2, count)
        first, second = nn.Linear(WIDTH, count), nn.Linear(count, WIDTH)
        first.load_state_dict({"weight": layer.fc1.weight[kept], "bias": layer.fc1.bias[kept]})
        second.load_state_dict({"weight": weights[:, kept], "bias": weights[:, -1]})
        layer.fc1, layer.fc2 = (part.requires_grad_(layer.fc1.weight.requires_grad) for part in (first, second))


def _moments(network: FilmNetwork, batches: Iterable[Tensor]) -> list[Tensor]:
    """For each layer, the summed products of its hidden units, with a constant as the last."""
    sums = {layer.fc2: torch.zeros(()) for layer in network.layers}

    def add(module: nn.Module, inputs: tuple[Tensor]) -> None:
        units = nn.functional.pad(inputs[0].flatten(0, 1), (0, 1), value=1)
        sums[module] = sums[module] + units.T @ units

    hooks = [module.register_forward_pre_hook(add) for module in sums]
    for images in batches:
        network.eval()(images)
    for hook in hooks:
        hook.remove()
    return list(sums.values())


def _fewer_inputs(weights: Tensor, moments: Tensor, scale: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The optimal brain surgeon of Hassibi and Stork 1993, on whole columns. Gives those kept, and the new weights."""
    inverse = torch.linalg.inv(moments.double() + DAMPING * moments.diag()[:-1].mean() * torch.eye(len(moments)))
    weights, kept = weights.double(), torch.ones(len(moments) - 1, dtype=torch.bool)
    while kept.sum() > count:
        harm = (scale.double() ** 2 @ weights**2 / inverse.diag())[:-1]
        unit = torch.where(kept, harm, torch.inf).argmin()
        row = inverse[unit] / inverse[unit, unit]
        weights.addr_(weights[:, unit].clone(), row, alpha=-1)
        inverse.addr_(inverse[:, unit].clone(), row, alpha=-1)
        kept[unit] = False
    return kept.nonzero()[:, 0], weights.float()
