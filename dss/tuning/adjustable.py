"""Rules that can be tried with other settings without being read again.

Each threshold becomes an input of its own, which holds how far it is met. Another value then only fills a column.
"""

import dataclasses
import functools
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from dss.diagnosis.evaluator import Evaluator
from dss.fuzzy import Condition, Is, Join, Not, Term, Variable
from dss.fuzzy.kernel import Array
from dss.knowledge import Block, KnowledgeBase
from dss.knowledge.vocabulary import Key
from dss.tuning.rows import Row, Step
from dss.tuning.thresholds import Threshold, degrees

AT_ONCE = 8192

Settings = Mapping[Any, Any]
"""A new shape for each of some `Threshold`s, and a new step for each of some `Row`s."""
Answers = NDArray[np.int64]
"""As (charts, outputs), the index of each value."""


class AdjustableRules:
    def __init__(self, base: KnowledgeBase, thresholds: Collection[Threshold]) -> None:
        self.base = base
        self._names = {threshold: f"threshold {n}" for n, threshold in enumerate(thresholds)}
        met = Variable("met", 0, 1, {"yes": Term("linsmf", (0, 1))})
        keys = {name: Key(name, name, "context", number=met) for name in self._names.values()}
        vocabulary = replace(base.vocabulary, calculated={**base.vocabulary.calculated, **keys})
        self._base = dataclasses.replace(
            base, vocabulary=vocabulary, blocks={n: self._rewritten(b) for n, b in base.items()}
        )
        self._evaluator = functools.lru_cache(maxsize=64)(self._make_evaluator)
        evaluator = self._evaluator(frozenset())
        self.compiler, self.values = evaluator.compiler, evaluator.values
        """`values` has the outputs in the order of `Answers`."""

    def column(self, threshold: Threshold) -> int:
        return self.compiler.columns[self._names[threshold]]

    def filled(self, charts: Array, settings: Settings) -> Array:
        """`charts`, as `compiler.rows` gives them, with the column of each threshold filled in."""
        charts = np.array(charts, order="C")
        for each in self._names:
            x = charts[:, self.compiler.columns[each.key]]
            charts[:, self.column(each)] = degrees([settings.get(each, each.shape)], x)[0]
        return charts

    def answers(self, charts: Array, settings: Settings) -> Answers:
        return self.answers_as_filled(self.filled(charts, settings), settings)

    def answers_as_filled(self, charts: Array, settings: Settings) -> Answers:
        """Only the rows of `settings` count, since the charts hold the thresholds."""
        evaluator = self._evaluator(frozenset(item for item in settings.items() if isinstance(item[0], Row)))
        parts = (evaluator.diagnose_cohort(charts[n : n + AT_ONCE]).answers for n in range(0, len(charts), AT_ONCE))
        none = np.empty((0, len(self.values)), np.int64)
        return np.concatenate([none, *(np.column_stack(list(part.values())) for part in parts)])

    def _make_evaluator(self, steps: frozenset[tuple[Row, Step]]) -> Evaluator:
        blocks, changed = dict(self._base.blocks), {(row.block, row.rule): step for row, step in steps}
        for name in {row.block for row, _ in steps}:
            rules = (
                replace(r, conclusions=changed[name, r.id]) if (name, r.id) in changed else r
                for r in blocks[name].rules
            )
            blocks[name] = replace(blocks[name], rules=tuple(rules))
        return Evaluator(dataclasses.replace(self._base, blocks=blocks))

    def _rewritten(self, block: Block) -> Block:
        """Reading the thresholds' own inputs, and without the rules that only say something."""
        if block.is_table:
            return block

        def rewritten(condition: Condition, own: Sequence[Threshold]) -> Condition:
            if isinstance(condition, Join):
                return Join(condition.word, tuple(rewritten(part, own) for part in condition.parts))
            if isinstance(condition, Not):
                return Not(rewritten(condition.part, own))
            return next((Is(self._names[each], "yes") for each in own if each.clause == condition), condition)

        shared = [each for each in self._names if each.term and each.key not in block.columns]
        rules = []
        for rule in (rule for rule in block.rules if not rule.says):
            cut_offs = [each for each in self._names if (each.block, each.rule) == (block.name, rule.id)]
            rules.append(replace(rule, condition=rewritten(rule.condition, shared + cut_offs)))
        return replace(block, rules=tuple(rules), applies_if=block.applies_if and rewritten(block.applies_if, shared))
