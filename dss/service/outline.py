"""The rules, their problems and their conflicts as the editor shows them."""

import functools
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from dss import InputError, KnowledgeBase
from dss.diagnosis.cases import LISTS, possible_answers
from dss.diagnosis.emergencies import EMERGENCY
from dss.knowledge import Block
from dss.knowledge.base import VOCABULARY, holds_cases
from dss.messages import capitalised, in_words
from dss.model.problem import Problem
from dss.model.tooth import BY_FDI, TEETH
from dss.visits import read_visit
from dss.workbench import MergeConflict, choices
from dss.workbench.conditions import as_tree
from dss.workbench.controls import settings_of
from dss.workbench.edits import Texts
from dss.workbench.entries import Entry, Place, read_entries
from dss.workbench.entry_edits import CASES
from dss.workbench.sentences import MARK, REPORT_PARTS, SAYINGS, Sentences
from dss.yaml_reader import name_of

SHOWN = ("rule", "finding", "test case", "input", "output")
WORKED_OUT = {"image": "On the films", "context": "From the visit"}
Json = dict[str, Any]


@functools.lru_cache(maxsize=2)
def outline(base: KnowledgeBase) -> Json:
    said, vocabulary = Sentences(base), base.vocabulary
    entries = [_entry(said, place, entry) for place, entry in read_entries(base.texts).items() if place.kind in SHOWN]
    settings = [
        {"name": name, "entry": each.place.id, "value": each.value} | asdict(each.control)
        for name, each in settings_of(base).items()
    ]
    return {
        "entries": entries,
        "blocks": [_block(said, block) for block in sorted(base.values(), key=lambda block: block.order)],
        "words": [_word(said, name) for name in said.labels],
        "settings": settings,
        "notation": vocabulary.notation,
        "treatments": vocabulary.treatments,
        "teeth": [[tooth.fdi, f"{tooth.written(vocabulary.notation)}, {tooth.name}"] for tooth in TEETH],
        "answers": [_answer(said, part, values) for part, values in possible_answers(base).items()],
        "sayings": SAYINGS,
        "files": {"vocabulary": VOCABULARY, "cases": next(filter(holds_cases, base.texts), CASES)},
    }


def _entry(said: Sentences, place: Place, entry: Entry) -> Json:
    block, fields = said.base.get(Path(place.file).stem), entry.fields
    shown: Json = {"id": place.id, "file": place.file, "path": entry.path, "name": place.name, "kind": place.kind}
    shown |= {"block": block and block.name, "fields": fields}
    if block and place.kind == "rule" and "if" in fields:
        parser = said.base.parsers[block.name]
        tree = as_tree(parser.condition(fields["if"]))
        shown |= {"tree": tree, "condition": said.condition(tree, block, MARK).split(MARK)}
        if "then" in fields:
            then = parser.conclusions(fields["then"])
            then["conclusions"] = [[each.variable, each.term] for each in then["conclusions"]]
            shown |= {"then": then, "outcome": said.conclusion(fields["then"], block)}
        else:
            outcome = re.sub(r"\{(\d+ \w+)\}", r"\1", said.saying(fields["say"], fields.get("choices", ())))
            shown |= {"says": fields.get("says") or block.says or "recommendations", "outcome": outcome}
    elif place.kind == "test case" and isinstance(fields, dict):
        shown["chart"] = chart_by_tooth(fields.get("chart") or {}, said.base)
        shown["outcome"] = {p: said.field(place, (p,), fields[p]) for p in ("expect", "never") if fields.get(p)}
    return shown


def chart_by_tooth(chart: Any, base: KnowledgeBase) -> Json | None:
    """A chart in the vocabulary's own words, without its reference, date, notes and films. None if it is unreadable."""
    try:
        visit = read_visit(chart, base.vocabulary)
    except InputError:
        return None
    return {"general": visit.general, "teeth": [{"fdi": each.fdi, "values": each.values} for each in visit.teeth]}


