"""From a table of outcomes to a proposal: the changes, their gain, and the rule files with the changes made."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from dss.batch.cases import CaseTable
from dss.batch.visits import Case
from dss.diagnosis.cases import CaseResult, run_cases
from dss.fuzzy import Compare
from dss.knowledge import KnowledgeBase
from dss.knowledge.base import parse_rules
from dss.knowledge.language import write_term
from dss.model.problem import Problem
from dss.tuning.outcomes import outcomes_of, read_cases
from dss.tuning.rows import Row
from dss.tuning.search import FOLDS, Change, Search, chance, settings_of
from dss.tuning.thresholds import Threshold, ends
from dss.tuning.wording import describe
from dss.workbench import check, records, set_cells, set_curve
from dss.workbench.conditions import move_cut_offs
from dss.workbench.edits import Record, Texts

HELD_OUT_CHANCE = 0.025
"""The most that the sign test may give on the rows that were not fitted to."""
MAX_EDITS_SHOWN = 4


@dataclass(frozen=True)
class Edit:
    """`name` is a rule's id or, in the vocabulary, a number and its curve."""

    block: str
    name: str
    old: str
    new: str


@dataclass(frozen=True)
class ProposedChange:
    kind: Literal["threshold", "row"]
    text: str
    edits: tuple[Edit, ...]
    fixed: int
    broken: int
    """Rows of the whole table, with the other changes made."""


@dataclass(frozen=True)
class Gain:
    """On rows that were not fitted to: the shares that are right, and the sign test of the rows that differ."""

    before: float
    after: float
    fixed: int = 0
    broken: int = 0
    chance: float = 1.0


@dataclass(frozen=True)
class Proposal:
    rows: int
    summary: str
    held_out: Gain
    texts: Texts = field(repr=False)
    """Every rule file, with the changes made."""
    notices: tuple[str, ...] = ()
    changes: tuple[ProposedChange, ...] = ()
    failed_cases: tuple[CaseResult, ...] = ()
    """The test cases that pass now and would fail."""

    def to_dict(self) -> dict[str, Any]:
        """As JSON, without `texts`."""
        return {name: value for name, value in dataclasses.asdict(self).items() if name != "texts"}

    def __str__(self) -> str:
        lines = [self.summary]
        for number, change in enumerate(self.changes, 1):
            lines += [
                "",
                f"{number}. {change.text}",
                f"   It fixes {change.fixed:,} rows and breaks {change.broken:,}.",
            ]
            lines += [f"   {e.block}, {e.name}: {e.old} -> {e.new}" for e in change.edits[:MAX_EDITS_SHOWN]]
            lines += ["   and so on"] * (len(change.edits) > MAX_EDITS_SHOWN)
        if self.failed_cases:
            lines += ["", "These test cases would fail:", *map(str, self.failed_cases)]
        return "\n".join(lines)


def tune(
    table: str | Path | CaseTable | Iterable[Case],
    base: KnowledgeBase,
    progress: Callable[[float], object] | None = None,
) -> Proposal:
    """Propose changes to `base` that fit the final diagnoses of `table`. Nothing is written.

    `progress` is called with the share of the work that is done.
    """
    notices, report = list[str](), progress or (lambda share: None)
    source = CaseTable(Path(table)) if isinstance(table, str | Path) else table
    cases = read_cases(source, base, notices) if isinstance(source, CaseTable) else source
    search = Search(base, outcomes_of(cases, base, notices))
    report(1 / (FOLDS + 4))
    first = search.answers(())
    share = float(search.right(first).mean())
    opening = f"The rules are right for {share:.1%} of {search.size:,} rows."

    def no_change(why: str, gain: Gain | None = None) -> Proposal:
        report(1)
        summary = f"{opening} No change is proposed: {why}."
        return Proposal(search.size, summary, gain or Gain(share, share), base.texts, tuple(notices))

    if not (made := search.fit()):
        return no_change("no safe change fixes more rows than chance would")
    while problems := _new_problems(base, texts := _edited(base, _merged(search, made))):
        if not (made := made[:-1]):
            return no_change(f"the change that fits best would fail 'dss rules check' ({problems[0].message})")
    report(4 / (FOLDS + 4))
    answers = search.cross_validated(len(made), lambda fold: report((fold + 4.5) / (FOLDS + 4)))
    fixed, broken = (int((search.effects(first, answers) == sign).sum()) for sign in (1, -1))
    gain = Gain(share, float(search.right(answers).mean()), fixed, broken, chance(fixed, broken))
    tried = f"on rows that were not fitted to, {fixed:,} were fixed and {broken:,} broken"
    if gain.chance > HELD_OUT_CHANCE or gain.after <= gain.before:
        return no_change(f"{tried}, which is within the noise", gain)
    summary = f"{opening} Tuned, they are right for {gain.after:.1%}: {tried}."
    changes = tuple(_proposed(search, _merged(search, made)))
    failing = {case.name for case in run_cases(base) if case.failures}
    failed = (case for case in run_cases(parse_rules(texts, base.folder)) if case.failures and case.name not in failing)
    report(1)
    return Proposal(search.size, summary, gain, texts, tuple(notices), changes, tuple(failed))


