"""The other rows of a table that must follow a changed one, if a worse symptom is never to give a milder answer."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from dss.diagnosis.cases import read_suite
from dss.knowledge import Block, KnowledgeBase
from dss.workbench.entries import Place, read_entries
from dss.workbench.entry_edits import Edit
from dss.workbench.grid import Grid, said


def implied_edits(base: KnowledgeBase, edits: Sequence[Edit]) -> Iterator[Edit]:
    """The further edits that `edits`, which `base` already holds, call for. The first of them prevail."""
    entries = read_entries(base.texts)
    for block in base.values():
        file = Path(block.file).name
        if block.is_table and (rows := [e.place.name for e in edits if e.place[:2] == (file, ("rules",))]):
            for row, cells in implied_rows(base, block, rows).items():
                if "if" not in (entry := entries[Place(file, ("rules",), row)]).fields:
                    yield Edit(file, entry.path, entry.fields, entry.fields | cells)


def implied_rows(base: KnowledgeBase, block: Block, changed: Sequence[str]) -> dict[str, dict[str, str]]:
    """By id, the outputs that must change, each by the least that will do. Of the `changed` rows, the first prevail."""
    promises = [promise for promise in read_suite(base).promises if promise.output in block.results]
    if not promises:
        return {}
    grid, implied = Grid(block), defaultdict[str, dict[str, str]](dict)
    rows = {rule.id: row for row, rule in enumerate(grid.firm)}
    for promise in promises:
        name, ranks = promise.output, grid.ranks[promise.output].astype(float)
        terms = {rank: said(rule, name) for rank, rule in zip(ranks.tolist(), grid.firm, strict=True)}
        above = no_milder(grid, promise.trends)
        for row in (rows[rule] for rule in changed if rule in rows):
            for order, direction in ((above, 1), (above.T, -1)):
                ranks[reached(order, row) & ((ranks - ranks[row]) * direction < 0)] = ranks[row]
        for row in np.flatnonzero(np.abs(ranks - grid.ranks[name]) > 0).tolist():
            implied[grid.firm[row].id][name] = terms[ranks[row]]
    return dict(implied)


def no_milder(grid: Grid, trends: Mapping[str, int]) -> np.ndarray:
    """As (rules, rules): whether the second covers the same patient as the first, or one who is a step worse.

    Where no rule covers the worse patient, the inputs without a promise are free to change too. That is how a shallow
    cavity leads to a deeper one, although two inputs change.
    """
    axes = [grid.block.inputs.index(name) for name in trends]
    covering = [np.flatnonzero(holds).tolist() for holds in grid.holding(grid.patients)]
    exact, loose = (
        dict(zip(map(tuple, grid.patients.tolist()), covering, strict=True)),
        defaultdict[tuple, list[int]](list),
    )
    for promised, rules in zip(grid.patients[:, axes].tolist(), covering, strict=True):
        loose[tuple(promised)] += rules
    edges = np.zeros((len(grid.firm), len(grid.firm)), bool)
    for rules in filter(None, covering):
        edges[np.ix_(rules, rules)] = True
    for axis, trend in zip(axes, trends.values(), strict=True):
        worse = grid.worse(axis)
        for n in np.flatnonzero(worse[:, axis] > grid.patients[:, axis]).tolist():
            if rules := covering[n]:
                others = exact.get(tuple(worse[n].tolist())) or loose[tuple(worse[n, axes].tolist())]
                (edges if trend > 0 else edges.T)[np.ix_(rules, others)] = True
    return edges


def reached(order: np.ndarray, row: int) -> np.ndarray:
    """The rows to which some chain of steps in `order` leads from `row`."""
    found = new = order[row]
    while (new := order[new].any(axis=0) & ~found).any():
        found = found | new
    return found
