"""A large, seeded sample of charts: the clinic's test cases, each varied at random."""

import dataclasses
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from dss.diagnosis.cases import read_suite
from dss.diagnosis.culprit import tooth_context
from dss.diagnosis.explanation import finding_in_words
from dss.fuzzy import Compare, clauses
from dss.fuzzy.kernel import Array
from dss.knowledge import KnowledgeBase
from dss.knowledge.compiler import Compiler, encode
from dss.knowledge.vocabulary import Key

ADDED = {"sign": 0.015, "supporting": 0.06, "deciding": 0.25, "image": 0.02, "context": 0.05}
"""The chance that a finding is added to a chart that lacks it, by its role."""
CHANGED, DROPPED = 0.15, 0.04
"""The chance that a recorded finding takes a random value, and that it is left out."""


@dataclasses.dataclass(frozen=True)
class Sample:
    """A column for each key: a number or the index of a value, and NaN where nothing is recorded."""

    keys: Mapping[str, Key]
    columns: Mapping[str, Array]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def take(self, patients: slice | np.ndarray) -> "Sample":
        return Sample(self.keys, {name: column[patients] for name, column in self.columns.items()})

    def with_column(self, name: str, column: Array) -> "Sample":
        return Sample(self.keys, {**self.columns, name: column})

    def chart(self, patient: int) -> dict[str, str | float]:
        recorded = ((name, float(c[patient])) for name, c in self.columns.items() if not np.isnan(c[patient]))
        return {name: self.keys[name].values[int(x)] if self.keys[name].values else x for name, x in recorded}

    def words(self, patient: int) -> str:
        found = ((self.keys[name], value) for name, value in self.chart(patient).items())
        words = (key.label if key.on_another_tooth and x == 1 else finding_in_words(key, x) for key, x in found)
        return "; ".join(words) or "nothing recorded"

    def lengths(self) -> Array:
        """How many findings each chart holds. Short charts make the best examples."""
        return np.sum([~np.isnan(column) for column in self.columns.values()], axis=0)

    def in_vocabulary(self, keys: Mapping[str, Key]) -> "Sample":
        """The same charts, without what `keys` have no word for."""
        columns = {}
        for name, key in keys.items():
            column, own = self.columns[name], self.keys[name]
            if key.values != own.values:
                indices = [key.values.index(value) if value in key.values else np.nan for value in own.values]
                column = np.array([*indices, np.nan])[
                    np.where(np.isnan(column) | (not indices), -1, column).astype(int)
                ]
            columns[name] = column
        return Sample(keys, columns)

    def rows(self, compiler: Compiler) -> Array:
        """The charts as `compiler.rows` would give them. It must have these keys."""
        rows = np.asfortranarray(compiler.rows([{}]).repeat(len(self), axis=0))
        for name, column in self.columns.items():
            recorded, index = ~np.isnan(column), compiler.columns[name]
            rows[recorded, index], rows[:, index + 1] = column[recorded], self.exact(name)
        return rows

    def exact(self, name: str) -> np.ndarray:
        """Where a key is recorded, and not vaguely."""
        key, column = self.keys[name], self.columns[name]
        return np.all([~np.isnan(column), *(column != key.values.index(value) for value in key.could_be)], axis=0)

    def completed(self, patients: NDArray[np.bool_] | bool = True) -> "Sample":
        """With every deciding test of these patients recorded, so that each of their charts has one reading."""
        columns = dict(self.columns)
        for name, key in self.keys.items():
            if key.role == "deciding":
                group = [k.name for k in self.keys.values() if k is key or (key.group and k.group == key.group)]
                missing = np.isnan([columns[other] for other in group]).all(axis=0)
                vague = ~np.isnan(columns[name]) & ~self.exact(name)
                values = _random(name).choice([encode(key, value)[0] for value in key.alternatives], len(self))
                columns[name] = np.where((missing | vague) & patients, values, columns[name])
        return Sample(self.keys, columns)


def draw(bases: Sequence[KnowledgeBase], size: int) -> Sample:
    """Charts in the words of any of `bases`, from the cases of them all."""
    keys: dict[str, Key] = {}
    for base in bases:
        for name, key in base.vocabulary.inputs.items():
            earlier = keys[name].values if name in keys and key.values else ()
            keys[name] = replace(key, values=tuple(dict.fromkeys([*key.values, *earlier])))
    visits = [written.visit for base in bases for written in read_suite(base).cases]
    charts = ({**visit.general, **each.values, **tooth_context(each.tooth)} for visit in visits for each in visit.teeth)
    seeds = [chart for _, chart in sorted({repr(chart): chart for chart in charts}.items())] or [{}]
    marks, columns = _marks(bases), {}
    for name, key in keys.items():
        random = _random(f"{name} drawn")
        column = np.resize([_number(key, chart.get(name)) for chart in seeds], size)
        luck, values = random.random(size), _values(key, marks[name], random, size)
        varied = np.where(luck < CHANGED, values, np.where(luck > 1 - DROPPED, np.nan, column))
        added = np.where(luck < ADDED[key.role], values, np.nan)
        columns[name] = np.where(np.isnan(column), added, column if key.role == "context" else varied)
    return Sample(keys, columns)


def _random(name: str) -> np.random.Generator:
    """Each key has its own stream, so that adding a key leaves the rest of every chart as it was."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def _number(key: Key, value: str | float | None) -> float:
    if key.number:
        return value if isinstance(value, float) else np.nan
    return key.values.index(value) if value in key.values else np.nan


def _marks(bases: Sequence[KnowledgeBase]) -> dict[str, set[float]]:
    """The numbers at which some rule's answer turns."""
    marks = defaultdict(set)
    for base in bases:
        variables = [(name, key.number) for name, key in base.vocabulary.inputs.items() if key.number]
        for block in base.values():
            variables += [(column.source, column.variable) for column in block.columns.values()]
            for clause in (clause for rule in block.rules for clause in clauses(rule.condition)):
                if isinstance(clause, Compare):
                    column = block.columns.get(clause.variable)
                    marks[column.source if column else clause.variable].add(clause.value)
        for name, variable in variables:
            marks[name] |= {mark for term in variable.terms.values() for mark in term.landmarks()}
    return marks


def _values(key: Key, marks: set[float], random: np.random.Generator, size: int) -> Array:
    if not key.number:
        first = key.role == "sign"  # a sign that is absent tells no more than one that is not recorded
        return random.integers(first, len(key.values), size).astype(float)
    low, high = key.number.low, key.number.high
    centres = np.clip(sorted({*marks, *key.tries}) or np.linspace(low, high, 9), low, high)
    spread = (np.ptp(centres) or high - low) / 8
    decimals = 0 if key.role == "context" else -int(np.floor(np.log10(spread / 2)))  # a tooth's place is a count
    values = np.round(random.choice(centres, size) + random.normal(0, spread, size), decimals)
    inside = np.round(centres) if key.role == "context" else centres
    return np.where((values < low) | (values > high), random.choice(inside, size), values) + 0.0
