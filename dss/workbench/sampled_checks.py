"""Faults that show only when the blocks work together, found by trying them on a sample of patients."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from dss.diagnosis.cases import ALWAYS, Promise
from dss.diagnosis.explanation import finding_in_words
from dss.fuzzy import curves
from dss.fuzzy.kernel import Array
from dss.fuzzy.program import Node
from dss.knowledge import KnowledgeBase
from dss.knowledge.compiler import POSSIBLE, Compiler
from dss.knowledge.language import MAYBE
from dss.model.problem import Problem
from dss.workbench.problems import blame, rule_error
from dss.workbench.sample import draw

PATIENTS = 20_000
TREND_PATIENTS = 2000


class SampledChecks:
    def __init__(self, base: KnowledgeBase) -> None:
        self.base, self.compiler = base, Compiler(base)
        drawn = draw([base], PATIENTS)
        self._few = drawn.take(slice(TREND_PATIENTS)).completed()
        # Rules that judge partial charts must not contradict one another on those either.
        partial = any(base.output(name).partial_charts for name in base.owners)
        complete = np.arange(PATIENTS) % 2 * partial == 0
        sample = drawn.completed(complete)
        order = np.argsort(sample.lengths(), kind="stable")
        self.sample, self._complete = sample.take(order), complete[order]
        """Shortest chart first, so that the first patient at fault is the plainest example."""
        self.rows = self.sample.rows(self.compiler)

    def _run(self, nodes: Sequence[Node]) -> Array:
        return self.compiler.program(nodes).plain(self.rows)

    def contradictions(self, name: str) -> Iterator[Problem]:
        """Rules that each decide a choice, and differently, for one patient."""
        block, values = self.base.owners[name], self.base.output(name).values
        clash = np.flatnonzero((self._run([self.compiler.height(name, v) for v in values]) > MAYBE).sum(axis=1) > 1)
        if not len(clash):
            return
        firm = [(rule, c.term) for rule in block.rules for c in rule.conclusions if c.variable == name]
        holds = self._run([self.compiler.inference[block.name].strength(rule) for rule, _ in firm]) > MAYBE
        for index, fault in blame(holds[clash], np.maximum(holds.sum(axis=0), 1)):
            rule, value = firm[index]
            rival, other = next(firm[n] for n in np.flatnonzero(holds[clash[fault]]) if firm[n][1] != value)
            found = (
                f"contradicts rule {rival.id} (line {rival.line}): it says {name} is {value}, against {other}, "
                f"for a patient with {self.sample.words(clash[fault])}"
            )
            advice = "Narrow one of them with 'and not ...', or write 'may be' if the answer is meant to stay open."
            yield rule_error(block, rule, "contradiction", found, advice)

    def gaps(self, promise: Promise) -> Iterator[Problem]:
        name = promise.output
        fact = self.compiler.graph.one if promise.answered_if == ALWAYS else self.compiler.number(promise.answered_if)
        due, open_values = self._run([fact, self.compiler.possible(name)]).T
        if (silent := self._complete & (due > MAYBE) & (open_values == 0)).any():
            found = f"no rule speaks of {name} for a patient with {self.sample.words(silent.argmax())}"
            advice = f"Add a rule for this patient. '{name} may be ...' will do if the answer is open."
            advice = self._between_curves(int(silent.argmax())) or advice
            yield Problem(self.base.owners[name].file, self.base.output(name).line, "error", "gap", found, advice)

    def _between_curves(self, patient: int) -> str:
        """Advice for a patient who has a number that none of its curves describes."""
        for name, value in self.sample.chart(patient).items():
            terms = number.terms if (number := self.sample.keys[name].number) else {}
            if terms and curves(list(terms.values()), np.array([value])).max() < POSSIBLE:
                return f"{name} of {value:g} is neither {' nor '.join(terms)}. Move those curves closer together."
        return ""

    def trends(self, promise: Promise) -> Iterator[Problem]:
        """Where the next value of a finding moves a graded choice the way that it was promised not to go."""
        output, sample = self.base.output(promise.output), self._few
        program, values = self.compiler.program([self.compiler.number(output.name)]), output.conclusions
        rows = sample.rows(self.compiler)
        for name, sign in promise.trends.items():
            key, column, x = sample.keys[name], self.compiler.columns[name], rows.copy(order="F")
            steps = (
                sorted(key.tries) or np.linspace(key.number.low, key.number.high, 9) if key.number else key.alternatives
            )
            answers = []
            for step in steps:
                x[:, column], x[:, column + 1] = step if key.number else key.values.index(step), 1
                answers.append((step, program.plain(x)[:, 0].astype(int)))
            for (mild, before), (worse, after) in itertools.pairwise(answers):
                if len(wrong := np.flatnonzero((after - before) * sign < 0)):
                    others = sample.with_column(name, np.full(len(sample), np.nan))
                    patient = wrong[others.lengths()[wrong].argmin()]
                    found = (
                        f"a worse symptom gives a milder answer: for a patient with {others.words(patient)}, "
                        f"{output.name} is {values[before[patient]]} with '{finding_in_words(key, mild)}' "
                        f"but {values[after[patient]]} with '{finding_in_words(key, worse)}'"
                    )
                    advice = f"Look for a rule that '{name}' stops. If it is meant, change the promise in cases.yaml."
                    yield Problem(self.base.owners[output.name].file, output.line, "error", "milder", found, advice)
                    break
