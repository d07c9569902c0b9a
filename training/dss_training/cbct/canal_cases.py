"""Teeth with known canals, from a clinic's folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dss import InputError, Scan, read_scan
from dss_canal_unet.findings import MB2 as MB2_LABEL


@dataclass(frozen=True, eq=False)
class Case:
    scan: Scan
    labels: NDArray[np.uint8]
    """Above 0 in the pulp, and 2 in MB2."""
    mb2: bool | None
    """None where the labels do not tell."""


def folder_cases(folder: Path) -> Iterator[Case]:
    """`images/NAME.nii.gz` with `masks/NAME.nii.gz`. If any mask uses label 2, a mask without it means no MB2."""
    import nibabel

    def labels_of(image: Path) -> NDArray[np.uint8]:
        path = folder / "masks" / image.name
        if read_scan(path).pixels.max() == 0:
            raise InputError(f"{path}: marks no canal")
        return np.asarray(nibabel.load(path).dataobj).squeeze().T.round().astype(np.uint8)  # type: ignore[attr-defined]

    images = sorted(path for path in folder.glob("images/*.nii*") if not path.name.startswith("."))
    if not images:
        raise InputError(f"{folder}: expected tooth-sized volumes as images/NAME.nii.gz, with masks/NAME.nii.gz")
    marked = [bool((labels_of(image) == MB2_LABEL).any()) for image in images]

    def case(image: Path, mb2: bool) -> Case:
        scan, labels = read_scan(image), labels_of(image)
        if labels.shape != scan.pixels.shape:
            raise InputError(f"{image}: its mask has another size")
        return Case(scan, labels, mb2 if any(marked) else None)

    return map(case, images, marked)
