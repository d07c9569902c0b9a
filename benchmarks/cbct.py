"""Reading CBCT volumes, and finding the canals in one tooth and in a whole jaw."""

import sys
import tempfile
from pathlib import Path

import nibabel
import numpy as np
import pydicom

from benchmarks.measure import Row, process, seconds
from dss import read_scan
from dss_canal_unet import dss_analyze
from dss_training.phantom import make_tooth, render_cbct

VOXEL, JAW, CORNER = 0.075, 800, 250
CANALS = """
import sys, dss, dss_canal_unet
scan = dss.read_scan(sys.argv[1], at=tuple(map(float, sys.argv[3:])))
dss.write_mask(sys.argv[2], scan, dss_canal_unet.dss_analyze(scan).mask)
"""


def run() -> list[Row]:
    volume = render_cbct(make_tooth(7, "upper_molar", mb2_width=0.3), 7, voxel=VOXEL, setting="bone")
    tooth = (volume.pixels * 4095).astype(np.uint16)
    at = tuple(CORNER + volume.locate((0, 0, 0)))
    with tempfile.TemporaryDirectory() as folder:
        return [*_tooth(tooth, Path(folder)), _jaw(tooth, at, Path(folder))]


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
    assert dss_analyze(scan).findings[-1].probability > 0.5
    return [
        Row(
            f"Read {len(tooth)} DICOM slices",
            seconds(lambda: read_scan(folder), 3),
            "pydicom, unchecked",
            seconds(peer, 3),
        ),
        Row("Canals of one tooth", seconds(lambda: dss_analyze(scan), 2), "the 3 s allowed", 3.0, target=1),
    ]


def _jaw(tooth: np.ndarray, at: tuple[float, ...], folder: Path) -> Row:
    """The peak memory is that of a new process which reads the jaw, finds the canals and writes their mask."""
    jaw, path = np.zeros((JAW,) * 3, np.uint16), folder / "jaw.nii"
    jaw[tuple(slice(CORNER, CORNER + size) for size in tooth.shape)] = tooth
    nibabel.save(nibabel.Nifti1Image(jaw.T, np.diag([VOXEL] * 3 + [1])), path)
    scan = read_scan(path, at=at)
    region = tuple(slice(start, start + size) for start, size in zip(scan.grid.offset, scan.pixels.shape, strict=True))

    def peer() -> np.ndarray:
        return _stretched(nibabel.load(path).get_fdata(dtype=np.float32).T[region])

    assert np.allclose(scan.pixels, peer())
    peak = process([sys.executable, "-c", CANALS, path, folder / "mask.nii.gz", *at]).peak_mb
    ours = seconds(lambda: read_scan(path, at=at), 2)
    return Row(f"Read a tooth from {JAW} cubed", ours, "nibabel, whole", seconds(peer, 1), target=2, peak_mb=peak)


def _stretched(values: np.ndarray) -> np.ndarray:
    return (values - values.min()) / np.float32(np.ptp(values))
