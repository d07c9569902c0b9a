"""DICOM frames, from many files or one, stacked into a volume."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dss.errors import InputError
from dss.scans import limits
from dss.scans.dicom import DicomFile
from dss.scans.pixels import Picture
from dss.scans.volume import Volume

_LPS_TO_RAS = np.diag([-1.0, -1.0, 1.0, 1.0])
_AXIAL = (1, 0, 0, 0, 1, 0)


class _Frame(NamedTuple):
    file: DicomFile
    number: int

    def get(self, group: str, keyword: str) -> NDArray[np.float64] | None:
        value = self.file.holder(group, self.number).get(keyword) or self.file.header.get(keyword)
        return np.array(value, float) if value else None


def open_dicom(files: Sequence[DicomFile]) -> Picture | Volume:
    files = _one_series([file for file in files if file.has_pixels])
    limits.check(sum(file.count for file in files), limits.SLICES, "slices")
    frames = [_Frame(file, number) for file in files for number in range(file.count)]
    if len(frames) == 1:
        return files[0].picture()

    across, down, normal = _axes(frames)
    positions = _positions(frames, normal)
    heights = positions @ normal
    order = np.argsort(heights)
    _check_steps(np.diff(heights[order]))
    if len(files) == 1 and (np.diff(heights) < 0).all():
        order = order[::-1]  # one file's frames keep their numbers, whichever way they run
    frames, positions = [frames[index] for index in order], positions[order]

    affine = np.eye(4)
    affine[:3] = np.column_stack([across, down, (positions[-1] - positions[0]) / (len(frames) - 1), positions[0]])

    def slices(wanted: range) -> Iterator[NDArray[np.number]]:
        for file, run in itertools.groupby(frames[wanted.start : wanted.stop], lambda frame: frame.file):
            numbers = [frame.number for frame in run]
            for batch in [numbers] if numbers == sorted(numbers) else [[number] for number in numbers]:
                yield from file.frames(set(batch))

    return Volume((len(frames), *files[0].shape), _LPS_TO_RAS @ affine, slices)


def _one_series(files: list[DicomFile]) -> list[DicomFile]:
    """Leave out the scout views and screenshots that scanners export beside the slices."""
    if not files:
        raise InputError("holds no DICOM image, or is cut short before its pixels")
    placed = [file for file in files if file.count > 1 or file.header.get("ImagePositionPatient")]
    files = [file for file in placed if "LOCALIZER" not in (file.header.get("ImageType") or ())] or files
    series = {str(file.header.get("SeriesInstanceUID")) for file in files}
    if len(series) > 1:
        raise InputError(f"mixes {len(series)} series; give the slices of one series alone")
    if len({file.shape for file in files}) > 1:
        raise InputError("mixes slices of different sizes; give the slices of one series alone")
    if len(files) > 1 and files[0].header.get("Modality") in ("IO", "PX", "DX", "CR"):
        raise InputError(f"holds {len(files)} radiographs, not the slices of a volume; name one file")
    return files


def _axes(frames: list[_Frame]) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """The step to the next column, the step to the next row, and the unit normal of the slices."""
    planes = []
    for frame in frames:
        spacing = frame.get("PixelMeasuresSequence", "PixelSpacing")
        if spacing is None:
            raise InputError("has several frames but no PixelSpacing, so it is not a CBCT volume")
        cosines = frame.get("PlaneOrientationSequence", "ImageOrientationPatient")
        planes.append(np.reshape(_AXIAL if cosines is None else cosines, (2, 3)) * spacing[::-1, None])
    if not np.allclose(planes, planes[0], atol=1e-3):
        raise InputError("mixes slices of different orientations or pixel sizes; give the slices of one series alone")
    across, down = planes[0]
    normal = np.cross(across, down)
    return across, down, normal / np.linalg.norm(normal)


def _positions(frames: list[_Frame], normal: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each frame's first pixel in the patient: as stated, or else from the frame's number and the slice distance."""
    stated = [frame.get("PlanePositionSequence", "ImagePositionPatient") for frame in frames]
    if all(position is not None for position in stated) and np.ptp(np.array(stated), axis=0).any():
        return np.array(stated)
    first = frames[0]
    step = first.get("PixelMeasuresSequence", "SpacingBetweenSlices") or first.get(
        "PixelMeasuresSequence", "SliceThickness"
    )
    if step is None:
        raise InputError("states neither the positions of its slices nor the distance between them")
    numbers = np.array([int(frame.file.header.get("InstanceNumber") or 0) + frame.number for frame in frames])
    return np.outer((numbers - numbers.min()) * step, normal) + (0 if stated[0] is None else stated[0])


def _check_steps(steps: NDArray[np.float64]) -> None:
    if steps.min() < 1e-4:
        raise InputError("has two slices at the same position: a file is there twice, or two scans are mixed")
    usual = np.quantile(steps, 0.5, method="lower")
    if (gap := steps.max()) > 1.5 * usual:
        raise InputError(
            f"has a missing slice: after slice {steps.argmax() + 1} of {len(steps) + 1} there is a gap of "
            f"{gap:.3g} mm, where the others are {usual:.3g} mm apart"
        )
    if np.abs(np.cumsum(steps - steps.mean())).max() > usual / 2:
        raise InputError("has unevenly spaced slices")
