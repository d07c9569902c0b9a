"""What a CBCT scan's own pixels tell of its grey scale and its sharpness. No two scanners agree on either."""

import numpy as np
from scipy import ndimage

from dss import Abstain
from dss_fracture_pnn.masks import IN_PLANE, dilate, erode
from dss_fracture_pnn.sections import COARSE, Floats

NO_ROOT = "no root was found; a single slice must cut across the root, below the crown"
USUAL_BLUR = 0.125
"""The sigma of a tooth's sharpest edges on CBCT, in millimetres."""
SHORTEST = 18
"""The sections that even a root stump fills, and a filling does not."""
SMALLEST_MOUNT = 50.0
"""Square millimetres; a root's section is smaller."""


def grey_levels(stack: Floats) -> tuple[float, float]:
    """The grey of a tooth's surroundings, and of dentine: the commonest among the thick, dense, even tissues.

    The stack is coarse, and NaN outside the scan.
    """
    valid = ~np.isnan(stack)
    if not valid.any():
        raise Abstain(NO_ROOT)
    dark = np.percentile(stack[valid], 15)
    stack = np.where(valid, stack, dark) - dark
    bright, wax = _thick_tissue(stack)
    core = erode(stack > max(0.45 * bright, 1.25 * wax), 1)
    if bright <= 0 or not core.any():
        raise Abstain(NO_ROOT)
    bright = max(bright, float(np.median(stack[core])))  # The opening dims a slender root.
    uneven = ndimage.morphological_gradient(stack, footprint=IN_PLANE[1:2]) / bright
    votes = core / np.sqrt(core.sum(axis=(1, 2), keepdims=True) + 30) / (uneven + 0.1)
    votes[stack > stack.max() - 0.02 * bright] *= 0.2  # Enamel and metal pile up at white.
    counts, edges = np.histogram(stack[core], 60, (0, 1.5 * bright), weights=votes[core])
    dentine = edges[ndimage.gaussian_filter1d(counts, 2.5).argmax()] + edges[1] / 2
    solid = stack > dentine / 2
    around = dilate(solid, 3) & ~solid & valid
    if not around.any():
        raise Abstain(NO_ROOT)
    return float(dark + np.percentile(stack[around], 25)), float(dark + dentine)


def _thick_tissue(stack: Floats) -> tuple[float, float]:
    """The usual grey of a section's brightest tissue 2 mm thick: where the tooth is, and where only its mount is."""
    opened = ndimage.grey_opening(ndimage.grey_closing(stack, (1, 3, 3)), (1, 5, 5))
    thick = opened.max(axis=(1, 2))
    contrast = thick - np.median(stack, axis=(1, 2))
    shown = contrast >= min(0.2 * np.percentile(contrast, 75), contrast.max())
    areas = (opened > (thick - contrast / 3)[:, None, None]).sum(axis=(1, 2)) * COARSE**2
    wax = shown & (thick < 0.42 * np.sort(thick)[-SHORTEST:][0]) & (areas > SMALLEST_MOUNT)
    if wax.sum() < 5 or not (shown & ~wax).any():
        return float(np.percentile(thick[shown], 40)), 0.0
    return float(np.percentile(thick[shown & ~wax], 40)), float(np.median(thick[wax]))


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
