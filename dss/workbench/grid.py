"""A block that goes from numbers to scores, read as a table.

Each value goes by the name of its strongest curve, and each combination of names is a patient for whom a rule either
holds or does not.
"""

import functools
import itertools
import math

import numpy as np
from numpy.typing import NDArray

from dss.fuzzy import Compare, Rule, Variable, clauses, curves
from dss.fuzzy.inference import TIE, Inference, compare
from dss.fuzzy.kernel import MINUS, Array
from dss.fuzzy.program import Graph, Node, Program
from dss.knowledge import Block
from dss.knowledge.language import MAYBE
from dss.workbench.problems import Mask

MAX_PATIENTS = 200_000
"""A table with more combinations than this is read on a seeded sample of them."""


class Grid:
    def __init__(self, block: Block) -> None:
        self.block, self._variables = block, block.system.variables
        self._compares = {c for rule in block.rules for c in clauses(rule.condition) if isinstance(c, Compare)}
        self._axes = [self._axis(name) for name in block.inputs]
        shape = [len(axis) for axis in self._axes]
        self.size = math.prod(shape)
        if self.size <= MAX_PATIENTS:
            self._indices = np.indices(shape).reshape(len(shape), -1)
        else:
            self._indices = np.random.default_rng(0).integers(0, shape, (MAX_PATIENTS, len(shape))).T
        self.patients = self._patients(self._indices)
        self.firm = [rule for rule in block.rules if rule.weight > MAYBE]
        """The rules that can decide. `holding`, `ranks` and `sizes` are of these."""
        self._crisp, self._fuzzy = self._inference(crisp=True), self._inference(crisp=False)
        self._terms = {name: list(_peaks(self._variables[name])) for name in block.outputs}

    def worse(self, axis: int) -> Array:
        """The patients with one input a step higher, where it can be."""
        indices = self._indices.copy()
        indices[axis] = np.minimum(indices[axis] + 1, len(self._axes[axis]) - 1)
        return self._patients(indices)

    def between(self) -> Array:
        """Patients with some inputs where all their curves are lowest; those with the fewest such inputs first."""
        weak, random = [_weakest(self._variables[name]) for name in self.block.inputs], np.random.default_rng(0)
        x = np.array([random.choice([*axis, low, low], 4096) for axis, low in zip(self._axes, weak, strict=True)]).T
        return np.vstack([x[np.argsort((x == weak).sum(axis=1), kind="stable")], weak])

    def silent(self, x: Array) -> Mask:
        """Where each output has no score, as (patients, outputs)."""
        return self._heights(self._fuzzy, x) <= self.block.operators.floor

    def unnamed(self, x: Array) -> Mask:
        """Where no rule for an output holds, as (patients, outputs)."""
        return self._heights(self._crisp, x) == 0

    def plausible(self, patients: NDArray[np.intp]) -> Mask:
        """Whether each pair of a patient's cells is in some rule. A pair that is in none is taken as impossible."""
        named = self._indices[:, ~self.unnamed(self.patients).all(axis=1)] if len(patients) else self._indices[:, :0]
        plausible = np.ones(len(patients), bool)
        for first, second in itertools.combinations(range(len(self._axes)), 2):
            seen = np.zeros((len(self._axes[first]), len(self._axes[second])), bool)
            seen[named[first], named[second]] = True
            plausible &= seen[self._indices[first, patients], self._indices[second, patients]]
        return plausible

    def spans(self, name: str, x: Array) -> tuple[Array, Array]:
        """The rank of the lowest and of the highest term concluded for each patient; NaN for none."""
        ranks = np.where(self._concluded[name].plain(x) > 0, np.arange(len(self._terms[name])), np.nan).T
        return np.fmin.reduce(ranks), np.fmax.reduce(ranks)

    def holding(self, x: Array) -> Mask:
        """As (patients, rules)."""
        return np.concatenate([self._strengths.plain(x[start : start + 1000]) > 0 for start in range(0, len(x), 1000)])

    @functools.cached_property
    def ranks(self) -> dict[str, Array]:
        """For each output, the rank of the term that each rule concludes; NaN for none."""
        ranks = {name: {term: n for n, term in enumerate(terms)} for name, terms in self._terms.items()}
        return {name: np.array([ranks[name].get(said(r, name), np.nan) for r in self.firm], "f2") for name in ranks}

    @functools.cached_property
    def sizes(self) -> Array:
        """About how many combinations each rule covers."""
        lengths = {name: len(axis) for name, axis in zip(self.block.inputs, self._axes, strict=True)}
        named = ({clause.variable for clause in clauses(rule.condition)} for rule in self.firm)
        return np.array([math.prod(lengths[name] for name in lengths.keys() - used) for used in named], float)

    def line_near(self, patient: int) -> int:
        """The line of a rule for the nearest patient before or after, which in a sorted table is next to the gap."""
        near = sorted(range(max(patient - 8, 0), min(patient + 9, len(self.patients))), key=lambda n: abs(n - patient))
        rules = np.nonzero(self.holding(self.patients[near]))[1]
        return self.firm[rules[0]].line if len(rules) else next((rule.line for rule in self.block.rules), 0)

    def cells(self, patient: Array) -> list[str]:
        cells = []
        for name, value in zip(self.block.inputs, patient, strict=True):
            terms = self._variables[name].terms
            exact = not terms or any(clause.variable == name for clause in self._compares)
            cells.append(f"{value:.4g}" if exact else list(terms)[curves(list(terms.values()), value).argmax()])
        return cells

    def words(self, patient: Array) -> str:
        cells = zip(self.block.columns.values(), self.cells(patient), strict=True)
        return "a patient with " + ", ".join(f"{column.label} {cell}" for column, cell in cells)

    def _axis(self, name: str) -> list[float]:
        variable = self._variables[name]
        step = (variable.high - variable.low) / 1000
        cuts = [c.value + side for c in self._compares if c.variable == name for side in (-step, 0, step)]
        points = {*_peaks(variable).values(), *(cut for cut in cuts if variable.low <= cut <= variable.high)}
        return sorted(points) or [variable.low]

    def _patients(self, indices: np.ndarray) -> Array:
        return np.array([np.take(axis, index) for axis, index in zip(self._axes, indices, strict=True)]).T

    def _inference(self, crisp: bool) -> Inference:
        graph = Graph()
        numbers = {name: graph.load(column) for column, name in enumerate(self.block.inputs)}

        @functools.cache
        def member(name: str, term: str) -> Node:
            degrees = {label: curve.node(graph, numbers[name]) for label, curve in self._variables[name].terms.items()}
            lead = graph.add(MINUS, degrees[term], graph.maximum(degrees.values()))
            strongest = [compare(graph, lead, "at least", 0), compare(graph, degrees[term], "above", 0)]
            return graph.minimum(strongest) if crisp else degrees[term]

        return Inference(graph, self.block.operators, member, numbers.__getitem__)

    def _heights(self, inference: Inference, x: Array) -> Array:
        groups = ([rule for rule in self.block.rules if said(rule, name)] for name in self.block.outputs)
        return Program(inference.graph, [inference.height(group) for group in groups]).plain(x)

    @functools.cached_property
    def _concluded(self) -> dict[str, Program]:
        def height(name: str, term: str) -> Node:
            return self._crisp.height(rule for rule in self.firm if said(rule, name) == term)

        nodes = {name: [height(name, term) for term in terms] for name, terms in self._terms.items()}
        return {name: Program(self._crisp.graph, heights) for name, heights in nodes.items()}

    @functools.cached_property
    def _strengths(self) -> Program:
        return Program(self._crisp.graph, [self._crisp.strength(rule) for rule in self.firm])


def said(rule: Rule, name: str) -> str:
    """What a rule concludes of an output; "" for nothing."""
    for conclusion in rule.conclusions:
        if conclusion.variable == name:
            return f"not {conclusion.term}" if conclusion.negated else conclusion.term
    return ""


def _peaks(variable: Variable) -> dict[str, float]:
    """The middle of each curve's top, from low to high."""
    x = _scan(variable)
    tops = (x[curve >= curve.max() - TIE] for curve in curves(list(variable.terms.values()), x))
    middles = (float(top[np.abs(top - (top[0] + top[-1]) / 2).argmin()]) for top in tops)
    return dict(sorted(zip(variable.terms, middles, strict=True), key=lambda peak: peak[1]))


def _weakest(variable: Variable) -> float:
    x = _scan(variable)
    strongest = curves(list(variable.terms.values()), x).max(axis=0, initial=0)
    lowest = x[strongest == strongest.min()]
    return float(lowest[len(lowest) // 2])


def _scan(variable: Variable) -> Array:
    marks = [variable.low, variable.high, *(mark for term in variable.terms.values() for mark in term.landmarks())]
    ends = np.unique(np.clip(marks, variable.low, variable.high))
    return np.unique(np.linspace(ends[:-1], ends[1:], 65))
