"""Reads a patient's FHIR resources into dated findings. What cannot be read is named, and the rest is kept."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import ValidationError

import dss
from dss import InputError
from dss.knowledge.vocabulary import NOT_POSSIBLE, Key, Vocabulary
from dss.model.tooth import Tooth, read_tooth
from dss.reports import fhir
from dss.service.bodies import in_words
from dss.service.fhir_codes import codes_of, matching
from dss.service.fhir_resources import (
    Component,
    Concept,
    HistoryItem,
    Medication,
    Observation,
    OperationOutcome,
    Resource,
)

VISIT_SPAN = timedelta(days=7)
"""Findings further apart than this belong to different visits."""
DAY = timedelta(days=1)
NOTATIONS = {fhir.FDI: "fdi", fhir.UNIVERSAL: "universal"}
UNITS = {"cel": "c", "degc": "c", "celsius": "c", "[degf]": "f", "degf": "f", "fahrenheit": "f", "a": "years"}
"""UCUM's codes and their usual spellings, as a symptoms file has them."""
_UNIT_WORDS = re.compile(r"\s|\{.*\}|degrees?|beats|breaths|ute$")
WITHDRAWN = {"entered-in-error", "cancelled", "refuted", "not-taken"}
ENDED = {"inactive", "resolved", "completed", "stopped"}
HISTORY_KINDS = {
    "AllergyIntolerance": "allergy",
    "Condition": "condition",
    "MedicationRequest": "medicine",
    "MedicationStatement": "medicine",
}

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    """One finding. It was made between `start` and `end`, which differ when only its day is known."""

    key: Key
    value: str | float
    start: datetime
    end: datetime
    tooth: Tooth | None = None
    elsewhere: bool = False
    """It names a site that is not one tooth, such as a quadrant."""
    dental: bool = True
    """False for what any record holds, such as a temperature. That alone makes no visit."""


