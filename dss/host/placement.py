"""Which tooth of one image is which tooth of the mouth."""

import collections
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from dss import messages
from dss.host.analysis import Analysis, Mark
from dss.host.details import slices_of
from dss.host.geometry import Point, centre, distance, distance_to_box, width
from dss.host.layout import Layout, arch_place, describe, looks_like
from dss.host.ownership import tooth_at
from dss.model.finding import Finding
from dss.model.tooth import BY_FDI
from dss.scans import Scan

INTRAORAL = ("periapical", "bitewing")
ASK = "point at the tooth meant with --at"
NEARBY_TEETH = 2
"""A film also shows this many teeth on each side of those that its header names."""
TOOTH_REACH_MM = 10
"""In a volume, a finding farther than this from the point is not on the tooth pointed at."""


@dataclass(frozen=True)
class Placement:
    """The teeth of one image that could be told."""

    how: str
    """Which tooth was taken, or why none was."""
    numbers: Mapping[Finding, str] = field(default_factory=dict)
    subject: Finding | None = None
    """The one tooth that the image was taken for or that was pointed at, with or without a number."""
    conflict: str = ""
    presumed: Mapping[Finding, str | None] = field(default_factory=dict)
    """Teeth that are the charted ones only if the image was taken for them. That depends on the other images too."""
    could_show: frozenset[str | None] = frozenset()
    """The charted teeth that an image with no tooth of its own could have been taken for."""


