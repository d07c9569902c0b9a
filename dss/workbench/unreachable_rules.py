"""Rules that can never fire, and cut-offs that their number can never reach."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dss.fuzzy import Compare, Condition, Is, Join, Not, Variable, clauses, curves
from dss.fuzzy.centroid import centroid
from dss.fuzzy.inference import TIE, compare
from dss.fuzzy.kernel import Array
from dss.fuzzy.program import Graph, Program
from dss.knowledge import UNDETERMINED, Block, KnowledgeBase
from dss.knowledge.blocks import Entry
from dss.knowledge.language import MAYBE
from dss.model.problem import Problem
from dss.workbench.problems import rule_error

STEPS = 1500
"""A rule that is not shown to be impossible within this many steps is taken to be possible."""

Goal = tuple[Block, Condition, bool]
"""A condition of some block, and whether it is to hold or to fail."""


def score_range(block: Block, name: str) -> tuple[float, float]:
    """The least and the greatest centroid that any strengths of the block's rules give; NaN if it has no rules."""
    tops: dict[tuple[str, bool], float] = defaultdict(float)
    for rule in block.rules:
        for said in rule.conclusions:
            if said.variable == name:
                tops[said.term, said.negated] = max(tops[said.term, said.negated], rule.weight)
    variable, graph = block.results[name].variable, Graph()
    assert variable
    node = centroid(graph, variable, [(graph.load(n), *term) for n, term in enumerate(tops)], block.operators)
    levels = np.linspace(block.operators.floor * 1.001, 1, 33)
    mixed = np.random.default_rng(0).choice([0, 1, *levels[::8]], (256, len(tops)))
    heights = np.minimum(np.vstack([np.kron(np.eye(len(tops)), levels[:, None]), mixed]), list(tops.values()))
    scores = Program(graph, [node]).plain(heights)
    return float(np.fmin.reduce(scores, axis=None)), float(np.fmax.reduce(scores, axis=None))


def unreachable(base: KnowledgeBase) -> Iterator[Problem]:
    """A rule that is dead only because another is dead is not listed."""
    search = ConditionSearch(base)
    for name, block in base.owners.items():
        if block.results[name].kind in ("fact", "score") and not search.concluding[name]:
            search.reported.add(name)
            found, advice = f"no rule concludes {name}", "Add a rule for it, or remove it wherever it is named."
            yield Problem(block.file, block.results[name].line, "error", "never fires", found, advice)
    rank = {name: index for index, name in enumerate(base.order)}
    rules = [(block, rule) for block in base.values() for rule in block.rules]
    for block, rule in sorted(
        rules, key=lambda pair: min((rank[c.variable] for c in pair[1].conclusions), default=1e9)
    ):
        if problem := _cut_off(search, block, rule) or _dead(search, block, rule):
            search.reported |= {said.variable for said in rule.conclusions}
            yield problem


def _cut_off(search: "ConditionSearch", block: Block, rule: Entry) -> Problem | None:
    for clause in clauses(rule.condition):
        if isinstance(clause, Compare) and clause.variable not in search.reported:
            low, high = search.bounds(block.name, clause.variable)
            if not low - TIE <= clause.value <= high + TIE or not _holds(clause, np.array([low, high])).any():
                asked = f"asks whether {clause.variable} is {clause.relation} {clause.value:g}"
                found = f"{asked}, but it only runs from {low:.3g} to {high:.3g}"
                return rule_error(block, rule, "cut-off", found, "Choose a cut-off that the number can pass.")
    return None


def _dead(search: "ConditionSearch", block: Block, rule: Entry) -> Problem | None:
    if rule.weight <= block.operators.floor:
        found = f"can never fire: its weight is not above the block's floor of {block.operators.floor:g}"
        return rule_error(block, rule, "never fires", found, "Raise the weight, or remove the rule.")
    if not (name := search.obstacle(block, [rule.condition], MAYBE if rule.says else block.operators.floor)):
        return None
    found = f"can never fire: {name} cannot be all that this rule needs it to be"
    return rule_error(block, rule, "never fires", found, "Look for an 'and' that should be 'or', or a stray 'not'.")


def _holds(clause: Compare, x: Array) -> Array:
    graph = Graph()
    return Program(graph, [compare(graph, graph.load(0), clause.relation, clause.value)]).plain(x[:, None])[:, 0]


