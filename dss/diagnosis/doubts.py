"""What a diagnosis assumes, which test would settle it, and what would change it."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from dss.diagnosis.worlds import Outcomes, Values, Worlds
from dss.knowledge import UNDETERMINED
from dss.knowledge.vocabulary import Key

PULP_WEIGHT = 2
"""Settling the pulp counts this many times as much as settling the apex, which depends on it."""


def unrecorded(worlds: Worlds, values: Values) -> list[int]:
    """No change, and the changes to what was not recorded: those that are an assumption away."""
    return [n for n, change in enumerate(worlds.changes) if change.key not in values or change.value is None]


def possible(worlds: Worlds, values: Values) -> dict[str, list[str]]:
    rows = unrecorded(worlds, values)
    return {name: dataclasses.replace(o, chosen=o.chosen[rows]).possible for name, o in worlds.outcomes.items()}


def assumed(worlds: Worlds, values: Values) -> list[str]:
    """The missing keys that could change an answer; first those that could give another diagnosis outright."""
    weight = np.zeros(len(worlds.changes))
    for name, outcomes in worlds.outcomes.items():
        agreed = outcomes.agreed(outcomes.chosen)
        outright = (agreed != agreed[0]) & (agreed != len(outcomes.names) - 1)
        weight += (agreed != agreed[0]) + outright * (2 * PULP_WEIGHT if name == "pulpal" else 2)
    heaviest: dict[str, float] = defaultdict(float)
    for n in unrecorded(worlds, values):
        if weight[n]:
            heaviest[worlds.changes[n].key] = max(heaviest[worlds.changes[n].key], weight[n])
    return sorted(heaviest, key=lambda key: -heaviest[key])


def next_tests(worlds: Worlds, values: Values, keys: Mapping[str, Key], skip: Collection[str]) -> list[str]:
    """The missing tests, by how much of the open diagnoses each would settle. `skip` names tests and diagnoses."""
    taken = {keys[name].group for name in worlds.axes if name not in values} - {""}
    tests = defaultdict(list)
    for n in unrecorded(worlds, values)[1:]:
        key = keys[worlds.changes[n].key]
        if key.role != "sign" and key.name not in skip and (key.name in worlds.axes or key.group not in taken):
            tests[key.name].append(n)
    gains: dict[str, float] = defaultdict(float)
    for name, outcomes in worlds.outcomes.items():
        if outcomes.diagnosis == UNDETERMINED and name not in skip:
            gain = {test: _gain(worlds, outcomes, test, rows) for test, rows in tests.items()}
            helpful = [test for test in gain if gain[test] > 0]
            for test in [test for test in helpful if test in worlds.axes] or helpful:
                gains[test] += gain[test] * (PULP_WEIGHT if name == "pulpal" else 1)
    return sorted(gains, key=lambda test: -gains[test])


def _gain(worlds: Worlds, outcomes: Outcomes, test: str, rows: list[int]) -> float:
    """The mean over the test's results: 1 for one that decides, and up to a half for one that narrows the field."""
    chosen, bits = outcomes.chosen[rows], outcomes.open[rows]
    matters = False
    if test in worlds.axes:
        shape, axis = tuple(map(len, worlds.axes.values())), list(worlds.axes).index(test)
        by_result = (np.moveaxis(a.reshape(shape), axis, 0) for a in (chosen, bits, outcomes.chosen[0]))
        chosen, bits, now = (a.reshape(shape[axis], -1) for a in by_result)
        matters = bool((now != now[0]).any())  # perhaps only together with another test
    decides = outcomes.agreed(chosen) < len(outcomes.names) - 1
    narrows = 1 - np.bitwise_count(np.bitwise_or.reduce(bits, axis=1)) / len(outcomes.candidates)
    return float(np.where(decides, 1, narrows.clip(0) / 2).mean()) + matters / 100


def would_change(worlds: Worlds, values: Values, keys: Mapping[str, Key], most: int = 3) -> list[dict[str, Any]]:
    """The smallest changes of one finding that would change a diagnosis, recorded findings first."""
    found: dict[str, dict[str, Any]] = {}
    for _, change in sorted(_changes(worlds, values, keys), key=lambda entry: entry[0]):
        found.setdefault(change["key"], change)
    return list(found.values())[:most]


def _changes(worlds: Worlds, values: Values, keys: Mapping[str, Key]) -> Iterator[tuple[tuple, dict[str, Any]]]:
    for rank, (name, outcomes) in enumerate(worlds.outcomes.items()):
        agreed = outcomes.agreed(outcomes.chosen)
        for n in np.flatnonzero(agreed != agreed[0]):
            (key, value), diagnosis = worlds.changes[n], outcomes.names[agreed[n]]
            if value is not None and (key in values or UNDETERMINED not in (diagnosis, outcomes.names[agreed[0]])):
                order = (key not in values, rank, diagnosis == UNDETERMINED, _steps(keys[key], values.get(key), value))
                yield order, {"key": key, "value": value, "output": name, "diagnosis": diagnosis}


def _steps(key: Key, old: str | float | None, new: str | float) -> float:
    """How far apart two values are, in steps of the key's scale."""
    if key.number:
        return abs(float(new) - float(old or 0)) * len(key.tries) / (np.ptp(key.tries) or 1)
    return abs(key.values.index(str(new)) - (0 if old is None else key.values.index(str(old))))
