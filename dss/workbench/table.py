"""Gaps, contradictions and broken trends in a block that goes from numbers to scores.

The block is read as a table: each value goes by the name of its strongest curve, and each combination of names is a
patient for whom a rule either holds or does not.
"""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from dss.fuzzy import Compare, Variable, clauses, curves
from dss.fuzzy.inference import TIE, Inference, compare
from dss.fuzzy.kernel import MINUS, Array
from dss.fuzzy.program import Graph, Node, Program
from dss.knowledge import Block
from dss.knowledge.blocks import Entry
from dss.knowledge.language import MAYBE
from dss.workbench.cases import Promise
from dss.workbench.problems import Mask, Problem, blame, rule_error

MAX_PATIENTS = 200_000
"""A table with more combinations than this is checked on a seeded sample of them."""
MAX_FAULTS = 5000
MAX_GAPS = 10


def peaks(variable: Variable) -> dict[str, float]:
    """The middle of each curve's top."""
    x = _scan(variable)
    tops = (x[curve >= curve.max() - TIE] for curve in curves(list(variable.terms.values()), x))
    middles = (top[np.abs(top - (top[0] + top[-1]) / 2).argmin()] for top in tops)
    return dict(zip(variable.terms, map(float, middles), strict=True))


def _scan(variable: Variable) -> Array:
    marks = [variable.low, variable.high, *(mark for term in variable.terms.values() for mark in term.landmarks())]
    ends = np.unique(np.clip(marks, variable.low, variable.high))
    return np.unique(np.linspace(ends[:-1], ends[1:], 65))