class ConditionSearch:
    """Looks for a way to satisfy a condition, following each fact back to its rules.

    The states that a name may still take are the bits of an integer.
    """

    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.keys = base, base.vocabulary.inputs
        self.reported: set[str] = set()
        self.concluding: dict[str, list[Entry]] = defaultdict(list)
        self._marks: dict[str, set[float]] = defaultdict(set)
        for rule in (rule for block in base.values() for rule in block.rules):
            for name in {said.variable for said in rule.conclusions}:
                self.concluding[name].append(rule)
            for clause in clauses(rule.condition):
                if isinstance(clause, Compare):
                    self._marks[clause.variable].add(clause.value)
        self.bounds = functools.cache(self._bounds)
        self._states = functools.cache(self._find_states)

    def obstacle(self, block: Block, conditions: Sequence[Condition], level: float) -> str:
        """A name that stops the conditions from all holding above `level`, or "" if there may be a way."""
        steps, obstacle, goals = 0, "", [(block, condition, True) for condition in reversed(conditions)]
        ways: list[tuple[list[Goal], list[list[Goal]], dict[str, int]]] = [(goals, [], {})]
        while ways and steps < STEPS:
            goals, forks, states = ways.pop()
            while goals and not (clash := self._pursue(goals.pop(), level, goals, forks, states)):
                steps += 1
            if clash:
                obstacle, steps = obstacle or clash, steps + 1
            elif not forks:
                return ""
            else:
                if obstacle:  # most rules meet none, and need not look ahead
                    forks = [[goal for goal in fork if self._is_open(goal, level, states)] for fork in forks]
                *others, narrowest = sorted(forks, key=len, reverse=True)
                ways += [([goal], list(others), dict(states)) for goal in reversed(narrowest)]
        return "" if ways else obstacle

    def _is_open(self, goal: Goal, level: float, states: dict[str, int]) -> bool:
        """Whether the states leave room for a goal, without following any fact."""
        block, condition, wanted = goal
        if isinstance(condition, Not):
            return self._is_open((block, condition.part, not wanted), level, states)
        if isinstance(condition, Join):
            parts = (self._is_open((block, part, wanted), level, states) for part in condition.parts)
            return all(parts) if (condition.word == "and") == wanted else any(parts)
        slot, allowed = self._states(block.name, condition, wanted, level)
        return bool(states.get(slot, -1) & allowed)

    def _pursue(
        self, goal: Goal, level: float, goals: list[Goal], forks: list[list[Goal]], states: dict[str, int]
    ) -> str:
        """Take one step, and return the name that it leaves with no state, if any."""
        block, condition, wanted = goal
        if isinstance(condition, Not):
            goals.append((block, condition.part, not wanted))
        elif isinstance(condition, Join):
            parts = [(block, part, wanted) for part in condition.parts]
            goals.extend(parts) if (condition.word == "and") == wanted else forks.append(parts)
        else:
            slot, allowed = self._states(block.name, condition, wanted, level)
            is_new, name = slot not in states, condition.variable
            states[slot] = states.get(slot, -1) & allowed
            if not states[slot]:
                return name
            if is_new and slot == f"{name} as a fact" and name not in self.reported:
                owner, rules = self.base.owners[name], self.concluding[name]
                if allowed == 0b01:
                    goals += [(owner, rule.condition, False) for rule in rules if rule.weight == 1]
                else:
                    forks.append([(owner, rule.condition, True) for rule in rules])
        return ""

    def _find_states(self, block: str, clause: Is | Compare, wanted: bool, level: float) -> tuple[str, int]:
        name, variable = clause.variable, self._variable(block, clause.variable)
        slot = f"{block} {name}" if name in self.base[block].columns else name
        if isinstance(clause, Compare):
            degrees = _holds(clause, self._points(block, name))
        elif clause.term in ("known", "unknown"):
            slot, degrees = f"{name} as recorded", np.array(["known", "unknown"]) == clause.term
        elif variable:
            degrees = curves([variable.terms[clause.term]], self._points(block, name))[0]
        elif name in self.base.owners and self.base.output(name).kind == "fact":
            slot, degrees = f"{name} as a fact", np.array(["no", "yes"]) == clause.term
        else:
            degrees = np.array(self._values(name)) == clause.term
        allowed = (degrees if wanted else 1.0 - degrees) > level
        return slot, int.from_bytes(np.packbits(allowed, bitorder="little").tobytes(), "little")

    def _variable(self, block: str, name: str) -> Variable | None:
        if column := self.base[block].columns.get(name):
            return column.variable
        return self.keys[name].number if name in self.keys else self.base.output(name).variable

    def _bounds(self, block: str, name: str) -> tuple[float, float]:
        if not (variable := self._variable(block, name)):
            return 0, max((rule.weight for rule in self.concluding[name]), default=0)
        if name in self.keys or name in self.base[block].columns:
            return variable.low, variable.high
        owner = self.base.owners[name]
        return score_range(owner, name) if block == owner.name else self.bounds(owner.name, name)

    def _points(self, block: str, name: str) -> Array:
        """Enough values of a number to tell its clauses apart, and NaN for none."""
        variable, (low, high) = self._variable(block, name), self.bounds(block, name)
        bends = [mark for term in variable.terms.values() for mark in term.landmarks()] if variable else []
        marks = np.unique(np.clip([low, high, *bends, *self._marks[name]], low, high))
        return np.append(np.linspace(marks[:-1], marks[1:], 32, endpoint=False), [high, np.nan])

    def _values(self, name: str) -> list[str]:
        if key := self.keys.get(name):
            return [*key.values, *([] if key.role == "sign" else [""])]
        output = self.base.output(name)
        said = {c.term for rule in self.concluding[name] for c in rule.conclusions if c.variable == name}
        return [*sorted(said), UNDETERMINED if output.kind == "only" else output.conclusions[0]]
