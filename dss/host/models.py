"""Finding and running a plugin's model files."""

import os
import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def model_path(plugin: str, shipped: Path) -> Path:
    """The clinic's own `$DSS_MODELS/<plugin>/<name>` where there is one, else the shipped file."""
    own = training_folder(plugin) / shipped.name
    return own if os.environ.get("DSS_MODELS") and own.exists() else shipped


def training_folder(plugin: str) -> Path:
    """Where `dss train` writes by default. A model there is used only once `DSS_MODELS` names its parent."""
    return Path(os.environ.get("DSS_MODELS") or "dss-models") / plugin


class TFLiteModel:
    """A .tflite file with one float input, run by LiteRT on one core. Safe across threads."""

    def __init__(self, path: Path) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._interpreter = Interpreter(model_path=str(path), num_threads=1)
        self._runner = self._interpreter.get_signature_runner()
        self._lock = threading.Lock()
        ((self._input, details),) = self._runner.get_input_details().items()
        self.shape: tuple[int, ...] = tuple(int(size) for size in details["shape"])

    def __call__(self, x: NDArray[np.floating]) -> list[NDArray[np.float32]]:
        """The outputs, in the order of their names."""
        with self._lock:
            outputs = self._runner(**{self._input: np.ascontiguousarray(x, np.float32)})
        return [outputs[name] for name in sorted(outputs)]
