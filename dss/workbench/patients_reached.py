"""How many of the simulated patients a condition reaches, and the plainest chart that it does."""

import numpy as np

from dss.diagnosis.culprit import tooth_context
from dss.diagnosis.evaluator import Evaluator
from dss.fuzzy import Condition, Is, Join, Not
from dss.knowledge import Block, KnowledgeBase
from dss.knowledge.language import MAYBE
from dss.model.tooth import TEETH, Tooth
from dss.workbench.differences import PATIENTS
from dss.workbench.problems import Mask
from dss.workbench.sample import draw

Chart = dict[str, str | float]
TRIED = 300
"""How many charts are given the findings that a condition names, in the search for one that it reaches."""


class PatientsReached:
    def __init__(self, base: KnowledgeBase) -> None:
        self.evaluator, self.sample = Evaluator(base), draw([base], PATIENTS)
        self.compiler = self.evaluator.compiler
        self._rows = self.evaluator.diagnose_cohort(self.sample.rows(self.compiler), index_only=True).rows
        self._shortest_first = np.argsort(self.sample.lengths(), kind="stable")

    def count(self, block: Block, condition: Condition) -> int:
        return int(self._holds(block, condition, self._rows).sum())

    def example(self, block: Block, condition: Condition) -> tuple[Chart, Tooth | None] | None:
        """A chart from which no finding can be left out, with a tooth if that matters."""
        reached = self._shortest_first[self._holds(block, condition, self._rows)[self._shortest_first]]
        charts = [self.sample.chart(patient) for patient in reached[:1]]
        charts += [self.sample.chart(n) | self._named(condition) for n in self._shortest_first[:TRIED]]
        chart = None
        while charts:
            rows = self.evaluator.diagnose_cohort(self.compiler.rows(charts), index_only=True).rows
            if not (holds := self._holds(block, condition, rows)).any():
                break
            chart = charts[holds.argmax()]
            charts = [{name: value for name, value in chart.items() if name != dropped} for dropped in chart]
        if chart is None:
            return None
        wanted = chart.keys() & tooth_context(TEETH[0]).keys()
        teeth = (tooth for tooth in TEETH if wanted and all(tooth_context(tooth)[n] == chart[n] for n in wanted))
        return chart, next(teeth, None)

    def _holds(self, block: Block, condition: Condition, rows: np.ndarray) -> Mask:
        whole = Join("and", (block.applies_if, condition)) if block.applies_if else condition
        return self.compiler.program([self.compiler.inference[block.name].truth(whole)]).plain(rows)[:, 0] > MAYBE

    def _named(self, condition: Condition) -> Chart:
        if isinstance(condition, Join):
            return {name: value for part in condition.parts for name, value in self._named(part).items()}
        key = None if isinstance(condition, Not) else self.compiler.keys.get(condition.variable)
        return {key.name: condition.term} if key and isinstance(condition, Is) and condition.term in key.values else {}
