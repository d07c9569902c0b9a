"""What was recorded at one visit of one patient."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dss.model.tooth import Tooth

Values = Mapping[str, str | float]
"""Recorded findings by their key in the vocabulary. A key that is missing was not recorded."""


@dataclass(frozen=True)
class ToothChart:
    """The tests and signs of one tooth. Only the single tooth of a visit may be without a number."""

    tooth: Tooth | None = None
    values: Values = field(default_factory=dict)
    notes: str = ""

    @property
    def fdi(self) -> str | None:
        return self.tooth.fdi if self.tooth else None


@dataclass(frozen=True)
class PlacedMark:
    """A mark on a film, told by its place, so that it means the same when the film is analysed again."""

    kind: str
    at: tuple[float, ...]
    """A box (x0, y0, x1, y1) or, for a mark that was added, a point."""


@dataclass(frozen=True)
class Review:
    """What the dentist did with one film."""

    dismissed: tuple[PlacedMark, ...] = ()
    added: tuple[PlacedMark, ...] = ()
    crop: tuple[float, ...] | None = None
    """The part that is printed. The whole film is still analysed."""
    earlier: bool = False
    """Whether the film is from an earlier visit. It is then kept for comparison, and is no evidence."""


@dataclass(frozen=True)
class VisitImage:
    file: str
    """As it was written in the visit file."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that were given, as the keywords of `dss.analyze`."""
    review: Review = Review()


@dataclass(frozen=True)
class Visit:
    general: Values = field(default_factory=dict)
    """The patient's history and signs, and the complaint."""
    teeth: tuple[ToothChart, ...] = (ToothChart(),)
    """There is always at least one, though it may be blank."""
    images: tuple[VisitImage, ...] = ()
    folder: Path | None = None
    """Where the paths of `images` start from. Without a folder, no image is opened from disk."""
    reference: str = ""
    """How the clinic knows the patient. It is printed and never logged."""
    date: datetime.date | None = None
    date_is_unclear: bool = False
    """Whether a date was given that can be read in two ways. Times in the advice then go without dates."""
    notation: str = ""
    """How the visit file, or else the practice, numbers teeth. Reports number them so too."""
    notes: str = ""
    dentist_diagnosis: str = ""
    """The dentist's own, which the documents give in place of that of the rules. So with the plan."""
    dentist_plan: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The films that a saved visit holds, by their names in `images`."""
    read_as: Mapping[str, str] = field(default_factory=dict)
    """Each entry that was not written in the vocabulary's own words, and what it was taken for."""
