"""Health, the vocabulary and the diagnosis."""

import dataclasses
import itertools
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import Any, TypeVar

import msgspec
from fastapi import APIRouter, Request
from fastapi.responses import Response

import dss
from dss import reports
from dss.host.analysis import MARK_KINDS
from dss.knowledge.base import REQUIRED
from dss.knowledge.vocabulary import NOT_POSSIBLE, Key
from dss.messages import UNITS
from dss.model.report import Report
from dss.model.tooth import TEETH, read_tooth
from dss.scans import find_images, limits
from dss.service.bodies import COMPONENT, JSON, Upload, described, is_form, read_json
from dss.service.schemas import Health, HeldImage, VisitBody, VisitForm
from dss.service.state import Service, service_of

router = APIRouter(tags=["Diagnosis"])

MEDIA_TYPES = {name: media_type for name, media_type in reports.MEDIA_TYPES.items() if name != "json"}
BLANKS = {"deciding": "not tested", "supporting": "not recorded, taken to agree", "sign": "not recorded, taken as no"}
REPORT_CONTENT = {JSON: {"schema": {"$ref": COMPONENT.format(model=Report.__name__)}}}

Sent = TypeVar("Sent", Upload, dss.Analysis)


def report_schemas() -> dict[str, Any]:
    """The OpenAPI components of the JSON report."""
    _, components = msgspec.json.schema_components([Report], ref_template=COMPONENT.format(model="{name}"))
    del components["Mark"]["properties"]["details"]  # its entries stand beside the other fields
    return components


@router.post(
    "/v1/diagnose",
    openapi_extra=described(json=VisitBody, form=VisitForm),
    responses={200: {"content": REPORT_CONTENT | {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
async def diagnose(request: Request, format: reports.Format = "json") -> Response:
    """Diagnose a visit. Images that are sent here are dropped with the answer."""
    service = service_of(request)
    rules = service.rules.now
    if is_form(request):
        form = await service.receive(request, VisitForm)
        diagnosis = await (service.images if form.image else service.diagnosing).run(_from_form, rules.diagnoser, form)
    else:
        diagnosis = await _from_json(service, rules.diagnoser, await read_json(request, VisitBody))
    if rules.notice:
        diagnosis = diagnosis.with_notice(rules.notice)
    if format == "json":
        return Response(msgspec.json.encode(diagnosis.to_dict()), media_type=JSON)
    return Response(await service.drawing.run(reports.render, diagnosis, format), media_type=MEDIA_TYPES[format])


def _visit(symptoms: dict[str, Any] | str, diagnoser: dss.Diagnoser) -> dss.Visit:
    """Text is a file's content here, never its path. The visit has no folder, so no image is opened from disk."""
    vocabulary = diagnoser.base.vocabulary
    if isinstance(symptoms, str):
        return dss.parse_visit(symptoms, vocabulary)
    return dss.read_visit(symptoms, vocabulary)


def _from_form(diagnoser: dss.Diagnoser, form: VisitForm) -> dss.Diagnosis:
    """The form's options are for the images that the visit does not list."""
    if form.symptoms is None and not form.image:
        raise dss.InputError("send 'symptoms', 'image' or both")
    visit, options = _visit(form.symptoms or {}, diagnoser), form.options(diagnoser.base.vocabulary.notation)
    listed, others = _match(visit, form.image)
    charted = form.tooth if len(visit.teeth) == 1 else None
    options = dataclasses.replace(options, tooth=None) if charted else options
    if options.at and len(others) > 1:
        raise dss.InputError("one point cannot be given for several images; give each its own 'at' in the visit file")
    images = [file for upload in others for file in find_images(upload.data, options, upload.name)]
    files = {name: upload.data for name, upload in listed.items()}
    return diagnoser.diagnose(visit, images, tooth=charted, files=files, **({} if others else options.keywords()))


async def _from_json(service: Service, diagnoser: dss.Diagnoser, body: VisitBody) -> dss.Diagnosis:
    visit = _visit(body.symptoms, diagnoser)
    held = [(service.analyses.use(image.id), image) for image in (body.image, *body.images) if image]
    if not held and len(visit.teeth) == 1:  # this takes less time than a hand-over to a thread would under load
        return diagnoser.diagnose(visit)
    return await service.diagnosing.run(_with_held_images, diagnoser, visit, held)


def _with_held_images(
    diagnoser: dss.Diagnoser, visit: dss.Visit, held: Sequence[tuple[dss.Analysis, HeldImage]]
) -> dss.Diagnosis:
    listed, others = _match(visit, [_reviewed(analysis, review) for analysis, review in held])
    return diagnoser.diagnose(visit, others, files=listed)


def _reviewed(analysis: dss.Analysis, review: HeldImage) -> dss.Analysis:
    if review.tooth:
        analysis = analysis.for_tooth(read_tooth(review.tooth).fdi)
    if review.at:
        analysis = analysis.pointed_at(review.at)
    return analysis.without(set(review.dismissed))


def _match(visit: dss.Visit, sent: Sequence[Sent]) -> tuple[dict[str, Sent], list[Sent]]:
    """The images that the visit lists, by their paths in it, and the others. Most clients send only a file's name."""
    listed: dict[str, Sent] = {}
    for path in dict.fromkeys(image.file for image in visit.images):
        found = [image for image in sent if image.name == path]
        found = found or [image for image in sent if image.name == PureWindowsPath(path).name]
        if len(found) > 1 or any(image is taken for image in found for taken in listed.values()):
            raise dss.InputError(f"two images have the name of '{path[:80]}'; give each a name of its own")
        if found:
            listed[path] = found[0]
    return listed, [image for image in sent if not any(image is taken for taken in listed.values())]


@router.get("/health")
async def health(request: Request) -> Health:
    """Say which rules are in force."""
    rules = service_of(request).rules.now
    return Health(status="ok", version=dss.__version__, rules=rules.diagnoser.base.digest, notice=rules.notice)


@router.get("/v1/vocabulary")
async def vocabulary(request: Request) -> dict[str, Any]:
    """List all that a chart can record, the teeth and the labels of the answers: enough to build a form."""
    service = service_of(request)
    base = service.rules.now.diagnoser.base
    sections = itertools.groupby(base.vocabulary.keys.values(), lambda key: key.section)
    return {
        "rules": base.digest,
        "sections": [{"title": title, "keys": list(map(_field, keys))} for title, keys in sections],
        "labels": {name: base.output(name).values for name in REQUIRED},
        "teeth": list(map(dataclasses.asdict, TEETH)),
        "upload_bytes": service.upload_bytes,
        "max_images": limits.FILMS,
        "notation": base.vocabulary.notation,
        "form": msgspec.to_builtins(base.vocabulary.form),
        "mark_kinds": MARK_KINDS,
    }


def _field(key: Key) -> dict[str, Any]:
    return {
        "name": key.name,
        "label": key.label,
        "help": key.help,
        "role": key.role,
        "belongs_to": key.belongs_to,
        "standing": key.standing,
        "names": key.names,
        "score": key.score,
        "synonyms": key.synonyms,
        "units": list(key.units),
        "unit": UNITS.get(key.ucum, ""),
        "blank": "not recorded" if key.number and key.role != "deciding" else BLANKS[key.role],
        "values": [*key.values, *([NOT_POSSIBLE] if key.values and key.role != "sign" else [])],
        "range": key.number and [key.number.low, key.number.high],
    }