def _block(said: Sentences, block: Block) -> Json:
    gate = block.applies_if and said.condition(as_tree(block.applies_if), block, MARK).split(MARK)
    columns = [
        {"name": name, "label": said.label(name, block), "choices": terms, "output": name in block.results}
        for name, terms in choices(block).items()
    ]
    return {
        "name": block.name,
        "file": Path(block.file).name,
        "title": block.title,
        "help": block.help,
        "says": block.says,
        "gate": gate,
        "outputs": block.outputs,
        "columns": columns if block.is_table else [],
    }


def _word(said: Sentences, name: str) -> Json:
    """What the pickers offer of a finding or an output."""
    base, word = said.base, Json(name=name, label=said.label(name))
    if key := base.vocabulary.inputs.get(name):
        number, values = key.number, key.values
        group = WORKED_OUT.get(key.role, key.section)
        others = [*key.names, *key.synonyms] if values != ("no", "yes") else key.names
        word |= {"role": key.role, "belongs_to": key.belongs_to, "help": key.help, "group": group}
        word |= {"also": [in_words(other) for other in others]}
    else:
        output = base.output(name)
        number, values = output.variable, tuple(output.readings.terms)
        word |= {"role": output.kind, "group": base.owners[name].title, "also": []}
    terms = [[term, said.value(name, term)] for term in (number.terms if number else values)]
    return word | {"values": terms, "range": number and [number.low, number.high]}


def _answer(said: Sentences, part: str, values: Iterable[str]) -> Json:
    notation = said.base.vocabulary.notation
    labels = [
        [v, BY_FDI[v].written(notation) if part == "culprit" and v in BY_FDI else said.answer(part, v)] for v in values
    ]
    return {"name": part, "label": REPORT_PARTS[part], "several": part in LISTS, "values": labels}


def problems_in_words(
    problems: Iterable[Problem], texts: Texts, base: KnowledgeBase, changed: Collection[Place] = ()
) -> list[Json]:
    """Each with the entry of `texts` that it is in. `base` gives the words.

    A problem with a whole output is shown at the rule beside it that was `changed`, if there is just one.
    """
    said, entries, shown = Sentences(base), read_entries(texts), list[Json]()
    for problem in problems:
        file = Path(problem.file).name
        at = next((p for p, entry in entries.items() if p.file == file and problem.line in entry.lines), None)
        suspects = [place for place in changed if place.file == file and place.kind == "rule" and place in entries]
        at = suspects[0] if at and at.kind == "output" and len(suspects) == 1 else at
        if at and at.kind != "output":
            subject = said.subject(at, entries[at])
        elif problem.kind == EMERGENCY:
            at, subject = None, "an emergency would be missed"
        else:
            subject = said.title(file) if file in texts else "the rules"
        text = problem.message.removeprefix(f"rule {problem.rule} ")
        sentences = [said.message(part).rstrip(".") for part in (text, problem.suggestion) if part]
        plain = " ".join(sentence + "." * (not sentence.endswith("?")) for sentence in sentences)
        own = {"file": file, "entry": at and at.id, "subject": capitalised(subject), "text": plain}
        if not (problem.kind == EMERGENCY and any(each["subject"] == own["subject"] for each in shown)):
            shown.append(vars(problem) | own | {"changed": at in changed})
    return shown


def conflict_in_words(conflict: MergeConflict, base: KnowledgeBase) -> Json:
    said, place = Sentences(base), Place(conflict.file, (conflict.kind + "s",), name_of(conflict.name))
    field = said.field_name(conflict.field, base.get(Path(conflict.file).stem)) if conflict.field else ""
    ours, theirs = (
        None if text is None else said.message(said.field(place, conflict.field or ("",), text))
        for text in (conflict.ours, conflict.theirs)
    )
    entry = read_entries(base.texts).get(place)
    subject = said.subject(place, entry) if entry else f"{conflict.kind} “{said.label(conflict.name)}”"
    subject = capitalised(subject) + f", {field}" * bool(field)
    return {"id": conflict.id, "subject": subject, "ours": ours, "theirs": theirs, "choice": conflict.choice}
