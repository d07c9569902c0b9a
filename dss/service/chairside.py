"""The routes that only the chairside page uses. They are no part of the documented API."""

import dataclasses
from collections.abc import Mapping
from typing import Any, Literal

import msgspec
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import Response

from dss import reports
from dss.model.visit import Values, VisitImage
from dss.scans import ImageOptions
from dss.scans.identity import Patient
from dss.service.bodies import JSON, JSON_BYTES, read_form, read_json
from dss.service.schemas import Closed, Text
from dss.service.state import service_of
from dss.visits import read_draft

router = APIRouter(prefix="/v1/chairside", include_in_schema=False)


class Draft(Closed):
    visit: dict[str, Any]
    held: dict[str, str]
    """The ids of the visit's images that have been analysed, by their paths in it."""


class VisitFile(Closed):
    name: str
    text: Text


class Patients(Closed):
    new: Patient
    known: list[Patient]


@router.post("/answer")
async def answer(request: Request, format: Literal["screen", "referral", "patient", "html"] = "screen") -> Response:
    """Diagnose a visit as far as it can be read: a bad value or a lapsed image never hides an emergency."""
    from dss.reports.screen import screen

    service, draft = service_of(request), await read_json(request, Draft)
    rules = service.rules.now
    files = {path: service.analyses.use(id) for path, id in draft.held.items() if id in service.analyses}

    def respond() -> Response:
        visit, unread = read_draft(draft.visit, rules.diagnoser.base.vocabulary, "the visit")
        today = [image for image in visit.images if not image.review.earlier]
        images = tuple(image for image in today if image.file in files)
        diagnosis = rules.diagnoser.diagnose(dataclasses.replace(visit, images=images), files=files)
        diagnosis = diagnosis.with_notice(rules.notice or "")
        if format != "screen":
            if unread or len(images) < len(today):
                raise HTTPException(409, "the visit is not wholly read")
            return Response(reports.render(diagnosis, format), media_type=reports.MEDIA_TYPES[format])
        shown = screen(diagnosis)
        shown["films"] = dict(zip((image.file for image in images), shown["films"], strict=True))
        shown["unread"] = [each._asdict() for each in unread]
        shown["lapsed"] = [path for path in draft.held if path not in files]
        return Response(msgspec.json.encode(shown), media_type=JSON)

    return await (service.diagnosing if format == "screen" else service.drawing).run(respond)


@router.post("/other-patient")
async def other_patient(request: Request) -> Patient | None:
    """Give the first known patient who is surely not the new one."""
    patients = await read_json(request, Patients)
    return next(filter(patients.new.differs_from, patients.known), None)


@router.post("/open")
async def open_visit(request: Request) -> dict[str, Any]:
    """Give a visit file in the vocabulary's own words. A value that cannot be read comes back as it was written."""
    file = await read_form(request, VisitFile, JSON_BYTES)
    vocabulary = service_of(request).rules.now.diagnoser.base.vocabulary
    visit, unread = read_draft(file.text, vocabulary, file.name)
    general, teeth = _as_typed(visit.general), {chart.fdi: _as_typed(chart.values) for chart in visit.teeth}
    for tooth, name, text, _ in unread:
        of_a_tooth = tooth or (name in vocabulary.keys and vocabulary.keys[name].belongs_to == "tooth")
        (teeth[tooth or visit.teeth[0].fdi] if of_a_tooth else general)[name] = text
    return {
        "texts": {name: getattr(visit, name) for name in ("reference", "notes", "dentist_diagnosis", "dentist_plan")},
        "date": visit.date,
        "general": general,
        "teeth": [{"fdi": chart.fdi, "values": teeth[chart.fdi], "notes": chart.notes} for chart in visit.teeth],
        "images": [_image(image) for image in visit.images],
    }


def _as_typed(values: Values) -> dict[str, str]:
    return {name: value if isinstance(value, str) else f"{value:.12g}" for name, value in values.items()}


def _image(image: VisitImage) -> Mapping[str, Any]:
    options = ImageOptions.read(image.options)
    return {"file": image.file, "options": dataclasses.asdict(options), "review": dataclasses.asdict(image.review)}
