"""Cracks drawn into real CBCT scans of intact teeth. They are for measuring, and nothing learns from them."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import ndimage
from scipy.special import expit, ndtr

from dss import Finding, Frame, Host, InputError, Scan, read_scan

WIDTHS_MM = (0.1, 0.2, 0.1, 0.2, 0.3)
"""Of the cracks in one tooth. The first two run from wall to wall, and the others from the canal to one wall."""
_COMPLETE = 2
_LEAST_BLUR_MM = 0.18
_HALF_LENGTHS_MM = (2.5, 6)
_REACH_MM = 4.0
"""From the canal, so that the crack stays in one root as a rule."""
_AROUND_MM = 1.5


def intact_scans(folder: Path) -> Iterator[Scan]:
    """Each of `images/*.nii*`; or the folder's one volume, pointed at each x, y and z of `teeth.csv`."""
    if (table := folder / "teeth.csv").exists() and (volume := next(folder.glob("*.nii*"), None)):
        for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines()):
            yield read_scan(volume, at=tuple(float(row[axis]) for axis in "xyz"))
    elif images := sorted(folder.glob("images/*.nii*")):
        yield from map(read_scan, images)
    else:
        raise InputError(f"{folder}: expected images/NAME.nii.gz, or one NIfTI volume and teeth.csv")


def with_cracks(scan: Scan, seed: int) -> Iterator[tuple[float, Scan]]:
    """The scan as it is, with a width of 0, and then with each of `WIDTHS_MM` if a canal is found."""
    yield 0.0, scan
    canals = [mark.finding for mark in Host().analyze(scan, only=["canal-unet"]).marks if mark.finding.kind == "canal"]
    if not canals:
        return
    rng = np.random.default_rng(seed)
    for index, width in enumerate(WIDTHS_MM):
        yield width, _cracked(rng, scan, canals[rng.integers(len(canals))], width, index < _COMPLETE)


def _cracked(rng: Generator, scan: Scan, canal: Finding, width: float, complete: bool) -> Scan:
    """A flat crack at any angle round the line from the canal's orifice to its apex, under the scanner's blur."""
    assert canal.within is not None and canal.within.mask is not None
    spacing, mask = np.array(scan.spacing), canal.within.mask
    orifice, apex = (scan.from_file(canal.details[end])[::-1] * spacing for end in ("orifice", "apex"))
    up = (orifice - apex) / np.linalg.norm(orifice - apex)
    normal = np.cross(up, rng.normal(size=3))
    normal /= np.linalg.norm(normal)
    blur = max(_LEAST_BLUR_MM, spacing.max())
    tooth = ndimage.gaussian_filter(mask.astype(np.float32), blur / spacing)
    voxels = np.nonzero(tooth > 0.01)
    away = Frame.of(mask.shape, spacing).place(np.transpose(voxels)) - (apex + rng.uniform(0.4, 0.7) * (orifice - apex))
    height, across, outwards = away @ up, away @ normal, away @ np.cross(up, normal)
    share = ndtr((across + width / 2) / blur) - ndtr((across - width / 2) / blur)
    share *= expit(3 * (rng.uniform(*_HALF_LENGTHS_MM) - abs(height))) * expit(3 * (_REACH_MM - abs(outwards)))
    if not complete:
        share *= ndtr(outwards / blur)
    around = ndimage.maximum_filter(mask, np.rint(2 * _AROUND_MM / spacing).astype(int)) & ~mask
    void, pixels = np.percentile(scan.pixels[around], 20), scan.pixels.copy()
    pixels[voxels] -= share * (2 * tooth[voxels]).clip(max=1) * (pixels[voxels] - void).clip(0)
    return replace(scan, pixels=pixels)
