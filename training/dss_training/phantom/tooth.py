"""A seeded tooth and the truth about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from dss_training.phantom.crown import MATERIALS, SIDES, Crown, Lesion, make_crown, make_filling, make_lesion
from dss_training.phantom.roots import (
    LABELS,
    PLANS,
    VERTUCCI,
    Canal,
    Crack,
    Plan,
    Root,
    make_canals,
    make_crack,
    make_isthmus,
    make_rod,
    make_root,
)
from dss_training.phantom.solid import LEVELS, Array, Solid

KINDS = ("premolar", "upper_molar", "lower_molar")
T = TypeVar("T")
Tube = tuple[Array, int, float]
"""A capsule per level, its label and its density."""


@dataclass(frozen=True, eq=False)
class Tooth:
    """Lengths are millimetres; x is mesial, y buccal and z occlusal, with z = 0 at the neck."""

    kind: str
    roots: tuple[Root, ...]
    canals: tuple[Canal, ...]
    vertucci: Mapping[str, str]
    """The canal type of each root, by its name."""
    lesions: tuple[Lesion, ...]
    filling: str | None
    filled_canals: tuple[str, ...]
    post: bool
    crack: Crack | None
    solid: Solid

    @property
    def root_filled(self) -> bool:
        return bool(self.filled_canals)

    @property
    def mb2_width_mm(self) -> float | None:
        return next((canal.width_mm for canal in self.canals if canal.name == "MB2"), None)

    @property
    def mb2(self) -> bool:
        return self.mb2_width_mm is not None

    @property
    def mb2_joins(self) -> bool:
        """Whether MB2 ends in MB1 and not at a foramen of its own."""
        return self.mb2 and not VERTUCCI[self.vertucci["MB"]][2]

    @property
    def apex(self) -> float:
        return min(root.apex for root in self.roots)

    @property
    def height(self) -> float:
        return float(self.solid.table[0])

    @property
    def width(self) -> float:
        """From one contact point to the other."""
        return 2 * float(self.solid.trunk[:, 0].max())

    def corners(self) -> Array:
        """The eight corners of a box that holds the tooth."""
        capsules = self.solid.roots[self.apex < LEVELS]
        centres, radii = capsules[..., :4].reshape(-1, 2), capsules[..., 4:].reshape(-1, 1)
        crown = self.solid.trunk[:, :2].max(axis=0) + np.array([0, 0.5])
        low, high = np.minimum((centres - radii).min(axis=0), -crown), np.maximum((centres + radii).max(axis=0), crown)
        return np.array(
            [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (self.apex, self.height)]
        )


def make_tooth(
    seed: int,
    kind: str | None = None,
    *,
    scale: float | None = None,
    fused: bool | None = None,
    mb2: bool | None = None,
    mb2_width: float | None = None,
    vertucci: str | None = None,
    caries: Mapping[str, str] | None = None,
    cavitated: bool | None = None,
    filling: str | None = None,
    material: str | None = None,
    root_filled: bool = False,
    post: bool = False,
    crack_width: float = 0.0,
    crack_degrees: float | None = None,
    crack_complete: bool | None = None,
) -> Tooth:
    """A tooth whose anatomy is drawn from `seed` wherever it is not given. It is sound and untreated unless told.

    `vertucci` and `mb2` set the canals of the first root (MB in an upper molar). `caries` maps "mesial" or "distal" to
    a stage. `filling` is "occlusal", "mesial", "distal", "mod" or "crown", and `material` "amalgam" or "composite".
    Disease and treatment never change a seed's anatomy.
    """
    shape, pulp, decay, repair, fracture = np.random.default_rng(seed).spawn(5)
    drawn = KINDS[shape.integers(3)], shape.uniform(0.88, 1.1), shape.random() < 0.2
    kind, scale, fused = kind or drawn[0], scale or drawn[1], drawn[2] if fused is None else fused
    forked = kind == "premolar" and shape.random() < 0.25 and vertucci is None
    plans = PLANS["forked_premolar" if forked else kind]
    spread, fusion = (shape.uniform(0.6, 0.85), 1.6) if fused else (shape.uniform(0.92, 1.25), shape.uniform(0.3, 0.9))
    crown = make_crown(shape, kind, scale, -shape.uniform(3.2, 5.0) - 2 * (kind == "premolar"), fusion)
    curve = shape.uniform(0, 1.6)
    roots = [make_root(shape, plan, scale, spread, curve) for plan in plans]

    if mb2_width is not None:
        mb2 = True
    types = {plan.name: _canal_type(pulp, plan, None if i else mb2) for i, plan in enumerate(plans)}
    if vertucci:
        types[plans[0].name] = vertucci
    canals, isthmuses = [], []
    for plan, root in zip(plans, roots, strict=True):
        own = make_canals(pulp, plan, root, crown, types[plan.name], mb2_width if plan.name == "MB" else None)
        canals += own
        if len(own) == 2 and pulp.random() < 0.5:
            isthmuses.append((make_isthmus(pulp, root, *own), LABELS["isthmus"], 0.0))

    filled = [canal for canal in canals if (root_filled or post) and (canal.name != "MB2" or repair.random() < 0.4)]
    tubes = [(canal.capsule, LABELS[canal.name], 0.0) for canal in canals]
    tubes += _rods(repair, crown, roots, filled, post) + isthmuses
    density = MATERIALS[material or repair.choice(list(MATERIALS))] * repair.uniform(0.85, 1.2)
    boxes = make_filling(repair, crown, "access", repair.uniform(1.1, 2.4)) if filled else []
    boxes += make_filling(repair, crown, filling, density) if filling else []
    lesions = [make_lesion(decay, crown, side, caries[side], cavitated) for side in SIDES if caries and side in caries]

    crack, crack_table = None, np.zeros((len(LEVELS), 8))
    if crack_width:
        index = int(fracture.integers(len(roots)))
        canal = next(canal for canal in canals if canal.root == roots[index].name)
        crack, crack_table = make_crack(
            fracture, roots[index], index, canal, crack_width, crack_degrees, crack_complete
        )
    solid = Solid(
        crown.trunk,
        crown.form,
        crown.table,
        np.concatenate([root.capsules for root in roots], axis=1),
        np.stack([tube[0] for tube in tubes], axis=1),
        np.array([tube[1:] for tube in tubes], float),
        crack_table,
        np.array([row for _, row in lesions], float).reshape(-1, 11),
        np.array(boxes, float).reshape(-1, 6),
    )
    truths, names = tuple(truth for truth, _ in lesions), tuple(canal.name for canal in filled)
    return Tooth(kind, tuple(roots), tuple(canals), types, truths, filling, names, post, crack, solid)


def given(value: T | None, drawn: T) -> T:
    """An override, or else what was drawn. Drawing either way keeps the rest of a seed's draws the same."""
    return drawn if value is None else value


