"""The pulpal and apical diagnosis of charts that may lack deciding tests.

A completion is a chart with every missing deciding test set to one of its values. A diagnosis is confirmed when all the
completions of a chart agree on it. Trying only the extreme values would be unsound, since rules need not be monotone.
"""

import functools
import itertools
import math

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from dss.fuzzy.kernel import Array
from dss.knowledge.blocks import DIAGNOSES
from dss.knowledge.compiler import IMPOSSIBLE, KNOWN, Compiler, encode
from dss.knowledge.vocabulary import Key

ROWS_AT_ONCE = 2048
"""About this many completions go to the engine together, so that memory does not grow with the number of charts."""

Indices = NDArray[np.int64]

_EXACT, _MISSING, _NOT_POSSIBLE = -1, -2, -3
"""The state of a deciding test. A vague value's state is its index among the values."""


class Diagnoses(Struct, frozen=True):
    """For each chart (axis 0) and each of `DIAGNOSES` (axis 1)."""

    index: Indices
    """The index of the value; one past the last for undetermined."""
    confirmed: NDArray[np.bool_]
    candidates: Indices
    """The values that the rules leave open, one bit each."""
    low: Array
    high: Array
    """The range of each score over the completions, by chart and score. It is NaN where the score does not apply."""


class MissingTests:
    def __init__(self, compiler: Compiler) -> None:
        base = compiler.base
        self.compiler = compiler
        self.scores = [name for name in base.owners if base.output(name).kind == "score"]
        self.tests = [key for key in base.vocabulary.keys.values() if key.role == "deciding"]
        self._columns = np.array([compiler.columns[key.name] for key in self.tests], int)
        self._undetermined = np.array([len(base.output(name).values) for name in DIAGNOSES])
        self._partial = np.array([base.output(name).partial_charts for name in DIAGNOSES])
        parts = (compiler.number, compiler.firm, compiler.possible)
        nodes = [part(name) for part in parts for name in DIAGNOSES]
        self.program = compiler.program([*nodes, *map(compiler.number, self.scores)])
        self._grid = functools.cache(self._make_grid)

    def diagnose(self, rows: Array, index_only: bool = False) -> Diagnoses:
        """Diagnose each chart as it was recorded and in all its completions.

        With `index_only`, the rest of the result may be wrong: rules that judge partial charts then skip completions.
        """
        if index_only and self._partial.all():
            return Diagnoses(
                *self._diagnose(rows, [np.full((len(rows), len(self.tests)), np.nan)], np.ones(len(rows), int))
            )
        grids = [self._grid(state) for state in map(tuple, self._states(rows).tolist())]
        counts = np.array([len(grid) for grid in grids])
        batch = np.cumsum(counts) // ROWS_AT_ONCE
        ends = [0, *(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(rows)]
        parts = [self._diagnose(rows[a:b], grids[a:b], counts[a:b]) for a, b in itertools.pairwise(ends)]
        return Diagnoses(*(np.concatenate(part) for part in zip(*parts, strict=True)))

    def open_tests(self, row: Array) -> list[Key]:
        """The deciding tests of one chart that are missing or vague. Of a group, one is enough."""
        return [self.tests[n] for n in self._options(tuple(self._states(row[None])[0].tolist()))]

    def _diagnose(self, rows: Array, grids: list[Array], counts: Indices) -> tuple[NDArray, ...]:
        x, tried = rows.repeat(counts, axis=0), np.concatenate(grids)
        x[:, self._columns] = np.where(np.isnan(tried), x[:, self._columns], tried)
        y, starts, n = self.program(x), np.cumsum(counts) - counts, len(DIAGNOSES)
        recorded = y[starts]
        # The chart as recorded stands first in its group. From here on only its completions count.
        y[starts] = y[starts + (counts > 1)]
        lowest, highest = np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)
        agreed = np.where(lowest[:, :n] == highest[:, :n], lowest[:, :n], self._undetermined)
        index = np.where(self._partial, recorded[:, :n], agreed).astype(np.int64)
        confirmed = (index == agreed) & (index != self._undetermined) & (lowest[:, n : 2 * n] == 1)
        bits = y[:, 2 * n : 3 * n].astype(np.int64)
        candidates = np.bitwise_or.reduceat(np.where(bits, bits, 2**self._undetermined - 1), starts)
        candidates |= recorded[:, 2 * n : 3 * n].astype(np.int64) * self._partial
        scores = recorded[:, 3 * n :]
        if not self._partial.any():
            return index, confirmed, candidates, lowest[:, 3 * n :], highest[:, 3 * n :]
        low, high = np.fmin(lowest[:, 3 * n :], scores), np.fmax(highest[:, 3 * n :], scores)
        return index, confirmed, candidates, low + 0 * scores, high + 0 * scores

    def _states(self, rows: Array) -> Indices:
        values, known = rows[:, self._columns], rows[:, self._columns + 1]
        missing = np.where(known == IMPOSSIBLE, _NOT_POSSIBLE, _MISSING)
        return np.where(known == KNOWN, _EXACT, np.where(np.isnan(values), missing, values)).astype(np.int64)

    def _options(self, state: tuple[int, ...]) -> dict[int, tuple[str | float, ...]]:
        """The values that each open test could take, by its index in `tests`."""
        options, groups = dict[int, tuple[str | float, ...]](), dict[str, list[int]]()
        for n, key in enumerate(self.tests):
            groups.setdefault(key.group or key.name, []).append(n)
            if state[n] >= 0:
                options[n] = key.could_be[key.values[state[n]]]
        for group in groups.values():
            if all(state[n] in (_MISSING, _NOT_POSSIBLE) for n in group):
                first = max(group, key=state.__getitem__)
                options[first] = self.tests[first].alternatives
        return dict(sorted(options.items()))

    def _make_grid(self, state: tuple[int, ...]) -> Array:
        """A row that changes nothing, then a row for each completion. NaN leaves a test as it was recorded."""
        options = self._options(state)
        codes = [[encode(key, v)[0] for v in options.get(n, ())] or [math.nan] for n, key in enumerate(self.tests)]
        return np.array([[math.nan] * len(self.tests), *(itertools.product(*codes) if options else ())])
