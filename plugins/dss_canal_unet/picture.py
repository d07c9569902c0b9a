"""A sheet for the chairside: the chamber floor with its orifices, cross-sections, and a section along each canal."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from dss_canal_unet.segment import SECTION_MM, Points, Segmentation, sample
from dss_canal_unet.tracing import TracedCanal, bow

_SIDE, _FOOT = 240, 26
_COLUMNS = 4
_FLOOR_MM, _ACROSS_MM = 11.0, 16.0
_PIXELS_A_MM = 16
_CANAL, _MB2 = (86, 180, 233), (255, 160, 0)
_WHITE_GREY = 1.45
_ORIFICE_MM = 3
"""An orifice this far below a section is still ringed in it."""
_LABEL = np.array([18, 10])
"""Half its width and height."""
_AROUND = np.array([(np.cos(turn), np.sin(turn)) for turn in np.radians(range(0, 360, 20))])


class _Panel:
    def __init__(self, tooth: Segmentation, points: Points, title: str) -> None:
        grey = (sample(tooth.sections.image, points) / _WHITE_GREY).clip(0, 1) * 255
        self.image = Image.fromarray(grey.astype(np.uint8)).convert("RGB")
        self.pen = ImageDraw.Draw(self.image)
        self.write((6, 6), title, "lt")

    def write(self, place: tuple[float, ...], text: str, anchor: str, colour: tuple[int, ...] = (255,) * 3) -> None:
        font = ImageFont.load_default(13)
        self.pen.text((place[0], place[1]), text, colour, font, anchor, stroke_width=2, stroke_fill="black")


def draw(
    tooth: Segmentation, canals: dict[str, TracedCanal], captions: list[str], mb2: str, sides: bool
) -> NDArray[np.uint8]:
    """Canals are ringed or pointed at, and never painted over.

    `mb2` says where that canal's orifice lies, and `sides` whether to label the tooth's sides.
    """
    floor = float(np.median([canal.path[-1, 0] for canal in canals.values()])) - SECTION_MM
    apex = np.median([canal.path[0, 0] for canal in canals.values()])
    top = "the chamber floor" if len(canals) > 1 else "the neck"
    across = [_across(tooth, canals, floor, _FLOOR_MM, sides, f"{'Orifices on' if len(canals) > 1 else 'At'} {top}")]
    across[0].write((6, _SIDE - 6), mb2, "lb", _MB2)
    for depth in np.array([0.25, 0.5, 0.75]) * (floor - apex):
        across.append(_across(tooth, canals, floor - depth, _ACROSS_MM, sides, f"{depth:.1f} mm from {top}"))
    views = []
    for (name, canal), caption in zip(canals.items(), captions, strict=True):
        bend = bow(canal.path)[1][1:]
        bend = bend / np.linalg.norm(bend) if bend.any() else np.array([1.0, 0.0])
        views.append((name, bend, f"{name}: {caption}"))
        if 2 * len(canals) <= _COLUMNS:
            views.append((name, bend[::-1] * (1, -1), f"{name}: at right angles"))
    width = _SIDE * _COLUMNS // len(views)
    along = [_along(tooth, canals[name], bend, title, _colour(name), width) for name, bend, title in views]
    sheet = Image.new("RGB", (_SIDE * _COLUMNS, _SIDE + along[0].image.height + _FOOT))
    for index, panel in enumerate(across):
        sheet.paste(panel.image, (index * _SIDE, 0))
    for index, panel in enumerate(along):
        sheet.paste(panel.image, (index * width, _SIDE + 2))
    foot = (
        "Below: a curved section along each canal, with its length between the marks and its curvature. "
        "Each ring is 1 mm wide. Learnt from simulated teeth."
    )
    ImageDraw.Draw(sheet).text((6, sheet.height - _FOOT / 2), foot, "white", ImageFont.load_default(13), "lm")
    return np.asarray(sheet)


def _colour(name: str) -> tuple[int, ...]:
    return _MB2 if name == "MB2" else _CANAL


def _across(
    tooth: Segmentation, canals: dict[str, TracedCanal], height: float, field: float, sides: bool, title: str
) -> _Panel:
    """A cross-section as seen from the crown, if the file says how the volume lies."""
    grid = tooth.sections.scan.grid
    mirrored = grid is not None and np.linalg.det(grid.affine) > 0
    scale = np.array([1, -1 if mirrored else 1]) * _SIDE / field
    centres = {name: canal.at(np.array(height)) for name, canal in canals.items()}
    middle = (np.min(list(centres.values()), axis=0) + np.max(list(centres.values()), axis=0)) / 2
    plane = middle + (np.moveaxis(np.indices((_SIDE, _SIDE)), 0, -1) - _SIDE / 2) / scale
    panel = _Panel(tooth, np.dstack([np.full((_SIDE, _SIDE), height), plane]), title)
    places = {
        name: ((centre - middle) * scale)[::-1]
        for name, centre in centres.items()
        if canals[name].path[0, 0] <= height <= canals[name].path[-1, 0] + _ORIFICE_MM
    }
    taken, radius = list(places.values()), scale[0] / 2
    for side in ("buccal", "mesial") if sides else ():
        if (direction := tooth.sections.direction(side)) is not None:
            towards = (direction * np.sign(scale))[::-1] * (_SIDE / 2 - 30)
            taken.append(towards)
            panel.write(tuple(taken[-1] + _SIDE / 2), side, "mm")
    for name, place in places.items():
        panel.pen.circle(tuple(place + _SIDE / 2), radius, outline=_colour(name))
        if len(canals) > 1:
            taken.append(_clear_of(taken, place + _AROUND * (radius + _LABEL)))
            panel.write(tuple(taken[-1] + _SIDE / 2), name, "mm", _colour(name))
    return panel


def _clear_of(taken: list[Points], choices: Points) -> Points:
    """The place for a label that is least crowded by rings and other labels."""
    gaps = np.linalg.norm((choices[:, None] - np.array(taken)) / _LABEL, axis=-1)
    return choices[np.exp(-gaps).sum(axis=1).argmin()]


def _along(
    tooth: Segmentation, canal: TracedCanal, way: Points, title: str, colour: tuple[int, ...], width: int
) -> _Panel:
    """A surface that holds the canal and spreads from it along `way`. An upper tooth has its crown at the bottom."""
    heights = np.arange(0, (len(tooth.pulp) - 1) * SECTION_MM, 1 / _PIXELS_A_MM)
    heights = heights if tooth.sections.tooth.details.get("jaw") == "upper" else heights[::-1]
    centres = canal.at(heights)
    shifts = centres @ way - np.mean(canal.path[:, 1:] @ way)
    offsets = (np.arange(width - 2) - width / 2) / _PIXELS_A_MM - shifts[:, None]
    plane = centres[:, None] + offsets[..., None] * way
    panel = _Panel(tooth, np.dstack([np.broadcast_to(heights[:, None], offsets.shape), plane]), title)
    for end in canal.path[[0, -1], 0]:
        y = int(abs(heights - end).argmin())
        x = width / 2 + shifts[y] * _PIXELS_A_MM
        for side in (-1, 1):
            panel.pen.line([(x + 10 * side, y), (x + 24 * side, y)], colour, 2)
    return panel
