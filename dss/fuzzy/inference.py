"""Mamdani inference, laid out as nodes of a graph."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from dss.fuzzy.centroid import Cut, centroid
from dss.fuzzy.kernel import MAX, MIN, PLUS, TIMES
from dss.fuzzy.program import Graph, Node
from dss.fuzzy.rules import Compare, Condition, Is, Join, Not, Operators, Rule, Variable

TIE = 1e-7
"""Numbers this close count as equal, so that rounding never decides a tie."""


class Inference:
    """Builds rules into `graph`. `member` gives the node of a term's membership, `number` of a variable's value."""

    def __init__(
        self, graph: Graph, operators: Operators, member: Callable[[str, str], Node], number: Callable[[str], Node]
    ) -> None:
        self.graph, self.operators = graph, operators
        self._member, self._number = member, number
        self._and = MIN if operators.conjunction == "min" else TIMES
        self._truths: dict[int, tuple[Node, Condition]] = {}
        self._merged: dict[tuple[frozenset[tuple[Node, ...]], int], Node] = {}

    def truth(self, condition: Condition) -> Node:
        if id(condition) not in self._truths:  # by identity: the rows of a table share their cells
            self._truths[id(condition)] = self._truth(condition), condition
        return self._truths[id(condition)][0]

    def _truth(self, condition: Condition) -> Node:
        graph = self.graph
        if isinstance(condition, Is):
            return self._member(condition.variable, condition.term)
        if isinstance(condition, Not):
            return graph.negate(self.truth(condition.part))
        if isinstance(condition, Compare):
            return compare(graph, self._number(condition.variable), condition.relation, condition.value)
        parts = [self.truth(part) for part in condition.parts]
        if condition.word == "and":
            return graph.fold(self._and, parts, graph.one)
        if self.operators.disjunction == "max":
            return graph.maximum(parts)
        return graph.negate(graph.fold(TIMES, map(graph.negate, parts), graph.one))

    def strength(self, rule: Rule) -> Node:
        return self._weighted(self.truth(rule.condition), rule.weight, rule.capped)

    def height(self, rules: Iterable[Rule], op: int = MAX) -> Node:
        """The strength of the strongest of `rules`, or with PLUS their sum, with what they share computed once."""
        counts = Counter((rule.weight, rule.capped, tuple(map(self.truth, conjuncts(rule)))[::-1]) for rule in rules)
        graph, by_weight, alone = self.graph, defaultdict(set), []
        for (weight, capped, row), count in counts.items():
            if op == MAX or (self._and == TIMES and not capped and count == 1):
                by_weight[weight, capped].add(row)
            else:
                alone += [self._weighted(graph.fold(self._and, row, graph.one), weight, capped)] * count
        merged = [self._weighted(self._merge(frozenset(rows), op), *weight) for weight, rows in by_weight.items()]
        return graph.fold(op, merged + alone, graph.zero)

    def cuts(self, output: str, rules: Iterable[Rule]) -> list[Cut]:
        """What is aggregated into an output: one cut for each term where the operators allow, else for each rule."""
        by_term = defaultdict(list)
        for rule in rules:
            for conclusion in rule.conclusions:
                if conclusion.variable == output:
                    by_term[conclusion.term, conclusion.negated].append(rule)
        if self.operators.aggregation == "max" or self.operators.additive:
            op = PLUS if self.operators.additive else MAX
            return [(self.height(group, op), *term) for term, group in sorted(by_term.items())]
        return [(self.strength(rule), *term) for term, group in by_term.items() for rule in group]

    def score(self, output: Variable, rules: Iterable[Rule]) -> Node:
        return centroid(self.graph, output, self.cuts(output.name, rules), self.operators)

    def _weighted(self, node: Node, weight: float, capped: bool) -> Node:
        return node if weight == 1 else self.graph.add(MIN if capped else TIMES, node, self.graph.constant(weight))

    def _merge(self, rows: frozenset[tuple[Node, ...]], op: int) -> Node:
        """Factor a max or sum of conjunctions into a decision diagram; a regular table shrinks to a few dozen nodes."""
        graph = self.graph
        if (rows, op) not in self._merged:
            tails, heads = defaultdict(set), defaultdict(list)
            for row in rows - {()}:
                tails[row[0]].add(row[1:])
            for head in sorted(tails):
                heads[self._merge(frozenset(tails[head]), op)].append(head)
            branches = [
                graph.fold(self._and, [graph.fold(op, group, graph.zero), tail], graph.one)
                for tail, group in heads.items()
            ]
            self._merged[rows, op] = graph.fold(op, branches + [graph.one] * (() in rows), graph.zero)
        return self._merged[rows, op]


def conjuncts(rule: Rule) -> Sequence[Condition]:
    condition = rule.condition
    return condition.parts if isinstance(condition, Join) and condition.word == "and" else [condition]


def compare(graph: Graph, number: Node, relation: str, value: float) -> Node:
    """1 where `number` stands in `relation` to `value`, else 0; also 0 where it is NaN."""
    return graph.between(number, *bounds(relation, value))


def bounds(relation: str, value: float) -> tuple[float, float]:
    """The least and the greatest number that stands in `relation` to `value`."""
    return {
        "above": (value + TIE, math.inf),
        "at least": (value - TIE, math.inf),
        "below": (-math.inf, value - TIE),
        "at most": (-math.inf, value + TIE),
    }[relation]