class Record:
    """What the resources say of one patient."""

    def __init__(self, resources: Iterable[Json], patient_id: str, vocabulary: Vocabulary, now: datetime) -> None:
        self.vocabulary, self.now = vocabulary, now
        self.entries: list[Entry] = []
        self.born: datetime | None = None
        self.unreadable: dict[str, bool] = {}
        """Each thing that could not be read, and whether it may bear on today's care."""
        self.history: list[str] = []
        """The allergies, medicines and conditions that were used, with what each was read as."""
        self.unknown: list[str] = []
        """Those that the vocabulary has no code for."""
        self._patient_id, self._codes = patient_id, list(codes_of(vocabulary))
        self._medications: list[Medication] = []
        for resource in sorted(resources, key=lambda resource: resource.get("resourceType") != "Medication"):
            try:
                self._read(resource)
            except ValidationError as error:
                self.unreadable[f"{resource.get('resourceType')}: {in_words(error.errors()[:1])}"] = True

    def _read(self, fields: Json) -> None:
        resource = Resource.model_validate(fields)
        if (subject := re.search("Patient/([^/]+)", resource.subject)) and subject[1] != self._patient_id:
            raise InputError("the prefetch holds a resource of another patient than context.patientId")
        match resource.resource_type:
            case "Patient" if resource.birth_date:
                try:
                    self.born = self._period(resource.birth_date)[0]
                except InputError as error:
                    self.unreadable[f"the date of birth: {error}"] = True
            case "Medication":
                self._medications.append(Medication.model_validate(fields))
            case "Observation" if (observation := Observation.model_validate(fields)).status not in WITHDRAWN:
                for part in (observation, *observation.component):
                    self._read_observation(observation, part)
            case "OperationOutcome":
                for issue in OperationOutcome.model_validate(fields).issue:
                    if issue.severity != "information":
                        self.unreadable[f"the record system reported a problem: {issue.text}"] = True
            case name if name in HISTORY_KINDS:
                self._read_history(HistoryItem.model_validate(fields), HISTORY_KINDS[name])

    def _read_observation(self, observation: Observation, part: Component) -> None:
        code = next(matching((code for code in self._codes if not code.kind), [part.code], self.vocabulary), None)
        if not (name := part.code.code_in(fhir.FINDING) or (code and code.key.name)):
            return None
        start = end = self.now

        def name_problem(problem: object) -> None:
            current = self.now - start <= VISIT_SPAN or bool(key and key.standing)
            self.unreadable[f"{name} of {observation.time[:10] or 'no date'}: {problem}"] = current

        key = self.vocabulary.keys.get(self.vocabulary.spellings.get(name, ""))
        try:
            start, end = self._period(observation.time)
        except InputError as error:
            name_problem(f"{error}, so it counts as today's")
        if not key:
            return name_problem("the rules have no such finding")
        tooth, elsewhere = None, False
        try:
            tooth = _tooth(observation.body_site) if observation.body_site and key.belongs_to != "patient" else None
        except InputError as error:
            elsewhere = True
            name_problem(error)
        try:
            values = self._values(key, self._texts(key, part, code.value if code else ""))
        except InputError as error:
            return name_problem(error)
        if comparator := part.value_quantity.comparator:
            name_problem(f"the sign {comparator} before its number was left out")
        medical = key.belongs_to == "patient" and (key.number or key.standing)
        dental = not (code and medical and not part.code.code_in(fhir.FINDING))
        keys = self.vocabulary.keys
        return self.entries.extend(Entry(keys[k], v, start, end, tooth, elsewhere, dental) for k, v in values.items())

    def _texts(self, key: Key, part: Component, implied: str) -> list[str]:
        """The ways in which a value is written, the surest first. Another system's bare code is never guessed at."""
        if concept := part.value_codeable_concept:
            own = (code for code in self._codes if code.key is key)
            listed = [code.value for code in matching(own, [concept], self.vocabulary)]
            texts = [concept.code_in(fhir.VALUE) or "", *listed, *concept.words]
            return [text for text in texts if text] or [f"code {concept.name}"]
        if (quantity := part.value_quantity).value is not None:
            unit = "" if quantity.unit == key.ucum else _UNIT_WORDS.sub("", quantity.unit.lower())
            return [f"{quantity.value:g} {UNITS.get(unit, unit)}"]
        if part.plain_value != "":
            return [str(part.plain_value).lower()]
        if reason := part.data_absent_reason:
            if reason.code_in(fhir.HL7 + "data-absent-reason") == "not-performed" and key.role != "sign":
                return [NOT_POSSIBLE]
        elif implied:
            return [implied]
        return []

    def _values(self, key: Key, texts: list[str]) -> dict[str, str | float]:
        """The key's value from the first text that can be read, with the word or the score that goes with it."""
        problems = []
        for text in texts:
            try:
                visit = dss.read_visit({key.name: text}, self.vocabulary)
            except InputError as error:
                problems.append(str(error).removeprefix("symptoms: "))
            else:
                if key.name in (values := {**visit.general, **visit.teeth[0].values}):
                    return values
        raise InputError(problems[0] if problems else "it has no value")

    def _read_history(self, item: HistoryItem, kind: str) -> None:
        if item.statuses & WITHDRAWN:
            return
        wanted = re.split("[/#]", item.medication_id)[-1]
        linked = [found.code for found in item.contained + self._medications if wanted and found.id == wanted]
        concepts = [item.code, Concept(text=item.medication_name), *linked, *(one.substance for one in item.reaction)]
        name = next((concept.name for concept in concepts if concept.name), "no name")
        ended = bool(item.statuses & ENDED)
        possible = (code for code in self._codes if code.kind == kind and (code.ever or not ended))
        codes = {code.key.name: code for code in matching(possible, concepts, self.vocabulary)}
        if not codes and not ended:
            self.unknown.append(f"{name} ({kind})")
        for code in codes.values():
            try:
                value = self._values(code.key, [code.value or "yes"])[code.key.name]
            except InputError as error:
                self.unreadable[f"{name}: {error}"] = True
            else:
                self.entries.append(Entry(code.key, value, self.now, self.now, dental=False))
                self.history.append(f"{code.key.label}: {name}")

    def _period(self, text: str) -> tuple[datetime, datetime]:
        """FHIR's times may stop at the year, the month or the day. No time at all means now."""
        if not text:
            return self.now, self.now
        with contextlib.suppress(ValueError):
            start = datetime.fromisoformat(text + {len("2027"): "-01-01", len("2027-01"): "-01"}.get(len(text), ""))
            start = start if start.tzinfo else start.replace(tzinfo=UTC)
            if start <= self.now + DAY:
                return start, start if "T" in text else start + DAY - timedelta.resolution
        raise InputError(f"'{text[:40]}' is not a date up to today")


def _tooth(site: Concept) -> Tooth:
    teeth = {read_tooth(coding.code, NOTATIONS[coding.system]) for coding in site.coding if coding.system in NOTATIONS}
    if len(teeth) != 1:
        raise InputError(f"its bodySite must name one tooth, in {' or '.join(NOTATIONS)}")
    return teeth.pop()
