"""Gaps, contradictions and broken trends in a block that goes from numbers to scores."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dss.diagnosis.cases import Promise
from dss.model.problem import Problem
from dss.workbench.grid import MAX_PATIENTS, Grid, said
from dss.workbench.problems import Mask, blame, rule_error

MAX_FAULTS = 4000
"""Of each kind, the patients from whom the rules at fault are worked out."""
MAX_GAPS = 10


def gaps(grid: Grid, complete: bool = False) -> Iterator[Problem]:
    """In a table that must be `complete`, a missing row is an error even where its neighbours still give a score."""
    block, patients, between = grid.block, grid.patients, grid.between()
    silent, unnamed = grid.silent(x := np.vstack([patients, between])), grid.unnamed(patients)
    if grid.size > MAX_PATIENTS:
        found = f"the inputs make {grid.size:,} combinations, of which {MAX_PATIENTS:,} were checked"
        yield Problem(block.file, 0, "warning", "sampled", found, "Split the block to have all of them checked.")

    def names(outputs: Mask) -> str:
        return " or ".join(np.array(block.outputs)[outputs])

    def advice(patient: int) -> str:
        return f"Add a rule for: {' | '.join(grid.cells(patients[patient]))}"

    holes = np.flatnonzero((silent[: len(patients)] & unnamed).any(axis=1)).tolist()
    for hole in holes[:MAX_GAPS]:
        found = f"no rule gives {names(silent[hole])} for {grid.words(patients[hole])}"
        found += f" (one of {len(holes):,} such combinations)" * (len(holes) > MAX_GAPS)
        yield Problem(block.file, grid.line_near(hole), "error", "gap", found, advice(hole))
    if not holes and silent.any():
        index = silent.any(axis=1).argmax()
        where = ", ".join(f"{name} {value:.3g}" for name, value in zip(block.inputs, x[index], strict=True))
        found = f"no rule for {names(silent[index])} fires above {block.operators.floor:g} at {where}"
        line = next(iter(block.columns.values())).line
        yield Problem(block.file, line, "error", "gap", found, "Widen the curves until they overlap, or add a rule.")
    thinly_covered = np.flatnonzero((unnamed & ~silent[: len(patients)]).any(axis=1))
    for thin in thinly_covered[grid.plausible(thinly_covered)][: MAX_GAPS if complete else 1].tolist():
        found = f"only the edges of other rules give {names(unnamed[thin])} for {grid.words(patients[thin])}"
        yield Problem(block.file, grid.line_near(thin), "error" if complete else "warning", "gap", found, advice(thin))


def contradictions(grid: Grid) -> Iterator[Problem]:
    """Rules that hold for one patient and conclude different terms."""
    faults = []
    for name in grid.block.outputs:
        low, high = grid.spans(name, grid.patients)
        faults += [(name, patient) for patient in grid.patients[low < high][:MAX_FAULTS]]
    if not faults:
        return
    ranks = np.array([grid.ranks[name] for name, _ in faults])
    involved = grid.holding(np.array([patient for _, patient in faults])) & ~np.isnan(ranks)
    for index, fault in blame(involved, grid.sizes):
        (name, patient), rule = faults[fault], grid.firm[index]
        rivals = [grid.firm[other] for other in np.flatnonzero(involved[fault] & (ranks[fault] != ranks[fault, index]))]
        others = ", ".join(f"rule {rival.id} (line {rival.line})" for rival in rivals[:3])
        found = f"contradicts {others}: for {grid.words(patient)}, it says {name} is {said(rule, name)}"
        advice = "Make them agree, or narrow one so that they no longer cover the same patient."
        yield rule_error(grid.block, rule, "contradiction", f"{found}, against {said(rivals[0], name)}", advice)


def trends(grid: Grid, promises: Sequence[Promise], suspects: Collection[str]) -> Iterator[Problem]:
    """Where one step up in an input moves an output the way that it was promised not to go.

    It is an error if the answer crosses the middle of the output's terms, and a warning if it stays on its side.
    """
    faults: dict[bool, list[tuple]] = {True: [], False: []}
    for promise in promises:
        low, high = grid.spans(promise.output, grid.patients)
        for column, sign in promise.trends.items():
            worse = grid.worse(axis := grid.block.inputs.index(column))
            next_low, next_high = grid.spans(promise.output, worse)
            start, end = (high, next_low) if sign > 0 else (low, next_high)
            wrong = (worse[:, axis] > grid.patients[:, axis]) & ((end - start) * sign < 0)
            middle = (len(grid.block.results[promise.output].conclusions) - 1) / 2
            for crosses, found in faults.items():
                patients = np.flatnonzero(wrong & (((start - middle) * (end - middle) <= 0) == crosses))
                kept = patients[: MAX_FAULTS // len(promise.trends)]
                found += [(promise.output, axis, grid.patients[n], worse[n], start[n], end[n]) for n in kept]
    if faults[True]:
        yield from _milder(grid, faults[True], suspects)
    elif faults[False]:
        yield from (replace(problem, severity="warning") for problem in _milder(grid, faults[False], suspects))


def _milder(grid: Grid, faults: Sequence[tuple], suspects: Collection[str]) -> Iterator[Problem]:
    names, axes, mild, severe, starts, ends = zip(*faults, strict=True)
    ranks = np.array([grid.ranks[name] for name in names])
    before = grid.holding(np.array(mild)) & (ranks == np.array(starts, "f2")[:, None])
    after = grid.holding(np.array(severe)) & (ranks == np.array(ends, "f2")[:, None])
    known = [index for index, rule in enumerate(grid.firm) if rule.id in suspects]
    for index, n in blame(before | after, grid.sizes, known):
        first, second = (grid.firm[index if side[n, index] else side[n].argmax()] for side in (before, after))
        label = grid.block.columns[grid.block.inputs[axes[n]]].label
        found = (
            f"lets a worse symptom give a milder answer: for {grid.words(mild[n])}, rule {first.id} says {names[n]} is "
            f"{said(first, names[n])}; with {label} {grid.cells(severe[n])[axes[n]]}, rule {second.id} says "
            f"{said(second, names[n])}"
        )
        advice = f"Make rules {first.id} and {second.id} agree. If it is meant, change the promise in cases.yaml."
        yield rule_error(grid.block, grid.firm[index], "milder", found, advice)
