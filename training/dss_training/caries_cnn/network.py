"""The film network: the first layers of DINOv2-Small for context, and of MobileNetV3 for fine detail."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from dss_caries_cnn.outputs import CHANNELS, CLOSE_UP, TILE, Map, View
from dss_training import encoder

PRETRAINED = "facebook/dinov2-small"
HIDDEN = (384, 896, 1024, 1024, 1024, 768, 768, 384)
UNPRUNED = (1536,) * len(HIDDEN)
"""The hidden units of each layer that is kept, of twelve: as shipped, and as DINOv2 has them."""
FROZEN_LAYERS = 3
WIDTH, HEADS, PATCH = 384, 6, 14
TOKEN = 16
"""Input pixels to a token. The input is shrunk so that they make one patch."""
GRID = TILE // TOKEN
DETAIL_STAGES = 3
DECODER_WIDTHS = (64, 40)
DROP_PATH = 0.1


class _Layer(nn.Module):
    def __init__(self, hidden: int, drop_path: float) -> None:
        super().__init__()
        self.drop_path = drop_path
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.dense = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, hidden), nn.Linear(hidden, WIDTH)
        self.scale1, self.scale2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = (
            part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in self.qkv(self.norm1(x)).chunk(3, 2)
        )
        # Written out, since the fused operation is slower on a CPU, in torch as in LiteRT.
        attended = ((query / (WIDTH / HEADS) ** 0.5) @ key.mT).softmax(3) @ value
        x = x + self.dense(attended.transpose(1, 2).flatten(2)) * self._dropped(self.scale1, len(x))
        return x + self.fc2(functional.gelu(self.fc1(self.norm2(x)))) * self._dropped(self.scale2, len(x))

    def _dropped(self, scale: Tensor, count: int) -> Tensor:
        """Stochastic depth."""
        return scale * functional.dropout(torch.ones(count, 1, 1), self.drop_path) if self.training else scale


class FilmNetwork(nn.Module):
    """Maps (n, 1, y, x) squares, of side `TILE` or `CLOSE_UP`, to the logits of each `Map` and each `View`."""

    def __init__(self, hidden: Sequence[int] = HIDDEN) -> None:
        super().__init__()
        self.patches = nn.Linear(PATCH**2, WIDTH)
        self.class_token = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.positions = nn.Parameter(torch.zeros(1, WIDTH, GRID, GRID))
        self.close_up_positions = nn.Buffer(torch.zeros(0), persistent=False)
        self._resample_positions()
        self.register_load_state_dict_post_hook(FilmNetwork._resample_positions)
        rates = (DROP_PATH * index / len(HIDDEN) * (index >= FROZEN_LAYERS) for index in range(len(HIDDEN)))
        self.layers = nn.Sequential(*map(_Layer, hidden, rates))
        self.norm = nn.LayerNorm(WIDTH)
        self.detail = encoder.Encoder(DETAIL_STAGES)
        wide, narrow = DECODER_WIDTHS
        self.context = nn.Linear(WIDTH, 4 * wide)
        self.skip8, self.skip4 = nn.Conv2d(encoder.CHANNELS[2], wide, 1), nn.Conv2d(encoder.CHANNELS[1], narrow, 1)
        self.mix8, self.mix4 = _convolution(wide, wide), _convolution(narrow, narrow)
        self.narrow = nn.Conv2d(wide, narrow, 1)
        self.coarse_maps, self.maps = nn.Conv2d(wide, CHANNELS, 1), nn.Conv2d(narrow, CHANNELS, 3, padding=1)
        self.view = nn.Linear(2 * WIDTH, len(View))
        nn.init.constant_(self.maps.bias[Map.CARIES : Map.DEEP], -4)
        for skip in (self.skip8, self.skip4):
            skip.weight.data *= 0.1
        for part in (self.patches, self.class_token, self.positions, self.layers[:FROZEN_LAYERS]):
            part.requires_grad_(False)
        # The gradients of the 5 x 5 filters would take a sixth of the training time.
        for part in (self.detail.blocks[1], *(block.conv_dw for block in self.detail.blocks[2])):
            part.requires_grad_(False)

    def _resample_positions(self, _keys: object = None) -> None:
        """This is kept out of `forward`, where the converter would round it to 8 bits and get it wrong."""
        self.close_up_positions = functional.interpolate(self.positions.detach(), CLOSE_UP // TOKEN, mode="bicubic")

    def train(self, mode: bool = True) -> "FilmNetwork":
        """Batches are too small for batch statistics."""
        super().train(mode)
        self.detail.eval()
        return self

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        rows, columns = x.shape[2] // TOKEN, x.shape[3] // TOKEN
        small = functional.interpolate(x, (rows * PATCH, columns * PATCH), mode="bilinear")
        patches = small.reshape(-1, PATCH, columns, PATCH).transpose(1, 2).reshape(len(x), rows * columns, -1)
        positions = self.positions if rows == GRID else self.close_up_positions
        tokens = self.patches(patches) + positions.flatten(2).mT
        tokens = self.norm(self.layers(torch.cat([self.class_token.expand(len(x), -1, -1), tokens], 1)))
        view = self.view(torch.cat([tokens[:, 0], tokens[:, 1:].mean(1)], 1))

        # Each token gives a block of two by two cells.
        blocks = self.context(tokens[:, 1:]).reshape(len(x) * rows, columns, 2, -1).transpose(1, 2)
        context = blocks.reshape(len(x), 2 * rows, 2 * columns, -1).permute(0, 3, 1, 2)
        _, detail4, detail8 = self.detail(x)
        level8 = context + self.mix8((context + self.skip8(detail8)).relu())
        level4 = self.mix4((_doubled(self.narrow(level8)) + self.skip4(detail4)).relu())
        return self.maps(level4) + _doubled(self.coarse_maps(level8)), view

    def pretrained(self) -> "FilmNetwork":
        """Load the starting weights, which Hugging Face's client downloads once. They fit `UNPRUNED` layers."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        self.detail.pretrained()
        stored = load_file(hf_hub_download(PRETRAINED, "model.safetensors"))
        positions = stored["embeddings.position_embeddings"]
        square = positions[:, 1:].mT.unflatten(2, (round((positions.shape[1] - 1) ** 0.5), -1))
        weights = {
            "patches.weight": stored["embeddings.patch_embeddings.projection.weight"].sum(1).flatten(1),
            "patches.bias": stored["embeddings.patch_embeddings.projection.bias"],
            "class_token": stored["embeddings.cls_token"] + positions[:, :1],
            "positions": functional.interpolate(square, (GRID, GRID), mode="bicubic"),
        }
        names = {"dense": "attention.output.dense", "fc1": "mlp.fc1", "fc2": "mlp.fc2"}
        names |= {"norm1": "norm1", "norm2": "norm2"}
        for index in range(len(HIDDEN)):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            weights |= {f"{ours}.scale{n}": stored[f"{theirs}.layer_scale{n}.lambda1"] for n in (1, 2)}
            for part in ("weight", "bias"):
                weights |= {f"{ours}.{name}.{part}": stored[f"{theirs}.{names[name]}.{part}"] for name in names}
                thirds = [stored[f"{theirs}.attention.attention.{name}.{part}"] for name in ("query", "key", "value")]
                weights[f"{ours}.qkv.{part}"] = torch.cat(thirds)
        self.load_state_dict(self.state_dict() | weights)
        return self


def _convolution(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.ReLU())


def _doubled(x: Tensor) -> Tensor:
    return functional.interpolate(x, scale_factor=2.0, mode="bilinear")


def rate_share(name: str) -> float:
    """A weight's share of the learning rate. The earlier its layer, the less it should forget."""
    part, index, *_ = (*name.split("."), "")
    if part == "layers":
        return 0.1 * 0.8 ** (len(HIDDEN) - 1 - int(index))
    return 0.3 if part == "detail" else 1
