"""canal-unet's `layout` and `mb2` networks: a small 2-D U-Net that also answers a question about the tooth."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dss_canal_unet.models import NETWORKS


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


class UNet(nn.Module):
    """Three levels, the first at half the resolution: the scanner's blur leaves no finer detail to lose."""

    def __init__(self, inputs: int, outputs: int, widths: tuple[int, int, int]) -> None:
        super().__init__()
        fine, middle, coarse = widths
        self.down = nn.ModuleList(
            [
                nn.Sequential(_layer(inputs, fine, 4, 2), _layer(fine, fine)),
                nn.Sequential(_layer(fine, middle, 3, 2), _layer(middle, middle)),
                nn.Sequential(_layer(middle, coarse, 3, 2), _layer(coarse, coarse), _layer(coarse, coarse)),
            ]
        )
        self.narrow = nn.ModuleList([nn.Conv2d(coarse, middle, 1), nn.Conv2d(middle, fine, 1)])
        self.up = nn.ModuleList([_layer(middle, middle), _layer(fine, fine)])
        self.out = nn.ConvTranspose2d(fine, outputs, 4, 2, 1)
        nn.init.constant_(self.out.bias, -2)

    def features(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """At the bottom of the U, and at its end."""
        skips = []
        for level in self.down:
            x = level(x)
            skips.append(x)
        for narrow, up, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = up(skip + functional.interpolate(narrow(x), scale_factor=2.0, mode="bilinear"))
        return skips[-1], x


class ToothClassifier(UNet):
    """Maps for each of a tooth's `slices`, and a yes or no for the tooth as a whole.

    The maps teach the network where to look, so the answer needs far fewer teeth than it would alone.
    """

    def __init__(self, inputs: int, outputs: int, widths: tuple[int, int, int], slices: int) -> None:
        super().__init__(inputs, outputs, widths)
        self.slices = slices
        self.along = nn.Sequential(
            nn.Dropout(0.1), nn.Conv2d(widths[2] + outputs, 32, (min(slices, 5), 1), padding="same"), nn.ReLU()
        )
        self.answer = nn.Linear(64, 1)

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        bottom, end = self.features(x)
        maps = self.out(end)
        seen = torch.cat([bottom.mean((2, 3)), maps.amax((2, 3)).sigmoid() * 4], dim=1)
        along = self.along(seen.reshape(-1, self.slices, 1, seen.shape[1]).permute(0, 3, 1, 2))
        return maps, self.answer(torch.cat([along.mean((2, 3)), along.amax((2, 3))], dim=1))


class Probabilities(nn.Module):
    """A network as it is shipped."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        return tuple(logits.sigmoid() for logits in self.network(x))


def build(name: str) -> ToothClassifier:
    slices, inputs, _, _ = NETWORKS[name]
    outputs, widths = {"layout": (3, (16, 32, 40)), "mb2": (2, (16, 24, 32))}[name]
    return ToothClassifier(inputs, outputs, widths, slices)
