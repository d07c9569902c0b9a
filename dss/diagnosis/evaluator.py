"""The one evaluator of the rules. Single diagnoses, batches, test cases, checks and diffs all call it."""

import functools

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from dss.diagnosis.emergencies import backstops
from dss.diagnosis.missing_tests import Diagnoses, Indices, MissingTests
from dss.fuzzy.kernel import Array
from dss.knowledge import UNDETERMINED, KnowledgeBase
from dss.knowledge.base import REQUIRED
from dss.knowledge.blocks import DIAGNOSES, Block, Entry
from dss.knowledge.compiler import Compiler
from dss.knowledge.language import MAYBE

SEVERITY, EXPLAINS = "severity", "explains_complaint"
"""Outputs that a report uses if the rules have them."""


class CohortResults(Struct, frozen=True):
    """What the rules conclude for each of many charts."""

    rows: Array
    """The charts, with their diagnoses filled in."""
    diagnoses: Diagnoses
    answers: dict[str, Indices]
    """For each of `Evaluator.values`, the index of its value."""
    said: NDArray[np.bool_]
    """Whether each of `Evaluator.sayings` speaks, as (charts, sayings)."""


class Evaluator:
    """Inference in two rounds: the diagnoses first, then all else from what was recorded and those diagnoses."""

    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.compiler = base, Compiler(base)
        self.missing_tests = MissingTests(self.compiler)
        optional = [name for name in (SEVERITY, EXPLAINS) if name in base.owners and base.output(name).values]
        self.values = {name: (*base.output(name).values, UNDETERMINED) for name in (*REQUIRED, *optional)}
        """The answers that it gives, each with its values."""
        self._backstops = backstops(base)
        self.sayings: list[tuple[Block, Entry]] = [*((b.block, b.rule) for b in self._backstops), *base.sayings]
        strengths = [self.compiler.inference[block.name].strength(rule) for block, rule in base.sayings]
        self._program = self.compiler.program([*map(self.compiler.number, self.values), *strengths])
        self._given = [self.compiler.columns[name] for name in DIAGNOSES]

    def diagnose_cohort(self, rows: Array, index_only: bool = False) -> CohortResults:
        """`rows` are charts as `compiler.rows` gives them. `index_only` is as in `MissingTests.diagnose`."""
        diagnoses, rows = self.missing_tests.diagnose(rows, index_only), rows.copy()
        rows[:, self._given] = diagnoses.index
        y = self._program(rows)
        answers = dict(zip(self.values, y[:, : len(self.values)].T.astype(np.int64), strict=True))
        said = y[:, len(self.values) :] > MAYBE
        emergency = answers["urgency"] == len(self.values["urgency"]) - 2
        missing = np.zeros((len(rows), len(self._backstops)), bool)
        for n, backstop in enumerate(self._backstops if emergency.any() else ()):
            due = emergency if backstop.prompted_by is None else said[:, backstop.prompted_by].any(axis=1)
            missing[:, n] = emergency & due & ~said[:, backstop.replaced_by].any(axis=1)
        return CohortResults(rows, diagnoses, answers, np.hstack([missing, said]))

    @functools.cached_property
    def about_patient(self) -> list[bool]:
        """Which of `sayings` concern the patient or the complaint, and not one tooth."""
        base, keys = self.base, self.base.vocabulary.inputs

        def reads_a_tooth(block: Block, rule: Entry) -> bool:
            return any(
                keys[key].belongs_to == "tooth" for name in block.reads(rule.condition) for key in base.rests_on[name]
            )

        return [r.about == "patient" if r.about else not reads_a_tooth(b, r) for b, r in self.sayings]

    @functools.cached_property
    def about_film(self) -> list[bool]:
        """Which of `sayings` are advice on what a film shows at one tooth."""
        keys = {name for name, key in self.base.vocabulary.image.items() if key.source and not key.source.anywhere}
        return [
            rule.says == "recommendations" and not general and not keys.isdisjoint(block.reads(rule.condition))
            for (block, rule), general in zip(self.sayings, self.about_patient, strict=True)
        ]
