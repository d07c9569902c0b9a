"""FHIR Observations to the charts of a patient's teeth."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, FiniteFloat
from pydantic.alias_generators import to_camel

from dss import InputError
from dss.case import Tooth, read_tooth
from dss.knowledge.vocabulary import NOT_POSSIBLE
from dss.reports import fhir

VISIT = timedelta(days=7)
"""Findings further than this from a tooth's newest belong to another visit."""
LOINC, BODY_TEMPERATURE = "http://loinc.org", "8310-5"
NOTATIONS = {fhir.FDI: "fdi", fhir.UNIVERSAL: "universal"}
UNITS = {"Cel": "c", "[degF]": "f", "a": "years"}
"""UCUM's codes, as a symptoms file spells them."""
WITHDRAWN = ("entered-in-error", "cancelled")


def _instant(text: Any) -> datetime:
    """FHIR's times may stop at the year, the month or the day."""
    moment = datetime.fromisoformat(str(text) + {4: "-01-01", 7: "-01"}.get(len(str(text)), ""))
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Instant = Annotated[datetime, BeforeValidator(_instant)]


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Coding(Camel):
    system: str = ""
    code: str = ""


class Concept(Camel):
    coding: list[Coding] = []
    text: str = ""

    def code_in(self, system: str) -> str | None:
        return next((coding.code for coding in self.coding if coding.system == system), None)


class Quantity(Camel):
    value: FiniteFloat | None = None
    comparator: str = ""
    code: str = ""
    unit: str = ""


class Period(Camel):
    start: Instant | None = None


class Reference(Camel):
    reference: str = ""


class Resource(Camel):
    """What is read of a Patient or an Observation."""

    resource_type: str
    birth_date: Instant | None = None
    status: Any = None
    subject: Reference = Reference()
    code: Concept = Concept()
    body_site: Concept | list[Concept] | None = None
    effective_date_time: Instant | None = None
    effective_instant: Instant | None = None
    effective_period: Period = Period()
    issued: Instant | None = None
    value_codeable_concept: Concept | None = None
    value_quantity: Quantity | None = None
    value_boolean: bool | None = None
    value_integer: int | None = None
    value_string: str | None = None
    data_absent_reason: Concept | None = None

    @property
    def key(self) -> str | None:
        """The key of the symptoms file that this records, if any."""
        if self.resource_type != "Observation" or self.status in WITHDRAWN:
            return None
        return self.code.code_in(fhir.FINDING) or ("temperature_c" if self.is_vital_sign else None)

    @property
    def is_vital_sign(self) -> bool:
        return self.code.code_in(LOINC) == BODY_TEMPERATURE

    @property
    def time(self) -> datetime | None:
        return self.effective_date_time or self.effective_instant or self.effective_period.start or self.issued

    @property
    def tooth(self) -> Tooth | None:
        """None for a finding about the patient. A site that is no clear tooth is refused."""
        if not isinstance(site := self.body_site, Concept) or self.is_vital_sign:
            return None
        teeth = {read_tooth(c.code, NOTATIONS[c.system]) for c in site.coding if c.system in NOTATIONS}
        if len(teeth) != 1:
            raise InputError(f"the bodySite of {self.key} must name one tooth, in {' or '.join(NOTATIONS)}")
        return teeth.pop()

    @property
    def value(self) -> str:
        """As a symptoms file would have it."""
        if concept := self.value_codeable_concept:
            return concept.code_in(fhir.VALUE) or concept.text or "a code of another system"
        if (quantity := self.value_quantity) and quantity.value is not None:
            unit = UNITS.get(quantity.code, quantity.code or quantity.unit)
            return f"{quantity.comparator}{quantity.value:g} {unit}".strip()
        if reason := self.data_absent_reason:
            return NOT_POSSIBLE if reason.code_in(fhir.HL7 + "data-absent-reason") == "not-performed" else ""
        for value in (self.value_boolean, self.value_integer, self.value_string):
            if value is not None:
                return str(value).lower()
        raise InputError(f"{self.key} has no value that can be read")


Dated = tuple[datetime, Resource]


@dataclass(frozen=True)
class Visit:
    """The latest findings on one tooth, with those about the patient from the same days."""

    tooth: Tooth | None
    time: datetime
    findings: Sequence[Dated]
    left_out: int
    """The number of findings from other visits."""

    def symptoms(self) -> dict[str, str]:
        """The newest value of each key."""
        newest: dict[str, tuple[datetime, str]] = {}
        for time, finding in sorted(self.findings, key=lambda entry: entry[0], reverse=True):
            when, value = newest.setdefault(str(finding.key), (time, finding.value))
            if when == time and value != finding.value:
                raise InputError(f"{finding.key} is both '{value}' and '{finding.value}' at the same time")
        tooth = {"tooth": f"FDI {self.tooth.fdi}"} if self.tooth else {}
        return {key: value for key, (_, value) in newest.items()} | tooth


def visits(resources: Iterable[Resource], now: datetime) -> list[Visit]:
    """One for each tooth, and one for the patient's findings if they are newer than any. Undated means `now`."""
    by_tooth: dict[Tooth | None, list[Dated]] = defaultdict(list)
    for resource in resources:
        if resource.key:
            by_tooth[resource.tooth].append((resource.time or now, resource))
    general = by_tooth.pop(None, [])
    found = [_visit(tooth, max(time for time, _ in own), own + general) for tooth, own in by_tooth.items()]
    newest = max((time for time, finding in general if not finding.is_vital_sign), default=None)
    if newest and all(newest - visit.time > VISIT for visit in found):
        found.append(_visit(None, newest, general))
    return found


def _visit(tooth: Tooth | None, time: datetime, findings: list[Dated]) -> Visit:
    near = [(when, finding) for when, finding in findings if abs(time - when) <= VISIT]
    return Visit(tooth, max(when for when, _ in near), near, len(findings) - len(near))
