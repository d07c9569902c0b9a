"""Reasoning about what is not known.

A world is the chart with every missing deciding test set to one of its values. A change is one further finding set
otherwise. All worlds under all changes are evaluated in one batch.
"""

import itertools
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dss.fuzzy.kernel import Array
from dss.knowledge import UNDETERMINED, KnowledgeBase
from dss.knowledge.circuit import Circuit, encode
from dss.knowledge.vocabulary import Key

DIAGNOSES = ("pulpal", "apical")
BLOCK_CELLS = 2_000_000
"""The most numbers that go to the engine at once."""

Values = Mapping[str, str | float]


class Change(NamedTuple):
    """A key set to a value. None stands for a missing deciding test being recorded, at each of its values."""

    key: str
    value: str | float | None


@dataclass(frozen=True)
class Outcomes:
    """One diagnosis under each change (axis 0, where 0 is no change) in each world (axis 1)."""

    names: tuple[str, ...]
    """The values, and then `undetermined`."""
    chosen: NDArray[np.int64]
    open: NDArray[np.int64]
    """The values that the rules leave open, one bit each."""

    def agreed(self, chosen: NDArray[np.int64]) -> NDArray[np.int64]:
        """The place of the diagnosis on which the worlds of the last axis agree."""
        low = chosen.min(axis=-1)
        return np.where(low == chosen.max(axis=-1), low, len(self.names) - 1)

    @property
    def diagnosis(self) -> str:
        return self.names[self.agreed(self.chosen[0])]

    def _named(self, bits: int) -> list[str]:
        return [name for place, name in enumerate(self.names[:-1]) if bits >> place & 1]

    @property
    def candidates(self) -> list[str]:
        """What is open on the chart as it stands."""
        return self._named(int(np.bitwise_or.reduce(self.open[0])))

    @property
    def possible(self) -> list[str]:
        """The candidates, and what any one change would give."""
        return self._named(int(np.bitwise_or.reduce(1 << self.chosen, axis=None) | np.bitwise_or.reduce(self.open[0])))


@dataclass(frozen=True)
class Worlds:
    recorded: Array
    """The chart as one row of the circuit's inputs."""
    axes: Mapping[str, tuple[str | float, ...]]
    """The deciding tests that are missing or vague, with the values that each could take."""
    rows: Array
    """One row for each combination of the axes, the last axis changing fastest."""
    changes: tuple[Change, ...]
    """The first is no change."""
    outcomes: Mapping[str, Outcomes]

    def answers(self) -> dict[str, str]:
        return {name: outcomes.diagnosis for name, outcomes in self.outcomes.items()}


class Enumerator:
    """Evaluates the pulpal and apical diagnosis over worlds and changes."""

    def __init__(self, base: KnowledgeBase, circuit: Circuit) -> None:
        self.base, self.circuit = base, circuit
        self.names = {name: (*base.output(name).values, UNDETERMINED) for name in DIAGNOSES}
        self.program = circuit.program([node for n in DIAGNOSES for node in (circuit.number(n), circuit.possible(n))])
        self.blank = np.ravel([encode(key, None) for key in circuit.keys.values()])
        self.groups: dict[str, list[Key]] = {}
        self.relevant: list[Key] = []
        for key in base.vocabulary.keys.values():
            if key.role == "deciding":
                self.groups.setdefault(key.group or key.name, []).append(key)
            if {circuit.columns[key.name], circuit.columns[key.name] + 1} & self.program.reads:
                self.relevant.append(key)

    def explore(self, values: Values, not_possible: Collection[str] = (), changes: bool = True) -> Worlds:
        """Evaluate a chart. Without `changes`, only the diagnoses themselves are to be had, but much sooner."""
        keys, columns = self.circuit.keys, self.circuit.columns
        recorded = self.blank.copy()
        for name, value in values.items():
            recorded[columns[name] : columns[name] + 2] = encode(keys[name], value)
        axes = self._axes(values, not_possible)
        rows = np.tile(recorded, (*map(len, axes.values()), 1))
        for axis, (name, options) in enumerate(axes.items()):
            np.moveaxis(rows[..., columns[name]], axis, -1)[...] = [encode(keys[name], value)[0] for value in options]
        rows = rows.reshape(-1, len(recorded))

        tried = [Change("", None)]
        for key in self.relevant if changes else ():
            now = values.get(key.name, key.values[0] if key.role == "sign" and key.values else None)
            others = [None] if key.name in axes else [value for value in key.alternatives if value != now]
            tried += [Change(key.name, value) for value in others]
        step = max(1, BLOCK_CELLS // rows.size)
        y = np.concatenate([self._run(rows, tried[start : start + step]) for start in range(0, len(tried), step)])
        outcomes = {}
        for place, (name, names) in enumerate(self.names.items()):
            chosen, bits = y[..., 2 * place], y[..., 2 * place + 1]
            outcomes[name] = Outcomes(names, chosen, np.where(bits, bits, 2 ** (len(names) - 1) - 1))
        return Worlds(recorded, axes, rows, tuple(tried), outcomes)

    def _axes(self, values: Values, not_possible: Collection[str]) -> dict[str, tuple[str | float, ...]]:
        axes: dict[str, tuple[str | float, ...]] = {}
        for group in self.groups.values():
            if not any(key.name in values for key in group):
                key = next(itertools.chain((key for key in group if key.name not in not_possible), group))
                axes[key.name] = key.alternatives
            for key in group:
                if (value := values.get(key.name)) in key.could_be:
                    axes[key.name] = key.could_be[str(value)]
        return axes

    def _run(self, rows: Array, changes: list[Change]) -> NDArray[np.int64]:
        x = np.tile(rows, (len(changes), 1, 1))
        for block, (name, value) in zip(x, changes, strict=True):
            if name:
                column = self.circuit.columns[name]
                block[:, column + 1] = 1
                if value is not None:
                    block[:, column] = encode(self.circuit.keys[name], value)[0]
        return self.program(x.reshape(-1, rows.shape[1])).astype(np.int64).reshape(len(changes), len(rows), -1)
