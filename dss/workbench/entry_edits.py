"""Changes to single rules, findings, test cases and settings. Each says what it replaces, so edits can be merged."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dss.errors import InputError
from dss.knowledge.base import FORMAT_VERSION, holds_cases
from dss.workbench.edits import Texts, as_written, write_rule
from dss.workbench.entries import Entries, Place, columns, read_entries
from dss.workbench.merging import MergeConflict, Side, merge
from dss.yaml_editor import edit_yaml, in_order
from dss.yaml_reader import key_of, name_of, parse_yaml

CASES = "cases.yaml"
"""Where test cases go in a folder that has none."""


@dataclass(frozen=True)
class Edit:
    """`before` and `after` are an entry's fields. Without `before` it is added, and without `after` removed."""

    file: str
    path: Sequence[str]
    """The names of its section and its own."""
    before: Any = None
    after: Any = None

    @property
    def place(self) -> Place:
        *section, name = map(name_of, self.path)
        return Place(self.file, tuple(section), name)


def edits_between(old: Texts, new: Texts) -> list[Edit]:
    before, after = read_entries(old), read_entries(new)
    edits = (
        Edit(place.file, tuple(map(str, entry.path)), _fields(before, place), _fields(after, place))
        for place, entry in (before | after).items()
    )
    return [edit for edit in edits if edit.before != edit.after]


def apply_edits(
    texts: Texts, edits: Iterable[Edit], choices: Mapping[str, Side] | None = None
) -> tuple[dict[str, str], list[MergeConflict]]:
    """Where an entry is no longer as an edit found it, both changes are kept, field by field.

    Where both changed one field, `choices` decides. The conflicts that it does not settle are returned.
    """
    now, by_file = read_entries(texts), defaultdict(list)
    for edit in edits:
        if edit.file not in texts and (edit.file != CASES or any(map(holds_cases, texts))):
            raise InputError("a change belongs to a subject that the rules no longer have")
        by_file[edit.file].append(edit)
    result, conflicts = dict(texts), []
    for file, own in by_file.items():
        text = texts.get(file, f"version: {FORMAT_VERSION}\n")
        result[file] = _written(file, text, [(edit.path, edit.after) for edit in own])
        if any(_fields(now, edit.place) not in (edit.before, edit.after) for edit in own):
            base = _written(file, text, [(edit.path, edit.before) for edit in own])
            merged = merge({file: base}, {file: result[file]}, {file: text}, choices)
            result[file] = merged.texts.get(file, result[file])
            conflicts += merged.undecided
    return result, conflicts


def _fields(entries: Entries, place: Place) -> Any:
    return entries[place].fields if place in entries else None


def _written(file: str, text: str, changes: Iterable[tuple[Sequence[str], Any]]) -> str:
    tree, entries = dict(parse_yaml(text, file)), read_entries({file: text})
    for path, fields in changes:
        place, parent = Edit(file, path).place, tree
        if fields == _fields(entries, place):
            continue
        for heading in path[:-1]:
            key = key_of(parent, heading)
            if not isinstance(section := parent.get(key) or {}, dict):
                raise InputError(f"'{heading[:60]}' is no section of the rules")
            parent[key] = dict(section)
            parent = parent[key]
        if fields is None:
            del parent[key_of(parent, path[-1])]
            continue
        old = parent.get(key := key_of(parent, path[-1]))
        fields = _tidied(_fields(entries, place), fields)
        if place.section == ("rules",):
            like = old or next((row for row in reversed(parent.values()) if isinstance(row, str)), "")
            parent[key] = write_rule(fields, [like], *columns(entries, file))
        else:
            parent[key] = as_written(fields, [old])
        if old is None and not place.section:  # a new setting of the file goes at the top, below the version
            tree = {name: tree[name] for name in dict.fromkeys([next(iter(tree)), key, *tree])}
    return edit_yaml(text, tree, file)


def _tidied(old: Any, new: Any) -> Any:
    """`new` with its texts on one line, and in the order of `old`, since a browser sorts names that are numbers."""
    if isinstance(new, str):
        return " ".join(new.split())
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    parts = {key_of(old, name): part for name, part in new.items()}
    return {name: _tidied(old.get(name), parts[name]) for name in in_order(old, parts) if name in parts}
