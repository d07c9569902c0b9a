"""What `check` finds, and how it picks the rule to point at."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from dss.errors import InputError
from dss.knowledge import Block
from dss.knowledge.blocks import Entry

Mask = NDArray[np.bool_]

_PLACED = re.compile(r"(.*?)(?::(\d+))?: (.*)")
_ADVICE = re.compile(r"; (?=did you|expected one|write|keep|add|split|use|save|this dss)")


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    severity: Literal["error", "warning"]
    kind: str
    """`unreadable`, `cycle`, `duplicate`, `contradiction`, `never fires`, `cut-off`, `gap`, `milder`, and so on."""
    message: str
    suggestion: str
    rule: str = ""

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else self.file
        return f"{where}: {self.severity} ({self.kind}): {self.message}\n    {self.suggestion}"


def rule_error(block: Block, rule: Entry, kind: str, message: str, suggestion: str) -> Problem:
    return Problem(block.file, rule.line, "error", kind, f"rule {rule.id} {message}", suggestion, rule.id)


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def from_error(error: InputError) -> list[Problem]:
    """The problems that a reader listed, one a line, as `file:line: message; advice`."""
    problems = []
    for text in str(error).splitlines():
        file, line, rest = match.groups() if (match := _PLACED.fullmatch(text)) else ("", "", text)
        message, *advice = _ADVICE.split(rest, maxsplit=1)
        if "form a cycle" in message:
            kind, suggestion = "cycle", "Take one of these names out of the rules for the name before it."
        else:
            kind, suggestion = "unreadable", "Write it like the lines around it, or restore an earlier version."
        if advice:
            suggestion = advice[0][0].upper() + advice[0][1:] + "." * (not advice[0].endswith("?"))
        problems.append(Problem(file, int(line or 0), "error", kind, message, suggestion))
    return problems


def blame(involved: Mask, sizes: NDArray, suspects: Collection[int] = ()) -> Iterator[tuple[int, int]]:
    """A few rules that account for all faults, each with one of its faults.

    `involved` is (faults, rules), and `sizes` says how many patients each rule covers. A wrong rule is at fault
    nearly wherever it applies, and its neighbours only where they meet it. The power below 1 prefers one wide rule to
    the many narrow ones that it overlaps. `suspects` are known to be wrong.
    """
    left, counts = np.ones(len(involved), bool), involved.sum(axis=0)
    places = np.arange(len(counts))
    while counts.any():
        rule = int(
            np.lexsort((places, counts, counts / sizes**0.75, np.isin(places, list(suspects)) & (counts > 0)))[-1]
        )
        faults = left & involved[:, rule]
        yield rule, int(faults.argmax())
        left &= ~faults
        counts -= involved[faults].sum(axis=0)
