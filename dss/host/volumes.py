"""What the CBCT plugins share: a tooth stood upright, and networks that read volumes. Arrays are (z, y, x)."""

import itertools
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dss.host.models import TFLiteModel
from dss.model.finding import Abstain, Box, Finding
from dss.scans import Frame, Scan

Image = NDArray[np.float32]

GREY_RANGE = (-0.25, 2.5)
"""Of a standardised volume."""
_GREY_SAMPLES = 100_000
_PAST_APEX_MM, _PAST_CROWN_MM = 2.5, 0.75
_DEPTH_MULTIPLE = 4
_SUREST_LOG_ODDS = 50
_CUT: weakref.WeakKeyDictionary[Finding, tuple[weakref.ref[Scan], Frame, Image, NDArray[np.bool_]]]
_CUT = weakref.WeakKeyDictionary()
"""Each plugin asks for the same sections. They are kept only as long as the tooth's finding is."""


def to_cells(volume: NDArray, cell: Sequence[int]) -> NDArray:
    """Fold each block of voxels into channels, giving (channel, z, y, x). A network then runs on a smaller grid."""
    split = [n for size, side in zip(volume.shape, cell, strict=True) for n in (size // side, side)]
    return volume.reshape(split).transpose(1, 3, 5, 0, 2, 4).reshape(-1, *split[::2])


def from_cells(cells: NDArray, cell: Sequence[int]) -> NDArray:
    """The inverse of `to_cells`."""
    shape = np.multiply(cells.shape[1:], cell)
    return cells.reshape(*cell, *cells.shape[1:]).transpose(3, 0, 4, 1, 5, 2).reshape(shape)


def shrink(volume: NDArray, spacing: ArrayLike, step: float) -> Image:
    """The volume on cubic voxels of `step`, smoothed so that the larger voxels also hold less noise."""
    weights = []
    for size, pitch in zip(volume.shape, np.broadcast_to(spacing, 3), strict=True):
        away = np.arange(0, size * pitch - pitch / 2, step)[:, None] - np.arange(size) * pitch
        tent = np.maximum(1 - np.abs(away) / max(step, pitch), 0)
        weights.append((tent / tent.sum(axis=1, keepdims=True)).astype(np.float32))
    z, y, x = weights
    return y @ (z @ volume.reshape(len(volume), -1)).reshape(len(z), *volume.shape[1:]) @ x.T


def darkest_tissue(pixels: NDArray[np.floating]) -> float:
    """The grey of air, or of soft tissue where there is no air. The padding outside the field of view is left out."""
    stride = max(1, round((pixels.size / _GREY_SAMPLES) ** (1 / 3)))
    values = np.sort(pixels[::stride, ::stride, ::stride], axis=None)
    scanned = values[values > values[0]]
    if len(scanned) > len(values) / 4 and scanned[len(scanned) // 50] < scanned[len(scanned) // 2]:
        values = scanned
    return float(values[len(values) // 50])


def volume_extent(scan: Scan, points: NDArray[np.floating]) -> tuple[Box, list[int]]:
    """A finding's `box` and `slices`, round points that are (z, y, x) millimetres from the scan's first voxel."""
    voxels = (points / np.array(scan.spacing)).clip(0, np.array(scan.pixels.shape) - 1)[:, ::-1]
    (x0, y0, z0), (x1, y1, z1) = np.rint(scan.to_file([voxels.min(axis=0), voxels.max(axis=0)])).astype(int).tolist()
    return (x0, y0, x1 + 1, y1 + 1), [z0, z1]


def standardise(values: NDArray[np.floating], dark: float, dentine: float) -> Image:
    """The grey scale that the networks learnt, on which the darkest tissue is 0 and dentine is 1."""
    return np.clip((values - dark) / (dentine - dark), *GREY_RANGE).astype(np.float32, copy=False)


def run_in_tiles(model: TFLiteModel, volume: Image, cell: Sequence[int], overlap: int) -> Image:
    """Run a network from (z, y, x, channel) cells to the same over a volume of any size, giving (channel, z, y, x).

    The volume is padded to whole cells. Tiles share at least `overlap` cells, and fade into each other there.
    """
    tile, size = np.array(model.shape[:3]), -(-np.array(volume.shape) // cell)
    padded = np.maximum(size, tile)
    before = (padded - size) // 2
    padding = np.column_stack([before * cell, (padded - before) * cell - volume.shape])
    cells = np.moveaxis(to_cells(np.pad(volume, padding), cell), 0, -1)
    counts = np.ceil((padded - overlap) / (tile - overlap)).astype(int)
    z, y, x = (np.minimum(np.arange(1, n + 1), np.arange(n, 0, -1)).clip(0, overlap).astype(np.float32) for n in tile)
    fade = (z[:, None, None, None] * y[:, None, None] * x[:, None]) ** 2
    total, weights = None, np.zeros((*padded, 1), np.float32)
    for corner in itertools.product(
        *(np.linspace(0, last, n, dtype=int) for last, n in zip(padded - tile, counts, strict=True))
    ):
        box = tuple(map(slice, corner, corner + tile))
        (answer,) = model(cells[box])
        if total is None:
            total = np.zeros((*padded, answer.shape[-1]), np.float32)
        total[box] += answer * fade
        weights[box] += fade
    assert total is not None
    total /= weights
    return np.moveaxis(total[tuple(map(slice, before, before + size))], -1, 0)


@dataclass(frozen=True, eq=False)
class ToothSections:
    """Sections across the tooth meant, from its apex to its crown."""

    STEPS: ClassVar = (0.25, 0.125, 0.125)
    """The millimetres between sections, rows and columns."""
    CELL: ClassVar = (1, 2, 2)
    SIDE: ClassVar = 144
    """The rows and columns of a section."""

    scan: Scan
    tooth: Finding
    mask: NDArray[np.bool_]
    """The tooth's, on the scan's grid."""
    frame: Frame
    """In millimetres from the first voxel of the scan."""
    image: Image
    """Dentine is 1."""
    inside: NDArray[np.bool_]
    """The tooth's mask in the sections."""

    @classmethod
    def of(cls, scan: Scan, teeth: Sequence[Finding]) -> "ToothSections":
        """Cut the one of `teeth` that has a mask. Buccal, if the tooth's finding gives it, is at the top."""
        tooth = next((tooth for tooth in teeth if tooth.mask is not None and "occlusal" in tooth.details), None)
        if tooth is None or tooth.mask is None:
            several = "the volume holds several teeth; point at one with --at X,Y,Z"
            raise Abstain(several if len(teeth) > 1 else "no tooth was found")
        if (cut := _CUT.get(tooth)) and cut[0]() is scan:
            return cls(scan, tooth, tooth.mask, cut[1], cut[2].copy(), cut[3].copy())
        grid = Frame.of(scan.pixels.shape, np.array(scan.spacing))
        stride = np.maximum(0.3 // np.array(scan.spacing), 1).astype(int)
        voxels = np.argwhere(tooth.mask[:: stride[0], :: stride[1], :: stride[2]]) * stride
        axes = _upright_axes(tooth, points := grid.place(voxels))
        points = points @ axes
        low, high = points.min(axis=0), points.max(axis=0)
        low[0], high[0] = low[0] - _PAST_APEX_MM, high[0] + _PAST_CROWN_MM
        depth = _DEPTH_MULTIPLE * round((high[0] - low[0]) / cls.STEPS[0] / _DEPTH_MULTIPLE)
        frame = Frame.around(axes @ (low + high) / 2, axes * cls.STEPS, (depth, cls.SIDE, cls.SIDE))

        root = voxels[points[:, 0] <= np.percentile(points[:, 0], 65)]
        dentine = float(np.percentile(scan.pixels[tuple(root.T)], 55))
        dark = darkest_tissue(scan.pixels)
        if dentine <= dark:
            raise Abstain("the tooth is no denser than what lies round it")
        image = standardise(_slabs(frame, scan.pixels, grid, dark), dark, dentine)
        inside = frame.resample(tooth.mask.view(np.uint8), grid) > 0.5
        _CUT[tooth] = weakref.ref(scan), frame, image.copy(), inside.copy()
        return cls(scan, tooth, tooth.mask, frame, image, inside)

    @property
    def neck(self) -> int:
        """The number of sections below the neck; all of them, if the tooth's finding does not give it."""
        if (voxel := self.tooth.details.get("neck")) is None:
            return len(self.image)
        return max(round(self.frame.index(self.scan.from_file(voxel)[::-1] * np.array(self.scan.spacing))[0]), 1)

    def direction(self, name: str) -> NDArray[np.floating] | None:
        """The tooth's "buccal" or "mesial" direction as (row, column), if it is known."""
        vector = self.tooth.details.get(name)
        return None if vector is None else (vector[::-1] @ self.frame.steps / self.STEPS)[1:]


def section_maps(model: TFLiteModel, image: Image) -> Image:
    """A network's probabilities, as (map, section, row, column), for sections `ToothSections.STEPS` apart."""
    cells = run_in_tiles(model, image, ToothSections.CELL, overlap=8)
    cells = 1 / (1 + np.exp(-cells.clip(-_SUREST_LOG_ODDS)))  # several times as fast as scipy's expit
    maps = cells.reshape(-1, np.prod(ToothSections.CELL), *cells.shape[1:])
    return np.array([from_cells(each, ToothSections.CELL)[tuple(map(slice, image.shape))] for each in maps])


def _upright_axes(tooth: Finding, points: NDArray[np.floating]) -> NDArray[np.floating]:
    """Columns along the tooth and across it. Without a buccal side, they are turned so that splayed roots fit."""
    up = np.array(tooth.details["occlusal"][::-1], float)
    up /= np.linalg.norm(up)
    buccal = tooth.details.get("buccal")
    right = np.cross(up, np.eye(3)[abs(up).argmin()] if buccal is None else np.negative(buccal[::-1]))
    right /= np.linalg.norm(right)
    turns = []
    for angle in np.radians(range(0, 90 if buccal is None else 1, 10)):
        down = np.cos(angle) * np.cross(right, up) + np.sin(angle) * right
        turns.append(np.column_stack([up, down, np.cross(up, down)]))
    return min(turns, key=lambda axes: np.ptp(points @ axes[:, 1:], axis=0).max())


def _slabs(frame: Frame, pixels: NDArray[np.floating], grid: Frame, outside: float) -> Image:
    """Where voxels are much finer than the sections are apart, each section is the mean of two planes."""
    if grid.steps.max() > ToothSections.STEPS[0] / 2:
        return frame.resample(pixels, grid, outside)
    planes = (Frame(frame.place([shift, 0, 0]), frame.steps, frame.shape) for shift in (-0.25, 0.25))
    return np.mean([plane.resample(pixels, grid, outside) for plane in planes], axis=0)
