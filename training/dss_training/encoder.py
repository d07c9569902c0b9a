"""MobileNetV3-Large for grey images, with ImageNet weights from the timm project (Apache-2.0)."""

import torch
from torch import Tensor, nn

WEIGHTS = "timm/mobilenetv3_large_100.ra_in1k"
CHANNELS = (16, 24, 40, 80, 112, 160)
"""What each stage gives, at strides 2, 4, 8, 16, 16 and 32."""

# Per block: kernel, inner channels, stride, channels of the squeeze-and-excite gate.
_STAGES = (
    ((3, 16, 1, 0),),
    ((3, 64, 2, 0), (3, 72, 1, 0)),
    ((5, 72, 2, 24), (5, 120, 1, 32), (5, 120, 1, 32)),
    ((3, 240, 2, 0), (3, 200, 1, 0), (3, 184, 1, 0), (3, 184, 1, 0)),
    ((3, 480, 1, 120), (3, 672, 1, 168)),
    ((5, 672, 2, 168), (5, 960, 1, 240), (5, 960, 1, 240)),
)


class _Gate(nn.Module):
    def __init__(self, channels: int, squeezed: int) -> None:
        super().__init__()
        self.conv_reduce = nn.Conv2d(channels, squeezed, 1)
        self.conv_expand = nn.Conv2d(squeezed, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        squeezed = self.conv_reduce(x.mean((2, 3), keepdim=True)).relu()
        return x * nn.functional.hardsigmoid(self.conv_expand(squeezed))


def _block(inputs: int, stage: int, kernel: int, inner: int, stride: int, squeezed: int) -> nn.Sequential:
    """The layers carry timm's names, so that its weights load by key."""
    activation = nn.ReLU(inplace=True) if stage < 3 else nn.Hardswish()
    depthwise = nn.Conv2d(inner, inner, kernel, stride, kernel // 2, groups=inner, bias=False)
    project = nn.Conv2d(inner, CHANNELS[stage], 1, bias=False)
    if stage == 0:
        layers = {"conv_dw": depthwise, "bn1": nn.BatchNorm2d(inner), "act1": activation}
        layers |= {"conv_pw": project, "bn2": nn.BatchNorm2d(CHANNELS[stage])}
    else:
        layers = {"conv_pw": nn.Conv2d(inputs, inner, 1, bias=False), "bn1": nn.BatchNorm2d(inner), "act1": activation}
        layers |= {"conv_dw": depthwise, "bn2": nn.BatchNorm2d(inner), "act2": activation}
        layers |= {"se": _Gate(inner, squeezed) if squeezed else nn.Identity()}
        layers |= {"conv_pwl": project, "bn3": nn.BatchNorm2d(CHANNELS[stage])}
    block = _Residual() if stride == 1 and inputs == CHANNELS[stage] else nn.Sequential()
    for name, layer in layers.items():
        block.add_module(name, layer)
    return block


class _Residual(nn.Sequential):
    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class Encoder(nn.Module):
    """Maps (n, 1, y, x) of about zero mean and unit spread to the features of its first `stages` stages."""

    def __init__(self, stages: int = 6) -> None:
        super().__init__()
        self.conv_stem = nn.Conv2d(1, 16, 3, 2, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(16)
        self.blocks = nn.ModuleList()
        inputs = 16
        for stage, blocks in enumerate(_STAGES[:stages]):
            self.blocks.append(nn.Sequential())
            for block in blocks:
                self.blocks[-1].append(_block(inputs, stage, *block))
                inputs = CHANNELS[stage]
        # The first layers only find edges, and training them would take a third of the time.
        for layer in (self.conv_stem, self.bn1, self.blocks[0], self.blocks[1][0]):
            layer.requires_grad_(False)

    def pretrained(self) -> "Encoder":
        """Load the ImageNet weights, which Hugging Face's client downloads once."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        weights = load_file(hf_hub_download(WEIGHTS, "model.safetensors"))
        weights["conv_stem.weight"] = weights["conv_stem.weight"].sum(1, keepdim=True)
        self.load_state_dict({key: weights[key] for key in self.state_dict()})
        return self

    def forward(self, x: Tensor) -> list[Tensor]:
        x = self.conv_stem(x).contiguous(memory_format=torch.channels_last)
        x = nn.functional.hardswish(self.bn1(x))
        features = []
        for stage in self.blocks:
            x = stage(x)
            features.append(x)
        return features
