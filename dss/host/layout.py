"""The row of teeth on an intra-oral film: which is in the middle, and which numbers each could have."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from dss.host.details import film_box_of, jaw_of, types_of, word_of
from dss.host.geometry import area, centre
from dss.model.finding import Finding
from dss.model.tooth import BY_FDI, JAWS, TOOTH_TYPES
from dss.scans import Scan

MOST_TEETH = 7
"""On one periapical. A picture with more is a mount of films, or a part of a panoramic."""
MIDDLE_REACH = 0.75
"""The middle tooth's centre is within this many of its widths of the film's middle."""
MIDDLE_MARGIN = 0.25
"""In tooth widths. A neighbour that is not this much farther from the middle could be the tooth meant too."""
TOUCHING = 0.3
"""Teeth with a gap of less than this many widths between them are neighbours in the arch."""
FRAGMENT = 0.3
"""A tooth with less than this share of the largest one's area is a scrap at the edge, and makes no second row."""
_PLAIN_SPREAD = 0.04
"""Grey levels along a line of a margin vary by less than this."""
_SAMPLES = 48

FORWARDS, BACKWARDS = 1, -1
"""Whether a row runs from the patient's right to the left, as a film is usually viewed, or the other way."""


def _arch(right: int, left: int, count: int) -> tuple[str, ...]:
    places = range(1, count + 1)
    return (*(f"{right}{place}" for place in reversed(places)), *(f"{left}{place}" for place in places))


_ARCHES = (_arch(1, 2, 8), _arch(4, 3, 8), _arch(5, 6, 5), _arch(8, 7, 5))
_ARCH_OF = {number: arch for arch in _ARCHES for number in arch}


def arch_place(number: str) -> int:
    """Places from the midline, counted towards the patient's left: -1 and 0 are the central incisors."""
    arch = _ARCH_OF[number]
    return arch.index(number) - len(arch) // 2


def looks_like(tooth: Finding, number: str) -> bool:
    """Whether the jaw, the side and the type that a plugin saw allow a tooth to have this number."""
    named = BY_FDI[number]
    placed = jaw_of(tooth) in (None, named.jaw) and tooth.details.get("side") in (None, named.side)
    return placed and _type_fits(types_of(tooth), number)


def describe(tooth: Finding) -> str:
    """Such as "an upper premolar or molar"."""
    types = [name for name in TOOTH_TYPES if name in types_of(tooth)]
    kind = " or ".join(types) if len(types) < len(TOOTH_TYPES) else "tooth"
    words = " ".join(filter(None, (tooth.details.get("jaw"), tooth.details.get("side"), kind)))
    return f"{'an' if words.startswith(('i', 'u')) else 'a'} {words}"


def _type_fits(types: set[str], number: str) -> bool:
    named = BY_FDI[number]
    in_a_premolars_place = (named.dentition, named.type) == ("primary", "molar")
    return named.type in types or (in_a_premolars_place and "premolar" in types)


