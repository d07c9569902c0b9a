"""A resumable training loop for one CPU core."""

import io
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import trange

from dss import write_file

SAVE_EVERY = 100
ADAMW = partial(torch.optim.AdamW, weight_decay=0.05, fused=True)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They slow training, but the setting would change all other arithmetic on this thread."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def forward(network: nn.Module, inputs: Tensor) -> list[Tensor]:
    """The network's outputs, worked out in bfloat16 if the processor has it. That is twice as fast."""
    with torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
        return [output.float() for output in network(inputs)]


def cosine(progress: float) -> float:
    return 0.51 + 0.49 * math.cos(math.pi * progress)


@_without_denormals()
def fit(
    network: nn.Module,
    loss: Callable[[np.random.Generator], Tensor],
    steps: int,
    checkpoint: Path,
    rate: float = 2e-3,
    pause: int | None = None,
    pace: Callable[[str], float] = lambda _: 1,
    optimizer_type: Callable[..., torch.optim.Optimizer] = ADAMW,
    schedule: Callable[[float], float] = cosine,
) -> nn.Module:
    """Train until `steps`, or stop early at `pause`, and return the running average of the weights.

    `loss` draws a batch with the generator that it is given. A run goes on from `checkpoint` if that exists.
    `pace` gives each weight, by its name, a share of `rate`, and `schedule` gives each point of the run one.
    """
    volumes = any(weight.ndim == 5 for weight in network.parameters())
    network.to(memory_format=torch.channels_last_3d if volumes else torch.channels_last).train()
    paced = defaultdict(list)
    for name, weight in network.named_parameters():
        paced[pace(name)].append(weight)
    groups = [{"params": weights, "pace": share} for share, weights in paced.items()]
    optimizer = optimizer_type(groups, rate)
    decay = 1 - 1 / max(1, steps / 25)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(decay), use_buffers=True)
    parts = {"network": network, "optimizer": optimizer, "average": average}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        done = saved["done"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])
    last = steps if pause is None else pause
    progress = trange(done, last, initial=done, total=steps, desc=checkpoint.stem, mininterval=2)
    for step in progress:
        warm = min(1, (step + 1) / min(60, steps / 5))
        for group in optimizer.param_groups:
            group["lr"] = group["pace"] * rate * warm * schedule(step / steps)
        value = loss(np.random.default_rng(step))
        optimizer.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 3, foreach=True)
        optimizer.step()
        average.update_parameters(network)
        progress.set_postfix(loss=f"{value.item():.3f}", refresh=False)
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == last:
            buffer = io.BytesIO()
            torch.save({"done": step + 1} | {name: part.state_dict() for name, part in parts.items()}, buffer)
            write_file(checkpoint, buffer.getvalue())
    return average.module.eval()
