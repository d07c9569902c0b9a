"""Teeth with known canals: simulated, or from a clinic's folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage, special

from dss import InputError, Scan, read_scan
from dss_canal_unet.geometry import Image, Mask
from dss_training.phantom import LABELS, Volume, make_tooth, render_cbct

MB2_LABEL = LABELS["MB2"]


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
    for image, mb2 in zip(images, marked, strict=True):
        scan, labels = read_scan(image), labels_of(image)
        if labels.shape != scan.pixels.shape:
            raise InputError(f"{image}: its mask has another size")
        yield Case(scan, labels, mb2 if any(marked) else None)


def simulate(rng: Generator, kind: str, voxel: float) -> Volume:
    """A tooth in any state that a clinic might scan."""
    tooth = make_tooth(
        int(rng.integers(2**62)),
        kind,
        scale=rng.uniform(0.82, 1.15),
        mb2=bool(rng.random() < 0.55) if kind == "upper_molar" else None,
        caries={str(rng.choice(["mesial", "distal"])): "D3"} if rng.random() < 0.2 else None,
        filling=str(rng.choice(["occlusal", "mod", "crown"])) if rng.random() < 0.25 else None,
        root_filled=rng.random() < 0.15,
        post=rng.random() < 0.02,
        crack_width=rng.uniform(0.05, 0.3) * (rng.random() < 0.05),
    )
    setting = str(rng.choice(["air", "water", "bone"], p=[0.35, 0.1, 0.55]))
    blur, noise = rng.uniform(0.07, 0.25), rng.uniform(0.005, 0.07)
    return render_cbct(tooth, int(rng.integers(2**62)), voxel=voxel, setting=setting, blur=blur, noise=noise)


def weather(rng: Generator, volume: Volume) -> tuple[Image, Mask]:
    """The density with what real scans add to the phantom, and the part of the tooth that is left.

    Extracted teeth come without crowns, or stuck in wax; and every scanner shades its volume unevenly.
    """
    density, shape = volume.density.copy(), volume.density.shape
    kept = np.ones(shape[0], bool)
    if volume.setting != "bone" and rng.random() < 0.2:
        cut = volume.locate((0, 0, rng.uniform(-5, 1)))[2]
        share = special.ndtr((cut - np.arange(shape[0])) * volume.voxel / 0.15).astype(np.float32)
        density += (1 - share[:, None, None]) * (density[0, 0].mean() - density)
        kept = share > 0.5
    if volume.setting == "air" and rng.random() < 0.4:
        wax = special.expit(12 * (_clouds(rng, shape, 4) - 0.4)) * rng.uniform(0.15, 0.55)
        density += wax * np.clip(1 - density / 0.9, 0, 1)
    density *= 1 + rng.uniform(0, 0.13) * _clouds(rng, shape, int(rng.integers(3, 8)))
    return density, np.broadcast_to(kept[:, None, None], shape)


def _clouds(rng: Generator, shape: tuple[int, ...], knots: int) -> Image:
    z, y, x = (ndimage.zoom(np.eye(knots, dtype=np.float32), (size / knots, 1), order=2) for size in shape)
    return y @ np.tensordot(z, rng.standard_normal((knots,) * 3, np.float32), 1) @ x.T
