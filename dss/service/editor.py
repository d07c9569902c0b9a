"""The routes behind the rule editor."""

import contextlib
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse, Response
from pydantic import Field

from dss import InputError, KnowledgeBase, workbench
from dss.diagnosis.cases import read_suite
from dss.diagnosis.emergencies import missed_emergencies
from dss.fuzzy import curves
from dss.knowledge import Block
from dss.knowledge.language import CURVES, read_term, write_term
from dss.service import previews, reviews
from dss.service.bodies import described, read_json
from dss.service.drafts import Edits, EntryEdit, Text, edited, parsed, variables
from dss.service.live_rules import LiveRules
from dss.service.outline import conflict_in_words, outline, problems_in_words
from dss.service.reviews import Review, Save
from dss.service.schemas import Closed
from dss.service.state import service_of
from dss.service.tuning import Records, proposal_for
from dss.workbench.controls import set_setting
from dss.workbench.entry_edits import Edit, apply_edits, edits_between
from dss.workbench.implied_rows import implied_edits
from dss.workbench.sentences import Sentences

router = APIRouter(prefix="/v1/rules", tags=["Rules"])

PLOT_POINTS = 201


class Step(Edits):
    """A draft, and one more change to it."""

    change: list[EntryEdit] = Field([], max_length=5000)
    setting: tuple[Text, Text | list[Text]] | None = Field(None, examples=[["lingering", "12"]])


class Wording(Edits):
    block: Text
    text: Text = Field(examples=["pain on biting and visible crack"])
    example: bool = Field(False, description="Also give a chart that the condition reaches.")


class Trial(Edits):
    change: list[EntryEdit] = Field([], max_length=1)
    chart: dict[str, Any]
    image: dict[Text, Text] = Field({}, description="What the plugins saw, as in a test case.")
    across: tuple[Text, Text, Text] | None = Field(None, description="A table and two of its inputs, for its surface.")


class Plot(Closed):
    curves: list[Text] = Field(min_length=1, max_length=32, examples=[["rises from 3 to 15"]])
    low: float = Field(ge=-1e12, le=1e12)
    high: float = Field(ge=-1e12, le=1e12)


@router.get("")
async def rules(request: Request) -> Response:
    """Give the rules in force, block by block."""
    service = service_of(request)
    now = await service.editing.run(service.rules.reload)
    rights = {"shipped": service.rules.shipped, "may_edit": service.access.may_edit(request.headers)}
    return JSONResponse(await service.editing.run(_outline, now.diagnoser.base) | rights | {"fault": now.fault})


@router.post("/plot", openapi_extra=described(json=Plot))
async def plot(request: Request) -> dict[str, list[list[float]]]:
    """Give the membership of each curve at evenly spaced points from `low` to `high`."""
    asked = await read_json(request, Plot)
    heights = curves(list(map(read_term, asked.curves)), np.linspace(asked.low, asked.high, PLOT_POINTS))
    return {"curves": heights.round(4).tolist()}


@router.post("/draft", openapi_extra=described(json=Step))
async def draft(request: Request) -> Response:
    """Lay a draft over the rules in force, and give the result in words, with its edits brought up to date."""
    service = service_of(request)
    shown = await service.editing.run(_draft, service.rules, await read_json(request, Step))
    return JSONResponse(shown | {"may_edit": service.access.may_edit(request.headers)})


@router.post("/condition", openapi_extra=described(json=Wording))
async def condition(request: Request) -> dict[str, Any]:
    """Read a condition in a draft's words, and count the simulated patients whom it reaches."""
    service, asked = service_of(request), await read_json(request, Wording)
    return await service.editing.run(
        lambda: previews.condition(_drafted(service.rules, asked), asked.block, asked.text, asked.example)
    )


@router.post("/trial", openapi_extra=described(json=Trial))
async def trial(request: Request) -> dict[str, Any]:
    """Diagnose one chart by the rules in force and by a draft."""
    service, asked = service_of(request), await read_json(request, Trial)

    def both() -> dict[str, Any]:
        old, new = service.rules.now.diagnoser.base, _drafted(service.rules, asked, asked.change)
        return previews.trial(old, new, asked.chart, asked.image, asked.across)

    return await service.editing.run(both)


@router.post("/tuning", openapi_extra=described(form=Records))
async def tuning(request: Request) -> dict[str, Any]:
    """Propose edits that fit a table of the practice's own diagnoses, as `dss rules tune` does. Nothing is saved."""
    service = service_of(request)
    form = await service.receive(request, Records)
    return await service.editing.run(proposal_for, form.table, service.rules.now.diagnoser.base)


