"""A visit's outcome, as rows of CSV or as a line of JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from dss.batch.cases import SCORED, Layout
from dss.batch.visits import Case
from dss.diagnosis.advice import PROVISO
from dss.knowledge import UNDETERMINED
from dss.knowledge.blocks import DIAGNOSES
from dss.model.report import Advice, Report, ToothReport
from dss.tables import as_cell, csv_text

Format = Literal["csv", "jsonl"]
COPIED = ("id", "visit", "reference", "date", "image")


class Answer(NamedTuple):
    """What one row is told."""

    visit: Report
    tooth: ToothReport
    """The part of the report on the row's tooth, or all of it for a row without one."""


class Record(NamedTuple):
    """One row of the input with its answer, or with the error that took its place."""

    line: int
    cells: Sequence[str]
    error: str
    answer: Answer | None
    expected: Mapping[str, str]

    def pairs(self) -> list[tuple[str, str, str]]:
        """The output, what was expected and what was given."""
        if not (answer := self.answer):
            return []
        return [(name, wanted, ANSWERS[name](*answer) or UNDETERMINED) for name, wanted in self.expected.items()]


def records_of(case: Case, report: Report | None) -> list[Record]:
    if not report:
        return [Record(line, cells, case.error, None, {}) for line, cells in case.rows]
    teeth = {tooth.tooth: tooth for tooth in report.teeth if tooth.tooth != report.tooth}
    return [
        Record(line, cells, "", Answer(report, teeth.get(tooth, report)), expected)
        for (line, cells), tooth, expected in zip(case.rows, case.teeth, case.expected, strict=True)
    ]


def _ids(said: Iterable[Advice]) -> str:
    """Without the report's sentence on what was assumed, which is no rule's advice."""
    return " ".join(dict.fromkeys(advice.id for advice in said if advice.id != PROVISO))


def _recommendations(visit: Report, tooth: ToothReport) -> str:
    """Advice on the patient goes with the culprit, and with every row if there is none."""
    return _ids([*(() if visit.tooth else visit.recommendations), *tooth.recommendations])


def _findings(visit: Report, tooth: ToothReport) -> str:
    marks = (mark for mark in visit.findings if mark.used and mark.kind != "tooth")
    own = (mark for mark in marks if len(visit.teeth) < 2 or mark.tooth == tooth.tooth)
    return "; ".join(f"{mark.kind} {mark.probability:.2f} ({mark.plugin})" for mark in own)


def _fdi(*numbers: str | None) -> str:
    return " or ".join(f"FDI {number}" for number in numbers if number)


Columns = Mapping[str, Callable[[Report, ToothReport], str]]

ANSWERS: Columns = {
    "tooth": lambda visit, tooth: _fdi(tooth.tooth),
    "urgency": lambda visit, tooth: visit.urgency,
    "pulpal": lambda visit, tooth: tooth.pulpal.diagnosis,
    "apical": lambda visit, tooth: tooth.apical.diagnosis,
    "antibiotics": lambda visit, tooth: {True: "yes", False: "no", None: UNDETERMINED}[visit.antibiotics],
    "alerts": lambda visit, tooth: _ids(alert for alert in visit.alerts if alert.tooth in (None, tooth.tooth)),
    "recommendations": _recommendations,
    "culprit": lambda visit, tooth: _fdi(visit.culprit) or _fdi(*visit.suspects),
    "pulpal_certainty": lambda visit, tooth: tooth.pulpal.certainty or "",
    "apical_certainty": lambda visit, tooth: tooth.apical.certainty or "",
    "severity": lambda visit, tooth: tooth.severity or "",
    "drugs_suggested": lambda visit, tooth: "; ".join(visit.drugs.suggested),
    "drugs_avoid": lambda visit, tooth: "; ".join(visit.drugs.avoid),
    "other_diagnoses": lambda visit, tooth: "; ".join(each.text for each in tooth.conditions),
}
_EXPLANATION: Columns = {
    "pulpal_possible": lambda visit, tooth: " ".join(tooth.pulpal.possible),
    "apical_possible": lambda visit, tooth: " ".join(tooth.apical.possible),
    "next_tests": lambda visit, tooth: " ".join(tooth.next_tests),
    "assumed": lambda visit, tooth: " ".join(tooth.assumed),
    "reasons": lambda visit, tooth: " ".join(reason.text for reason in tooth.reasons),
}
_IMAGE: Columns = {
    "image_tooth": lambda visit, tooth: "; ".join(image.focus.how for image in visit.images),
    "findings": _findings,
    "abstentions": lambda visit, tooth: "; ".join(f"{each.plugin}: {each.reason}" for each in visit.abstentions),
}
_NOTICE: Columns = {"rules_notice": lambda visit, tooth: visit.rules_notice or ""}


@dataclass(frozen=True)
class Form:
    """The shape of the output."""

    layout: Layout
    format: Format = "csv"
    explain: bool = False
    has_notice: bool = False

    @property
    def explained(self) -> bool:
        """Whether each report needs its reasons and next tests, which take many times as long as the rest."""
        return self.explain or self.format == "jsonl"

    def header(self) -> str:
        if self.format == "jsonl":
            return ""
        made = [*self._columns(), *(f"expected_{name}" for name in self._scored()), "error"]
        copied = [f"input_{name}" if name in ("line", *made) else name for name in self._copied()]
        return csv_text([map(as_cell, ["line", *copied, *made])])

    def text(self, visits: Sequence[Sequence[Record]]) -> str:
        if self.format == "jsonl":
            return "".join(json.dumps(self._object(records)) + "\n" for records in visits)
        return csv_text(self._rows(sorted((record for records in visits for record in records), key=lambda r: r.line)))

    def _rows(self, records: Iterable[Record]) -> Iterator[list[str]]:
        copied, columns, scored = self._copied().values(), self._columns().values(), self._scored()
        for line, cells, error, answer, expected in records:
            yield [
                str(line),
                *(as_cell(cells[index]) if index < len(cells) else "" for index in copied),
                *(as_cell(column(*answer)) if answer else "" for column in columns),
                *(expected.get(name, "") for name in scored),
                as_cell(error),
            ]

    def _object(self, records: Sequence[Record]) -> dict[str, Any]:
        first, report = records[0], records[0].answer.visit.to_dict() if records[0].answer else {}
        own = self._row_object(first) | ({"rows": list(map(self._row_object, records))} if records[1:] else {})
        return own | ({"error": first.error} if first.error else report) | own

    def _row_object(self, record: Record) -> dict[str, Any]:
        cells = {name: record.cells[n] if n < len(record.cells) else "" for name, n in self._copied().items()}
        named = {name: cells[name] for name in COPIED if name in self.layout.own}
        extras = {"kept": {name: cells[name] for name in self.layout.kept}, "expected": record.expected}
        return {"line": record.line, **named, **{name: value for name, value in extras.items() if value}}

    def _copied(self) -> dict[str, int]:
        """The index of each column of the input that goes into the output."""
        layout = self.layout
        named = {name: layout.header.index(layout.meanings[name]) for name in COPIED if name in layout.own}
        return named | {name: layout.header.index(name) for name in layout.kept}

    def _scored(self) -> list[str]:
        own = self.layout.own
        return [name for name in SCORED if f"expected_{name}" in own or (name in DIAGNOSES and "expected" in own)]

    def _columns(self) -> Columns:
        extras = ((_EXPLANATION, self.explain), (_IMAGE, "image" in self.layout.own), (_NOTICE, self.has_notice))
        return {**ANSWERS, **{name: cell for columns, wanted in extras if wanted for name, cell in columns.items()}}
