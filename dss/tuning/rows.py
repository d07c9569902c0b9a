"""The rows of a table: moving one to another step, and with it the fewest others that keep the table's promises."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dss.diagnosis.cases import Promise
from dss.fuzzy import Conclusion
from dss.knowledge import Block
from dss.workbench.grid import Grid
from dss.workbench.implied_rows import no_milder, reached

Step = tuple[Conclusion, ...]
"""All that a row concludes."""


@dataclass(frozen=True)
class Row:
    block: str
    rule: str


class TableOrder:
    """Which rows of a table may conclude no milder step than which others."""

    def __init__(self, block: Block, promise: Promise | None) -> None:
        self.block, grid = block, Grid(block)
        ranks = grid.ranks[promise.output if promise else block.outputs[0]].astype(float)
        self.rules = [rule for rule, rank in zip(grid.firm, ranks, strict=True) if not np.isnan(rank)]
        self.rows = [Row(block.name, rule.id) for rule in self.rules]
        sign = next(iter(promise.trends.values()), 1) if promise else 1
        known = ~np.isnan(ranks)
        by_rank = dict(zip(sign * ranks[known], (rule.conclusions for rule in self.rules), strict=True))
        self.steps = [by_rank[rank] for rank in sorted(by_rank)]
        """The conclusions that the table uses, mildest first."""
        self._ranks = np.searchsorted(sorted(by_rank), sign * ranks[known])
        trends = {name: trend * sign for name, trend in promise.trends.items()} if promise else {}
        self._no_milder = no_milder(grid, trends)[known][:, known]

    def moved(self, index: int, step: int, settings: Mapping[object, object]) -> dict[Row, Step]:
        """Row `index` at `step`, then the rows that must follow it. `settings` holds the rows changed before."""
        ranks = self._ranks.copy()
        for n, row in enumerate(self.rows if settings else ()):
            if isinstance(earlier := settings.get(row), tuple):
                ranks[n] = self.steps.index(earlier)
        if step == ranks[index]:
            return {}
        rising = step > ranks[index]
        neighbours, behind = (self._no_milder, ranks < step) if rising else (self._no_milder.T, ranks > step)
        following = np.flatnonzero(reached(neighbours, index) & behind).tolist()
        return {self.rows[n]: self.steps[step] for n in [index, *following]}
