"""The parts of a Mamdani system, as plain values."""

import math
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from dss.errors import InputError, suggest
from dss.fuzzy.terms import Term

MAX_TERMS = 32

METHODS = {
    "conjunction": ("min", "prod"),
    "disjunction": ("max", "probor"),
    "implication": ("min", "prod"),
    "aggregation": ("max", "sum", "probor"),
}


class Variable(Struct, frozen=True):
    """A number with its range and its named membership functions."""

    name: str
    low: float
    high: float
    terms: Mapping[str, Term] = {}

    def __post_init__(self) -> None:
        if not (self.low < self.high and math.isfinite(self.high - self.low)):
            raise InputError(f"the range of {self.name} must run from a smaller to a larger number")
        if len(self.terms) > MAX_TERMS:
            raise InputError(f"{self.name} has {len(self.terms)} terms; the limit is {MAX_TERMS}")


class Operators(Struct, frozen=True):
    conjunction: str = "min"
    disjunction: str = "max"
    implication: str = "min"
    aggregation: str = "max"
    floor: float = 1e-6
    """An output has no score unless some rule for it fires above this."""

    def __post_init__(self) -> None:
        for name, allowed in METHODS.items():
            if (method := getattr(self, name)) not in allowed:
                raise InputError(f"'{method}' is not supported as the {name}{suggest(method, allowed)}")
        if not 1e-6 <= self.floor < 1:
            raise InputError(f"the floor must be at least 0.000001 and below 1, found {self.floor:g}")

    @property
    def additive(self) -> bool:
        """Whether each rule scales its term and the results are added, which makes the centroid a weighted mean."""
        return (self.implication, self.aggregation) == ("prod", "sum")


class Is(Struct, frozen=True):
    variable: str
    term: str


class Compare(Struct, frozen=True):
    variable: str
    relation: Literal["above", "below", "at least", "at most"]
    value: float


class Not(Struct, frozen=True):
    part: "Condition"


class Join(Struct, frozen=True):
    word: Literal["and", "or"]
    parts: tuple["Condition", ...]


Condition = Is | Compare | Not | Join


class Conclusion(Struct, frozen=True):
    variable: str
    term: str
    negated: bool = False


class Rule(Struct, frozen=True):
    id: str
    condition: Condition
    conclusions: tuple[Conclusion, ...]
    weight: float = 1.0
    capped: bool = False
    """Whether the weight is a ceiling on the rule's strength, not a factor."""


def clauses(condition: Condition) -> Iterator[Is | Compare]:
    """The leaves of a condition."""
    if isinstance(condition, Join):
        for part in condition.parts:
            yield from clauses(part)
    elif isinstance(condition, Not):
        yield from clauses(condition.part)
    else:
        yield condition
