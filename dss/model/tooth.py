"""Tooth numbers in FDI, Universal and Palmer notation."""

import os
import re
from dataclasses import dataclass

from dss.errors import InputError, suggest

NOTATION_NAMES = {"fdi": "FDI", "universal": "Universal", "palmer": "Palmer"}
NOTATIONS = tuple(NOTATION_NAMES)
JAWS = ("upper", "lower")
TOOTH_TYPES = ("incisor", "canine", "premolar", "molar")

_QUADRANTS = {"ur": "upper right", "ul": "upper left", "ll": "lower left", "lr": "lower right"}
_FRONT = ("central incisor", "lateral incisor", "canine")
_PERMANENT = (*_FRONT, "first premolar", "second premolar", "first molar", "second molar", "third molar")
_PRIMARY = (*_FRONT, "first molar", "second molar")


@dataclass(frozen=True)
class Tooth:
    fdi: str
    universal: str
    palmer: str
    name: str
    dentition: str
    jaw: str
    type: str

    @property
    def side(self) -> str:
        """The patient's `left` or `right`."""
        return self.name.split()[1]

    def number(self, notation: str) -> str:
        """In one of `NOTATIONS`; by default in FDI."""
        return str(getattr(self, notation or "fdi"))

    def written(self, notation: str) -> str:
        """The number in a form that cannot be misread: "FDI 46", "Universal 30" or "LR6"."""
        return f"{NOTATION_NAMES[notation or 'fdi']} {self.number(notation)}".removeprefix("Palmer ")

    def __str__(self) -> str:
        return f"{self.name} (FDI {self.fdi}, Universal {self.universal}, {self.palmer})"


def _tooth(quadrant: int, position: int, primary: bool) -> Tooth:
    """Universal numbers run clockwise round the chart, so they count towards the midline in quadrants 0 and 2."""
    names, (side, words) = _PRIMARY if primary else _PERMANENT, list(_QUADRANTS.items())[quadrant]
    count = quadrant * len(names) + (position if quadrant % 2 else len(names) - 1 - position)
    return Tooth(
        fdi=f"{quadrant + (5 if primary else 1)}{position + 1}",
        universal=chr(ord("A") + count) if primary else str(count + 1),
        palmer=side.upper() + ("ABCDE"[position] if primary else str(position + 1)),
        name=f"{words} {'primary ' if primary else ''}{names[position]}",
        dentition="primary" if primary else "permanent",
        jaw=words.split()[0],
        type=names[position].split()[-1],
    )


TEETH = tuple(_tooth(q, p, primary) for primary in (False, True) for q in range(4) for p in range(5 if primary else 8))
BY_FDI = {tooth.fdi: tooth for tooth in TEETH}
_INDEX = {notation: {getattr(tooth, notation).lower(): tooth for tooth in TEETH} for notation in NOTATIONS}
_WRITTEN = re.compile(r"(fdi|iso|universal|uns|palmer)?[\s:_-]*(#?)\s*([a-z0-9 ]{1,5}|\d[.,]\d)")


def read_notation(text: str) -> str:
    """One of `NOTATIONS`, or "" for a blank."""
    if (notation := text.strip().lower()) and notation not in NOTATIONS:
        raise InputError(f"unknown tooth notation '{notation[:20]}'{suggest(notation, NOTATIONS)}")
    return notation


def read_tooth(text: str, notation: str | None = None) -> Tooth:
    """`FDI 36`, `Universal 19`, `LL6`, `3.6`, or a bare number that `notation`, `$DSS_NOTATION` or itself settles."""
    notation = read_notation(notation or os.environ.get("DSS_NOTATION") or "")
    how = "write it as 'FDI 36', 'Universal 19' or 'LL6'"
    if not (match := _WRITTEN.fullmatch(text.strip().lower())):
        raise InputError(f"'{text[:40]}' is not one tooth; {how}")
    number = re.sub(r"^0(?=\d)|[ .,]", "", match[3])
    if match[1]:
        notation = {"iso": "fdi", "uns": "universal"}.get(match[1], match[1])
    elif re.search("[.,]", match[3]):
        notation = "fdi"
    elif number in _INDEX["palmer"]:
        notation = "palmer"
    found = {name: _INDEX[name][number] for name in ([notation] if notation else NOTATIONS) if number in _INDEX[name]}
    if not found or re.search(r"\d \d", match[3]):
        raise InputError(f"'{text[:40]}' is no tooth{f' in {notation} notation' if notation else ''}; {how}")
    # Universal gives 51 to 82 to extra teeth, Palmer's letters are Universal's too, and both systems use '#'.
    shared = number in tuple("abcde") or (number.isdigit() and 51 <= int(number) <= 82) or match[2]
    if not notation and (len(found) > 1 or shared):
        options = " or ".join(
            f"'{NOTATION_NAMES[name]} {number.upper()}' ({tooth.name})" for name, tooth in found.items()
        )
        raise InputError(f"tooth '{text}' is ambiguous without its notation; write {options}, or set DSS_NOTATION")
    return next(iter(found.values()))