def _canal_type(rng: Generator, plan: Plan, two: bool | None) -> str:
    chance, kind = rng.random(), rng.choice(["II", "III", "IV", "V", "VI"], p=[0.41, 0.04, 0.43, 0.07, 0.05])
    return str(kind) if len(plan.canals) == 2 and (chance < plan.two_canals if two is None else two) else "I"


def _rods(rng: Generator, crown: Crown, roots: list[Root], filled: list[Canal], post: bool) -> list[Tube]:
    """Gutta-percha in each filled canal, and a post in the widest."""
    apex = {root.name: root.apex for root in roots}
    density, taper, top = rng.uniform(2.5, 5.5), rng.uniform(0.04, 0.08), crown.form[4] + 1
    rods = []
    for canal in filled:
        start = apex[canal.root] + rng.uniform(0.3, 2.0)
        rod = make_rod(canal, start, top, max(0.45 * canal.width_mm, 0.13), taper)
        rods.append((rod, LABELS[canal.name], density))
    if post:
        canal = max(filled, key=lambda canal: canal.width_mm)
        rod = make_rod(canal, apex[canal.root] * rng.uniform(0.5, 0.7), top, rng.uniform(0.4, 0.6), 0.05)
        rods.append((rod, LABELS[canal.name], rng.uniform(5, 9)))
    return rods
