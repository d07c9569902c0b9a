"""The published recipe: shrink, transform, and keep each coefficient's winning Gabor orientation.

The paper's wavelength of 0.5 is below what pixels can hold, so it is read as a frequency of 0.5 cycles a pixel. Its
count of 8704 features does not follow from its own sizes; these steps give 408.
"""

import numpy as np
import pywt
from PIL import Image

from dss import Scan
from dss_fracture_pnn.gabor import gabor_bank
from dss_fracture_pnn.lines import Floats, Lines, Vector
from dss_fracture_pnn.roots import RootSections

SIZE = (12, 16)
"""Width and height after the paper's compression."""
FREQUENCY = 0.5
ORIENTATIONS = 8


def paper_features(image: Floats) -> Vector:
    """Scaled so that the distance between two images is under 1, like the paper's values of sigma."""
    small = np.asarray(Image.fromarray(np.asarray(image, np.float32)).resize(SIZE, Image.Resampling.BICUBIC))
    first = pywt.dwt2(small, "db3")
    second = pywt.dwt2(first[0], "db3")
    banks = (gabor_bank(band, FREQUENCY, 0.56 / FREQUENCY, ORIENTATIONS) for band in (second[0], *second[1], *first[1]))
    winners = np.concatenate([np.hypot(*bank).argmax(axis=0).ravel() for bank in banks])
    return winners / ORIENTATIONS / np.sqrt(len(winners))


def paper_lines(scan: Scan, root: RootSections | None) -> Lines:
    """The whole image as the one candidate; of a volume, a slice 1 mm thick through the middle of the root."""
    if root is None:
        image, corners = scan.pixels, np.array([(0, 0, 0), (0, *scan.pixels.shape)], float)
    else:
        middle = (len(root.pixels) - 1) // 2
        image = root.pixels[middle : middle + 2].mean(axis=0)
        corners = root.frame.place(np.array([(middle, 0, 0), (middle, *image.shape)])) / root.spacing
    return Lines.single(paper_features(image), corners)
