"""What a dentist did with a film, as a visit file writes it."""

from collections.abc import Mapping
from typing import Any

from dss.errors import InputError
from dss.model.visit import PlacedMark, Review
from dss.scans.options import read_yes_no
from dss.yaml_reader import as_number, name_of

REVIEW_KEYS = ("dismissed", "added", "crop", "earlier")
MAX_MARKS = 100
"""Dismissed, and added, on one film."""


def read_review(given: Mapping[str, Any]) -> Review:
    """Read the `REVIEW_KEYS` of one entry of `images`."""
    crop = _numbers(given["crop"], "crop", (4,)) if given.get("crop") else None
    if crop and not (0 <= crop[0] < crop[2] and 0 <= crop[1] < crop[3]):
        raise InputError("crop is the part to keep, as [left, top, right, bottom] in pixels")
    earlier = read_yes_no("earlier", str(given.get("earlier") or ""))
    return Review(_marks(given, "dismissed", (4,)), _marks(given, "added", (2, 4)), crop, earlier)


def _marks(given: Mapping[str, Any], name: str, counts: tuple[int, ...]) -> tuple[PlacedMark, ...]:
    items = given.get(name) or []
    if not isinstance(items, list | tuple) or any(
        not isinstance(i, Mapping) or set(i) != {"kind", "at"} for i in items
    ):
        raise InputError(f"{name} is a list of marks such as {{kind: caries, at: [400, 120, 460, 190]}}")
    if len(items) > MAX_MARKS:
        raise InputError(f"{name} lists more than the limit of {MAX_MARKS} marks")
    return tuple(
        PlacedMark(name_of(str(item["kind"])), _numbers(item["at"], f"at in {name}", counts)) for item in items
    )


def _numbers(node: object, name: str, counts: tuple[int, ...]) -> tuple[float, ...]:
    if not isinstance(node, list | tuple) or len(node) not in counts:
        raise InputError(f"{name} takes a list of {' or '.join(map(str, counts))} numbers")
    return tuple(as_number(str(number)) for number in node)
