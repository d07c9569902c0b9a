"""What `check` finds, and how it picks the rule to point at."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from dss.knowledge import Block
from dss.knowledge.blocks import Entry
from dss.model.problem import Problem

Mask = NDArray[np.bool_]


def rule_error(block: Block, rule: Entry, kind: str, message: str, suggestion: str) -> Problem:
    return Problem(block.file, rule.line, "error", kind, f"rule {rule.id} {message}", suggestion, rule.id)


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def blame(involved: Mask, sizes: NDArray, suspects: Collection[int] = ()) -> Iterator[tuple[int, int]]:
    """A few rules that account for all faults, each with one of its faults.

    `involved` is (faults, rules), and `sizes` says how many patients each rule covers. A wrong rule is at fault
    nearly wherever it applies, and its neighbours only where they meet it. The power below 1 prefers one wide rule to
    the many narrow ones that it overlaps. `suspects` are known to be wrong.
    """
    left, counts = np.ones(len(involved), bool), involved.sum(axis=0)
    indices = np.arange(len(counts))
    while counts.any():
        rule = int(
            np.lexsort((indices, counts, counts / sizes**0.75, np.isin(indices, list(suspects)) & (counts > 0)))[-1]
        )
        faults = left & involved[:, rule]
        yield rule, int(faults.argmax())
        left &= ~faults
        counts -= involved[faults].sum(axis=0)
