"""A sheet of axial slices with the canals drawn."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from dss_canal_unet.roots import Root
from dss_canal_unet.segment import SIDE, STEP, Tooth

_COLUMNS, _ROWS, _ZOOM = 4, 2, 2
_TILE, _FOOT = SIDE * _ZOOM, 28
_KEY = {1: ("canal or chamber", (86, 180, 233)), 2: ("MB2", (255, 160, 0))}


def draw(tooth: Tooth, labels: NDArray[np.uint8], roots: dict[str, Root]) -> NDArray[np.uint8]:
    """From the chamber to the apex, across the tooth's own axis. The canals are ringed, so that they stay in view."""
    areas = (labels > 0).sum(axis=(1, 2))
    apex = int(np.argmax(tooth.body.any(axis=(1, 2))))
    levels = np.linspace(areas.argmax(), np.argmax(areas > 0) + 1.5 / STEP, _COLUMNS * _ROWS).clip(0, len(areas) - 1)
    sheet = Image.new("RGB", (_COLUMNS * _TILE, _ROWS * _TILE + _FOOT))
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)

    def write(x: float, y: float, text: str, anchor: str, colour: str | tuple[int, ...] = "white") -> None:
        pen.text((x, y), text, colour, font, anchor, stroke_width=2, stroke_fill="black")

    for index, level in enumerate(levels.astype(int)):
        left, top = index % _COLUMNS * _TILE, index // _COLUMNS * _TILE
        sheet.paste(_tile(tooth.image[level], labels[level]), (left, top))
        write(left + 6, top + 6, f"{(level - apex) * STEP:.1f} mm from the apex", "lt")
        for name, (y, x) in _name_places(roots, level * STEP).items():
            write(left + x, top + y, name, "mm")
    left = 6
    for label, (name, colour) in _KEY.items():
        if (labels == label).any():
            write(left, sheet.height - _FOOT / 2, name, "lm", colour)
            left += 130
    write(
        sheet.width - 6, sheet.height - _FOOT / 2, f"Slices {SIDE * STEP:g} mm wide. Learnt from simulated teeth.", "rm"
    )
    return np.asarray(sheet)


def _tile(values: NDArray[np.float32], labels: NDArray[np.uint8]) -> Image.Image:
    grey = Image.fromarray((np.clip(values / 1.4, 0, 1) * 255).astype(np.uint8))
    tile = np.array(grey.resize((_TILE, _TILE), Image.Resampling.BICUBIC).convert("RGB"))
    labels = labels.repeat(_ZOOM, 0).repeat(_ZOOM, 1)
    near, nearer = (ndimage.maximum_filter(labels, size) for size in (7, 3))
    for label, (_, colour) in _KEY.items():
        tile[(near == label) & (nearer == 0)] = colour
    return Image.fromarray(tile)


def _name_places(roots: dict[str, Root], height: float) -> dict[str, NDArray[np.floating]]:
    """Just outside each root that reaches this height, in pixels of the tile."""
    centres = {name: root.at(np.array(height)) for name, root in roots.items()}
    places = {}
    for name, centre in centres.items():
        if roots[name].path[0, 0] - 1 < height < roots[name].path[-1, 0] + 1:
            outward = centre - np.mean(list(centres.values()), axis=0)
            place = centre + 3.4 * outward / max(np.linalg.norm(outward), 1e-6)
            places[name] = np.clip(place / STEP * _ZOOM, (32, 14), _TILE - 14)
    return places
