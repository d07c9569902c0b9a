"""A second way of drawing teeth, flat-shaded, that shares nothing with the phantom."""

from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage


@dataclass
class Drawing:
    pixels: np.ndarray
    spacing: float
    teeth: list
    """The centre of each crown, in pixels."""
    surfaces: list
    """(x, y, depth in millimetres or 0) for each proximal surface."""


def draw(seed, *, depths=None, count=None, bone=None, notch=None, index=False, lean=4.0, touching=None):
    rng = np.random.default_rng(seed)
    chances = rng.random(4)
    count = count or int(rng.integers(1, 4))
    bone = chances[0] < 0.6 if bone is None else bone
    touching = chances[1] < 0.3 if touching is None else touching
    spacing, fine = rng.uniform(0.04, 0.11), 0.025
    widths, gap = rng.uniform(7, 11.5, count), 0.0 if touching else rng.uniform(0.6, 3)
    size = np.array([widths.sum() + gap * count + rng.uniform(4, 12), rng.uniform(22, 32)])
    black, dentine = rng.uniform(0, 35), rng.uniform(110, 190)
    enamel = dentine + rng.uniform(25, 60) * (chances[2] < 0.75)
    canvas = Image.new("F", tuple((size / fine).astype(int)), black)
    pen, top, tall = ImageDraw.Draw(canvas), rng.uniform(4.5, 6.5), rng.uniform(7.5, 9.5)
    if bone:
        crest = (top + tall + rng.uniform(0.3, 3)) / fine
        pen.rectangle((0, crest, *canvas.size), black + (dentine - black) * rng.uniform(0.4, 1.1))
    if index:
        pen.rectangle(np.array([0.8, 1, 10.8, 2]).__truediv__(fine).tolist(), 255)
    teeth, surfaces, turn = [], [], np.linspace(0, 2 * np.pi, 200)
    power, rooted, pulp = rng.uniform(2.3, 5), bone or chances[3] < 0.7, rng.random() < 0.6
    lefts = (size[0] - widths.sum() - gap * (count - 1)) / 2 + np.cumsum(widths + gap) - widths - gap
    for number, (left, width) in enumerate(zip(lefts, widths, strict=True)):
        centre = left + width / 2 + 1j * (top + tall / 2 + rng.normal(0, 0.25))
        spin = np.exp(1j * np.radians(rng.normal(0, lean)))

        def shape(points, grey, target=pen, centre=centre, spin=spin):
            placed = (centre + spin * np.asarray(points)) / fine
            target.polygon(list(zip(placed.real, placed.imag, strict=True)), grey)

        def oval(a, b, power=2.0):
            x, y = (np.sign(v) * np.abs(v) ** (2 / power) for v in (np.cos(turn), np.sin(turn)))
            return a * x + 1j * b * y

        neck, rim = width * rng.uniform(0.3, 0.4), rng.uniform(0.9, 1.4)
        crown = oval(width / 2, tall / 2, power)
        shape(crown, enamel)
        if rooted:
            shape([-neck + 2j, neck + 2j, neck * 0.4 + 16j, -neck * 0.4 + 16j], dentine)
        shape(oval(width / 2 - rim, tall / 2 - rim, power), dentine)
        if pulp:
            shape(oval(max(width / 2 - 3.6, 0.4), 2.2) + 2.5j * rooted, black + 0.45 * (dentine - black))
        teeth.append((centre.real / spacing, centre.imag / spacing))
        for sign in (-1, 1):
            depth = rng.uniform(0.5, 2.9) * (rng.random() < 0.45)
            depth = depth if depths is None else depths[2 * number + (sign > 0)]
            y, half = rng.uniform(-0.5, 1.0), rng.uniform(0.6, 1.1) + 0.2 * depth
            walls = width / 2 * (1 - (np.abs([y - half, y + half]) / (tall / 2)) ** power) ** (1 / power)
            mouth = sign * walls.mean() + 1j * y
            hollow, pointed, fade = (
                rng.random() < 0.5 if notch is None else notch,
                rng.random() < 0.4,
                rng.uniform(0.4, 0.7),
            )
            if depth:
                wedge = [sign - 1j * half, -1j * half, -sign * depth, 1j * half, sign + 1j * half]
                spot = Image.new("L", canvas.size)
                shape(mouth + (np.array(wedge) if pointed else oval(depth, half)), 255, ImageDraw.Draw(spot))
                own = Image.new("L", canvas.size)
                shape(crown, 255, ImageDraw.Draw(own))
                spot = Image.composite(spot, own, own)
                canvas.paste(black + (dentine - black) * fade * (not hollow), mask=spot)
            place = (centre + spin * mouth) / spacing
            surfaces.append((place.real, place.imag, depth))
    small = np.asarray(canvas.resize(tuple((size / spacing).round().astype(int)), Image.Resampling.BOX))
    pixels = ndimage.gaussian_filter(small, rng.uniform(0, 1.5)) + rng.normal(0, rng.uniform(0, 7), small.shape)
    return Drawing((pixels.clip(0, 255).round() / 255).astype(np.float32), spacing, teeth, surfaces)


@pytest.fixture(name="draw")
def draw_fixture():
    return draw
