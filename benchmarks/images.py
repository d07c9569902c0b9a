"""The example images, sampled more finely."""

from pathlib import Path

import nibabel
import numpy as np
from PIL import Image
from scipy.ndimage import zoom

from benchmarks.measure import EXAMPLES


def larger_film(folder: Path, times: int) -> tuple[Path, float]:
    """The periapical with `times` the pixels, and its spacing."""
    path, scale = folder / f"film-{times}.png", times**0.5
    with Image.open(EXAMPLES / "periapical.png") as film:
        film.resize((round(film.width * scale), round(film.height * scale))).save(path, compress_level=1)
    return path, 0.05 / scale


def larger_volume(folder: Path, times: int) -> Path:
    """The molar with `times` the voxels."""
    path, scale, molar = folder / f"molar-{times}.nii", times ** (1 / 3), nibabel.load(EXAMPLES / "molar.nii.gz")
    values = zoom(np.asarray(molar.dataobj), scale, order=1)
    nibabel.save(nibabel.Nifti1Image(values, molar.affine @ np.diag([1 / scale] * 3 + [1])), path)
    return path
