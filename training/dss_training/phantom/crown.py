"""The crown and pulp chamber, with their lesions and restorations."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.interpolate import PchipInterpolator

from dss_training.phantom.solid import LEVELS, Array

STAGES = ("E1", "E2", "D1", "D2", "D3")
SIDES = {"mesial": 1, "distal": -1}
MATERIALS = {"amalgam": 7.0, "composite": 2.2}

# Half sizes: width at the neck and at the contact, then the same for the bucco-lingual depth.
_SIZES = {
    "premolar": (2.5, 3.55, 3.8, 4.4),
    "upper_molar": (4.0, 5.1, 5.2, 5.7),
    "lower_molar": (4.5, 5.5, 4.4, 5.2),
}


@dataclass(frozen=True)
class Lesion:
    """A proximal lesion. Its depth runs from the midpoint of the chord across its mouth to its deepest point."""

    side: str
    stage: str
    depth_mm: float
    remaining_dentine_mm: float
    cavitated: bool


@dataclass(frozen=True, eq=False)
class Crown:
    """The tables of `Solid` that shape the tooth down to the furcation."""

    trunk: Array
    form: Array
    table: Array

    def at(self, column: int, z: float) -> float:
        return float(np.interp(z, LEVELS, self.trunk[:, column]))


def smoothstep(x: Array, start: float, end: float) -> Array:
    """0 at `start`, easing to 1 at `end`."""
    t = np.clip((x - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def make_crown(rng: Generator, kind: str, scale: float, furcation: float, fusion: float) -> Crown:
    neck_x, full_x, neck_y, full_y = np.array(_SIZES[kind]) * scale * np.repeat(rng.uniform(0.95, 1.05, 2), 2)
    neck_x *= rng.uniform(0.96, 1.04)
    molar = kind != "premolar"
    height = rng.uniform(7.3, 8.3) * scale
    contact = height * rng.uniform(0.5, 0.6)
    heights = [-17, -5, -0.6, 0.45 * contact, contact, height, 11]
    rising = neck_x + rng.uniform(0.58, 0.72) * (full_x - neck_x)
    half_x = PchipInterpolator(heights, [0.7 * neck_x, 0.93 * neck_x, neck_x, rising, full_x, 0.86 * full_x, 2])
    half_y = PchipInterpolator(heights, [0.7 * neck_y, 0.95 * neck_y, neck_y, full_y, 0.97 * full_y, 0.7 * full_y, 2])
    enamel = rng.uniform(1.05, 1.5) * np.sin(np.pi / 2 * np.clip(LEVELS / (1.1 * contact), 0, 1))
    share = smoothstep(LEVELS, 0.0, furcation - 1.2)

    wall = rng.uniform(1.8, 2.5) if molar else rng.uniform(1.75, 2.05)
    floor, horn = -rng.uniform(1.5, 2.4), rng.uniform(1.7, 2.9)
    narrowing = 1 - (rng.uniform(0.05, 0.25) if molar else 0.25) * smoothstep(LEVELS, 1.0, floor)
    chamber_x, chamber_y = max(neck_x - wall, 0.4) * narrowing, (neck_y - wall - 0.1) * narrowing
    skew = rng.uniform(0.05, 0.2) if kind == "upper_molar" else rng.uniform(-0.06, 0.06)
    form = [rng.uniform(0.72, 0.92) if molar else 0.97, skew, fusion, rng.uniform(1.4, 1.8), floor, horn]
    table = [
        height,
        full_x * rng.uniform(0.42, 0.52) * molar,
        full_y * rng.uniform(0.48, 0.58),
        rng.uniform(0.2, 0.5) if molar else rng.uniform(0.4, 0.6),
        rng.uniform(0.4, 0.8),
        rng.uniform(-0.08, 0.08) if molar else rng.uniform(0.0, 0.25),
        rng.uniform(1.1, 1.6),
    ]
    trunk = np.column_stack([half_x(LEVELS), half_y(LEVELS), enamel, share, chamber_x, chamber_y])
    return Crown(trunk, np.array([*form, rng.uniform(1.0, 1.9), rng.uniform(-0.005, 0.025) * molar]), np.array(table))


def make_lesion(rng: Generator, crown: Crown, side: str, stage: str, cavitated: bool | None) -> tuple[Lesion, Array]:
    """A lesion that starts just below the contact and heads for the pulp horn, and its row in `Solid.lesions`."""
    rank = STAGES.index(stage)
    z = crown.table[0] * rng.uniform(0.36, 0.46)
    mouth = rng.uniform(0.6, 0.95) + 0.13 * rank
    mouth_x = (crown.at(0, z - mouth) + crown.at(0, z + mouth)) / 2
    enamel = mouth_x - crown.at(0, z) + crown.at(2, z)
    to_pulp = mouth_x - crown.at(4, 1.0)
    slope = min(crown.form[5] - 0.3 - z, 0.0) / to_pulp
    borders = [0.25 * enamel, enamel / 2, *np.linspace(enamel, to_pulp, 4)]
    reach = borders[rank] + rng.uniform(0.1, 0.95) * (borders[rank + 1] - borders[rank])
    spread = mouth * rng.uniform(0.9, 1.15) + 0.25 * max(reach - enamel, 0)
    breadth = rng.uniform(1.3, 1.9) + 0.5 * reach
    if cavitated is None:
        cavitated = bool(rng.random() < (0.1, 0.25, 0.4, 0.7, 0.9)[rank])
    cavity = reach * rng.uniform(0.5, 0.95) * cavitated
    row = [SIDES[side], mouth_x, z, slope, enamel, reach, mouth, spread, breadth, rng.uniform(0.5, 0.85), cavity]
    stretch = float(np.hypot(1, slope))
    truth = Lesion(side, stage, float(reach * stretch), float((to_pulp - reach) * stretch), cavitated)
    return truth, np.array(row)


def make_filling(rng: Generator, crown: Crown, filling: str, density: float) -> list[list[float]]:
    """The rows in `Solid.fillings` of an "occlusal", "mesial", "distal", "mod", "access" or "crown" restoration."""
    width, height = crown.at(0, 4.0), crown.table[0]
    if filling == "crown":
        return [[0, 20, 20, rng.uniform(0.0, 0.8), rng.uniform(0.8, 1.5), density]]
    if filling == "access":
        return [[0, crown.at(4, 0) + 0.4, crown.at(5, 0) + 0.3, crown.form[4] + rng.uniform(0, 0.5), 20, density]]
    floor = max(height - rng.uniform(3.2, 4.6), crown.form[5] + 0.4)
    boxes = [[0, width * rng.uniform(0.4, 0.55), rng.uniform(1.0, 1.9), floor, 20, density]]
    for side, sign in SIDES.items():
        if filling in (side, "mod"):
            reach = width * rng.uniform(0.4, 0.55)
            boxes.append([sign * width, reach, rng.uniform(1.8, 2.8), rng.uniform(0.8, 2.2), 20, density])
            boxes.append([sign * width / 2, width / 2, 1.2, floor + rng.uniform(-0.3, 0.5), 20, density])
    return boxes
