"""What the editor shows beside an edit: whom a condition reaches, and one patient's answer before and after."""

import dataclasses
import functools
from collections.abc import Mapping

import numpy as np

from dss import InputError, KnowledgeBase
from dss.diagnosis import Diagnosis
from dss.diagnosis.cases import in_case_words
from dss.diagnosis.reporter import NO_FILMS
from dss.knowledge.blocks import DIAGNOSES
from dss.knowledge.vocabulary import NOT_POSSIBLE
from dss.model.report import Report
from dss.model.visit import Values, Visit
from dss.reports import wording
from dss.service.drafts import reporter_of
from dss.service.outline import Json, chart_by_tooth
from dss.visits import read_visit
from dss.workbench.conditions import as_tree, write_condition
from dss.workbench.patients_reached import PatientsReached
from dss.workbench.sentences import MARK, REPORT_PARTS, Sentences
from dss.workbench.typed_conditions import read_typed
from dss.yaml_reader import as_number

SURFACE_POINTS = 21
SHOWN_ROWS = 8

Across = tuple[str, str, str] | None
"""A table and two of its inputs, over which its surface is wanted."""

_reached = functools.lru_cache(maxsize=1)(PatientsReached)


def condition(base: KnowledgeBase, name: str, text: str, with_example: bool) -> Json:
    """A condition as rows, as a sentence, as one would type it and as it is stored."""
    block, said = base.block(name), Sentences(base)
    try:
        parsed = read_typed(text, base, name)
    except InputError as error:
        return {"problem": said.message(str(error))}
    tree, reached = as_tree(parsed), _reached(base)
    found = {
        "tree": tree,
        "sentence": said.condition(tree, block, MARK).split(MARK),
        "typed": said.typed(tree, block),
        "stored": write_condition(tree, base.parsers[name]),
        "reached": reached.count(block, parsed),
        "patients": len(reached.sample),
    }
    if with_example and (example := reached.example(block, parsed)):
        (chart, tooth), vocabulary = example, base.vocabulary
        values = {name: value for name, value in chart.items() if name in vocabulary.keys or name in vocabulary.image}
        found["example"] = {"general": {}, "teeth": [{"fdi": tooth and tooth.fdi, "values": values}]}
    return found


def trial(old: KnowledgeBase, new: KnowledgeBase, chart: Json, image: Mapping[str, str], across: Across) -> Json:
    try:
        visit = _with_film(read_visit(chart, new.vocabulary), image, new)
    except InputError as error:
        return {"problem": " ".join(Sentences(new).message(p.message) for p in error.problems) or str(error)}
    before, after = (_answer(base, _known_to(base, visit), across) for base in (old, new))
    return {"before": before, "after": after, "chart": chart_by_tooth(chart, new)}


def _with_film(visit: Visit, image: Mapping[str, str], base: KnowledgeBase) -> Visit:
    keys, (first, *others) = base.vocabulary.inputs, visit.teeth
    seen = {name: as_number(text) if keys[name].number else text for name, text in image.items() if name in keys}
    return dataclasses.replace(visit, teeth=(dataclasses.replace(first, values={**first.values, **seen}), *others))


def _known_to(base: KnowledgeBase, visit: Visit) -> Visit:
    """Without the findings and values that these rules have no word for."""
    keys = base.vocabulary.inputs

    def known(values: Values) -> Values:
        return {
            name: value
            for name, value in values.items()
            if name in keys
            and (value in (*keys[name].values, NOT_POSSIBLE) or (keys[name].number and isinstance(value, float)))
        }

    teeth = tuple(dataclasses.replace(each, values=known(each.values)) for each in visit.teeth)
    return dataclasses.replace(visit, general=known(visit.general), teeth=teeth)


def _answer(base: KnowledgeBase, visit: Visit, across: Across) -> Json:
    (report,) = reporter_of(base).reports([(visit, NO_FILMS)])
    diagnosis, told, said = Diagnosis(report, visit, base), in_case_words(report), Sentences(base)
    lines = {"urgency": wording.urgency(diagnosis)} | {name: wording.verdict(diagnosis, name)[0] for name in DIAGNOSES}
    lines |= {name: said.answer(name, told[name]) for name in ("severity", "antibiotics", "next_tests")}
    if len(visit.teeth) > 1:
        lines["culprit"] = wording.numbered(diagnosis, report.culprit) if report.culprit else "none"
    topics = {(block.name, rule.id): (rule.says, rule.topic) for block, rule in base.sayings}
    speakers = {topics.get((each.block, each.rule)): f"{each.block}/{each.rule}" for each in report.fired}
    return {
        "told": told,
        "lines": {REPORT_PARTS[name]: text for name, text in lines.items()},
        "said": [
            {"kind": kind, "text": each.text, "rule": speakers.get((kind, each.id))}
            for kind in ("alerts", "conditions", "recommendations")
            for each in getattr(report, kind)
        ],
        "reasons": [{"text": each.text, "rule": f"{each.block}/{each.rule}"} for each in report.reasons],
        "table": _table(base, report, *across) if across and across[0] in base else None,
    }


def _table(base: KnowledgeBase, report: Report, name: str, x: str, y: str) -> Json:
    """The rows that fire, and the last score over two inputs while the others stay as they are for this patient."""
    block = base[name]
    if not (block.is_table and {x, y} <= block.columns.keys()):
        raise InputError("a surface needs a table and two of its inputs")
    compiler = reporter_of(base).evaluator.compiler
    sources = compiler.program([compiler.number(column.source) for column in block.columns.values()])
    inputs = np.nan_to_num(sources.plain(compiler.rows([report.recorded]))[0])
    points, at = np.tile(inputs, (SURFACE_POINTS, SURFACE_POINTS, 1)), []
    for column, shape in ((x, (1, -1)), (y, (-1, 1))):
        variable, index = block.columns[column].variable, block.inputs.index(column)
        points[:, :, index] = np.linspace(variable.low, variable.high, SURFACE_POINTS).reshape(shape)
        at.append((inputs[index] - variable.low) / (variable.high - variable.low))
    scores = block.evaluate(points.reshape(-1, len(inputs)))[:, -1].round(3).reshape(SURFACE_POINTS, -1)
    fired = [each for each in report.fired if each.block == name]
    total, score = sum(each.strength for each in fired), report.scores.get(block.outputs[-1])
    return {
        "rows": [[each.rule, each.strength / total] for each in fired[:SHOWN_ROWS]],
        "score": score and score.low is not None and [score.low, score.high],
        "surface": np.where(np.isnan(scores), np.array(None), scores).tolist(),
        "at": at,
    }
