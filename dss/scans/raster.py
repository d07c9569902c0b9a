"""PNG, JPEG, TIFF and BMP."""

import re
import sys
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, ImageOps, TiffImagePlugin

from dss.errors import InputError
from dss.scans import limits
from dss.scans.pixels import Picture, luma

_DEEP_COLOUR = re.compile(r"(RGB[AX]?;16)([BLN])")
_OTHER_ORDER = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}


def read_raster(stream: IO[bytes], kind: str) -> Picture:
    """The picture as a viewer displays it. Its DPI is ignored: that is a printer's setting, not the tooth's scale."""
    image = _open(stream, kind)
    deep_colour = _DEEP_COLOUR.search(str(image.tile))
    values = _displayed(image)
    if deep_colour:
        values = values.astype(np.uint16) << 8 | _low_bytes(_open(stream, kind))
    if values.ndim == 2:
        grey = values.astype(np.float32)
        return Picture(-grey if _left_inverted(image) else grey)
    grey = luma(values)
    if image.has_transparency_data:
        grey *= values[..., 3] / np.float32(np.iinfo(values.dtype).max)
    return Picture(grey)


def _open(stream: IO[bytes], kind: str) -> ImageFile.ImageFile:
    try:
        image = Image.open(stream, formats=[kind])
    except Image.DecompressionBombError:
        raise InputError(f"is too large: the limit is {limits.PIXELS:,} pixels") from None
    limits.check(image.width * image.height, limits.PIXELS, "pixels")
    if isinstance(image, TiffImagePlugin.TiffImageFile) and image.is_animated:
        size = image.size
        image.seek(1)
        if image.size == size:  # a smaller second page is a thumbnail
            raise InputError("has several pages; save one page, or export a volume as DICOM or NIfTI")
        image.seek(0)
    return image


def _displayed(image: Image.Image) -> NDArray[np.integer]:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode in ("L", "F", "RGBA") or image.mode.startswith("I"):
        return np.asarray(image)
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))


def _low_bytes(image: ImageFile.ImageFile) -> NDArray[np.integer]:
    """Pillow keeps only the high byte of 16-bit colour. Told the opposite byte order, it keeps the low one."""

    def swap(mode: str) -> str:
        return _DEEP_COLOUR.sub(lambda match: match[1] + _OTHER_ORDER[match[2]], mode)

    image.tile = [
        tile._replace(
            args=(swap(tile.args[0]), *tile.args[1:]) if isinstance(tile.args, tuple) else swap(f"{tile.args}")
        )
        for tile in image.tile
    ]
    return _displayed(image)


def _left_inverted(image: Image.Image) -> bool:
    """Pillow inverts a white-is-zero TIFF only up to 8 bits."""
    return (
        isinstance(image, TiffImagePlugin.TiffImageFile)
        and image.mode != "L"
        and image.tag_v2.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == 0
    )