@router.post("/review", openapi_extra=described(json=Review))
async def review(request: Request) -> dict[str, Any]:
    """Say what a draft would do: its problems, the cases that it fails and the patients whom it changes."""
    service = service_of(request)
    return await service.editing.run(reviews.review, service.rules, await read_json(request, Review))


@router.post("/versions", openapi_extra=described(json=Save))
async def save(request: Request) -> dict[str, Any]:
    """Check a draft, save it and put it in force. This needs the edit token.

    If the draft changes nothing, `saved` is false and the rest is of the last version.
    """
    service = service_of(request)
    if not service.access.may_edit(request.headers):
        raise HTTPException(403, "changing the rules needs the edit token, as 'Authorization: Bearer TOKEN'")
    return await service.editing.run(reviews.save, service.rules, await read_json(request, Save))


@router.get("/versions")
async def history(request: Request) -> list[workbench.Version]:
    """List the saved versions, oldest first."""
    service = service_of(request)
    return await service.editing.run(workbench.history, service.rules.folder)


def _drafted(live: LiveRules, draft: Edits, change: Sequence[EntryEdit] = ()) -> KnowledgeBase:
    """The rules with as much of an unfinished draft as can be read."""
    base = best = live.now.diagnoser.base
    with contextlib.suppress(InputError):
        best = parsed(edited(base.texts, draft.edits, draft.choices).texts, base)
        best = parsed(edited(best.texts, change, draft.choices).texts, base) if change else best
    return best


def _draft(live: LiveRules, step: Step) -> dict[str, Any]:
    now = live.reload()
    base = now.diagnoser.base
    first = edited(base.texts, step.edits, step.choices)
    second = edited(first.texts, step.change, step.choices)
    texts = second.texts
    if step.setting:
        texts = apply_edits(texts, [set_setting(parsed(texts, base), *step.setting)])[0]
    try:
        new = parsed(texts, base)
        known = {(problem.rule, problem.message) for problem in _quick_problems(base)}
        problems = [problem for problem in _quick_problems(new) if (problem.rule, problem.message) not in known]
    except InputError as error:
        new, problems = _drafted(live, step), list(error.problems)
    edits = edits_between(base.texts, texts)
    return outline(new) | {
        "rules": base.digest,
        "edits": [vars(edit) | {"id": edit.place.id} for edit in edits],
        "implied": [vars(edit) for edit in implied_edits(new, [*(Edit(**dict(e)) for e in step.change), *edits])],
        "conflicts": [conflict_in_words(c, new) for c in (*first.conflicts, *second.conflicts)],
        "problems": problems_in_words(problems, texts, new, [edit.place for edit in edits]),
        "failing": reviews.failing_cases(base),
        "fault": Sentences(base).message(now.fault),
        "shipped": live.shipped,
        "outdated": not live.shipped and reviews.is_outdated(base),
    }


@functools.lru_cache(maxsize=2)
def _quick_problems(base: KnowledgeBase) -> list[workbench.Problem]:
    """The errors that take no time to find, so that they need not wait for the review."""
    return [*read_suite(base).problems, *missed_emergencies(base)]


def _outline(base: KnowledgeBase) -> dict[str, Any]:
    numbers = [
        {
            "block": block,
            "name": name,
            "label": label,
            "range": [variable.low, variable.high],
            "terms": {term: write_term(curve) for term, curve in variable.terms.items()},
        }
        for (block, name), (label, variable) in variables(base).items()
    ]
    words = {name: key.values for name, key in base.vocabulary.inputs.items()}
    words |= {name: base.output(name).conclusions for name in base.owners}
    blocks = [_block(base, block) for block in base.values()]
    return {"rules": base.digest, "blocks": blocks, "numbers": numbers, "shapes": [*CURVES.values()], "words": words}


def _block(base: KnowledgeBase, block: Block) -> dict[str, Any]:
    labels = {name: column.label for name, column in block.columns.items()}
    labels |= {name: output.label for name, output in block.results.items()}
    columns = [
        {"name": name, "label": labels[name], "choices": choices, "output": name in block.results}
        for name, choices in workbench.choices(block).items()
    ]
    rules = list(workbench.records(base.texts, block.name).items())  # pairs, as JavaScript sorts numeric keys
    return {"name": block.name, "says": block.says, "columns": columns, "rules": rules}
