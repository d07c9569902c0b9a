"""Every problem of a knowledge base, at once."""

import functools
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from dss.diagnosis.cases import Promise, read_suite
from dss.diagnosis.emergencies import missed_emergencies, reworded_emergencies
from dss.errors import InputError, suggest
from dss.fuzzy import Condition, Join, Not
from dss.knowledge import Block, KnowledgeBase
from dss.knowledge.base import VOCABULARY, parse_once
from dss.knowledge.blocks import SAYS, Entry
from dss.knowledge.language import MAYBE
from dss.knowledge.vocabulary import Vocabulary
from dss.model.problem import Problem
from dss.workbench import table
from dss.workbench.edits import Texts
from dss.workbench.grid import Grid
from dss.workbench.idle_rules import idle_rules
from dss.workbench.problems import errors, rule_error
from dss.workbench.sampled_checks import SampledChecks
from dss.workbench.unreachable_rules import score_range, unreachable

MAX_READINGS = 8


def check(texts: Texts, folder: Path = Path()) -> list[Problem]:
    """By file and line. `folder` is only for the messages."""
    base, problems = _read(texts, folder)
    if base:
        problems += _problems_of(base, frozenset(problem.file for problem in problems))
    once = {(p.file, p.line, p.kind, p.rule or p.message): p for p in problems}
    return sorted(once.values(), key=lambda problem: (problem.file, problem.line))


@functools.lru_cache(maxsize=2)
def _problems_of(base: KnowledgeBase, unread: frozenset[str]) -> list[Problem]:
    """`unread` are the files from which rules were left out. A save checks what its review has just checked."""
    sampled = SampledChecks(base)
    problems = [problem for problem in _examine(base, sampled) if not _may_be_mended(problem, base, unread)]
    if not unread and not errors(problems):  # one error can leave many good rules with nothing to do
        problems += idle_rules(base, sampled.compiler, sampled.rows[::4])
    return problems


def check_alone(block: Block, cut_offs: Mapping[str, float]) -> list[Problem]:
    """The problems of a system from a .fis file. There, rules that only overlap may disagree: that is fuzzy control."""
    base = KnowledgeBase(Vocabulary(), {block.name: block}, {}, Path())
    problems = [*_twins(block, contradictions=True), *unreachable(base), *table.gaps(Grid(block))]
    for name, value in cut_offs.items():
        if name not in block.results:
            raise InputError(f"{block.file}: has no output '{name}'{suggest(name, block.results)}")
        low, high = score_range(block, name)
        if not low < value < high:
            found = f"{name} only runs from {low:.4g} to {high:.4g}, so a cut-off of {value:g} decides nothing"
            problems.append(Problem(block.file, 0, "error", "cut-off", found, "Choose a cut-off between those."))
    return problems


def _read(texts: Texts, folder: Path) -> tuple[KnowledgeBase | None, list[Problem]]:
    """The base without the rules that cannot be read, so that the rest can still be examined."""
    texts, problems = dict(texts), list[Problem]()
    for _ in range(MAX_READINGS):
        try:
            return parse_once(texts, folder), problems
        except InputError as error:
            found = list(error.problems)
        if problems and any("nothing above is marked" in problem.message for problem in found):
            break
        problems += found
        before = dict(texts)
        for problem in found:
            if (name := Path(problem.file).name) in texts and problem.line:
                texts[name] = _without_rule(texts[name], problem.line)
        if texts == before:
            break
    return None, problems


def _without_rule(text: str, line: int) -> str:
    """Blank the rule that stands on `line`, if one does. Every other line keeps its number."""
    lines = text.split("\n")
    start = next((n + 1 for n, row in enumerate(lines) if re.match(r"rules\s*:", row, re.IGNORECASE)), len(lines))
    depths = {
        n: len(row) - len(row.lstrip()) for n, row in enumerate(lines) if n >= start and re.match(r"\s*[^\s#]", row)
    }
    heads = [n for n, depth in depths.items() if depth <= next(iter(depths.values()))]
    if (first := max((n for n in heads if n < line), default=None)) is not None and depths[first]:
        end = min((n for n in heads if n >= line), default=len(lines))
        lines[first:end] = [""] * (end - first)
    return "\n".join(lines)