def _weakest(variable: Variable) -> float:
    x = _scan(variable)
    strongest = curves(list(variable.terms.values()), x).max(axis=0, initial=0)
    lowest = x[strongest == strongest.min()]
    return float(lowest[len(lowest) // 2])


class Table:
    def __init__(self, block: Block) -> None:
        self.block, self.variables = block, block.system.variables
        self.axes = [self._axis(name) for name in block.inputs]
        shape = [len(axis) for axis in self.axes]
        self.size = math.prod(shape)
        if self.size <= MAX_PATIENTS:
            self._places = np.indices(shape).reshape(len(shape), -1)
        else:
            self._places = np.random.default_rng(0).integers(0, shape, (MAX_PATIENTS, len(shape))).T
        self.x = self._patients(self._places)
        self._crisp = self._inference(crisp=True)
        self._firm = [rule for rule in block.rules if rule.weight > MAYBE]
        self._ranked = {
            name: sorted(tops := peaks(self.variables[name]), key=tops.__getitem__) for name in block.outputs
        }
        self._suspects: list[int] = []

    def gaps(self) -> Iterator[Problem]:
        block, random = self.block, np.random.default_rng(0)
        weak = [_weakest(self.variables[name]) for name in block.inputs]
        between = np.array([random.choice([*axis, x, x], 4096) for axis, x in zip(self.axes, weak, strict=True)]).T
        x = np.concatenate([self.x, between[np.argsort((between == weak).sum(axis=1), kind="stable")], [weak]])
        silent, unnamed = self._heights(self._inference(crisp=False), x) <= block.operators.floor, None
        unnamed = self._heights(self._crisp, self.x) == 0
        holes = np.flatnonzero((silent[: len(self.x)] & unnamed).any(axis=1))
        for patient in holes[:MAX_GAPS]:
            more = f" ({len(holes)} combinations lack one)" if len(holes) > 1 and patient == holes[0] else ""
            found = f"no rule gives {self._names(silent[patient])} for {self._words(x[patient])}{more}"
            yield self._gap(x[patient], "error", found, f"Add a rule for: {' | '.join(self._cells(x[patient]))}")
        if not len(holes) and silent.any():
            patient = silent.any(axis=1).argmax()
            where = ", ".join(f"{name} {value:.3g}" for name, value in zip(block.inputs, x[patient], strict=True))
            found = f"no rule for {self._names(silent[patient])} fires above {block.operators.floor:g} at {where}"
            yield self._gap(x[patient], "error", found, "Widen the curves until neighbours overlap, or add a rule.")
        if (thin := (unnamed & ~silent[: len(self.x)]).any(axis=1)).any():
            patient = thin.argmax()
            found = f"only the edges of other rules give {self._names(unnamed[patient])} for {self._words(x[patient])}"
            yield self._gap(x[patient], "warning", found, f"Add a rule for: {' | '.join(self._cells(x[patient]))}")

    def contradictions(self) -> Iterator[Problem]:
        faults = []
        for name, (low, high) in self._spans(self.x).items():
            faults += [(name, patient) for patient in np.flatnonzero(low < high)[:MAX_FAULTS]]
        if not faults:
            return
        involved = self._holding(self.x[[patient for _, patient in faults]])
        involved &= ~np.isnan([self._ranks(name) for name, _ in faults])
        for place, fault in blame(involved, self._sizes):
            (name, patient), ranks, rule = faults[fault], self._ranks(faults[fault][0]), self._firm[place]
            rivals = [self._firm[other] for other in np.flatnonzero(involved[fault] & (ranks != ranks[place]))] or [
                rule
            ]
            found = (
                f"contradicts {', '.join(f'rule {other.id} (line {other.line})' for other in rivals[:3])}: for "
                f"{self._words(self.x[patient])}, it says {name} is {_said(rule, name)}, against {_said(rivals[0], name)}"
            )
            self._suspects.append(place)
            advice = "Make them agree, or narrow one so that they no longer cover the same patient."
            yield rule_error(self.block, rule, "contradiction", found, advice)

    def trends(self, promises: Sequence[Promise]) -> Iterator[Problem]:
        """Where one step up in an input moves an output the way that it was promised not to go."""
        faults, now = [], self._spans(self.x)
        for axis, column in enumerate(self.block.inputs):
            places = self._places.copy()
            places[axis] = np.minimum(places[axis] + 1, len(self.axes[axis]) - 1)
            worse = self._patients(places)
            then, moved = self._spans(worse), places[axis] != self._places[axis]
            for promise in (promise for promise in promises if column in promise.trends):
                (low, high), (next_low, next_high) = now[promise.output], then[promise.output]
                start, end = (high, next_low) if promise.trends[column] > 0 else (low, next_high)
                wrong = np.flatnonzero(moved & ((end - start) * promise.trends[column] < 0))[: MAX_FAULTS // 8]
                faults += [(promise.output, axis, self.x[p], worse[p], start[p], end[p]) for p in wrong]
        if not faults:
            return
        names, axes, mild, severe, starts, ends = zip(*faults, strict=True)
        ranks = np.array([self._ranks(name) for name in names])
        before = self._holding(np.array(mild)) & (ranks == np.array(starts)[:, None])
        after = self._holding(np.array(severe)) & (ranks == np.array(ends)[:, None])
        for place, n in blame(before | after, self._sizes, self._suspects):
            first, second = (self._firm[place if side[n, place] else side[n].argmax()] for side in (before, after))
            found = (
                f"lets a worse symptom give a milder answer: for {self._words(mild[n])}, rule {first.id} says "
                f"{names[n]} is {_said(first, names[n])}; with {self.block.inputs[axes[n]]} "
                f"{self._cells(severe[n])[axes[n]]}, rule {second.id} says {_said(second, names[n])}"
            )
            advice = f"Make rules {first.id} and {second.id} agree. If it is meant, change the promise in cases.yaml."
            yield rule_error(self.block, self._firm[place], "milder", found, advice)

    def _axis(self, name: str) -> Array:
        variable = self.variables[name]
        step = (variable.high - variable.low) / 1000
        cuts = [c.value + side for c in self._compares if c.variable == name for side in (-step, 0, step)]
        return np.unique(np.clip([*peaks(variable).values(), *cuts] or [variable.low], variable.low, variable.high))

    @functools.cached_property
    def _compares(self) -> set[Compare]:
        return {c for rule in self.block.rules for c in clauses(rule.condition) if isinstance(c, Compare)}

    def _patients(self, places: np.ndarray) -> Array:
        return np.array([axis[place] for axis, place in zip(self.axes, places, strict=True)]).T

    def _inference(self, crisp: bool) -> Inference:
        graph = Graph()
        numbers = {name: graph.load(column) for column, name in enumerate(self.block.inputs)}

        @functools.cache
        def member(name: str, term: str) -> Node:
            degrees = {label: curve.node(graph, numbers[name]) for label, curve in self.variables[name].terms.items()}
            lead = graph.add(MINUS, degrees[term], graph.most(degrees.values()))
            strongest = [compare(graph, lead, "at least", 0), compare(graph, degrees[term], "above", 0)]
            return graph.least(strongest) if crisp else degrees[term]

        return Inference(graph, self.block.operators, member, numbers.__getitem__)

    def _heights(self, inference: Inference, x: Array) -> Array:
        """The strength of the strongest rule for each output."""
        groups = ([rule for rule in self.block.rules if _said(rule, name)] for name in self.block.outputs)
        return Program(inference.graph, [inference.height(group) for group in groups]).plain(x)

    @functools.cached_property
    def _concluded(self) -> dict[str, Program]:
        return {
            name: Program(
                self._crisp.graph,
                [self._crisp.height(rule for rule in self._firm if _said(rule, name) == term) for term in terms],
            )
            for name, terms in self._ranked.items()
        }

    def _spans(self, x: Array) -> dict[str, tuple[Array, Array]]:
        """The rank of the lowest and of the highest term that the rules conclude for each patient; NaN for none."""
        spans = {}
        for name, program in self._concluded.items():
            ranks = np.where(program.plain(x) > 0, np.arange(len(self._ranked[name])), np.nan).T
            spans[name] = np.fmin.reduce(ranks), np.fmax.reduce(ranks)
        return spans

    @functools.cached_property
    def _rank_rows(self) -> dict[str, Array]:
        said = {name: [_said(rule, name) for rule in self._firm] for name in self._ranked}
        return {
            name: np.array([terms.index(term) if term in terms else np.nan for term in said[name]], np.float16)
            for name, terms in self._ranked.items()
        }

    def _ranks(self, name: str) -> Array:
        """The rank of the term that each rule concludes."""
        return self._rank_rows[name]

    @functools.cached_property
    def _strengths(self) -> Program:
        return Program(self._crisp.graph, [self._crisp.strength(rule) for rule in self._firm])

    def _holding(self, x: Array) -> Mask:
        return np.concatenate([self._strengths.plain(x[start : start + 1000]) > 0 for start in range(0, len(x), 1000)])

    @functools.cached_property
    def _sizes(self) -> Array:
        """About how many combinations each rule covers."""
        lengths = {name: len(axis) for name, axis in zip(self.block.inputs, self.axes, strict=True)}
        named = ({clause.variable for clause in clauses(rule.condition)} for rule in self._firm)
        return np.array([math.prod(lengths[name] for name in lengths.keys() - used) for used in named], float)

    def _cells(self, patient: Array) -> list[str]:
        cells = []
        for name, value in zip(self.block.inputs, patient, strict=True):
            terms = self.variables[name].terms
            exact = not terms or any(clause.variable == name for clause in self._compares)
            cells.append(f"{value:.4g}" if exact else list(terms)[curves(list(terms.values()), value).argmax()])
        return cells

    def _words(self, patient: Array) -> str:
        cells = zip(self.block.columns.values(), self._cells(patient), strict=True)
        return "a patient with " + ", ".join(f"{column.label} {cell}" for column, cell in cells)

    def _names(self, outputs: Mask) -> str:
        return " or ".join(np.array(self.block.outputs)[outputs])

    def _gap(self, patient: Array, severity: str, message: str, suggestion: str) -> Problem:
        """A gap has no line of its own, so it takes that of the rule that comes nearest to covering it."""
        nearness = self._nearness.plain(patient[None])[0]
        line = self.block.rules[nearness.argmax()].line if len(nearness) else 0
        return Problem(self.block.file, line, "error" if severity == "error" else "warning", "gap", message, suggestion)

    @functools.cached_property
    def _nearness(self) -> Program:
        inference = self._inference(crisp=False)
        return Program(inference.graph, [inference.strength(rule) for rule in self.block.rules])


def _said(rule: Entry, name: str) -> str:
    for said in rule.conclusions:
        if said.variable == name:
            return f"not {said.term}" if said.negated else said.term
    return ""
