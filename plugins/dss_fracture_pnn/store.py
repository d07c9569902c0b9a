"""Where the models are, and their file: NumPy arrays in a zip, with no pickle."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from dss import InputError, model_path, write_file

NAME = "fracture-pnn"
MODALITIES = ("cbct", "periapical")
_FOLDER = Path(__file__).parent
FORMAT = 2
"""Format 1 has the same arrays, and no `network` recipe."""


def installed(modality: str) -> Path:
    """Each modality has its own PNN."""
    return model_path(NAME, _FOLDER / f"{modality}.npz")


def network_file(modality: str) -> Path:
    """And its own U-Net."""
    return model_path(NAME, _FOLDER / f"{modality}.tflite")


def learnt_from_real_teeth(modality: str) -> bool:
    return (path := installed(modality)).parent != _FOLDER and not read_arrays(path, ["simulated"])["simulated"]


def write_arrays(path: Path, arrays: dict[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, format=FORMAT, **arrays)
    write_file(path, buffer.getvalue())


def read_arrays(path: Path, names: list[str]) -> dict[str, Any]:
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as stored:
            version = int(stored["format"])
            arrays = {name: stored[name] for name in names if version <= FORMAT}
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: is not a {NAME} model; train it again") from error
    if version > FORMAT:
        raise InputError(f"{path}: has model format {version}, and this dss reads format {FORMAT}; update dss")
    return {name: array if array.ndim else array.item() for name, array in arrays.items()}
