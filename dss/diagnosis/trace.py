"""The degree of every rule, and of every part of its condition, for a few charts."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from dss.fuzzy import Condition, Join, Not, Operators, Variable
from dss.fuzzy.kernel import Array
from dss.fuzzy.program import Node
from dss.knowledge.blocks import Block, Entry
from dss.knowledge.compiler import Compiler
from dss.knowledge.language import MAYBE
from dss.model.report import FiredRule

WEAKEST_SHOWN = 0.01


class ScoreCurves(Struct, frozen=True):
    """How a score came about: what to draw to show it."""

    label: str
    variable: Variable
    operators: Operators
    cuts: tuple[tuple[float, str, bool], ...]
    """A height, the term that it cuts, and whether that term is negated."""
    centroid: float


class Tracer:
    """One program for all the degrees. Its results `y` for a chart are read through the indices here."""

    def __init__(self, compiler: Compiler) -> None:
        base = self.base = compiler.base
        self.rules: list[tuple[Block, Entry]] = [(block, rule) for block in base.values() for rule in block.rules]
        nodes = [compiler.inference[block.name].strength(rule) for block, rule in self.rules]
        self.strength = {id(rule): n for n, (_, rule) in enumerate(self.rules)}
        self._floors = np.array([MAYBE if r.says else max(b.operators.floor, WEAKEST_SHOWN) for b, r in self.rules])
        indices: dict[Node, int] = {}

        def index(node: Node) -> int:
            if node not in indices:
                indices[node] = len(nodes)
                nodes.append(node)
            return indices[node]

        self.truth = {
            id(part): index(compiler.inference[block.name].truth(part))
            for block, rule in self.rules
            if (rule.conclusions or rule.says == "conditions") and not block.is_table
            for part in _parts(rule.condition)
        }
        self._scores: dict[str, tuple[int, list[tuple[int, str, bool]]]] = {}
        for name, block in base.owners.items():
            if block.results[name].variable:
                cuts = compiler.inference[block.name].cuts(name, block.rules)
                self._scores[name] = index(compiler.number(name)), [(index(n), term, no) for n, term, no in cuts]
        self._owners = {name: np.array([b is base.owners[name] for b, _ in self.rules]) for name in self._scores}
        self.program = compiler.program(nodes)

    def fired(self, y: Array) -> list[FiredRule]:
        """The rules that fire, strongest first, but for those of a score that does not apply."""
        strengths = y[: len(self.rules)]
        shown = strengths > self._floors
        for name, (score, _) in self._scores.items():
            shown &= ~self._owners[name] if np.isnan(y[score]) else True
        order = np.flatnonzero(shown)
        order = order[np.argsort(-strengths[order], kind="stable")]
        pairs = zip(order.tolist(), strengths[order].round(4).tolist(), strict=True)
        return [FiredRule(self.rules[n][0].name, self.rules[n][1].id, strength) for n, strength in pairs]

    def curves(self, y: Array) -> Iterator[ScoreCurves]:
        """Each score that applies."""
        for name, (score, cuts) in self._scores.items():
            block = self.base.owners[name]
            if (variable := block.results[name].variable) and not np.isnan(y[score]):
                heights = tuple((float(y[n]), term, negated) for n, term, negated in cuts)
                yield ScoreCurves(block.results[name].label, variable, block.operators, heights, float(y[score]))


def _parts(condition: Condition) -> Iterator[Condition]:
    yield condition
    for part in (
        condition.parts if isinstance(condition, Join) else [condition.part] if isinstance(condition, Not) else ()
    ):
        yield from _parts(part)
