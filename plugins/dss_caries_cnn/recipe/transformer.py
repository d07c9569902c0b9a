"""The second reader: the first layers of DINOv2-Small (Meta, Apache-2.0), giving the same maps as the U-Net."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dss_caries_cnn.lesions import TILE, Maps

WEIGHTS = "facebook/dinov2-small"
HIDDEN = (1536,) * 7 + (1280,)
"""The hidden units of each layer kept, of twelve with 1536: as many as fit a model file of 15 MB."""
LAYERS = len(HIDDEN)
WIDTH, HEADS, PATCH = 384, 6, 14
GRID = 11
"""Patches along a tile, which is enlarged to fit them."""


class _Layer(nn.Module):
    def __init__(self, hidden: int, skip: float) -> None:
        super().__init__()
        self.skip = skip
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.dense = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.fc1, self.fc2 = nn.Linear(WIDTH, hidden), nn.Linear(hidden, WIDTH)
        self.scale1, self.scale2 = nn.Parameter(torch.ones(WIDTH)), nn.Parameter(torch.ones(WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = (
            part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in self.qkv(self.norm1(x)).chunk(3, 2)
        )
        seen = ((query / (WIDTH / HEADS) ** 0.5) @ key.mT).softmax(3) @ value
        x = x + self.dense(seen.transpose(1, 2).flatten(2)) * self._dropped(self.scale1, len(x))
        return x + self.fc2(functional.gelu(self.fc1(self.norm2(x)))) * self._dropped(self.scale2, len(x))

    def _dropped(self, scale: Tensor, count: int) -> Tensor:
        """Stochastic depth."""
        return scale * functional.dropout(torch.ones(count, 1, 1), self.skip) if self.training else scale


class Transformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.patches = nn.Conv2d(1, WIDTH, PATCH, PATCH)
        self.summary = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.places = nn.Parameter(torch.zeros(1, GRID**2, WIDTH))
        self.layers = nn.Sequential(*(_Layer(hidden, 0.15 * index / LAYERS) for index, hidden in enumerate(HIDDEN)))
        self.norm = nn.LayerNorm(WIDTH)
        self.head = nn.Sequential(
            nn.Conv2d(WIDTH, 24 * 9, 1), nn.PixelShuffle(3), nn.ReLU(), nn.Conv2d(24, len(Maps._fields), 3, padding=1)
        )
        nn.init.constant_(self.head[-1].bias, -2.5)
        for part in (self.patches, self.summary, self.places, self.layers[:2]):
            part.requires_grad_(False)

    def pretrained(self) -> "Transformer":
        """Load DINOv2's weights, which Hugging Face's client downloads once."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        stored = load_file(hf_hub_download(WEIGHTS, "model.safetensors"))
        places = stored["embeddings.position_embeddings"]
        square = places[:, 1:].mT.unflatten(2, (37, 37))
        weights = {
            "patches.weight": stored["embeddings.patch_embeddings.projection.weight"].sum(1, keepdim=True),
            "patches.bias": stored["embeddings.patch_embeddings.projection.bias"],
            "summary": stored["embeddings.cls_token"] + places[:, :1],
            "places": functional.interpolate(square, (GRID, GRID), mode="bicubic").flatten(2).mT,
        }
        names = {
            "norm1": "norm1",
            "norm2": "norm2",
            "dense": "attention.output.dense",
            "fc1": "mlp.fc1",
            "fc2": "mlp.fc2",
        }
        for index in range(LAYERS):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            weights |= {f"{ours}.scale{n}": stored[f"{theirs}.layer_scale{n}.lambda1"] for n in (1, 2)}
            for part in ("weight", "bias"):
                weights |= {f"{ours}.{name}.{part}": stored[f"{theirs}.{names[name]}.{part}"] for name in names}
                thirds = [stored[f"{theirs}.attention.attention.{name}.{part}"] for name in ("query", "key", "value")]
                weights[f"{ours}.qkv.{part}"] = torch.cat(thirds)
        own = self.state_dict()
        self.load_state_dict(own | {name: value[*map(slice, own[name].shape)] for name, value in weights.items()})
        return self

    def forward(self, x: Tensor) -> tuple[Tensor]:
        # Where the processor has it, bfloat16 trains three times as fast.
        quick = self.training and torch.cpu.get_capabilities().get("avx512_bf16", False)
        x = functional.interpolate(x, (GRID * PATCH,) * 2, mode="bilinear")
        tokens = torch.cat([self.summary.expand(len(x), -1, -1), self.patches(x).flatten(2).mT + self.places], 1)
        with torch.autocast("cpu", torch.bfloat16, quick):
            tokens = self.layers(tokens)
        maps = self.head(self.norm(tokens[:, 1:]).mT.unflatten(2, (GRID, GRID)))
        return (functional.interpolate(maps, (TILE // 2,) * 2, mode="bilinear"),)


def pace(name: str) -> float:
    """A weight's share of the learning rate. The earlier its layer, the less it should forget."""
    part, index, *_ = (*name.split("."), "")
    if part in ("norm", "head"):
        return 1
    return 0.1 * 0.8 ** (LAYERS - 1 - (int(index) if part == "layers" else -1))
