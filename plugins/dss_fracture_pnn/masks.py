"""Morphology within each section of a stack."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Mask = NDArray[np.bool_]

_IN_PLANE = np.pad(ndimage.generate_binary_structure(2, 1)[None], ((1, 1), (0, 0), (0, 0)))


def dilate(mask: Mask, radius: int) -> Mask:
    """By an octagon. Shifted slices are many times faster than SciPy's general routine."""
    mask = mask.copy()
    for step in range(radius):
        source = mask.copy()
        mask[..., 1:, :] |= source[..., :-1, :]
        mask[..., :-1, :] |= source[..., 1:, :]
        if step % 2:
            source = mask.copy()
        mask[..., 1:] |= source[..., :-1]
        mask[..., :-1] |= source[..., 1:]
    return mask


def erode(mask: Mask, radius: int) -> Mask:
    return ~dilate(~mask, radius)


def fill_holes(mask: Mask) -> Mask:
    labels, _ = ndimage.label(np.pad(~mask, ((0, 0), (1, 1), (1, 1)), constant_values=True), _IN_PLANE)
    return (labels != labels[:, :1, :1])[:, 1:-1, 1:-1]


def bounds(mask: Mask) -> tuple[slice, ...]:
    return ndimage.find_objects(mask.view(np.uint8))[0]
