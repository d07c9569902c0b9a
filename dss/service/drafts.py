"""An editor's changes. Each says what it replaces, so that two drafts merge unless they touch the same thing."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from dss import InputError, KnowledgeBase, workbench
from dss.diagnosis.reporter import Reporter
from dss.fuzzy import Variable
from dss.knowledge.base import VOCABULARY, parse_once
from dss.knowledge.language import write_term
from dss.service.schemas import Closed
from dss.workbench.edits import Record, Texts, next_id
from dss.workbench.entry_edits import Edit, apply_edits
from dss.workbench.merging import Side

Text = Annotated[str, Field(max_length=4000)]

reporter_of = functools.lru_cache(maxsize=3)(Reporter)
"""Unlike a `Diagnoser`, this also serves a draft that dss would refuse to use."""


class RuleEdit(Closed):
    """Without `before` the rule is added; without `after` it is removed."""

    block: Text = Field(examples=["pulpitis"])
    rule: Text = Field(examples=["72"])
    before: dict[Text, Text] | None = None
    after: dict[Text, Text] | None = None


class CurveEdit(Closed):
    block: Text = Field(examples=["vocabulary"])
    variable: Text = Field(examples=["lingering_seconds"])
    term: Text = Field(examples=["long"])
    before: Text = Field(examples=["rises from 3 to 15"])
    after: Text = Field(examples=["rises from 3 to 20"])


class EntryEdit(Closed):
    """A change of any rule, finding, test case or setting. `POST /v1/rules/draft` gives each entry's fields."""

    file: Text = Field(examples=["vocabulary.yaml"])
    path: list[Text] = Field(min_length=1, max_length=3, examples=[["keys", "History", "bruxism"]])
    before: Any = None
    after: Any = Field(None, examples=[{"label": "tooth grinding"}])


class Edits(Closed):
    edits: list[EntryEdit] = Field([], max_length=5000)
    choices: dict[Text, Side] = Field({}, description="By the id of a conflict: whose change is to hold.")


class Draft(Edits):
    """Edits of the rules in force, or else one of `restore`, `undo` and `upgrade`."""

    rules: list[RuleEdit] = Field([], max_length=5000)
    curves: list[CurveEdit] = Field([], max_length=100)
    restore: int | None = Field(None, description="The version to go back to.")
    undo: int | None = Field(None, description="The version whose changes are to be taken back, keeping later ones.")
    upgrade: bool = Field(False, description="Take in the rules that ship with this dss.")


@dataclass(frozen=True)
class Proposal:
    """The rule files as a draft would leave them."""

    texts: Texts
    conflicts: Sequence[workbench.MergeConflict] = ()
    upgrade: workbench.Upgrade | None = None


def parsed(texts: Texts, base: KnowledgeBase) -> KnowledgeBase:
    """The rules in `texts`, which are read once however many requests ask about them."""
    return base if texts == base.texts else parse_once(texts, base.folder)


def edited(texts: Texts, edits: Iterable[EntryEdit], choices: Mapping[str, Side]) -> Proposal:
    return Proposal(*apply_edits(texts, [Edit(**dict(edit)) for edit in edits], choices))


def variables(base: KnowledgeBase) -> dict[tuple[str, str], tuple[str, Variable]]:
    """The label and curves of each number that has some, by block and name."""
    found = {(Path(VOCABULARY).stem, key.name): (key.label, key.number) for key in base.vocabulary.keys.values()}
    for block in base.values():
        found |= {(block.name, name): (column.label, column.variable) for name, column in block.columns.items()}
        found |= {(block.name, name): (output.label, output.variable) for name, output in block.results.items()}
    return {place: (label, variable) for place, (label, variable) in found.items() if variable and variable.terms}


def applied(draft: Draft, base: KnowledgeBase) -> Proposal:
    has_edits = bool(draft.edits or draft.rules or draft.curves)
    if sum([has_edits, draft.restore is not None, draft.undo is not None, draft.upgrade]) > 1:
        raise InputError("send either edits, a version to restore, a version to undo or an upgrade")
    if draft.restore is not None:
        return Proposal(workbench.read_version(base.folder, draft.restore))
    if draft.undo is not None:
        saved, earlier = (workbench.read_version(base.folder, draft.undo - back) for back in (0, 1))
        if saved == base.texts:
            return Proposal(earlier)
        merged = workbench.merge(saved, earlier, base.texts, draft.choices)
        return Proposal(merged.texts, merged.conflicts)
    if draft.upgrade:
        plan = workbench.plan_upgrade(base.folder, draft.choices)
        return Proposal(plan.texts, plan.merge.conflicts, plan)
    texts, by_block = base.texts, defaultdict(list)
    for edit in draft.rules:
        by_block[edit.block].append(edit)
    for block, edits in by_block.items():
        texts = workbench.set_rules(texts, block, _merged(workbench.records(texts, block), edits))
    numbers = variables(base)
    for curve in draft.curves:
        number = numbers.get((curve.block, curve.variable))
        term = number and number[1].terms.get(curve.term)
        if not term or write_term(term) not in (curve.before, curve.after):
            raise _changed_meanwhile(f"the curve '{curve.term}' of {curve.variable}")
        texts = workbench.set_curve(texts, curve.block, curve.variable, curve.term, curve.after)
    return edited(texts, draft.edits, draft.choices)


def _merged(rules: dict[str, Record], edits: Iterable[RuleEdit]) -> dict[str, Record]:
    for edit in edits:
        name, now = edit.rule, rules.get(edit.rule)
        if now not in (edit.before, edit.after):
            if edit.before is not None or not name.isdecimal():
                raise _changed_meanwhile(f"rule {name} of {edit.block}")
            name = next_id(rules)  # someone else's new rule has taken this number
        if edit.after is None:
            rules.pop(name, None)
        else:
            rules[name] = edit.after
    return rules


def _changed_meanwhile(what: str) -> workbench.Conflict:
    return workbench.Conflict(f"{what} is no longer as it was when you changed it; nothing was saved")
