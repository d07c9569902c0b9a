"""The four networks, and how slices are fed to them."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dss import TFLiteModel, model_path

PLUGIN = "canal-unet"
NETWORKS = {
    "locator": (1, 5, 128, 128),
    "unet": (1, 5, 128, 128),
    "layout": (14, 12, 32, 32),
    "mb2": (29, 5, 56, 40),
}
"""Each network's input shape."""
NEIGHBOURS = np.array([-3, -1, 0, 1, 3])
"""A slice is shown with these slices as its channels."""


def model_file(name: str, suffix: str = ".tflite") -> Path:
    return model_path(PLUGIN, Path(__file__).parent / "weights" / f"{name}{suffix}")


def model(name: str) -> TFLiteModel:
    path = model_file(name)
    return _load(path, path.stat().st_mtime_ns)


@lru_cache(len(NETWORKS))
def _load(path: Path, _modified: int) -> TFLiteModel:
    return TFLiteModel(path)


def neighbours(count: int) -> NDArray[np.intp]:
    """For each of `count` slices, the slices that make its channels."""
    return np.clip(np.arange(count)[:, None] + NEIGHBOURS, 0, count - 1)


def by_slice(name: str, volume: NDArray[np.float32]) -> NDArray[np.float32]:
    """Run a U-Net along the first axis of `volume`, giving (channel, *volume.shape)."""
    network = model(name)
    depth, height, width = volume.shape
    tile = np.zeros(network.shape, np.float32)
    maps = []
    for channels in neighbours(depth):
        tile[0, :, :height, :width] = volume[channels]
        maps.append(network(tile)[0][0, :, :height, :width])
    return np.stack(maps, axis=1)
