"""Reading CBCT volumes, the overview of a jaw, and the canals and fracture of one tooth in it."""

import tempfile
from pathlib import Path

import nibabel
import numpy as np
import pydicom
from scipy import ndimage

from benchmarks.measure import DSS, EXAMPLES, Row, process, seconds
from dss import Host, read_scan
from dss_training.phantom import make_tooth, render_cbct, render_jaw

VOXEL, JAW, ENLARGED = 0.075, 800, 4
PEAK_MB = 1500


def run() -> list[Row]:
    volume = render_cbct(make_tooth(7, "upper_molar", mb2_width=0.3), 7, voxel=VOXEL, setting="bone")
    with tempfile.TemporaryDirectory() as slices, tempfile.TemporaryDirectory() as folder:
        return [*_tooth((volume.pixels * 4095).astype(np.uint16), Path(slices)), *_jaw(Path(folder))]


def _tooth(tooth: np.ndarray, folder: Path) -> list[Row]:
    for z, values in enumerate(tooth):
        dataset = pydicom.Dataset()
        dataset.SOPClassUID, dataset.Modality = pydicom.uid.CTImageStorage, "CT"
        dataset.PixelSpacing, dataset.ImagePositionPatient = [VOXEL] * 2, [0, 0, round(z * VOXEL, 3)]
        dataset.set_pixel_data(values, "MONOCHROME2", 12)
        dataset.save_as(folder / f"{z}.dcm", enforce_file_format=True)

    def peer() -> np.ndarray:
        slices = sorted(map(pydicom.dcmread, folder.iterdir()), key=lambda dataset: dataset.ImagePositionPatient[2])
        return _stretched(np.stack([dataset.pixel_array for dataset in slices]))

    scan = read_scan(folder)
    assert np.allclose(scan.pixels, peer())
    reading = seconds(lambda: read_scan(folder), 3)
    return [Row(f"Read {len(tooth)} DICOM slices", reading, "pydicom, unchecked", seconds(peer, 3))]


def _jaw(folder: Path) -> list[Row]:
    """A jaw of 800 cubed voxels. Peak memory is that of a new `dss analyze` which writes its picture and mask."""
    jaw = render_jaw(7, voxel=VOXEL * ENLARGED, field=(JAW * VOXEL,) * 3, treated=0)
    (molar,) = (tooth for tooth in jaw.teeth if tooth.fdi == "16")
    at, path = tuple(ENLARGED * molar.locate((0, 0, 0))), folder / "jaw.nii"
    values = (1000 * jaw.density + 500).clip(0, 4095).astype(np.uint16)
    for axis in range(3):
        values = ndimage.uniform_filter1d(values.repeat(ENLARGED, axis), ENLARGED, axis)
    nibabel.save(nibabel.Nifti1Image(values.T, jaw.affine @ np.diag([1 / ENLARGED] * 3 + [1])), path)
    scan, single, host = read_scan(path, at=at), read_scan(EXAMPLES / "molar.nii.gz"), Host()
    region = tuple(slice(start, start + size) for start, size in zip(scan.grid.offset, scan.pixels.shape, strict=True))

    def peer() -> np.ndarray:
        return _stretched(nibabel.load(path).get_fdata(dtype=np.float32).T[region])

    assert np.allclose(scan.pixels, peer())
    assert {"canal", "mb2_canal", "root_fracture"} <= {mark.finding.kind for mark in host.analyze(scan).marks}
    command = [*DSS, "analyze", path, "--overlay", folder / "picture.png"]
    overview = process(command)
    pointed = process([*command, "--at", ",".join(map(str, at)), "--mask", folder / "mask.nii.gz"])
    whole, reading = seconds(peer, 1), seconds(lambda: read_scan(path, at=at), 2)
    return [
        Row(f"Read a tooth from {JAW} cubed", reading, "nibabel, whole", whole, target=2),
        Row("The overview of that jaw", overview.seconds, "nibabel, whole", whole, None, overview.peak_mb, PEAK_MB),
        Row(
            "Canals and fracture of one tooth in it",
            seconds(lambda: host.analyze(scan), 2),
            "dss, a single tooth",
            seconds(lambda: host.analyze(single), 2),
            target=0.5,
            peak_mb=pointed.peak_mb,
            peak_limit_mb=PEAK_MB,
        ),
    ]


def _stretched(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / np.float32(np.ptp(values))
