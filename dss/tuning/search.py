"""Forward selection of changes, and its cross-validation.

The number of rows that are right is a step function of each setting, so every position that the rows can tell apart is
tried. A change is taken only if a sign test says that it fixes more rows than it breaks.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from dss.batch.scores import is_right
from dss.diagnosis.cases import read_suite
from dss.diagnosis.culprit import Examiner
from dss.diagnosis.emergencies import EMERGENCY
from dss.diagnosis.evaluator import Evaluator
from dss.diagnosis.reporter import NO_FILMS
from dss.fuzzy import Conclusion
from dss.fuzzy.kernel import Array
from dss.fuzzy.program import Program
from dss.knowledge import KnowledgeBase
from dss.tuning.adjustable import AT_ONCE, AdjustableRules, Answers, Settings
from dss.tuning.outcomes import Outcome
from dss.tuning.rows import TableOrder
from dss.tuning.thresholds import Threshold, degrees, ends, find_thresholds, groups, positions, resolution
from dss.workbench.problems import Mask
from dss.workbench.sample import draw

FOLDS = 5
MAX_CHANGES = 5
CHANCE = 0.01
"""A change is taken if tossing a coin for each row that it alters would do as well no more often than this."""
LENIENT_CHANCE = 0.06
"""The same for a further change to a number that has moved, and inside cross-validation, which has its own test."""
MIN_FIXED = 5
"""The fewest rows that can pass those tests."""

# How many more rows a change must fix than a plainer one, to be preferred to it.
COST_OF_SECOND_THRESHOLD, COST_OF_SLOPE, COST_OF_FOLLOWING_ROW, COST_OF_TEST_CASE = 0.5, 2.5, 0.01, 6

MIN_STRENGTH, MIN_MISJUDGED, MAX_ROWS_TRIED = 0.2, 0.2, 6
"""A table row is tried if this share of the charts for which it fires this strongly are misjudged."""
GUARD_PATIENTS, GUARD_VALUES = 4000, 7

Change = tuple[tuple[Any, Any], ...]
"""Some items of `Settings`."""
Effects = NDArray[np.int8]
"""For each chart, 1 if it is fixed and -1 if it is broken."""


def chance(fixed: int, broken: int) -> float:
    """The one-sided p-value of the sign test."""
    return float(bdtrc(fixed - 1, fixed + broken, 0.5)) if fixed else 1.0


def settings_of(changes: Sequence[Change]) -> Settings:
    return dict(item for change in changes for item in change)


@dataclass(frozen=True)
class _Candidates:
    """Alternatives of one kind, in order, with how many rows of each fold each of them fixes and breaks."""

    changes: Sequence[Change]
    fixed: Array
    broken: Array
    cost: Array

    def best(self, folds: Mask, level: float) -> tuple[float, Change]:
        """The gain, which is 0 within the noise, and the change. Of equally good ones it is the middle one."""
        fixed, broken = self.fixed[:, folds].sum(axis=1), self.broken[:, folds].sum(axis=1)
        gains = fixed - broken - self.cost
        ties = np.flatnonzero(gains == gains.max())
        n = ties[len(ties) // 2]
        return gains[n] * (chance(int(fixed[n]), int(broken[n])) <= level), self.changes[n]


class Search:
    def __init__(self, base: KnowledgeBase, outcomes: Sequence[Outcome]) -> None:
        self.base, self.outcomes, self.size = base, outcomes, len(outcomes)
        deciding = base.upstream({name for outcome in outcomes for name in outcome.expected})
        thresholds = find_thresholds(base, deciding)
        recorded = {key: _recorded(outcomes, key) for key in dict.fromkeys(each.key for each in thresholds)}
        self.recorded = {key: values for key, values in recorded.items() if len(values) >= MIN_FIXED and np.ptp(values)}
        """The values in the table of each number that can be tuned."""
        self.thresholds = [each for each in thresholds if each.key in self.recorded]
        self.rules = AdjustableRules(base, self.thresholds)
        outputs, suite, examiner = self.rules.values, read_suite(base), Examiner(Evaluator(base))
        tested = [examiner.examine(case.visit, NO_FILMS).lead.values for case in suite.cases]
        self.charts = self.rules.compiler.rows([*(outcome.chart for outcome in outcomes), *tested])
        """The table's rows, and then the test cases."""
        self._tested = np.array([[n in {*c.expect, *c.never} for n in outputs] for c in suite.cases], bool)
        self._tested = self._tested.reshape(-1, len(outputs))

        @functools.cache
        def accepted(name: str, label: str | None) -> int:
            return sum(2**n for n, value in enumerate(outputs[name]) if label and is_right(name, label, value, base))

        self._accepted = np.array([[accepted(name, o.expected.get(name)) for name in outputs] for o in outcomes])
        self.expected = self._accepted > 0
        """Which answers each row expects, as (rows, outputs)."""
        self._undetermined = np.array([len(values) - 1 for values in outputs.values()])
        visits = np.unique([outcome.visit for outcome in outcomes], return_inverse=True)[1]
        self._fold = np.random.default_rng(0).permutation(visits.max() + 1)[visits] % FOLDS
        self._tables = [
            TableOrder(block, next((p for p in suite.promises if p.output in block.results and p.trends), None))
            for block in base.values()
            if block.is_table and block.rules and not deciding.isdisjoint(block.outputs)
        ]
        self.answers = functools.cache(lambda made: self.rules.answers(self.charts, settings_of(made)))
        """The answers for `charts` after a tuple of changes."""
        self._threshold_candidates = functools.cache(self._try_thresholds)
        self._row_candidates = functools.cache(self._try_row)
        self._strengths = functools.cache(self._strength_program)

    def fit(self, held_out: int | None = None, max_changes: int = MAX_CHANGES) -> tuple[Change, ...]:
        """The changes that the rows ask for, one fold left aside."""
        made: tuple[Change, ...] = ()
        folds, level = np.arange(FOLDS) != held_out, CHANCE if held_out is None else LENIENT_CHANCE
        while len(made) < max_changes:
            moved = {part.key for part in settings_of(made) if isinstance(part, Threshold)}
            options = [
                each.best(folds, LENIENT_CHANCE if key in moved else level)
                for key, each in self._threshold_candidates(made)
            ]
            first = self._best_safe(made, options)
            to_beat = next((gain for gain, change in options if change is first), 0)
            options += [each.best(folds, level) for each in self._promising_rows(made, folds[self._fold], to_beat)]
            if not (change := self._best_safe(made, options)):
                break
            made += (change,)
        return made

    def cross_validated(self, max_changes: int, advance: Callable[[int], object]) -> Answers:
        """The answers for each row, by rules fitted to the other folds."""
        answers = self.answers(())[: self.size].copy()
        for fold in range(FOLDS):
            answers[self._fold == fold] = self.answers(self.fit(fold, max_changes))[: self.size][self._fold == fold]
            advance(fold)
        return answers

    def right(self, answers: Answers) -> Mask:
        """Whether each row has every answer that is expected of it."""
        return ((self._accepted >> answers[: self.size] & 1) == self.expected).all(axis=1)

    def effects(self, before: Answers, after: Answers, rows: slice | np.ndarray | None = None) -> Effects:
        """An answer is also broken if it was undetermined and is now wrong."""
        accepted = self._accepted[slice(None) if rows is None else rows]
        before, after = before[: len(accepted)], after[: len(accepted)]
        was, now = accepted >> before & 1, accepted >> after & 1
        misled = (accepted > 0) & (was + now == 0) & (before == self._undetermined) & (after != before)
        return np.sign((now - was - misled).sum(axis=1)).astype(np.int8)

    def _best_safe(self, made: tuple[Change, ...], options: Sequence[tuple[float, Change]]) -> Change:
        ranked = sorted((option for option in options if option[0] > 0), key=lambda option: -option[0])
        return next((change for _, change in ranked if self._keeps_emergencies(made, change)), ())

    def _marks(self, made: tuple[Change, ...], charts: np.ndarray, after: Answers) -> Effects:
        """The effects of new answers for some of `charts`. A test case is broken if an answer that it tests is lost."""
        in_table, marks = charts < self.size, np.zeros(len(charts), np.int8)
        rows, cases = charts[in_table], charts[~in_table]
        marks[in_table] = self.effects(self.answers(made)[rows], after[in_table], rows)
        tested, first = self._tested[cases - self.size], self.answers(())[cases]
        kept_so_far = ~(tested & (self.answers(made)[cases] != first)).any(axis=1)
        marks[~in_table] = -1 * (kept_so_far & (tested & (after[~in_table] != first)).any(axis=1))
        return marks

    def _counted(self, changes: Sequence[Change], charts: np.ndarray, marks: Effects, cost: Array) -> _Candidates:
        """`marks` is (changes, charts)."""
        in_table = charts < self.size
        folds = np.eye(FOLDS, dtype=np.float32)[self._fold[charts[in_table]]]
        fixed, broken = ((marks[:, in_table] == sign) @ folds for sign in (1, -1))
        return _Candidates(
            changes, fixed, broken, cost + COST_OF_TEST_CASE * np.sqrt(np.count_nonzero(marks[:, ~in_table], axis=1))
        )

    def _try_thresholds(self, made: tuple[Change, ...]) -> list[tuple[str, _Candidates]]:
        found, filled = [], self.rules.filled(self.charts, settings_of(made))
        for key, values in self.recorded.items():
            step, charts = resolution(values), np.flatnonzero(~np.isnan(filled[:, self.rules.compiler.columns[key]]))
            for group in groups([each for each in self.thresholds if each.key == key]):
                cost, affected = COST_OF_SECOND_THRESHOLD * (len(group) > 1), charts
                for keep_width in (False, True) if any(each.term for each in group) else (False,):
                    changes = [tuple((t, t.moved(p, step, keep_width)) for t in group) for p in positions(values, step)]
                    if not (changes := [each for each in changes if not keep_width or self._in_range(each)]):
                        break
                    marks = self._try_shapes(made, filled, affected, group, changes)
                    costs = np.full(len(changes), cost + COST_OF_SLOPE * keep_width)
                    found.append((key, self._counted(changes, affected, marks, costs)))
                    if (marks > 0).any(axis=0).sum() < MIN_FIXED:
                        break
                    affected = affected[marks.any(axis=0)]  # a slope lies between the two sides of a step
        return found

    def _in_range(self, change: Change) -> bool:
        """Whether no slope has been pushed over the lower end of its number's range, where it would never reach 0."""
        number = self.base.vocabulary.inputs[change[0][0].key].number
        assert number
        return all(ends(shape)[0] >= min(number.low, ends(part.shape)[0]) for part, shape in change)

    def _try_shapes(
        self,
        made: tuple[Change, ...],
        filled: Array,
        charts: np.ndarray,
        group: Sequence[Threshold],
        changes: Sequence[Change],
    ) -> Effects:
        """As (changes, charts). A chart is diagnosed again only where its degrees differ from the change before."""
        x = filled[charts, self.rules.compiler.columns[group[0].key]]
        values, value_of = np.unique(x, return_inverse=True)
        met = np.array([degrees([dict(change)[each] for change in changes], values).T for each in group])
        differs = np.column_stack([np.ones(len(values), bool), np.diff(met).any(axis=0)])[value_of]
        chart, change = np.nonzero(differs)
        marks, columns = [], [self.rules.column(each) for each in group]
        for start in range(0, len(chart), AT_ONCE):
            some = chart[start : start + AT_ONCE]
            tried = filled[charts[some]]
            tried[:, columns] = met[:, value_of[some], change[start : start + AT_ONCE]].T
            marks.append(self._marks(made, charts[some], self.rules.answers_as_filled(tried, settings_of(made))))
        return np.concatenate(marks)[np.cumsum(differs) - 1].reshape(differs.shape).T

    def _strength_program(self, table: TableOrder) -> Program:
        """A score of the table, which is NaN where it does not apply, and the strength of each row."""
        compiler = self.rules.compiler
        strengths = map(compiler.inference[table.block.name].strength, table.rules)
        return compiler.program([compiler.number(table.block.outputs[0]), *strengths])

    def _promising_rows(self, made: tuple[Change, ...], fitted: Mask, to_beat: float) -> Iterator[_Candidates]:
        """A row must itself cover half of the gain to beat, since the rows that follow it may bring the rest."""
        filled = self.rules.filled(self.charts[: self.size][fitted], settings_of(made))
        wrong = ~self.right(self.answers(made))[fitted]
        for table in self._tables:
            y = self._strengths(table)(filled)
            fires = (y[:, 1:] > MIN_STRENGTH) & ~np.isnan(y[:, :1])
            misjudged, covered = fires[wrong].sum(axis=0), fires.sum(axis=0)
            excess = misjudged - MIN_MISJUDGED * covered
            worth = np.flatnonzero((misjudged >= max(MIN_FIXED, to_beat) / 2) & (excess >= 0))
            for row in worth[np.argsort(-excess[worth], kind="stable")[:MAX_ROWS_TRIED]].tolist():
                yield from self._row_candidates(made, table, row)

    def _try_row(self, made: tuple[Change, ...], table: TableOrder, row: int) -> list[_Candidates]:
        """Its steps are tried from each end inwards, for as long as they fix enough rows."""
        settings, charts, found = settings_of(made), np.arange(len(self.charts)), []
        filled = self.rules.filled(self.charts, settings)
        for steps in (range(len(table.steps)), reversed(range(len(table.steps)))):
            for distance, step in enumerate(steps):
                if not (moved := table.moved(row, step, settings)):
                    break
                marks = self._marks(made, charts, self.rules.answers_as_filled(filled, {**settings, **moved}))
                if (marks > 0).sum() < MIN_FIXED:
                    break
                cost = COST_OF_FOLLOWING_ROW * (len(moved) + len(table.steps) - distance)
                found.append(self._counted([tuple(moved.items())], charts, marks[None], np.array([cost])))
        return found

    def _keeps_emergencies(self, made: tuple[Change, ...], change: Change) -> bool:
        """Whether no chart stops being an emergency: of the table, or simulated, at each value in question."""
        base, parts = self.base, [part for part, _ in change]
        rules = [r for r in base.concluding["urgency"] if Conclusion("urgency", EMERGENCY) in r.conclusions]
        read = base.upstream(base.owners["urgency"].reads(*(rule.condition for rule in rules)))
        first, before = parts[0], settings_of(made)
        if isinstance(first, Threshold):
            if first.key not in read:
                return True
            marks = [
                end for part, shape in change for each in (before.get(part, part.shape), shape) for end in ends(each)
            ]
            values = [None, *np.linspace(min(marks), max(marks), GUARD_VALUES)]
        elif read.isdisjoint(base[first.block].outputs):
            return True
        else:
            values = [None]
        urgency, emergency = list(self.rules.values).index("urgency"), len(self.rules.values["urgency"]) - 2
        for value in values:
            charts = self._guard_charts.copy()
            if isinstance(first, Threshold) and value is not None:
                column = self.rules.compiler.columns[first.key]
                charts[:, column : column + 2] = value, 1
            emergencies = charts[self.rules.answers(charts, before)[:, urgency] == emergency]
            if (self.rules.answers(emergencies, {**before, **dict(change)})[:, urgency] != emergency).any():
                return False
        return True

    @functools.cached_property
    def _guard_charts(self) -> Array:
        return np.vstack([self.charts, draw([self.base], GUARD_PATIENTS).completed().rows(self.rules.compiler)])


def _recorded(outcomes: Sequence[Outcome], key: str) -> Array:
    return np.array([value for outcome in outcomes if isinstance(value := outcome.chart.get(key), float)])
