"""The networks, and the loss that their maps share."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from dss_training.encoder import CHANNELS, Encoder


def _layer(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """Gives the logits of `maps` at half the input's size and, if asked, of `classes` at a quarter."""

    def __init__(self, stages: int, maps: int, classes: int = 0) -> None:
        super().__init__()
        self.encoder = Encoder(stages)
        self.taps = [stage for stage in (5, 4, 2, 1) if stage < stages]
        widths = (128, 96, 56, 32)[-len(self.taps) :]
        self.bottom = _layer(CHANNELS[self.taps[0]], widths[0], 3)
        self.narrow = nn.ModuleList(nn.Conv2d(wide, width, 1) for wide, width in pairwise(widths))
        self.skips = nn.ModuleList(_layer(CHANNELS[s], w, 1) for s, w in zip(self.taps[1:], widths[1:], strict=True))
        self.mix = nn.ModuleList(_layer(width, width, 3) for width in widths[1:])
        self.maps = nn.ConvTranspose2d(widths[-1], maps, 4, 2, 1)
        nn.init.normal_(self.maps.weight, std=0.02)
        nn.init.constant_(self.maps.bias, -2.5)
        self.classes = nn.Conv2d(widths[-2], classes, 1) if classes else None

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        features = self.encoder(x)
        levels = [self.bottom(features[self.taps[0]])]
        for tap, narrow, skip, mix in zip(self.taps[1:], self.narrow, self.skips, self.mix, strict=True):
            levels.append(mix(_doubled(narrow(levels[-1])) + skip(features[tap])))
        maps = self.maps(levels[-1])
        return (maps,) if self.classes is None else (maps, _doubled(self.classes(levels[-2])))


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0, mode="bilinear")


def map_losses(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy plus Dice for each map. A weight of 0 marks what nobody labelled."""
    axes = (0, 2, 3)
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="none")
    found = torch.sigmoid(logits) * weights
    dice = (2 * (found * targets).sum(axes) + 20) / ((found + targets * weights).sum(axes) + 20)
    return 2 * entropy.sum(axes) / (weights.sum(axes) + 1) + 1 - dice
