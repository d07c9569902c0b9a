"""Draw the example images from the phantom: `python examples/draw.py`. Neither shows a patient."""

from pathlib import Path

import nibabel
import numpy as np
from PIL import Image

from dss_training.phantom import Film, Volume, make_tooth, render_cbct, render_film


def periapical() -> Film:
    """The lower left back teeth at 0.05 mm a pixel. FDI 36, in the middle, has a deep distal lesion."""
    teeth = [
        make_tooth(11, "premolar", scale=1.0, vertucci="I"),
        make_tooth(12, "premolar", scale=1.0, vertucci="I"),
        make_tooth(56, "lower_molar", scale=1.03, fused=False, caries={"distal": "D3"}, cavitated=True),
        make_tooth(14, "lower_molar", scale=0.97, fused=False),
    ]
    return render_film(7, teeth=teeth, upper=False, mirrored=False, spacing=0.05, tilt=-2, gap=-0.15, noise=0.012)


def molar() -> Volume:
    """FDI 16 in bone, with an MB2 canal that has its own foramen."""
    tooth = make_tooth(1, "upper_molar", fused=False, vertucci="IV", mb2_width=0.3)
    return render_cbct(tooth, 4, voxel=0.15, setting="bone", field=15, turn=0, tilt=0, blur=0.15, noise=0.025)


def main(folder: Path) -> None:
    Image.fromarray(np.round(periapical().pixels * 255).astype(np.uint8)).save(folder / "periapical.png", optimize=True)
    volume = molar()
    # On the upper right, buccal is to the right, mesial is anterior and occlusal is inferior.
    to_ras = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])
    affine = np.vstack([to_ras @ volume.pose, [0, 0, 0, 1]])
    image = nibabel.Nifti1Image(np.round(volume.pixels.T * 63).astype(np.uint8), affine)
    image.header.set_xyzt_units("mm")
    nibabel.save(nibabel.as_closest_canonical(image), folder / "molar.nii.gz")


if __name__ == "__main__":
    main(Path(__file__).parent)