def _merged(search: Search, made: Sequence[Change]) -> list[Change]:
    """The changes as they are shown, without any that later ones made needless.

    Thresholds of one number that end up in one place are one change, and its highest place comes first.
    """
    thresholds, rows = defaultdict[tuple[str, float], Change](tuple), []
    for n, change in enumerate(made):
        if kept := tuple(item for item in change if item[0] not in settings_of(made[n + 1 :])):
            part, new = kept[0]
            if isinstance(part, Row):
                rows.append(kept)
            else:
                thresholds[part.key, -ends(new)[-1]] += kept
    changes = [*(thresholds[place] for place in sorted(thresholds)), *rows]
    for change in changes[::-1]:
        others = tuple(other for other in changes if other is not change)
        if search.effects(search.answers(others), search.answers(tuple(changes))).sum() <= 0:
            changes.remove(change)
    return changes


def _new_problems(base: KnowledgeBase, texts: Texts) -> list[Problem]:
    """Errors, and warnings of a milder answer for a worse symptom."""
    if not (found := [p for p in check(texts, base.folder) if p.severity == "error" or p.kind == "milder"]):
        return []
    known = {(problem.file, problem.kind, problem.severity) for problem in check(base.texts, base.folder)}
    return [problem for problem in found if (problem.file, problem.kind, problem.severity) not in known]


def _proposed(search: Search, changes: Sequence[Change]) -> Iterator[ProposedChange]:
    after = settings_of(changes)
    for change in changes:
        others = tuple(other for other in changes if other is not change)
        effects = search.effects(search.answers(others), search.answers(tuple(changes)))
        yield ProposedChange(
            "row" if isinstance(change[0][0], Row) else "threshold",
            describe(search, change, settings_of(others), after),
            tuple(_edit(search.base, *item) for item in change),
            int((effects > 0).sum()),
            int((effects < 0).sum()),
        )


def _edit(base: KnowledgeBase, part: Threshold | Row, new: Any) -> Edit:
    if isinstance(part, Row):
        old = next(rule.conclusions for rule in base[part.block].rules if rule.id == part.rule)
        was, now = (" | ".join(conclusion.term for conclusion in step) for step in (old, new))
        return Edit(part.block, part.rule, was, now)
    if isinstance(part.shape, Compare):
        was, now = (f"{part.key} {each.relation} {each.value:g}" for each in (part.shape, new))
        return Edit(part.block, part.rule, was, now)
    return Edit("vocabulary", f"{part.key}, {part.term}", write_term(part.shape), write_term(new))


def _edited(base: KnowledgeBase, changes: Sequence[Change]) -> Texts:
    texts, cells = base.texts, defaultdict[str, dict[str, Record]](dict)
    for part, new in (settings := settings_of(changes)).items():
        if isinstance(part, Row):
            blank = dict.fromkeys(base[part.block].outputs, "any")
            if "then" in records(texts, part.block)[part.rule]:
                cells[part.block][part.rule] = {"then": " and ".join(f"{c.variable} is {c.term}" for c in new)}
            else:
                cells[part.block][part.rule] = blank | {conclusion.variable: conclusion.term for conclusion in new}
        elif part.term:
            texts = set_curve(texts, "vocabulary", part.key, part.term, write_term(new))
        else:
            same_rule = (
                t for t in settings if isinstance(t, Threshold) and (t.block, t.rule) == (part.block, part.rule)
            )
            moved = {t.shape: settings[t].value for t in same_rule if isinstance(t.shape, Compare)}
            written = records(base.texts, part.block)[part.rule]["if"]
            cells[part.block][part.rule] = {"if": move_cut_offs(written, base.parsers[part.block], moved)}
    for block, rules in cells.items():
        texts = set_cells(texts, block, rules)
    return texts
