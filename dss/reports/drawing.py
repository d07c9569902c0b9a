"""Drawing outlines, labels that never overlap, and a key."""

import itertools
import math
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from dss.host.geometry import Point, centre, padded, shared_area
from dss.model.finding import Box, Finding

SIDES = (900, 2048)
"""The picture's longer side is brought within these."""
TEXT = "#e8e8e8"
TINT_OPACITY = 70
"""Out of 255, where a heat map is 1."""
_CLOCK_FACE = (12, 6, 3, 9, 1, 11, 5, 7, 2, 10, 4, 8)
"""The directions in which a place for a label is sought."""


class KeyRow(NamedTuple):
    """Text after a lettered disc, after a stroke of its colour, or by itself."""

    text: str
    colour: str = ""
    letter: str = ""
    dashed: bool = False


class Canvas:
    """A radiograph to draw on. Findings are given in the radiograph's own pixels."""

    def __init__(self, pixels: NDArray[np.float32], crop: Sequence[float] | None = None, text: float = 1) -> None:
        """Only the part in `crop` is given back. `text` enlarges the labels."""
        self._scale = float(np.clip(max(pixels.shape), *SIDES)) / max(pixels.shape)
        size = (max(1, round(pixels.shape[1] * self._scale)), max(1, round(pixels.shape[0] * self._scale)))
        self._picture = Image.fromarray((pixels * 255).astype(np.uint8)).resize(size).convert("RGB")
        self._draw = ImageDraw.Draw(self._picture)
        self._em = round(text * _text_size(size[0]))
        self._font = ImageFont.load_default(self._em)
        self._occupied: list[Box] = []
        edges = np.minimum(np.multiply(crop, self._scale), size * 2).astype(int).tolist() if crop else (0, 0, *size)
        self._kept: Box = (edges[0], edges[1], max(edges[2], edges[0] + 1), max(edges[3], edges[1] + 1))

    def picture(self) -> Image.Image:
        return self._picture.crop(self._kept)

    def tint(self, finding: Finding, heat: NDArray[np.float32], colour: str) -> None:
        """Show a heat map of the whole picture, inside the finding's box only."""
        size = self._picture.size
        x0, y0, x1, y1 = np.clip(self._scaled(finding.box), 0, size * 2).astype(int).tolist()
        if x0 < x1 and y0 < y1:
            alpha = Image.fromarray((heat.clip(0, 1) * TINT_OPACITY).astype(np.uint8))
            part = np.minimum(np.multiply((x0, y0, x1, y1), alpha.size * 2) / (size * 2), alpha.size * 2)
            self._picture.paste(
                colour, (x0, y0), alpha.resize((x1 - x0, y1 - y0), Image.Resampling.BILINEAR, tuple(part))
            )

    def outline(self, finding: Finding, colour: str, weight: int, dashed: bool = False) -> None:
        points = self._corners(finding)
        _line(self._draw, points + points[: len(points) > 2], colour, round(weight * self._em / 16), dashed)

    def keep_clear(self, finding: Finding) -> None:
        """Put no label over this finding."""
        if not self._is_large(finding):
            self._occupied.append(self._scaled(finding.box))

    def number(self, finding: Finding, number: str, colour: str) -> None:
        if not self._is_kept(finding):
            return
        width = max(1.4 * self._em, self._font.getlength(number))
        spot = self._free_spot(centre(self._scaled(finding.box)), width, self._em)
        self._draw.text(centre(spot), number, colour, self._font, "mm", stroke_width=2, stroke_fill="black")

    def letter(self, finding: Finding, letter: str, colour: str) -> None:
        """A letter on a coloured disc beside the finding, joined to it by a line."""
        if not self._is_kept(finding):
            return
        box = self._scaled(finding.box)
        start = (box[0] + self._em, box[1] + self._em) if self._is_large(finding) else centre(box)
        spot = self._free_spot(start, (0.8 + 0.6 * len(letter)) * self._em, 1.4 * self._em)
        x, y = centre(spot)
        edge = (min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3]))
        if len(finding.outline) > 1:
            edge = min(self._corners(finding), key=lambda point: math.dist(point, (x, y)))
        self._draw.line([(x, y), edge], colour, 2)
        _disc(self._draw, spot, letter, colour, self._font)

    def under(self, left: str, middle: str, right: str) -> Image.Image:
        """The picture below a line with these words."""
        picture = self.picture()
        page = Image.new("RGB", (max(picture.width, SIDES[0]), 2 * self._em + picture.height))
        page.paste(picture, ((page.width - picture.width) // 2, 2 * self._em))
        places = ((self._em / 2, "lm"), (page.width / 2, "mm"), (page.width - self._em / 2, "rm"))
        for text, (x, anchor) in zip((left, middle, right), places, strict=True):
            ImageDraw.Draw(page).text((x, self._em), text, TEXT, self._font, anchor)
        return page

    def _free_spot(self, near: Point, width: float, height: float) -> Box:
        """Take the nearest place for a label that is inside the picture and covers no mark and no other label."""
        left, top, right, bottom = self._kept
        x, y = min(max(near[0], left), right), min(max(near[1], top), bottom)
        first = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        for ring, hour in itertools.product(range(40), _CLOCK_FACE):
            dx, dy = (ring * self._em / 2 * each(hour * math.pi / 6) for each in (math.sin, math.cos))
            spot = (first[0] + dx, first[1] - dy, first[2] + dx, first[3] - dy)
            spaced = padded(spot, 3)
            inside = spot[0] >= left and spot[1] >= top and spot[2] <= right and spot[3] <= bottom
            if inside and not any(shared_area(spaced, other) for other in self._occupied):
                self._occupied.append(spot)
                return spot
        return first

    def _is_kept(self, finding: Finding) -> bool:
        return shared_area(padded(self._scaled(finding.box), 1), self._kept) > 0

    def _is_large(self, finding: Finding) -> bool:
        x0, y0, x1, y1 = self._scaled(finding.box)
        return min(x1 - x0, y1 - y0) > min(self._picture.size) / 2

    def _corners(self, finding: Finding) -> list[tuple[float, float]]:
        x0, y0, x1, y1 = finding.box
        corners = finding.outline if len(finding.outline) > 1 else [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        return [(float(x) * self._scale, float(y) * self._scale) for x, y in corners]

    def _scaled(self, box: Box) -> Box:
        x0, y0, x1, y1 = (float(edge) * self._scale for edge in box)
        return x0, y0, x1, y1


def with_key(parts: Sequence[Image.Image], rows: Sequence[KeyRow]) -> Image.Image:
    """The parts one below another, and the key below them."""
    width = max(SIDES[0], *(part.width for part in parts))
    parts = [*parts, _key(rows, width)]
    page = Image.new("RGB", (width, sum(part.height for part in parts)))
    for part, top in zip(parts, itertools.accumulate((part.height for part in parts), initial=0), strict=False):
        page.paste(part, (0, top))
    return page


def _key(rows: Sequence[KeyRow], width: int) -> Image.Image:
    """Each mark has a line or more to itself, and the colours follow side by side."""
    em = _text_size(width)
    font, pitch, indent = ImageFont.load_default(em), round(1.6 * em), 3 * em
    placed: list[tuple[float, int, KeyRow]] = []
    x, line = float(width), -1
    for row in rows:
        if row.letter or not row.colour:
            for n, text in enumerate(textwrap.wrap(row.text, int((width - indent) / (0.55 * em)), max_lines=3)):
                line, x = line + 1, width
                placed.append((0, line, KeyRow(text) if n else row._replace(text=text)))
        else:
            length = indent + font.getlength(row.text)
            x, line = (0, line + 1) if x + length > width else (x, line)
            placed.append((x, line, row))
            x += length
    key = Image.new("RGB", (width, (line + 1) * pitch + em))
    draw = ImageDraw.Draw(key)
    for x, line, row in placed:
        y = (line + 0.5) * pitch + em / 2
        if row.letter:
            _disc(
                draw,
                (0.9 * em, y - 0.7 * em, (1.7 + 0.6 * len(row.letter)) * em, y + 0.7 * em),
                row.letter,
                row.colour,
                font,
            )
        elif row.colour:
            _line(draw, [(x + 0.9 * em, y), (x + 2.6 * em, y)], row.colour, 3, row.dashed)
        draw.text((x + indent, y), row.text, TEXT, font, "lm")
    return key


def _text_size(width: int) -> int:
    return max(16, round(width / 85))


def _disc(draw: ImageDraw.ImageDraw, box: Box, letter: str, colour: str, font: Any) -> None:
    draw.rounded_rectangle(box, (box[3] - box[1]) / 2, colour, "black")
    draw.text(centre(box), letter, "black", font, "mm", stroke_width=0.4)


def _line(draw: ImageDraw.ImageDraw, points: Sequence[Point], colour: str, weight: int, dashed: bool) -> None:
    if not dashed:
        draw.line(list(points), colour, weight, joint="curve")
        return
    along = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    stops = np.arange(0, min(along[-1], 4 * SIDES[1]), 2 + 2 * weight)
    x, y = (np.interp(stops, along, axis).tolist() for axis in np.transpose(points))
    for n in range(0, len(stops) - 1, 2):
        draw.line([(x[n], y[n]), (x[n + 1], y[n + 1])], colour, weight)
