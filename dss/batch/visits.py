"""The rows of one visit to a Visit."""

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from dss.batch.cases import EXPECTED, OWN_COLUMNS, Layout
from dss.batch.scores import read_expected
from dss.errors import InputError
from dss.knowledge import KnowledgeBase
from dss.knowledge.vocabulary import Vocabulary
from dss.model.tooth import Tooth
from dss.model.visit import ToothChart, Visit, VisitImage
from dss.scans import OPTION_NAMES
from dss.tables import Row
from dss.visits import read_visit
from dss.visits.values import read_date

_IMAGE_OPTIONS = [name for name in OPTION_NAMES if name in OWN_COLUMNS]


@dataclass(frozen=True)
class Case:
    """The rows of one visit as they were read, or the reason why they could not be."""

    rows: Sequence[Row]
    error: str = ""
    visit: Visit = field(default_factory=Visit)
    teeth: Sequence[str | None] = ()
    """The FDI number in each row."""
    expected: Sequence[Mapping[str, str]] = ()
    """The diagnoses that each row expects, by output."""


def read_case(rows: Sequence[Row], layout: Layout, base: KnowledgeBase, notation: str) -> Case:
    """One bad row spoils its whole visit, since that tooth could be the one that explains the pain."""
    parts, expected = list[Visit](), []
    for line, cells in rows:
        try:
            found = layout.read(cells)
            if parts and not (layout.cell(cells, "visit") or layout.cell(cells, "reference")):
                raise InputError("has no reference; repeat the one above if it is that patient's, or else write n/a")
            expected.append(read_expected({name: found[name] for name in EXPECTED if name in found}, base))
            parts.append(_row_visit(found, base.vocabulary, notation))
        except InputError as error:
            return Case(rows, f"line {line}: " * (len(rows) > 1) + error_text(error))
    try:
        visit = parts[0] if len(parts) == 1 else _joined(parts, base.vocabulary)
    except InputError as error:
        return Case(rows, f"lines {', '.join(str(line) for line, _ in rows[:10])} are one visit, but {error}")
    teeth = [tooth.fdi if (tooth := part.teeth[0].tooth) else None for part in parts]
    return Case(rows, "", dataclasses.replace(visit, folder=layout.folder) if visit.images else visit, teeth, expected)


def error_text(error: InputError) -> str:
    return "; ".join([problem.message for problem in error.problems] or str(error).splitlines())


def _row_visit(found: Mapping[str, str], vocabulary: Vocabulary, notation: str) -> Visit:
    entries: dict[str, object] = {name: text for name, text in found.items() if name not in OWN_COLUMNS}
    options = {name: found[name] for name in _IMAGE_OPTIONS if name in found}
    if "image" in found:
        entries["images"] = [{"file": found["image"], **options}]
    elif "at" in options:  # the other options are often filled down a whole column
        raise InputError("gives a point in 'at', but no image")
    if "reference" in found:
        entries["reference"] = found["reference"]
    if "date" in found:
        with contextlib.suppress(InputError):  # a date such as 04/03/2026 still tells visits apart
            entries["date"] = read_date(found["date"]).isoformat()
    visit = read_visit({"notation": notation, **entries}, vocabulary)
    return dataclasses.replace(visit, date_is_unclear=True) if "date" in found and not visit.date else visit


def _joined(parts: Sequence[Visit], vocabulary: Vocabulary) -> Visit:
    """The history, and a complaint on which the rows agree, are the patient's. All else stays with its row's tooth."""
    general: dict[str, str | float] = {}
    charts: dict[Tooth | None, dict[str, str | float]] = {}
    notes: dict[Tooth | None, dict[str, None]] = {}
    for part in parts:
        tooth = part.teeth[0].tooth
        own = charts.setdefault(tooth, {})
        notes.setdefault(tooth, {})[part.notes] = None
        for name, value in {**part.general, **part.teeth[0].values}.items():
            owner = vocabulary.keys[name].belongs_to
            agreed = owner == "complaint" and all(other.general.get(name, value) == value for other in parts)
            values = general if owner == "patient" or agreed or (owner != "tooth" and not tooth) else own
            if values.setdefault(name, value) != value:
                raise InputError(f"they give {name} as both {values[name]} and {value}")
    if len(charts) > 1 and (unplaced := charts.pop(None, None)):
        raise InputError(f"a row gives {next(iter(unplaced))} and no tooth")
    texts = {tooth: "\n".join(filter(None, lines)) for tooth, lines in notes.items()}
    return Visit(
        general=general,
        teeth=tuple(ToothChart(tooth, values, texts[tooth] if tooth else "") for tooth, values in charts.items()),
        images=_images(parts),
        reference=next((part.reference for part in parts if part.reference), ""),
        date=parts[0].date,
        date_is_unclear=parts[0].date_is_unclear,
        notes=texts.get(None, ""),
        read_as={written: meant for part in parts for written, meant in part.read_as.items()},
    )


def _images(parts: Sequence[Visit]) -> tuple[VisitImage, ...]:
    """Each image once. It is of its row's tooth if it has a point, or if every tooth has an image of its own."""
    listed = [(image, part.teeth[0].tooth) for part in parts for image in part.images]
    own = {tooth for image, tooth in listed if all(t == tooth for other, t in listed if other.file == image.file)}
    each_has_one = own >= {part.teeth[0].tooth for part in parts} - {None}
    images = []
    for image, tooth in listed:
        if tooth and (each_has_one or "at" in image.options):
            image = VisitImage(image.file, {**image.options, "tooth": f"FDI {tooth.fdi}"})
        if image not in images:
            images.append(image)
    return tuple(images)
