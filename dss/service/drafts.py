"""An editor's changes. Each says what it replaces, so that two drafts merge unless they touch the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from dss import InputError, KnowledgeBase, workbench
from dss.fuzzy import Variable
from dss.knowledge.base import VOCABULARY
from dss.knowledge.language import write_term
from dss.service.schemas import Closed
from dss.workbench.edits import Record, next_id

Text = Annotated[str, Field(max_length=4000)]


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


class Draft(Closed):
    """Edits of the rules in force, or else the number of a version to go back to."""

    rules: list[RuleEdit] = Field([], max_length=5000)
    curves: list[CurveEdit] = Field([], max_length=100)
    restore: int | None = None


def variables(base: KnowledgeBase) -> dict[tuple[str, str], tuple[str, Variable]]:
    """The label and curves of each number that has some, by block and name."""
    found = {(Path(VOCABULARY).stem, key.name): (key.label, key.number) for key in base.vocabulary.keys.values()}
    for block in base.values():
        found |= {(block.name, name): (column.label, column.variable) for name, column in block.columns.items()}
        found |= {(block.name, name): (output.label, output.variable) for name, output in block.results.items()}
    return {place: (label, variable) for place, (label, variable) in found.items() if variable and variable.terms}


def applied(draft: Draft, base: KnowledgeBase) -> Mapping[str, str]:
    """The rule files with the draft in them."""
    if draft.restore is not None:
        if draft.rules or draft.curves:
            raise InputError("send either edits or a version to restore")
        return workbench.read_version(base.folder, draft.restore)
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
    return texts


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
