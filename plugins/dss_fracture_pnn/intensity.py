"""What a CBCT slice's own pixels tell of its grey scale and its sharpness. No two scanners agree on either."""

import numpy as np
from scipy import ndimage

from dss import Abstain
from dss_fracture_pnn.lines import Floats

NO_ROOT = "no root was found; a single slice must cut across the root, below the crown"
USUAL_BLUR = 0.125
"""The sigma of a tooth's sharpest edges on CBCT, in millimetres."""
_CANAL_PIXELS, _ROOT_PIXELS = 7, 15
"""Dark lines narrower than the first are closed, and bright things narrower than the second are no root."""


def grey_levels(section: Floats) -> tuple[float, float]:
    """The grey of the darkest tissue, and of dentine: the usual grey of what is thick and dense.

    The section is NaN outside the scan.
    """
    dark = np.nanpercentile(section, 5)
    section = np.nan_to_num(section - dark)
    thick = ndimage.grey_opening(ndimage.grey_closing(section, _CANAL_PIXELS), _ROOT_PIXELS)
    if not thick.max() > 0:
        raise Abstain(NO_ROOT)
    return float(dark), float(dark + np.median(section[thick > 0.8 * thick.max()]))


def guess_spacing(pixels: Floats) -> float:
    """The millimetres per pixel at which the strongest edges would have a scanner's usual blur.

    Smoothing flattens a sharp edge more than a blurred one, and the ratio of the two slopes gives the blur.
    """
    planes = pixels.reshape(-1, *pixels.shape[-2:])
    planes = planes[:: len(planes) // 12 + 1]
    sharp, soft = (np.hypot(*np.gradient(ndimage.gaussian_filter(planes, (0, s, s)), axis=(1, 2))) for s in (1, 3))
    strong = soft > 0.4 * soft.max()
    crest = strong & (sharp >= 0.95 * ndimage.maximum_filter(sharp, (1, 5, 5)))
    if not crest.any():
        raise Abstain(NO_ROOT)
    squared = np.clip(np.median(sharp[crest] / soft[crest]) ** 2, 1.1, 7.5)
    return float(USUAL_BLUR / np.sqrt((9 - squared) / (squared - 1)))
