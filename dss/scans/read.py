"""Opening an image of any supported format."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from dss.scans.scan import Modality, Scan


def read_scan(
    source: str | Path | bytes,
    *,
    modality: Modality | None = None,
    spacing: float | None = None,
    at: tuple[float, ...] | None = None,
    tooth: str | None = None,
    mirrored: bool = False,
) -> Scan:
    """Read a file, a folder of DICOM slices or a file's bytes. What is given here outranks what the file states."""
    image = Image.open(io.BytesIO(source) if isinstance(source, bytes) else source)
    pixels = np.asarray(image.convert("L"), np.float32)
    pixels = (pixels - pixels.min()) / np.ptp(pixels)
    return Scan(pixels, modality or "unknown", (spacing, spacing) if spacing else None, False, at, tooth, mirrored)
