"""What every picture format comes down to, and the one grey scale that they all end in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dss.errors import InputError
from dss.scans.scan import Modality


@dataclass(frozen=True, eq=False)
class Picture:
    """A 2-D image on any grey scale, dense tissue bright."""

    values: NDArray[np.float32]
    modality: Modality = "unknown"
    spacing: tuple[float, ...] | None = None
    approximate: bool = False


def luma(colour: NDArray[np.integer]) -> NDArray[np.float32]:
    """Brightness in whole numbers, so that a grey picture saved in colour stretches to the very same pixels."""
    red, green, blue = (colour[..., channel] for channel in range(3))
    if np.array_equal(red, green) and np.array_equal(red, blue):
        return red.astype(np.float32)
    return red * np.float32(299) + green * np.float32(587) + blue * np.float32(114)


def stretch(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Map the darkest value to 0 and the brightest to 1, in place, and freeze the array. A blank image is all 0."""
    low = float(values.min())
    span = float(values.max()) - low
    if not span < np.finfo(np.float32).max.item():
        raise InputError("holds values that are not finite numbers")
    values -= low
    if span:
        values /= values.max()
    values.flags.writeable = False
    return values