class Layout:
    """How the teeth of an intra-oral film stand."""

    def __init__(self, scan: Scan, teeth: Sequence[Finding]) -> None:
        self._scan = scan
        self._along = _row_axis(teeth)
        self._row = sorted((tooth for tooth in teeth if not self._is_opposing_cusp(tooth, teeth)), key=self._position)
        self._neighbours: dict[Finding, dict[int, set[str]]] = {tooth: {} for tooth in self._row}
        """The types of the teeth that touch each, before it (-1) and after it (1) in the row."""
        for first, second in itertools.pairwise(self._row):
            if self._overlap(first, second, self._along) > -TOUCHING:
                self._neighbours[first][1], self._neighbours[second][-1] = types_of(second), types_of(first)
        self.middle, gutter = self._film_middle()
        """The middle of the film itself, without its margins, as (x, y)."""
        self._several_films = gutter or len({word_of(tooth, "part") for tooth in teeth} - {""}) > 1
        self.obstacle = self._obstacle()
        """Why no tooth can be taken for the one in the middle; empty if one can."""

    def central(self) -> list[Finding]:
        """The tooth in the middle of a periapical; two if they are about as near to it."""
        offsets = {
            tooth: abs(self._position(tooth) - self.middle[self._along]) / max(self._size(tooth, self._along), 1)
            for tooth in self._row
        }
        least = min(offsets.values(), default=0)
        if self.obstacle or least > MIDDLE_REACH:
            return []
        return [tooth for tooth in self._row if offsets[tooth] - least < MIDDLE_MARGIN]

    def directions(self, tooth: Finding, number: str) -> set[int]:
        """The ways in which the row could run, given the tooth's neighbours, if the tooth had this number."""
        if self.obstacle or tooth not in self._row or BY_FDI[number].dentition == "primary":
            return {FORWARDS, BACKWARDS}  # beside a primary tooth may stand a primary or a permanent one
        arch = _ARCH_OF[number]

        def fits(step: int, types: set[str]) -> bool:
            place = arch.index(number) + (-step if self._scan.mirrored else step)
            return 0 <= place < len(arch) and _type_fits(types, arch[place])

        beside = self._neighbours[tooth].items()
        ways = {way for way in self._ways() if all(fits(step * way, types) for step, types in beside)}
        return ways if self._along == 0 or not ways else {FORWARDS, BACKWARDS}

    def beside(self, tooth: Finding, number: str) -> dict[Finding, str]:
        """Number the teeth that touch a known tooth, if their types show which way the row runs."""
        ways, arch = self.directions(tooth, number), _ARCH_OF[number]
        if len(ways) != 1:
            return {}
        way = ways.pop() * (-1 if self._scan.mirrored else 1)
        typed = [step for step, types in self._neighbours[tooth].items() if len(types) == 1]
        return {self._row[self._row.index(tooth) + step]: arch[arch.index(number) + step * way] for step in typed}

    def match(self, listed: Sequence[str]) -> dict[Finding, str]:
        """Number the teeth from a list of those on the film, as far as every way of laying it on the row agrees."""
        numbers: dict[Finding, str] = {}
        for jaw in JAWS if not self._several_films else ():
            names = sorted((number for number in listed if BY_FDI[number].jaw == jaw), key=arch_place)
            row = [tooth for tooth in self._row if jaw_of(tooth) == jaw] if self.obstacle else self._row
            if row and names and (self.obstacle or len(names) == len(listed)):
                ways = list(self._alignments(row, names))
                numbers |= dict(set.intersection(*ways)) if ways else {}
        return numbers

    def _alignments(self, row: list[Finding], names: list[str]) -> Iterator[set[tuple[Finding, str]]]:
        spare = len(row) - len(names)
        for direction, start in itertools.product(self._ways(), range(abs(spare) + 1)):
            ordered = names[:: -direction if self._scan.mirrored else direction]
            pairs = list(
                zip(row[start:], ordered, strict=False) if spare > 0 else zip(row, ordered[start:], strict=False)
            )
            teeth = [tooth for tooth, _ in pairs]
            offset = abs(np.mean([self._position(tooth) for tooth in teeth]) - self.middle[self._along])
            centred = spare <= 0 or offset <= MIDDLE_REACH * np.mean([self._size(each, self._along) for each in teeth])
            if centred and all(looks_like(*pair) for pair in pairs):
                yield set(pairs)

    def _ways(self) -> tuple[int, ...]:
        return (FORWARDS,) if self._scan.side_stated and self._along == 0 else (FORWARDS, BACKWARDS)

    def _obstacle(self) -> str:
        if self._several_films:
            return "the picture holds several films"
        if self._scan.modality == "bitewing":
            return "a bitewing has no one tooth in the middle"
        if len(self._row) > MOST_TEETH:
            return "the picture holds more teeth than one periapical does"
        largest = max((area(tooth.box) for tooth in self._row), default=0)
        whole = [tooth for tooth in self._row if area(tooth.box) > FRAGMENT * largest]
        both_jaws = {jaw_of(tooth) for tooth in whole} >= set(JAWS)
        if both_jaws or any(self._stacked(*pair) for pair in itertools.combinations(whole, 2)):
            return "the picture holds two rows of teeth"
        return ""

    def _film_middle(self) -> tuple[tuple[float, ...], bool]:
        """The film's middle, and whether a plain strip divides the row as it does between the films of a mount."""
        pixels = self._scan.pixels.T if self._along else self._scan.pixels
        middle = [size / 2 for size in self._scan.pixels.shape[::-1]]
        if stated := next(filter(None, map(film_box_of, self._row)), None):
            return centre(stated), False
        if not self._row:
            return tuple(middle), False
        boxes = np.array([tooth.box for tooth in self._row]).clip(0).astype(int)
        starts, ends = boxes[:, self._along], boxes[:, self._along + 2]
        band = pixels[boxes[:, 1 - self._along].min() : boxes[:, 3 - self._along].max() + 1]
        if not len(band):
            return tuple(middle), False
        levels = np.sort(band[:: max(1, len(band) // _SAMPLES)], axis=0)
        lettering = len(levels) // 10
        plain = np.flatnonzero(levels[-1 - lettering] - levels[lettering] < _PLAIN_SPREAD)
        if ((plain > starts.min()) & (plain < ends.max())).sum() > (ends.max() - starts.min()) / 2:
            return tuple(middle), False  # a drawing rather than a film
        first, last = self._position(self._row[0]), self._position(self._row[-1])
        middle[self._along] = (
            plain[plain < first].max(initial=-1) + 1 + plain[plain > last].min(initial=pixels.shape[1])
        ) / 2
        gaps = [((plain >= end) & (plain < start)).any() for end, start in zip(ends, starts[1:], strict=False)]
        return tuple(middle), any(gaps) and not all(gaps)

    def _is_opposing_cusp(self, tooth: Finding, teeth: Sequence[Finding]) -> bool:
        """A periapical often catches the tips of the other jaw's teeth."""
        length = self._size(tooth, 1 - self._along)
        return any(length < self._size(other, 1 - self._along) / 2 and self._stacked(tooth, other) for other in teeth)

    def _stacked(self, a: Finding, b: Finding) -> bool:
        """Whether one tooth stands over the other, and not beside it."""
        return self._overlap(a, b, self._along) > 0.3 and self._overlap(a, b, 1 - self._along) < 0.3

    def _overlap(self, a: Finding, b: Finding, axis: int) -> float:
        """Along one axis, as a share of the smaller tooth. A gap is negative."""
        shared = min(a.box[axis + 2], b.box[axis + 2]) - max(a.box[axis], b.box[axis])
        return shared / max(min(self._size(a, axis), self._size(b, axis)), 1)

    def _position(self, tooth: Finding) -> float:
        return centre(tooth.box)[self._along]

    @staticmethod
    def _size(tooth: Finding, axis: int) -> float:
        return tooth.box[axis + 2] - tooth.box[axis]


def _row_axis(teeth: Sequence[Finding]) -> int:
    """0 if the row runs across the picture, 1 if the film is turned so that it runs down."""
    boxes = np.array([tooth.box for tooth in teeth]).reshape(-1, 4)
    across, down = (boxes[:, 2:] - boxes[:, :2]).sum(axis=0)
    if len(teeth) > 1 and max(across, down) < 1.3 * min(across, down):  # crowns alone, or a stretched picture
        return int(np.argmax(np.ptp(boxes[:, :2] + boxes[:, 2:], axis=0)))
    return int(across > down)
