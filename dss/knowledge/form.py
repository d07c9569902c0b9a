"""The `form:` part of the vocabulary, which says what the chairside page keeps out of the way."""

import re
from collections.abc import Collection, Mapping

from msgspec import Struct

from dss.errors import InputError, suggest
from dss.model.finding import STANDARD_KINDS
from dss.yaml_reader import as_list, as_map, as_number, name_of

_BELOW = re.compile(r"(.+)_below_([\d.]+)")


class Reveal(Struct, frozen=True):
    """Rare findings that are shown once `key` is recorded, or marked on a film. A number must be under `below`."""

    key: str
    below: float | None
    shows: tuple[str, ...]


class Form(Struct, frozen=True):
    rare: tuple[str, ...] = ()
    rare_values: Mapping[str, tuple[str, ...]] = {}
    reveals: tuple[Reveal, ...] = ()


def read_form(node: object, values: Mapping[str, Collection[str]]) -> Form:
    """`values` has every key that can be recorded, with its values."""
    settings = as_map(node, ("rare", "rare_values", "shown_if"))

    def known(written: str, names: Collection[str] = values) -> str:
        if (name := name_of(written)) not in names:
            raise InputError(f"the form names '{name}', which is not in the vocabulary{suggest(name, names)}")
        return name

    reveals = []
    for condition, names in as_map(settings.get("shown_if")).items():
        below = _BELOW.fullmatch(name_of(condition))
        key, limit = (below[1], as_number(below[2])) if below else (condition, None)
        reveals.append(Reveal(known(key, [*values, *STANDARD_KINDS]), limit, tuple(map(known, as_list(names)))))
    rare = [*map(known, as_list(settings.get("rare"))), *(name for each in reveals for name in each.shows)]
    rare_values = {
        known(key): tuple(known(value, values[known(key)]) for value in as_list(listed))
        for key, listed in as_map(settings.get("rare_values")).items()
    }
    return Form(tuple(dict.fromkeys(rare)), rare_values, tuple(reveals))