class FilmTeeth:
    """What the plugins, the header and the dentist say of the teeth in one image."""

    def __init__(self, analysis: Analysis) -> None:
        self.scan = scan = analysis.scan
        self.teeth = analysis.teeth
        self.layout = Layout(scan, self.teeth) if scan.modality in INTRAORAL and scan.pixels.ndim == 2 else None
        self.allowed = frozenset(number for number in BY_FDI if self._header_allows(number))
        self.stand_in: Finding | None = None
        """Takes the place of a tooth that no plugin found, so that the findings there can still be used."""
        self.loose: set[Mark] = set()
        """The findings of `stand_in`."""
        self.aimed = self._aimed_at(analysis)
        """The tooth pointed at or in the middle; two if they are about as near to the middle."""

    def place(self, charted: Collection[str | None]) -> Placement:
        scan = self.scan
        if scan.tooth and scan.tooth not in self.allowed:
            return _conflict(f"the file says that it shows {_header_words(scan)}, not {_teeth([scan.tooth])}")
        counts = collections.Counter(tooth.tooth for tooth in self.teeth)
        numbers = {tooth: tooth.tooth for tooth in self.teeth if tooth.tooth and counts[tooth.tooth] == 1}
        if self.layout:
            if scan.header_teeth and not self.allowed:
                return _conflict("the file names teeth that are not on the side or in the jaw that it states")
            if (numbers and self.allowed.isdisjoint(numbers.values())) or not self._could_show(self.allowed):
                return _conflict(f"the file says that it shows {_header_words(scan)}, but it shows {self._seen()}")
            numbers = numbers or self._numbers_from_header(self.layout)

        wanted = set[str | None]([scan.tooth] if scan.tooth else charted)
        named = {number for number in wanted if number}
        if named and named.isdisjoint(self.allowed):
            words = f"the file says that it shows {_header_words(scan)}, not {_teeth(named)}"
            return Placement(words, {} if scan.at else numbers, conflict=words)
        if scan.at or scan.modality == "cbct":
            return self._place_pointed(numbers, named)
        if found := {tooth: number for tooth, number in numbers.items() if number in named}:
            subject = next(iter(found)) if len(wanted) == 1 else None
            source = "numbered" if next(iter(found)).tooth else "that the file names,"
            which = messages.listed(sorted(found.values()))
            how = f"the {'teeth' if len(found) > 1 else 'tooth'} {source} {which}"
            if not self.layout and (unseen := named - {*found.values()}):
                how += f"; {_teeth(unseen)} could not be picked out"
            return Placement(how, numbers, subject)
        if not self.layout:
            if named:
                return Placement(f"{_teeth(named)} could not be picked out; {ASK}", numbers)
            return Placement("no tooth was named; give its number, or point at it with --at", numbers)
        return self._place_middle(self.layout, numbers, wanted)

    def candidates(self, tooth: Finding, among: Collection[str] = BY_FDI) -> set[str]:
        """The numbers that a tooth could have, by the header, its own looks and its neighbours'."""
        fitting = {
            number
            for number in self.allowed.intersection(among)
            if looks_like(tooth, number) and tooth.tooth in (None, number)
        }
        return {number for number in fitting if not self.layout or self.layout.directions(tooth, number)}

    def with_neighbours(self, placement: Placement, charted: Collection[str | None]) -> Placement:
        """Add the charted teeth that are seen beside the one that the film was taken for."""
        number = placement.subject and placement.numbers.get(placement.subject)
        if not (self.layout and placement.subject and number):
            return placement
        beside = self.layout.beside(placement.subject, number).items()
        free = {number for number in charted if number not in placement.numbers.values()}
        more = {tooth: each for tooth, each in beside if each in free and looks_like(tooth, each) and not tooth.tooth}
        return replace(placement, numbers={**more, **placement.numbers})

    def subject_could_be(self, placement: Placement) -> set[str]:
        if not (subject := placement.subject):
            return set(BY_FDI)
        known = placement.numbers.get(subject)
        return {known} if known else {number for number in self.allowed if looks_like(subject, number)}

    def _place_pointed(self, numbers: dict[Finding, str], named: set[str]) -> Placement:
        """The dentist's point outranks what the neighbours suggest, but not the tooth's own looks or number."""
        scan = self.scan
        if not self.aimed:
            if scan.step > 1:
                return Placement(f"the scan is too large for one tooth; {ASK} X,Y,Z", numbers)
            if scan.modality == "cbct" and not scan.at and self.teeth:
                return Placement(f"the scan holds several teeth; {ASK}", numbers)
            return Placement("no tooth was found there" if scan.at else "no tooth was found", numbers)
        (tooth,) = self.aimed
        how = (
            f"the tooth at {','.join(f'{v:g}' for v in scan.to_file(scan.at))}" if scan.at else "the tooth in the scan"
        )
        own = numbers.get(tooth) or tooth.tooth
        free = {own} if own else self.allowed.difference(numbers.values())
        fitting = {number for number in named & free if own or looks_like(tooth, number)}
        if len(fitting) == 1:
            return Placement(how, {**numbers, tooth: fitting.pop()}, tooth)
        if len(named) == 1:
            seems = f"looks like {_teeth([own]) if own else describe(tooth)}"
            seems = seems if own or named <= free else "is another one"
            which = "the tooth pointed at" if scan.at else how
            check = "the number, the point and whether the image is mirrored"
            return _conflict(f"{which} {seems}, not {_teeth(named)}; check {check}")
        if named and not own:
            return Placement(f"{how} could not be matched to one charted tooth; give the image its tooth", numbers)
        return Placement(how, numbers, tooth)

    def _place_middle(self, layout: Layout, numbers: dict[Finding, str], wanted: set[str | None]) -> Placement:
        scan, how = self.scan, "the tooth in the middle"
        named = {number for number in wanted if number} & self.allowed
        possible = frozenset[str | None](number for number in named if self._could_show({number})) | (wanted & {None})
        if named and not possible:
            words = f"the image shows {self._seen()}, so it cannot be of {_teeth(named)}"
            return Placement(words, numbers, conflict=words)
        unsure = frozenset[str | None]() if scan.tooth or layout.obstacle or scan.header_teeth else possible
        if not self.aimed or (len(self.aimed) > 1 and not named):
            reason = layout.obstacle or ("no one tooth is in the middle" if self.teeth else "no tooth was found")
            return Placement(f"{reason}; {ASK}" if self.teeth else reason, numbers, could_show=unsure)
        if not named:
            tooth = self.aimed[0]
            if tooth in numbers and scan.header_teeth:
                return Placement(how, numbers, tooth)
            return Placement(how, numbers, presumed={tooth: None} if wanted else {}, could_show=unsure)
        if scan.header_teeth:
            return Placement(f"{_teeth(named)} could not be told among the teeth that the file names; {ASK}", numbers)

        # A tooth is taken if it can be only one of the wanted teeth, and no other in the middle can be that one.
        options = {tooth: self.candidates(tooth, named) for tooth in self.aimed}
        claims = collections.Counter(number for each in options.values() for number in each)
        taken = {tooth: min(each) for tooth, each in options.items() if len(each) == 1 and claims[min(each)] == 1}
        if taken and scan.tooth:
            return Placement(how, numbers | taken, next(iter(taken)))
        if taken:
            return Placement(how, numbers, presumed=taken, could_show=unsure)
        if len(claims) > 1:
            reason = f"it could be of {_teeth(claims)}; give the image its tooth"
        elif claims:
            reason = f"no one tooth is in the middle; {ASK}"
        else:
            seems = self.aimed[0].tooth or describe(self.aimed[0])
            if any(looks_like(self.aimed[0], number) for number in named) and not self.aimed[0].tooth:
                seems += " with other neighbours"
            reason = f"{how} looks like {seems}, not {messages.listed(sorted(named))}; {ASK}"
        return Placement(reason, numbers, could_show=unsure)

    def _aimed_at(self, analysis: Analysis) -> list[Finding]:
        scan, teeth = self.scan, self.teeth
        point = tuple(scan.to_file(scan.at)) if scan.at else None
        if scan.step > 1:
            return []
        if scan.modality == "cbct":
            if masked := [tooth for tooth in teeth if tooth.mask is not None]:
                teeth = masked
            if len(teeth) > 1 or (point and not masked):
                teeth = [tooth for tooth in teeth if point and _holds(tooth, point)]
            if self.teeth:
                return list(teeth) if len(teeth) == 1 else []
            # A checked plugin that finds no teeth was given the point, and is trusted to have kept near it.
            reach = TOOTH_REACH_MM / scan.spacing[-1] if scan.spacing else max(scan.pixels.shape)
            marks = [mark for mark in analysis.marks if not mark.simulated]
            return self._stand_in([m for m in marks if not point or distance_to_box(m.finding.box, point) <= reach])
        if point:
            touched = {
                mark.owner for mark in analysis.marks if mark.finding.within and distance(mark.finding, point) == 0
            }
            if tooth := touched.pop() if len(touched) == 1 else tooth_at(point, teeth):
                return [tooth]
        elif not self.layout or teeth or self.layout.obstacle:
            return self.layout.central() if self.layout else []
        else:
            point = self.layout.middle
        loose = [mark for mark in analysis.marks if not mark.owner and mark.finding.kind != "tooth"]
        return self._stand_in([m for m in loose if distance(m.finding, point) <= width(m.finding.box) / 2])

    def _stand_in(self, marks: list[Mark]) -> list[Finding]:
        stated = {mark.finding.tooth for mark in marks} - {None}
        if not marks or len(stated) > 1:
            return []
        x, y = centre(marks[0].finding.box)
        self.loose, self.stand_in = set(marks), Finding("tooth", 0, (x, y, x, y), next(iter(stated), None))
        return [self.stand_in]

    def _numbers_from_header(self, layout: Layout) -> dict[Finding, str]:
        listed = self.scan.header_teeth
        if len(listed) != 1:
            return layout.match(listed)
        central = layout.central() if self.teeth or self.scan.at else self.aimed
        fitting = [tooth for tooth in central if self.candidates(tooth, listed)]
        return {fitting[0]: listed[0]} if len(fitting) == 1 else {}

    def _header_allows(self, number: str) -> bool:
        scan, tooth = self.scan, BY_FDI[number]
        if not self.layout:
            return True
        if number in scan.header_teeth:  # a film of the front teeth has one side in its header and both on it
            return any(_in_region(scan, listed) for listed in scan.header_teeth)
        nearby = any(
            BY_FDI[listed].jaw == tooth.jaw and abs(arch_place(listed) - arch_place(number)) <= NEARBY_TEETH
            for listed in scan.header_teeth
        )
        return _in_region(scan, number) and (not scan.header_teeth or (nearby and bool(scan.at)))

    def _could_show(self, numbers: Collection[str]) -> bool:
        fits = (looks_like(tooth, n) and tooth.tooth in (None, n) for tooth in self.teeth for n in numbers)
        return not self.teeth or any(fits)

    def _seen(self) -> str:
        seen = (_teeth([tooth.tooth]) if tooth.tooth else describe(tooth) for tooth in self.teeth)
        return messages.listed(list(dict.fromkeys(seen)))


def _holds(tooth: Finding, point: Point) -> bool:
    slices = slices_of(tooth)
    return distance_to_box(tooth.box, point) == 0 and (
        not slices or len(point) < 3 or slices[0] <= point[2] <= slices[1]
    )


def _in_region(scan: Scan, number: str) -> bool:
    tooth = BY_FDI[number]
    return scan.header_side in (None, tooth.side) and scan.header_jaw in (None, tooth.jaw)


def _conflict(words: str) -> Placement:
    return Placement(words, conflict=words)


def _header_words(scan: Scan) -> str:
    if scan.header_teeth:
        return _teeth(scan.header_teeth, "and")
    return f"the {' '.join(filter(None, (scan.header_jaw, scan.header_side)))} {'side' if scan.header_side else 'jaw'}"


def _teeth(numbers: Collection[str], joint: str = "or") -> str:
    if len(numbers) > 8:
        return f"any of these {len(numbers)} teeth"
    return f"FDI {messages.listed(sorted(numbers), joint)}"
