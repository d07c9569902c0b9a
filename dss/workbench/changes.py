"""What changed between two knowledge bases, as one sentence for each rule, finding, test case or setting."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from dss.knowledge import KnowledgeBase
from dss.messages import capitalised
from dss.workbench.entries import Entries, Entry, Place, counterparts, read_entries
from dss.workbench.sentences import Sentences
from dss.yaml_editor import one_line


class Part(NamedTuple):
    """One setting of an entry, or all of it, in words. What is not there is empty."""

    name: str
    old: str
    new: str


@dataclass(frozen=True)
class Change:
    file: str
    line: int
    """In the new file; in the old one, for what was removed."""
    path: tuple[str, ...]
    old: str | None
    """As it is written in the file."""
    new: str | None
    text: str
    subject: str
    parts: tuple[Part, ...]


def changes_between(old: KnowledgeBase, new: KnowledgeBase) -> Iterator[Change]:
    """A rule that has only moved to another file is no change."""
    same = {file for file, text in old.texts.items() if new.texts.get(file) == text}
    before, after = (read_entries({f: text for f, text in base.texts.items() if f not in same}) for base in (old, new))
    said_before, said_after = Sentences(old), Sentences(new)
    moved = counterparts(before, after)
    origins = {now: was for was, now in moved.items()}
    for place, entry in after.items():
        if not (origin := origins.get(place)):
            parts = [Part("", "", said_after.entry(place, entry.fields))]
        elif origin.name != place.name or repr(before[origin].fields) != repr(entry.fields):
            parts = list(_parts((said_before, said_after), (origin, place), (), before[origin].fields, entry.fields))
            parts += [Part("name", said_before.subject(origin, before[origin]), "")] * (origin.name != place.name)
        else:
            continue
        if parts and (place.section or place.name != "version"):
            yield _change(said_after.subject(place, entry), place, origin and before[origin], entry, parts)
    for place, entry in before.items():
        if place not in moved and (place.section or place.file in new.texts):
            parts = [Part("", said_before.entry(place, entry.fields), "")]
            yield _change(said_before.subject(place, entry), place, entry, None, parts)
    for file, section in _reordered(before, after):
        subject = f"The order of “{said_after.title(file)}”"
        yield Change(file, 1, section, "", "", f"{subject} has changed.", subject, ())


def _parts(
    said: tuple[Sentences, Sentences], places: tuple[Place, Place], path: tuple[str, ...], old: Any, new: Any
) -> Iterator[Part]:
    both_maps = isinstance(old, dict) and isinstance(new, dict)
    same_order = both_maps and [n for n in old if n in new] == [n for n in new if n in old]
    if both_maps and (not path or (same_order and path[0] not in ("expect", "never"))):
        for name in old | new:
            yield from _parts(said, places, (*path, name), old.get(name), new.get(name))
    elif repr(old) != repr(new):
        was, now = (
            "" if value is None else each.field(place, path, value) if path else each.entry(place, value)
            for each, place, value in zip(said, places, (old, new), strict=True)
        )
        block = said[1].base.get(Path(places[1].file).stem)
        if was != now or path not in (("if",), ("then",)):  # another spelling of one condition changes nothing
            yield Part(said[1].field_name(path, block) if path else "", was, now)


def _change(subject: str, place: Place, old: Entry | None, new: Entry | None, parts: list[Part]) -> Change:
    subject, first = capitalised(subject), parts[0]
    if not (old and new):
        text = f"{subject} is {'new' if new else 'removed'}. {capitalised(first.new or first.old)}"
    else:
        text = f"{subject}: {'; '.join(map(_part_in_words, parts))}."
    was, now = (
        (entry.value if isinstance(entry.value, str) else one_line(entry.value)) if entry else None
        for entry in (old, new)
    )
    line = next(entry.lines.start for entry in (new, old) if entry)
    return Change(place.file, line, (*place.section, place.name), was, now, text.strip(), subject, tuple(parts))


def _part_in_words(part: Part) -> str:
    states = [f"was “{part.old}”"] * bool(part.old) + [f"is now “{part.new}”"] * bool(part.new)
    return f"{part.name} {' and '.join(states) or 'has changed'}".strip()


def _reordered(before: Entries, after: Entries) -> Iterator[tuple[str, tuple[str, ...]]]:
    orders = defaultdict[tuple[str, tuple[str, ...]], tuple[list[Place], list[Place]]](lambda: ([], []))
    for side, entries in enumerate((before, after)):
        for place in entries:
            if place.section and place in before and place in after:
                orders[place.file, place.section][side].append(place)
    return (section for section, (was, now) in orders.items() if was != now)
