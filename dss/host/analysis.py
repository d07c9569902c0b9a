"""What the plugins, together, made of one scan."""

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dss.errors import InputError, suggest
from dss.host.geometry import overlap_over_union, padded, shared_area, width
from dss.host.ownership import tooth_at, tooth_of
from dss.model import report
from dss.model.finding import STANDARD_KINDS, Finding, PluginInfo, Reading
from dss.model.visit import PlacedMark, Review
from dss.scans import Scan, Window

DENTIST = "dentist"
"""The source of the marks that a dentist adds."""
MAX_MARKS = 10_000
"""In one image. The ids of the plugins' marks are in the lower half, and the dentist's in the upper."""
CLICK_WIDTH = 0.25
"""The side of the box that a click makes, in tooth widths."""
MARK_KINDS = tuple(kind for kind in STANDARD_KINDS if kind not in ("tooth", "missing_tooth"))
"""What a dentist may mark."""
SAME_PLACE = 0.5
"""The overlap of two boxes, over their union, from which a mark is the one that was dismissed."""
_TEETH_ACROSS_A_FILM = 4


@dataclass(frozen=True, eq=False)
class Mark:
    """A finding, with who made it. `id` is its place in the analysis as first made."""

    id: int
    plugin: str
    finding: Finding
    simulated: bool
    owner: Finding | None = None
    """The one of `Analysis.teeth` that it lies on."""
    measured_by: tuple[str, ...] = ()
    unchecked_details: frozenset[str] = frozenset()
    """The details that were measured by a plugin which has not been checked on real images."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """It can stand in for the image in any number of diagnoses."""

    scan: Scan
    marks: Sequence[Mark]
    readings: Mapping[str, Reading]
    plugins: Mapping[str, PluginInfo]
    """Those that answered."""
    abstentions: Mapping[str, str]
    provenance: Mapping[str, Any]
    name: str = ""
    """The base name of the file. It is empty for bytes, which a report calls "image 1" and so on."""
    teeth: Sequence[Finding] = ()
    """The teeth as one plugin separated them. Every plugin's findings are assigned to these."""
    measure: Callable[[Scan, Mark, dict[str, str]], Mark] = lambda _scan, mark, _failures: mark
    """Runs the plugins' `dss_measure` on a mark, and notes the plugins that fail."""
    left_out: int = 0
    """The pictures that lay beside the slices of a volume, and were not read."""
    next_id: int = MAX_MARKS // 2
    """The id that the dentist's next mark gets."""
    crop: tuple[float, ...] | None = None
    """The part of a film that pictures show."""
    dismissed: Sequence[Mark] = ()
    """The marks that were taken out of `marks`."""

    @property
    def notes(self) -> list[str]:
        """What the plugins say of the image as a whole."""
        return [reading.note for reading in self.readings.values() if reading.note]

    def reviewed(self, review: Review) -> "Analysis":
        """The same with the dentist's dismissals, marks and crop."""
        bottom, right = self.scan.pixels.shape[-2:]
        if review.crop and (self.scan.grid or not shared_area(padded(review.crop, 0), (0, 0, right, bottom))):
            raise InputError("the crop lies outside the image, or the image is a volume")
        dismissed = {mark.id for mark in self.marks if any(_is_at(mark, place) for place in review.dismissed)}
        analysis = dataclasses.replace(self.without(dismissed), crop=review.crop or self.crop)
        for mark in review.added:
            analysis = analysis.with_mark(mark.kind, mark.at)
        return analysis

    def without(self, ids: Collection[int]) -> "Analysis":
        """The same, less the marks that a clinician dismissed. The other marks keep their ids and their teeth."""
        kept, gone = ([mark for mark in self.marks if (mark.id in ids) == wanted] for wanted in (False, True))
        return dataclasses.replace(self, marks=kept, dismissed=[*self.dismissed, *gone])

    def pointed_at(self, at: Sequence[float] | None) -> "Analysis":
        """The same 2-D analysis with another pixel as the tooth meant."""
        point = None if at is None else self._on_picture(at, (2,), "a point is X,Y")
        return dataclasses.replace(self, scan=dataclasses.replace(self.scan, at=point))

    def for_tooth(self, fdi: str | None) -> "Analysis":
        """The same with another FDI number as the tooth that the film was taken for."""
        return dataclasses.replace(self, scan=dataclasses.replace(self.scan, tooth=fdi))

    def with_mark(self, kind: str, where: Sequence[float]) -> "Analysis":
        """The same with a mark of the dentist's, at a click (x, y) or a box (x0, y0, x1, y1). Plugins measure it."""
        if kind not in MARK_KINDS:
            raise InputError(f"'{kind[:40]}' is no kind of mark{suggest(kind, MARK_KINDS)}")
        if self.next_id >= MAX_MARKS:
            raise InputError(f"an image takes at most {MAX_MARKS // 2:,} marks")
        place = self._on_picture(where, (2, 4), "a mark is at a point X,Y or a box X0,Y0,X1,Y1")
        (x0, x1), (y0, y1) = ((min(place[axis::2]), max(place[axis::2])) for axis in (0, 1))
        window = Window.of((x0, y0, x1, y1))
        if len(place) == 2:
            tooth = tooth_at(place, self.teeth)
            side = CLICK_WIDTH * (width(tooth.box) if tooth else min(self.scan.pixels.shape) / _TEETH_ACROSS_A_FILM)
            window = window.widened(side, side)
        owner = tooth_of(Finding(kind, 1.0, window.box), self.teeth, self.scan)
        mark = Mark(self.next_id, DENTIST, Finding(kind, 1.0, window.box, within=owner), False, owner)
        abstentions = dict(self.abstentions)
        marks = [*self.marks, self.measure(self.scan, mark, abstentions)]
        return dataclasses.replace(self, marks=marks, abstentions=abstentions, next_id=self.next_id + 1)

    def _on_picture(self, numbers: Sequence[float], counts: Collection[int], form: str) -> tuple[float, ...]:
        if self.scan.pixels.ndim == 3:
            raise InputError("a volume cannot be marked or pointed at once it is analysed; analyse it again with 'at'")
        if len(numbers) not in counts:
            raise InputError(form)
        sizes = self.scan.pixels.shape[::-1] * 2
        if not all(0 <= value <= size for value, size in zip(numbers, sizes, strict=False)):
            raise InputError(f"{','.join(f'{value:g}' for value in numbers)} lies outside the image")
        return tuple(map(float, numbers))

    def to_dict(self) -> dict[str, Any]:
        """The JSON of this image by itself. A finding is `used` if it lies on the tooth meant."""
        from dss.host.gather import gather_evidence

        gathered = gather_evidence([self], [self.scan.tooth])
        (film,), used = gathered.films, set(gathered.by_tooth.get(self.scan.tooth, ()))
        return {
            "modality": film.modality,
            "focus": {"how": film.how, "box": film.box and [round(float(edge)) for edge in film.box]},
            "patient_right": film.patient_right,
            "side_stated": film.side_stated,
            "conflict": film.conflict or None,
            "findings": [report.Mark.of(item, item in used).to_dict() for item in gathered.evidence],
            "abstentions": [{"plugin": name, "reason": reason} for name, reason in self.abstentions.items()],
        }


def _is_at(mark: Mark, place: PlacedMark) -> bool:
    """The margin of a pixel allows for rounding, and for a line that has no area."""
    overlap = overlap_over_union(padded(mark.finding.box, 1), padded(place.at, 1))
    return mark.finding.kind == place.kind and overlap >= SAME_PLACE
