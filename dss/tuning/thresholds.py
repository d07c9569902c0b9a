"""The curves and cut-offs on recorded numbers: finding them, and the places to which they could move."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from dss.fuzzy import Compare, Condition, Is, Join, Term, clauses, curves
from dss.fuzzy.inference import bounds
from dss.fuzzy.kernel import Array
from dss.knowledge import Block, KnowledgeBase
from dss.knowledge.blocks import Entry
from dss.workbench.sentences import SLOPES

MAX_POSITIONS = 150
MAX_PAIRED = 5
"""The thresholds of one number are also tried in pairs, if it has no more than this many."""

Shape = Term | Compare


@dataclass(frozen=True)
class Threshold:
    """A curve of the vocabulary (`term` is set), or a cut-off in one rule."""

    key: str
    shape: Shape
    term: str = ""
    block: str = ""
    rule: str = ""

    @property
    def clause(self) -> Is | Compare:
        return self.shape if isinstance(self.shape, Compare) else Is(self.key, self.term)

    def moved(self, position: float, step: float, keep_width: bool) -> Shape:
        """The shape that tells `position` and above from a `step` less and below."""
        if isinstance(shape := self.shape, Compare):
            return replace(shape, value=round(position - step * (shape.relation in ("above", "at most")), 6))
        half = (shape.parameters[1] - shape.parameters[0]) / 2
        ends = (position - half, position + half) if keep_width else (position - step, position)
        return Term(shape.shape, tuple(round(end, 6) for end in ends))


def degrees(shapes: Sequence[Shape], x: Array) -> Array:
    """How far each of some shapes of one kind holds for each `x`, as (shapes, x)."""
    if terms := [shape for shape in shapes if isinstance(shape, Term)]:
        return curves(terms, x)
    low, high = np.array([bounds(shape.relation, shape.value) for shape in shapes if isinstance(shape, Compare)]).T
    return ((x >= low[:, None]) & (x <= high[:, None])).astype(float)


def ends(shape: Shape) -> tuple[float, ...]:
    return shape.parameters if isinstance(shape, Term) else (shape.value,)


def own_condition(block: Block, rule: Entry) -> Condition:
    """A rule's condition without the block's `applies_if`."""
    condition = rule.condition
    return condition.parts[1] if isinstance(condition, Join) and condition.parts[0] is block.applies_if else condition


def find_thresholds(base: KnowledgeBase, outputs: Collection[str]) -> list[Threshold]:
    """Those in the rules for `outputs`. A cut-off at the end of a number's range asks only whether there is any."""
    found: dict[Threshold, None] = {}
    for name in (name for name in base.order if name in outputs):
        block = base.owners[name]
        for rule in () if block.is_table else base.concluding[name]:
            for clause in clauses(own_condition(block, rule)):
                key = None if clause.variable in block.columns else base.vocabulary.inputs.get(clause.variable)
                if (
                    not key
                    or not key.number
                    or key.role == "deciding"
                    or (key.role == "context" and not key.difference)
                ):
                    continue
                if isinstance(clause, Compare):
                    if key.number.low < clause.value < key.number.high:
                        found[Threshold(key.name, clause, block=block.name, rule=rule.id)] = None
                elif key.name in base.vocabulary.keys and (term := key.number.terms.get(clause.term)):
                    found |= {Threshold(key.name, term, clause.term): None} if term.shape in SLOPES else {}
    return list(found)


def groups(thresholds: Sequence[Threshold]) -> Iterator[tuple[Threshold, ...]]:
    """The thresholds of one number that may move together: each alone, each pair, and all that stand at one value."""
    sizes = (1, 2) if len(thresholds) <= MAX_PAIRED else (1,)
    few = [group for size in sizes for group in itertools.combinations(thresholds, size)]
    alike = [tuple(other for other in thresholds if ends(other.shape) == ends(each.shape)) for each in thresholds]
    yield from dict.fromkeys(few + alike)


def resolution(values: Array) -> float:
    """The last decimal place worth stating for numbers such as these."""
    spread = np.ptp(values)
    return 1.0 if spread >= 20 or (values == values.round()).all() else 0.1 if spread >= 1 else 0.01


def positions(values: Array, step: float) -> list[float]:
    """A round number in each gap between the recorded values."""
    distinct = np.unique(values)
    if len(distinct) > MAX_POSITIONS:
        distinct = np.unique(np.quantile(values, np.linspace(0, 1, MAX_POSITIONS), method="nearest"))
    middles = (distinct[1:] + distinct[:-1]) / 2
    return np.unique((np.ceil((middles / step).round(6)) * step).round(6)).tolist()
