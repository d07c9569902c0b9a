"""A three-way merge of rules folders: our changes to a base, laid over their changes to the same base.

It serves an upgrade, where theirs are the newly shipped rules, and two people who edit at once.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dss import free_text
from dss.knowledge.base import VOCABULARY
from dss.workbench.comments import with_our_comments
from dss.workbench.edits import Texts, is_row, next_id, write_rule
from dss.workbench.entries import Entries, Entry, Place, columns, concludes, counterparts, read_entries, setting
from dss.yaml_editor import edit_yaml, in_order, one_line
from dss.yaml_reader import key_of, name_of, parse_yaml

Side = Literal["ours", "theirs"]
CARRIED = "carried-over.yaml"
"""The file for the facts that our rules read and that theirs no longer have."""


@dataclass(frozen=True)
class MergeChange:
    """One of our changes that the result holds."""

    id: str
    action: Literal["added", "changed", "removed", "reordered", "carried over"]
    """What is `carried over` is not ours, but our changes need it and theirs have dropped it."""
    kind: str
    """`rule`, `finding`, `output`, `test case`, and so on."""
    name: str
    file: str
    """Where it is in the result."""

    def __str__(self) -> str:
        return f"{self.kind} {self.name} ({self.file}): {self.action}"


@dataclass(frozen=True)
class MergeConflict:
    """Something that both sides changed, in different ways. A side that removed it, or never had it, has None."""

    id: str
    kind: str
    name: str
    file: str
    field: tuple[str, ...]
    """Such as `("say",)`, `("terms", "long")` or a column of a table. It is empty for the whole entry."""
    base: str | None
    ours: str | None
    theirs: str | None
    choice: Side | None
    """Without a choice, the result holds theirs."""

    @property
    def subject(self) -> str:
        return ", ".join([f"{self.kind} {self.name} ({self.file})", *self.field])


@dataclass(frozen=True)
class Merge:
    texts: dict[str, str]
    changes: tuple[MergeChange, ...]
    conflicts: tuple[MergeConflict, ...]

    @property
    def undecided(self) -> list[MergeConflict]:
        return [conflict for conflict in self.conflicts if not conflict.choice]


def merge(
    base: Texts, ours: Texts, theirs: Texts, choices: Mapping[str, Side] | None = None, leave_out: Collection[str] = ()
) -> Merge:
    """Merge by rule id, finding, curve and test case, and within each of these field by field.

    `choices` settles conflicts by their ids, and `leave_out` names changes that are not to be made. The result is not
    checked: `check` and `save` do that.
    """
    merger = _Merger(read_entries(base), read_entries(ours), read_entries(theirs), choices or {})
    for old, mine in merger.differences():
        if (subject := mine or old) and subject.id not in leave_out:
            merger.apply(old, mine)
    merger.carry_needs()
    texts = merger.texts(base, ours, theirs)
    return Merge(with_our_comments(texts, base, ours, merger.places), tuple(merger.changes), tuple(merger.conflicts))


def _shown(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else one_line(value)


def _same(first: Any, second: Any) -> bool:
    return repr(first) == repr(second)  # unlike ==, this minds the order of a finding's values


class _Merger:
    def __init__(self, base: Entries, ours: Entries, theirs: Entries, choices: Mapping[str, Side]) -> None:
        self.base, self.ours, self.theirs, self.choices = base, ours, theirs, choices
        self.in_ours, self.in_theirs = counterparts(base, ours), counterparts(base, theirs)
        self.result = dict(theirs)
        self.places = {self.in_ours[old]: self.in_theirs[old] for old in self.in_ours if old in self.in_theirs}
        """Where each of our entries is in the result."""
        added = [
            {place: entry for place, entry in side.items() if place not in known}
            for side, known in ((ours, set(self.in_ours.values())), (theirs, set(self.in_theirs.values())))
        ]
        self.added, self.added_by_both = added[0], counterparts(*added)
        self.changes: list[MergeChange] = []
        self.conflicts: list[MergeConflict] = []
        self.applied: list[Place] = []

    def differences(self) -> Iterator[tuple[Place | None, Place | None]]:
        """The place in the base and in ours of each entry that we changed. Rules come after what they conclude."""
        pairs: list[tuple[Place | None, Place | None]] = [(None, mine) for mine in self.added]
        for old, entry in self.base.items():
            mine = self.in_ours.get(old)
            if old != (old.file, (), "version") and (mine != old or not _same(entry.fields, self.ours[old].fields)):
                pairs.append((old, mine))
        return iter(sorted(pairs, key=lambda pair: any(place and place.kind == "rule" for place in pair)))

    def apply(self, old: Place | None, mine: Place | None) -> None:
        other = self.in_theirs.get(old) if old else self.added_by_both.get(mine) if mine else None
        was, our, their = (
            side[place].fields if place else None
            for side, place in ((self.base, old), (self.ours, mine), (self.theirs, other))
        )
        if not old and mine and other and mine.name.isdecimal() and not _same(our, their):
            other = their = None  # both took the next free number, for different rules
        if not (subject := mine or old) or (not mine and not other):
            return
        fields = self.merged(subject, other or subject, (), was, our, their)
        moved = mine and old and mine != old and other == old
        if _same(fields, their) and not moved:
            return
        if mine and fields is not None:
            if moved and other:
                del self.result[other]
            place = other if other and not moved else self.home(mine)
            self.put(mine, place, self.entry(fields, self.ours[mine], self.result.get(place), place))
            if mine != (mine.file, (), "version"):
                self.note(mine, "changed" if old else "added", place)
        elif other:
            del self.result[other]
            self.note(subject, "removed", other)

    def merged(self, subject: Place, place: Place, field: tuple[str, ...], base: Any, ours: Any, theirs: Any) -> Any:
        if _same(ours, base) or _same(ours, theirs):
            return theirs
        if _same(theirs, base):
            return ours
        if isinstance(ours, dict) and isinstance(theirs, dict) and not isinstance(base, str | list):
            base = base or {}
            names = _merged_order(list(base), list(ours), list(theirs))
            parts = {
                n: self.merged(subject, place, (*field, n), base.get(n), ours.get(n), theirs.get(n)) for n in names
            }
            return {name: part for name, part in parts.items() if part is not None}
        if "choices" not in field and all(map(_is_set_of_words, (base or [], ours, theirs))):
            return [
                word for word in in_order(theirs, ours) if (word in ours and word in theirs) or word not in (base or ())
            ]
        name, id = str((self.ours.get(subject) or self.base[subject]).path[-1]), "/".join([subject.id, *field])
        choice = self.choices.get(id)
        was, our, their = map(_shown, (base, ours, theirs))
        self.conflicts.append(MergeConflict(id, place.kind, name, place.file, field, was, our, their, choice))
        return ours if choice == "ours" else theirs

    def home(self, mine: Place) -> Place:
        """The place for an entry that theirs lack. A rule must stand in the file of the output that it concludes."""
        place, entry = mine, self.ours[mine]
        if mine.kind == "rule" and "say" in entry.fields:
            shared = any(other.file == mine.file for other in self.theirs)
            how = [[setting(side, mine.file, n) for n in ("says", "applies_if")] for side in (self.ours, self.result)]
            if shared and how[0] != how[1]:
                place = mine._replace(file=f"{Path(mine.file).stem}-clinic.yaml")
        elif mine.kind == "rule":
            owners = (other for other in self.result if other.kind == "output" and other.name == concludes(entry))
            place = mine._replace(file=next(owners, mine).file)
        while mine.kind == "rule" and place in self.result:
            taken = [other.name for other in (*self.result, *self.ours) if other[:2] == place[:2]]
            place = place._replace(name=next_id(taken) if place.name.isdecimal() else f"{place.name}_clinic")
        return place

    def put(self, mine: Place, place: Place, entry: Entry) -> None:
        if place.section and not setting(self.result, place.file, "version"):  # a new file, or one that they dropped
            for name in ("version", "says", "applies_if"):
                source = Place(VOCABULARY if name == "version" else mine.file, (), name)
                if found := (self.theirs if name == "version" else self.ours).get(source):
                    self.result[Place(place.file, (), name)] = found
        self.result[place], self.places[mine] = entry, place
        self.applied.append(mine)

    def entry(self, fields: Any, ours: Entry, theirs: Entry | None, place: Place) -> Entry:
        """`fields` in the form in which one of the sides wrote them."""
        path = theirs.path if theirs else ours.path if name_of(ours.path[-1]) == place.name else ("rules", place.name)
        rows = theirs and isinstance(fields, dict) and all(is_row(side.value) for side in (ours, theirs))
        if not theirs or (_same(fields, ours.fields) and not rows):
            return Entry(path, ours.value, fields)
        inputs, outputs = columns(self.result, place.file) if rows else ([], [])
        cells = dict.fromkeys(inputs + outputs, "any") | fields if rows else fields
        return Entry(path, write_rule(cells, [theirs.value, ours.value], inputs, outputs), fields)

    def note(self, mine: Place, action: Any, place: Place) -> None:
        name = (self.result.get(place) or self.theirs[place]).path[-1]
        self.changes.append(MergeChange(mine.id, action, place.kind, str(name), place.file))

    def carry_needs(self) -> None:
        """Bring along each fact or finding that our changes name and that theirs have dropped, with its rules."""
        defined = {place.name: place for place in self.ours if place.kind in ("finding", "output")}
        present = {place.name for place in self.result if place.kind in ("finding", "output")}
        for mine in self.applied:  # the list grows, so that what is carried has its own needs met
            for name in _names_in(self.result[self.places[mine]].fields):
                if name in present or not (needed := defined.get(name)) or needed in self.added:
                    continue
                present.add(name)
                rules = [p for p, e in self.ours.items() if p.file == needed.file and name == concludes(e)]
                file = CARRIED if needed.kind == "output" else needed.file
                self.put(needed, place := needed._replace(file=file), self.ours[needed])
                self.note(needed, "carried over", place)
                for rule in rules:
                    if rule not in self.applied:
                        self.put(
                            rule,
                            place := self.home(rule),
                            self.entry(self.ours[rule].fields, self.ours[rule], None, place),
                        )
        for mine in self.applied:  # a rule of ours may conclude a fact that was carried after it
            place = self.places[mine]
            output = Place(CARRIED, ("outputs",), concludes(self.result[place]))
            if place.kind == "rule" and place.file != CARRIED and output in self.result:
                self.places[mine] = self.home(mine)
                self.result[self.places[mine]] = self.result.pop(place)

    def texts(self, base: Texts, ours: Texts, theirs: Texts) -> dict[str, str]:
        """Each file is an edit of their text, or of ours if they left it alone."""
        by_file = defaultdict(list)
        for place in self.order():
            by_file[place.file].append(place)
        texts = {}
        for file, places in sorted(by_file.items()):
            if any(place.section for place in places) or (file in ours and file in theirs):
                text = ours[file] if file in ours and theirs.get(file) == base.get(file) else theirs.get(file, "")
                tree: dict[str, Any] = {}
                for entry in sorted((self.result[place] for place in places), key=lambda entry: len(entry.path) > 1):
                    _insert(tree, entry.path, entry.value)
                texts[file] = edit_yaml(text, _laid_out_like(tree, parse_yaml(text, file)), file)
        return texts

    def order(self) -> list[Place]:
        """The places of the result. Within a section, the order is ours if we changed it, and else theirs."""
        sections = defaultdict[Any, tuple[list[Place], list[Place], list[Place]]](lambda: ([], [], []))
        sides = (self.theirs, map(self.places.get, self.ours), map(self.in_theirs.get, self.base))
        for index, places in enumerate(sides):
            for place in places:
                if place in self.result:
                    sections[place[:2]][index].append(place)
        ordered = []
        for (file, section), (theirs, ours, base) in sections.items():
            ordered += (merged := _merged_order(base, ours, theirs))
            if section and [place for place in merged if place in self.theirs] != theirs:
                self.changes.append(
                    MergeChange(f"{file}/{'/'.join(section)}", "reordered", "section", section[-1], file)
                )
        return list(dict.fromkeys([*ordered, *self.result]))


def _merged_order(base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
    common = set(base) & set(ours)
    reordered = [name for name in base if name in common] != [name for name in ours if name in common]
    return in_order(ours, theirs) if reordered else in_order(theirs, ours)


def _is_set_of_words(value: Any) -> bool:
    """Whether it is a list such as a value's synonyms, and not one such as a range."""
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return False
    return not value or any(re.search(r"[^\d.,eE+-]", item) for item in value)


def _names_in(fields: Any, name: str = "") -> Iterator[str]:
    """The words of an entry that could be names. In free text, only those in braces are."""
    if isinstance(fields, str):
        yield from re.findall(r"\{(\w+)\}" if name in free_text.PROSE else r"\w+", fields.lower())
    else:
        for key, child in fields.items() if isinstance(fields, dict) else ((name, item) for item in fields):
            yield from [key] if name in ("chart", "image") else []
            yield from _names_in(child, key)


def _insert(tree: dict[str, Any], path: tuple[str, ...], value: Any) -> None:
    for heading in path[:-1]:
        tree = tree.setdefault(key_of(tree, heading), {})
    tree[path[-1]] = value


def _laid_out_like(tree: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """`tree`, with its settings and sections in the order of the file that it will be written into."""
    names = in_order([name for name in old if name in tree or not old[name]], tree)
    if "version" in names and "version" not in old:
        names.sort(key=lambda name: name != "version")
    return {name: tree[name] if name in tree else old[name] for name in names}
