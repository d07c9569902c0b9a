"""All the blocks of a knowledge base, chained into one graph over a row of numbers per case."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from dss.fuzzy import Conclusion
from dss.fuzzy.inference import Inference, compare
from dss.fuzzy.kernel import PLUS, RATIO, TIMES, Array
from dss.fuzzy.program import Graph, Node, Program
from dss.knowledge.base import KnowledgeBase
from dss.knowledge.blocks import DIAGNOSES, Block, Output
from dss.knowledge.language import MAYBE
from dss.knowledge.vocabulary import NOT_POSSIBLE, Key
from dss.model.report import UNDETERMINED
from dss.model.visit import Values

POSSIBLE = 0.25
"""A value of a choice stays possible from this strength up."""
KNOWN, UNKNOWN, IMPOSSIBLE = 1.0, 0.0, -1.0
NOT_GIVEN = -1.0


def encode(key: Key, value: str | float | None) -> tuple[float, float]:
    """A key's two columns: its number or the index of its value (NaN for none), and whether that is known."""
    if value is None or value == NOT_POSSIBLE:
        return (0.0 if key.role == "sign" and key.values else math.nan), UNKNOWN if value is None else IMPOSSIBLE
    if isinstance(value, str):
        return key.values.index(value), UNKNOWN if value in key.could_be else KNOWN
    return value, KNOWN


class Compiler:
    """Makes the nodes for whatever the rules conclude, and programs of them.

    A chart is a row of numbers. Input `name` is at `columns[name]` and the column after, as `encode` gives them. Each
    diagnosis has a column too: where that holds the index of a value, the rules take it and do not infer their own.
    """

    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.graph = base, Graph()
        self.keys = base.vocabulary.inputs
        self.columns = {name: 2 * index for index, name in enumerate(self.keys)}
        self.columns |= {name: 2 * len(self.keys) + index for index, name in enumerate(DIAGNOSES)}
        blanks = [number for key in self.keys.values() for number in encode(key, None)]
        self._blank = np.array([*blanks, *[NOT_GIVEN] * len(DIAGNOSES)])
        self.member = functools.cache(self._member)
        self.number = functools.cache(self._number)
        self.height = functools.cache(self._height)
        self.inference = {name: self._inference(block) for name, block in base.items()}
        for name in base.order:  # in the order of their needs, so that a long chain takes no deep recursion
            self.number(name)

    def rows(self, charts: Sequence[Values]) -> Array:
        rows, indices, numbers = self._blank[None].repeat(len(charts), axis=0), list[int](), list[float]()
        for start, values in zip(range(0, rows.size, len(self._blank)), charts, strict=True):
            for name, value in values.items():
                indices += (index := start + self.columns[name], index + 1)
                numbers += encode(self.keys[name], value)
        rows.put(indices, numbers)
        return rows

    def program(self, nodes: Sequence[Node]) -> Program:
        return Program(self.graph, nodes)

    def _inference(self, block: Block) -> Inference:
        def number(name: str) -> Node:
            return self.number(block.columns[name].source if name in block.columns else name)

        @functools.cache
        def member(name: str, term: str) -> Node:
            if name in block.columns:
                return block.columns[name].variable.terms[term].node(self.graph, number(name))
            return self.member(name, term)

        return Inference(self.graph, block.operators, member, number)

    def _number(self, name: str) -> Node:
        """The value of a number, the degree of a fact, the centroid of a score, or the index of a chosen value."""
        if name in self.keys:
            return self.graph.load(self.columns[name])
        block, output = self.base.owners[name], self.base.output(name)
        if output.variable:
            inference = self.inference[block.name]
            score = inference.score(output.variable, block.rules)
            if not block.applies_if:
                return score
            applies = compare(self.graph, inference.truth(block.applies_if), "above", MAYBE)
            return self.graph.add(RATIO, self.graph.add(TIMES, score, applies), applies)
        if output.kind == "fact":
            return self.height(name, "yes")
        if name not in DIAGNOSES:
            return self._choice(output)
        given = self.graph.load(self.columns[name])
        inferred = self.graph.add(TIMES, self._choice(output), self.graph.between(given, NOT_GIVEN, NOT_GIVEN))
        return self.graph.maximum([given, inferred])

    def _height(self, name: str, term: str) -> Node:
        """The strength of the strongest rule that concludes `name is term`."""
        rules = [rule for rule in self.base.concluding[name] if Conclusion(name, term) in rule.conclusions]
        return self.inference[self.base.owners[name].name].height(rules)

    def firm(self, name: str) -> Node:
        """1 where a rule decides a choice without saying "probably", and else 0."""
        rules = [rule for rule in self.base.concluding[name] if not rule.probable]
        return compare(self.graph, self.inference[self.base.owners[name].name].height(rules), "above", MAYBE)

    def _member(self, name: str, term: str) -> Node:
        graph = self.graph
        if key := self.keys.get(name):
            if term in ("known", "unknown"):
                known = graph.between(graph.load(self.columns[name] + 1), KNOWN, KNOWN)
                return known if term == "known" else graph.negate(known)
            variable, values = key.number, key.values
        else:
            output = self.base.output(name)
            if output.kind == "fact":
                return self.number(name) if term == "yes" else graph.negate(self.number(name))
            variable, values = output.variable, (*output.values, UNDETERMINED)
        if variable:
            return variable.terms[term].node(graph, self.number(name))
        return graph.between(self.number(name), values.index(term), values.index(term))

    def _choice(self, output: Output) -> Node:
        """The index of the chosen value; one past the last for `undetermined`."""
        graph, heights = self.graph, [self.height(output.name, value) for value in output.values]
        above = [compare(graph, height, "above", MAYBE) for height in heights]
        index = graph.maximum(graph.add(TIMES, node, graph.constant(n)) for n, node in enumerate(above))
        if output.kind == "highest":
            return index
        rivals = graph.fold(PLUS, (compare(graph, height, "at least", MAYBE) for height in heights), graph.zero)
        decided = graph.minimum([graph.maximum(above), graph.between(rivals, 1, 1)])
        return graph.maximum([index, graph.add(TIMES, graph.negate(decided), graph.constant(len(heights)))])

    def possible(self, name: str) -> Node:
        """The values of a choice that the rules leave open, one bit each; 0 where no rule speaks."""
        graph = self.graph
        open_values = (
            compare(graph, self.height(name, v), "at least", POSSIBLE) for v in self.base.output(name).values
        )
        bits = (graph.add(TIMES, node, graph.constant(2**index)) for index, node in enumerate(open_values))
        return graph.fold(PLUS, bits, graph.zero)
