"""The names of a tooth's canals. Where the sides of the tooth are not known, the canals are numbered."""

import numpy as np

from dss import ToothSections
from dss_canal_unet.roots import RootPath
from dss_canal_unet.segment import Points
from dss_canal_unet.tracing import TracedCanal

_ROOTS_APART_MM = 2.5
"""A lower molar's mesial and distal canals are at least this far apart."""
_ACROSS_ARCH = np.cos(np.radians(45))


def by_root(canals: list[TracedCanal], roots: dict[str, RootPath]) -> dict[str, list[TracedCanal]]:
    owners = [min(roots, key=lambda name: canal.distance_to(roots[name].path)) for canal in canals]
    return {name: [canal for canal, owner in zip(canals, owners, strict=True) if owner == name] for name in roots}


def name_upper_molar(canals: list[TracedCanal], roots: dict[str, RootPath]) -> dict[str, TracedCanal]:
    """Within a root the canals are numbered from buccal to palatal."""
    palatal = roots["P"].path[-1, 1:] - (roots["MB"].path[-1, 1:] + roots["DB"].path[-1, 1:]) / 2
    named = {}
    for root, own in by_root(canals, roots).items():
        for number, canal in enumerate(_in_order(own, palatal), 1):
            named[f"{root}{number}" if number > 1 or root == "MB" else root] = canal
    return named


def name_canals(canals: list[TracedCanal], sections: ToothSections) -> dict[str, TracedCanal]:
    """Of any tooth but an upper molar with three roots."""
    if len(canals) == 1:
        return {"single": canals[0]}
    buccal, mesial = sections.direction("buccal"), sections.direction("mesial")
    lower = sections.tooth.details.get("jaw") == "lower"
    if lower and mesial is not None and (named := _name_lower_molar(canals, buccal, mesial)):
        return named
    if buccal is not None and len(canals) == 2 and sections.tooth.details.get("tooth_type") != "molar":
        # A mesial and a distal canal can wind round each other in fused roots, so the orifices count too.
        between = np.subtract(*_places(canals)), canals[0].path[-1, 1:] - canals[1].path[-1, 1:]
        if all(abs(way @ buccal) >= _ACROSS_ARCH * np.linalg.norm(way) for way in between):
            return dict(zip(("B", "L" if lower else "P"), _in_order(canals, -buccal), strict=True))
    return _numbered(canals)


def _name_lower_molar(canals: list[TracedCanal], buccal: Points | None, mesial: Points) -> dict[str, TracedCanal]:
    """Where the buccal side is not known, the canals of each root are numbered."""
    ordered = _in_order(canals, -mesial)
    gaps = -np.diff(_places(ordered) @ mesial)
    split = int(gaps.argmax()) + 1
    if gaps.max() < _ROOTS_APART_MM or split > 3 or len(canals) - split > 3:
        return {}
    inwards = mesial[::-1] * (1, -1) if buccal is None else -buccal
    named: dict[str, TracedCanal] = {}
    for root, own in (("M", ordered[:split]), ("D", ordered[split:])):
        sides = ([""], "12", "123") if buccal is None else ([""], "BL", "BML")
        named |= {root + side: canal for side, canal in zip(sides[len(own) - 1], _in_order(own, inwards), strict=True)}
    return named


def _numbered(canals: list[TracedCanal]) -> dict[str, TracedCanal]:
    return {str(number): canal for number, canal in enumerate(_in_order(canals, np.array([0.3, 1])), 1)}


def _places(canals: list[TracedCanal]) -> Points:
    """Where the canals are, at the height of the middle of the shortest."""
    height = min(canals, key=lambda canal: len(canal.own)).own[:, 0].mean()
    return np.array([canal.at(height) for canal in canals])


def _in_order(canals: list[TracedCanal], direction: Points) -> list[TracedCanal]:
    return [canals[index] for index in np.argsort(_places(canals) @ direction)] if canals else []
