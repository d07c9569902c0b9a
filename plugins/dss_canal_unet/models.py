"""The three networks, and how slices are fed to them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dss import TFLiteModel, load_model, model_path

PLUGIN = "canal-unet"
NETWORKS = {"sections": (40, 72, 72, 4), "layout": (14, 12, 32, 32), "mb2": (29, 5, 56, 40)}
"""Each network's input shape."""
NEIGHBOURS = np.array([-3, -1, 0, 1, 3])
"""A 2-D network sees a slice with these slices as its channels."""


def model_file(name: str, suffix: str = ".tflite") -> Path:
    return model_path(PLUGIN, Path(__file__).parent / "weights" / f"{name}{suffix}")


def model(name: str) -> TFLiteModel:
    return load_model(model_file(name), TFLiteModel)


def has_slice_unet() -> bool:
    """Whether the clinic fine-tuned the 2-D `unet` of version 1, and has not trained `sections` since."""
    path = model_file("unet")
    return path.exists() and not path.with_stem("sections").exists()


def model_files() -> tuple[Path, ...]:
    return tuple(model_file(name) for name in (*NETWORKS, *["unet"] * has_slice_unet()))


def neighbours(count: int) -> NDArray[np.intp]:
    """For each of `count` slices, the slices that make its channels."""
    return np.clip(np.arange(count)[:, None] + NEIGHBOURS, 0, count - 1)
