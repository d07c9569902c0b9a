"""A rules folder as its entries: each rule, finding, output, test case and setting, by its place."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from dss.knowledge.base import VOCABULARY, parse_shared
from dss.workbench.edits import Texts, rule_cells
from dss.yaml_reader import as_map, name_of

_KINDS = {"keys": "finding", "image": "finding", "calculated": "finding", "cases": "test case"}


class Place(NamedTuple):
    file: str
    section: tuple[str, ...]
    """Such as `("rules",)`, or `("keys", "history")` in the vocabulary. It is empty for a setting of the file."""
    name: str

    @property
    def id(self) -> str:
        return "/".join([self.file, *self.section, self.name])

    @property
    def kind(self) -> str:
        """`rule`, `finding`, `output`, `input`, `test case`, `promise`, `setting`, or the name of another section."""
        return _KINDS.get(self.section[0], self.section[0].removesuffix("s")) if self.section else "setting"


@dataclass(frozen=True)
class Entry:
    path: tuple[Any, ...]
    """The names of its section and its own, as they are written."""
    value: Any
    fields: Any
    """The value in the form that is compared and merged: a sentence or a table row is split into its parts."""

    @property
    def lines(self) -> range:
        return range(self.path[-1].line, self.path[-1].last_line + 1)


Entries = dict[Place, Entry]


def read_entries(texts: Texts) -> Entries:
    """A file is parsed only once, so callers share the values of its entries and must not change them."""
    return {place: entry for file, text in texts.items() for place, entry in _file_entries(file, text)}


@functools.lru_cache(maxsize=64)
def _file_entries(file: str, text: str) -> tuple[tuple[Place, Entry], ...]:
    tree = parse_shared(text, file)
    names = [str(name) for side in ("inputs", "outputs") for name in as_map(as_map(tree).get(side))]

    def walk(node: Any, path: tuple[Any, ...]) -> Iterator[tuple[Place, Entry]]:
        section = tuple(map(name_of, path))
        for key, value in node.items():
            heading = not path or (file == VOCABULARY and section == ("keys",))
            if heading and isinstance(value, dict):
                yield from walk(value, (*path, key))
            elif value or not heading:
                fields = value
                if isinstance(value, str) and section == ("rules",):
                    fields = rule_cells(value, names) or value
                elif isinstance(value, str) and section in (("outputs",), ("keys", *section[1:])):
                    fields = {"label": value} if value else {}
                yield Place(file, section, name_of(key)), Entry((*path, key), value, _plain(fields))

    return tuple(walk(tree, ()))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name_of(name): _plain(child) for name, child in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else " ".join(value.split())


def setting(entries: Entries, file: str, name: str) -> Any:
    return entry.fields if (entry := entries.get(Place(file, (), name))) else ""


def columns(entries: Entries, file: str) -> tuple[list[str], list[str]]:
    """The inputs and the outputs of a file."""
    inputs, outputs = ([p.name for p in entries if p[:2] == (file, (side,))] for side in ("inputs", "outputs"))
    return inputs, outputs


def concludes(entry: Entry) -> str:
    """The first output that a rule's sentence concludes."""
    then = entry.fields.get("then", "") if isinstance(entry.fields, dict) else ""
    return name_of(re.split(r"\s+(?:is|may be|and|with)\s", then, maxsplit=1)[0])


def counterparts(old: Entries, new: Entries) -> dict[Place, Place]:
    """Where each of `old` is in `new`: in its place, in another file or section, or under another id."""
    found = {place: place for place in old if place in new and _role(old, place) == _role(new, place)}
    for clue in ("name", "topic", "content", "place"):
        taken, free = set(found.values()), dict[Any, list[Place]]()
        for place in new:
            if place not in taken:
                free.setdefault(_clues(new, place).get(clue), []).append(place)
        for place in old:
            if place not in found and (key := _clues(old, place).get(clue)) and len(free.get(key, ())) == 1:
                found[place] = free.pop(key)[0]
    return found


def _role(entries: Entries, place: Place) -> str:
    """What a rule concludes or where it speaks. Two files may well use one id for rules that differ in this."""
    fields = entries[place].fields
    if place.kind != "rule" or not isinstance(fields, dict):
        return ""
    if "say" in fields:
        return fields.get("says") or setting(entries, place.file, "says") or "recommendations"
    return concludes(entries[place])


def _clues(entries: Entries, place: Place) -> Mapping[str, Any]:
    if place.kind in ("setting", "input"):
        return {}
    role, fields = (place.kind, _role(entries, place)), entries[place].fields
    clues = {"name": (role, place.name), "place": place}
    if place.kind in ("rule", "test case"):
        clues["content"] = role, repr(fields)
    if place.kind == "rule" and "say" in fields and isinstance(fields, dict):
        clues["topic"] = role, fields.get("topic", place.name)
    return clues
