"""Where the models are, and their file: NumPy arrays in a zip, with no pickle."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from dss import InputError, model_path, write_file

NAME = "fracture-pnn"
FORMAT = 1


def installed(modality: str) -> Path:
    """Each modality has its own model. None is shipped for periapicals, so that path may not exist."""
    return model_path(NAME, Path(__file__).with_name(f"{modality}.npz"))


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
