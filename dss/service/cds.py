"""CDS Hooks 2.0: discovery, and a patient-view service. It reads only what was prefetched, and opens no connection."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Request
from pydantic import StringConstraints

import dss
from dss.knowledge import UNDETERMINED
from dss.knowledge.blocks import DIAGNOSES
from dss.messages import HEADINGS, capitalised
from dss.model.report import ToothReport
from dss.reports import fhir, wording
from dss.service.bodies import described, read_json
from dss.service.fhir_codes import BY_NAME, codes_of
from dss.service.fhir_record import VISIT_SPAN, Json, Record
from dss.service.fhir_resources import Camel
from dss.service.fhir_visits import RecordedVisit, recorded_visits, symptoms
from dss.service.guard import CDS_HOOKS
from dss.service.state import service_of

router = APIRouter(prefix=CDS_HOOKS, tags=["CDS Hooks"])

Card = dict[str, Any]
Sections = Mapping[str, Sequence[str]]
"""The lists of a card, by their titles."""

SERVICE = {
    "id": "dss-diagnosis",
    "hook": "patient-view",
    "title": "Endodontic second opinion",
    "description": "Urgency, pulpal and apical diagnosis and next steps from the recorded findings.",
    "usageRequirements": "The client must send the prefetch: this service never calls the FHIR server.",
}
OF_THE_PATIENT = "patient={{context.patientId}}&_count=500"
HISTORY_QUERIES = {
    "allergies": f"AllergyIntolerance?{OF_THE_PATIENT}",
    "conditions": f"Condition?{OF_THE_PATIENT}",
    "medications": f"MedicationStatement?{OF_THE_PATIENT}&_include=MedicationStatement:medication",
    "prescriptions": f"MedicationRequest?{OF_THE_PATIENT}&_include=MedicationRequest:medication",
}
CALL_BYTES = 10_000_000
INDICATORS = ("critical", "warning", "info")
SUMMARY_LENGTH = 139
MAX_LINES = 40
"""In one list of a card."""


class Context(Camel):
    user_id: str
    patient_id: Annotated[str, StringConstraints(pattern="^[^/]+$")]


class Prefetched(Camel, extra="allow"):
    """A resource, or a Bundle of them. Its content is checked one resource at a time."""

    resource_type: str


class Call(Camel):
    hook: Literal["patient-view"]
    hook_instance: str
    context: Context
    prefetch: dict[str, Prefetched | None] = {}  # noqa: RUF012


@router.get("")
async def discovery(request: Request) -> dict[str, Any]:
    """List the services. The prefetch asks for the codes that the rules in force can read."""
    codes = codes_of(service_of(request).rules.now.diagnoser.base.vocabulary)
    observed = [code for code in codes if not code.kind and code.system != BY_NAME]
    asked = dict.fromkeys(f"{code.system}|{'' if '*' in code.pattern else code.pattern}" for code in observed)
    tokens = ",".join(quote(token, safe=":/|") for token in (f"{fhir.FINDING}|", *asked))
    prefetch = {
        "patient": "Patient/{{context.patientId}}",
        "observations": f"Observation?{OF_THE_PATIENT}&code={tokens}&_sort=-date",
    }
    return {"services": [SERVICE | {"prefetch": prefetch | HISTORY_QUERIES}]}


@router.post(f"/{SERVICE['id']}", openapi_extra=described(json=Call))
async def patient_view(request: Request) -> dict[str, list[Card]]:
    """Give a card for each visit in the record, which names the tooth that explains the complaint."""
    service = service_of(request)
    rules, call = service.rules.now, await read_json(request, Call, CALL_BYTES)
    asked = call.prefetch.get("observations")
    if "observations" not in call.prefetch or (asked and asked.resource_type == "OperationOutcome"):
        raise HTTPException(412, "the prefetch 'observations' is needed, as this service never calls a FHIR server")
    sent = {name: item.model_dump(by_alias=True) if item else None for name, item in call.prefetch.items()}
    cards = await service.diagnosing.run(_cards, sent, call.context.patient_id, rules.diagnoser)
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else request.url.scheme
    page = f"{scheme}://{request.headers['host']}/#reference={quote(call.context.patient_id, '', errors='replace')}"
    for card in cards:
        card["links"] = [{"label": "Open the chairside page", "url": page, "type": "absolute"}]
    cautions = list(filter(None, (rules.notice, rules.diagnoser.notice if cards else "")))
    if any(link.get("relation") == "next" for item in sent.values() for link in _objects(item, "link")):
        cautions.append("Only the first page of the record was sent, so these cards may be incomplete.")
    cards += [
        _card("warning", caution, {"In full": [caution] * (len(caution) > SUMMARY_LENGTH)}) for caution in cautions
    ]
    return {"cards": sorted(cards, key=lambda card: INDICATORS.index(card["indicator"]))}


def _objects(parent: Json | None, name: str) -> list[Json]:
    children = (parent or {}).get(name)
    return [child for child in children if isinstance(child, dict)] if isinstance(children, list) else []


def _resources(sent: Mapping[str, Json | None]) -> Iterator[Json]:
    for item in sent.values():
        for resource in (item, *(entry.get("resource") for entry in _objects(item, "entry"))):
            if isinstance(resource, dict):
                yield resource


def _cards(sent: Mapping[str, Json | None], patient_id: str, diagnoser: dss.Diagnoser) -> list[Card]:
    if (sent.get("patient") or {}).get("id", patient_id) != patient_id:
        raise dss.InputError("the prefetch 'patient' is another patient than context.patientId")
    record = Record(_resources(sent), patient_id, diagnoser.base.vocabulary, datetime.now(UTC))
    visits = [(visit, diagnoser.diagnose(symptoms(visit, record, diagnoser))) for visit in recorded_visits(record)]
    unsent = [name for name in HISTORY_QUERIES if name not in sent]
    about_record = {
        "History from the record": record.history,
        "In the record, but unknown to dss: check these yourself": record.unknown,
        "Not sent by the record system: check these yourself": [", ".join(unsent)],
    }
    cards = [
        _visit_card(visit, diagnosis, record, about_record)
        for visit, diagnosis in visits
        if visit.is_dental or (diagnosis.urgency != "routine" and record.now - visit.time <= VISIT_SPAN)
    ]
    if record.unreadable and not cards:
        indicator = "warning" if any(record.unreadable.values()) else "info"
        return [_card(indicator, "No opinion: the findings could not be read", {"Not read": [*record.unreadable]})]
    return cards


def _visit_card(visit: RecordedVisit, diagnosis: dss.Diagnosis, record: Record, about_record: Sections) -> Card:
    report, incomplete = diagnosis.report, any(record.unreadable.values())
    summary = _summary(diagnosis) + ("; some findings not read" if incomplete else "")
    if record.now - visit.time > VISIT_SPAN:
        indicator, summary = "warning" if incomplete else "info", f"as of {visit.time.date()}: {summary}"
    elif report.urgency == "emergency":
        indicator = "critical"
    else:
        indicator = "warning" if report.urgency == "same_day" or report.alerts or incomplete else "info"
    left_out = f"; {visit.left_out} from other visits were left out" if visit.left_out else ""
    sections = {
        HEADINGS["tooth"]: [wording.heading(diagnosis)],
        HEADINGS["alerts"]: [wording.alert(diagnosis, alert) for alert in report.alerts],
        "Not read": [*record.unreadable],
        HEADINGS["conditions"]: [condition.text for condition in report.conditions],
        **{
            HEADINGS[n]: ["; ".join(filter(None, wording.verdict(diagnosis, n)))]
            for n in wording.shown_diagnoses(diagnosis)
        },
        HEADINGS["antibiotics"]: [wording.antibiotics(diagnosis)],
        HEADINGS["next_tests"]: wording.next_tests(diagnosis),
        HEADINGS["recommendations"]: [advice.text for advice in report.recommendations],
        **{
            _named(diagnosis, tooth): [_verdicts(diagnosis, tooth), *(advice.text for advice in tooth.recommendations)]
            for tooth in wording.other_teeth(diagnosis)
        },
        **about_record,
        HEADINGS["reasons"]: wording.reasons(diagnosis),
        "Basis": [f"findings up to {visit.time.date()}{left_out}", report.notice],
    }
    return _card(indicator, summary, sections)


def _summary(diagnosis: dss.Diagnosis) -> str:
    report, urgency = diagnosis.report, wording.urgency(diagnosis)
    if report.urgency == "emergency" and report.alerts:
        urgency += f" ({report.alerts[0].text.removesuffix('.')})"
    if not wording.has_lead_tooth(diagnosis):
        unexplained = f"{len(report.teeth)} teeth examined, and none named as a cause"
        return f"{urgency}: {wording.heading(diagnosis) or unexplained}"
    return f"{urgency}, {_named(diagnosis, report)}: {_verdicts(diagnosis, report)}"


def _named(diagnosis: dss.Diagnosis, tooth: ToothReport) -> str:
    return wording.numbered(diagnosis, tooth.tooth) if tooth.tooth else "no tooth named"


def _verdicts(diagnosis: dss.Diagnosis, tooth: ToothReport) -> str:
    return "; ".join(
        wording.verdict(diagnosis, name, tooth)[0]
        if getattr(tooth, name).certainty
        else f"{HEADINGS[name].lower()} {UNDETERMINED}"
        for name in DIAGNOSES
    )


def _card(indicator: str, summary: str, sections: Sections) -> Card:
    summary = textwrap.shorten(capitalised(summary), SUMMARY_LENGTH, placeholder="…")
    detail = "\n\n".join(f"**{title}**\n\n{_bullets(lines)}" for title, lines in sections.items() if any(lines))
    card = {"summary": summary, "indicator": indicator, "source": {"label": f"dss {dss.__version__}"}}
    return card | ({"detail": detail.encode(errors="replace").decode()} if detail else {})


def _bullets(lines: Iterable[str]) -> str:
    """A Markdown list, in which text stays text."""
    shown = list(dict.fromkeys(lines))
    if len(shown) > MAX_LINES:
        shown[MAX_LINES:] = [f"and {len(shown) - MAX_LINES} more"]
    escaped = (re.sub(r"[\\`*_\[\]<>&#|~!:@]|\.(?=\S)", r"\\\g<0>", " ".join(line.split())) for line in shown)
    return "\n".join(f"- {capitalised(line)}" for line in escaped)