def _may_be_mended(problem: Problem, base: KnowledgeBase, unread: frozenset[str]) -> bool:
    """Whether what seems to be missing could be in a rule of the `unread` files."""
    if problem.kind in ("never fires", "cut-off"):
        names = {name for block in base.values() if block.file in unread for name in block.results}
        return not names.isdisjoint(re.findall(r"\w+", problem.message.removeprefix(f"rule {problem.rule}")))
    if any(block.file == problem.file and block.is_table for block in base.values()):
        return problem.kind == "gap" and problem.file in unread
    names_a_saying = any(f"one of the {kind}" in problem.message for kind in SAYS)
    return bool(unread) and (names_a_saying or problem.kind in ("gap", "emergency", "unused", "milder"))


def _examine(base: KnowledgeBase, sampled: SampledChecks) -> Iterator[Problem]:
    suite = read_suite(base)
    yield from suite.problems
    for block in base.values():
        yield from _twins(block, contradictions=not block.is_table)
        if block.is_table:
            yield from _table(block, [promise for promise in suite.promises if promise.output in block.results])
    yield from unreachable(base)
    yield from _unused(base)
    yield from _drugs_without_cautions(base)
    for name in base.owners:
        if base.output(name).kind == "only":
            yield from sampled.contradictions(name)
    for promise in suite.promises:
        if base.output(promise.output).kind != "score":
            yield from sampled.gaps(promise) if promise.answered_if else sampled.trends(promise)
    yield from missed_emergencies(base)
    yield from reworded_emergencies(base)


def _table(block: Block, promises: Sequence[Promise]) -> Iterator[Problem]:
    grid = Grid(block)
    yield from table.gaps(grid, complete=bool(promises))  # no promise can be kept for a patient without a row
    yield from (contradictions := list(table.contradictions(grid)))
    yield from table.trends(grid, promises, {problem.rule for problem in contradictions})


def _twins(block: Block, contradictions: bool) -> Iterator[Problem]:
    """Rules with one condition, however it is ordered, that say the same or opposite things."""
    said: dict[tuple[Hashable, ...], Entry] = {}
    decided: dict[tuple[Hashable, str], tuple[Entry, str]] = {}
    for rule in block.rules:
        condition = _unordered(rule.condition)
        twins = [said.setdefault((condition, what), rule) for what in rule.conclusions or [(rule.say, rule.avoid)]]
        if all(twin is not rule for twin in twins):
            found = f"repeats rule {twins[0].id} (line {twins[0].line})"
            yield rule_error(block, rule, "duplicate", found, "Remove one of them, or change what this one asks.")
        for c in rule.conclusions if contradictions and rule.weight > MAYBE else ():
            first, term = decided.setdefault((condition, c.variable), (rule, c.term))
            if term != c.term and not c.negated and block.results[c.variable].kind != "highest":
                found = f"contradicts rule {first.id} (line {first.line}): both have one condition, but this says "
                found += f"{c.variable} is {c.term}, against {term}"
                yield rule_error(block, rule, "contradiction", found, "Remove one of them, or change what it asks.")


def _unordered(condition: Condition) -> Hashable:
    if isinstance(condition, Join):
        parts = frozenset(map(_unordered, condition.parts))
        return (condition.word, parts) if len(parts) > 1 else next(iter(parts))
    return ("not", _unordered(condition.part)) if isinstance(condition, Not) else condition


def _unused(base: KnowledgeBase) -> Iterator[Problem]:
    """A finding that can be recorded, yet changes nothing."""
    vocabulary = base.vocabulary
    read = base.names_read | {name for key in vocabulary.calculated.values() for name in key.difference}
    for name, key in vocabulary.keys.items():
        if name not in read:
            advice = "Write a rule that asks for it, or remove it."
            yield Problem(
                str(base.folder / VOCABULARY), key.line, "warning", "unused", f"no rule reads {name}", advice, name
            )


def _drugs_without_cautions(base: KnowledgeBase) -> Iterator[Problem]:
    """Such as a brand name or a misspelling."""
    known = {drug for _, rule in base.sayings for drug in rule.avoid}
    for block, rule in base.sayings:
        if drug := next((drug for choice in rule.choices for drug in choice if drug not in known), ""):
            found = f"no allergy or other caution rules out {drug}, so any patient may be offered it"
            yield Problem(block.file, rule.line, "warning", "drug", found + suggest(drug, known), "", rule.id)
