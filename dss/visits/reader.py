"""A visit file, or a mapping like one, to a Visit."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from dss.errors import InputError, Problems, error_at, suggest
from dss.files import decode, read_text
from dss.knowledge.history_words import ALLERGY, CONDITION, HEADINGS, MEDICINE, history_words
from dss.knowledge.vocabulary import FIXED_KEYS, Key, Vocabulary
from dss.model.tooth import TEETH, Tooth, read_notation, read_tooth
from dss.model.visit import ToothChart, Visit, VisitImage
from dss.scans import ImageOptions, limits
from dss.visits.review import REVIEW_KEYS, read_review
from dss.visits.saved import VISIT_FILE, is_saved_visit, read_members
from dss.visits.values import as_one_number, read_date, read_value, score_out_of_ten, split_measure, word_for
from dss.yaml_reader import as_text, name_of, parse_yaml

FORMAT_VERSION = "1"
MAX_BYTES = 100_000
MAX_KEYS = 1000
MAX_VALUE = 200
"""Characters in any value but those of `FREE_TEXT`."""
FREE_TEXT = ("notes", "dentist_diagnosis", "dentist_plan")
HISTORY_LISTS = {
    **dict.fromkeys(("allergies", "allergy", "allergic_to"), ALLERGY),
    **dict.fromkeys(("medicines", "medications", "medication", "meds", "drugs"), MEDICINE),
    **dict.fromkeys(("conditions", "medical_history", "pmh", "mh"), CONDITION),
}
"""Keys that list the medical history by name, each with its kind."""
VISIT_KEYS = ("reference", "date", "teeth", "images", "dentist_diagnosis", "dentist_plan", *HISTORY_LISTS)

_SURROGATE_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
"""How JSON escapes an emoji. It is the one part of JSON that is not YAML."""

_Result = TypeVar("_Result")
Symptoms = str | Path | Mapping[str, Any]
Entries = dict[str, tuple[Any, Any]]
"""By the name of each key: the key as it was written, and its value."""


class Unread(NamedTuple):
    """An entry of a draft that was left out of its visit."""

    tooth: str | None
    """The FDI number that it stood under."""
    key: str
    text: str
    problem: str


def read_visit(symptoms: Symptoms, vocabulary: Vocabulary) -> Visit:
    """Read a path or a mapping. The error lists every problem."""
    if isinstance(symptoms, Mapping):
        return _VisitReader(vocabulary, "symptoms").read(symptoms, None)
    if not isinstance(symptoms, str | Path):
        raise InputError("symptoms: expected a file's path, or a mapping of findings")
    if is_saved_visit(path := Path(symptoms)):
        text = "".join(decode(read_members(path, [VISIT_FILE], MAX_BYTES).values()))
        visit = parse_visit(text, vocabulary, str(symptoms))
        today = [image.file for image in visit.images if not image.review.earlier]
        return dataclasses.replace(visit, files=read_members(path, today))
    return parse_visit(read_text(Path(symptoms), MAX_BYTES), vocabulary, str(symptoms), Path(symptoms).parent)


def parse_visit(text: str, vocabulary: Vocabulary, source: str = "symptoms", folder: Path | None = None) -> Visit:
    """Read the text of a visit file: YAML or JSON. `folder` is where the paths of its images start from."""
    return _VisitReader(vocabulary, source).read(_parsed(text, source), folder)


def read_draft(draft: str | Mapping[str, Any], vocabulary: Vocabulary, source: str) -> tuple[Visit, list[Unread]]:
    """Read the text or mapping of a visit that is being filled in. A finding at fault is set aside, and is no error."""
    unread: list[Unread] = []
    tree = _parsed(draft, source) if isinstance(draft, str) else draft
    return _VisitReader(vocabulary, source, unread).read(tree, None), unread


def _parsed(text: str, source: str) -> Mapping[Any, Any]:
    if len(text) > MAX_BYTES:
        raise error_at(source, 0, f"is larger than the limit of {MAX_BYTES // 1000} kB")
    text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text.removeprefix("\ufeff"))
    tree = parse_yaml(text, source)
    if not isinstance(tree, dict):
        raise error_at(source, tree.line, "expected one 'name: value' a line, with a space after each colon")
    return tree


class _VisitReader:
    def __init__(self, vocabulary: Vocabulary, source: str, unread: list[Unread] | None = None) -> None:
        self.vocabulary, self.problems, self.unread = vocabulary, Problems(), unread
        self.problems.source = source
        self.general: dict[str, str | float] = {}
        self.read_as: dict[str, str] = {}
        self.notation = ""

    def read(self, tree: Mapping[Any, Any], folder: Path | None) -> Visit:
        entries = self._entries(tree, (*FIXED_KEYS, *VISIT_KEYS))
        # A clinic's vocabulary may have a finding named like a key of the visit. The finding then keeps the name.
        own = {name: entries.pop(name) for name in list(entries) if name not in self.vocabulary.keys}
        self.notation = self._read(own, "notation", read_notation) or self.vocabulary.notation
        self._read(own, "version", _check_version)
        teeth = list(self._teeth(*own["teeth"])) if "teeth" in own else []
        tooth, values = self._read(own, "tooth", self._tooth), dict[str, str | float]()
        if teeth and tooth:
            self.problems.add("with 'teeth:', name each tooth there and leave 'tooth:' out", _line(own["tooth"][0]))
        for written, key, value in self._findings(entries):
            with self.problems.at(written):
                if key.belongs_to != "tooth":
                    self._add_general(key, value)
                elif teeth:
                    raise InputError(f"{key.name} belongs to a tooth; move it under its tooth in 'teeth:'")
                else:
                    values[key.name] = value
        notes = [self._read(own, "notes", str), *self._history_lists(own)]
        visit = Visit(
            general=self.general,
            teeth=tuple(teeth or [ToothChart(tooth, values)]),
            images=tuple(self._images(*own["images"])) if "images" in own else (),
            folder=folder,
            reference=self._read(own, "reference", str) or "",
            date=self._read(own, "date", read_date),
            notation=self.notation,
            notes="\n".join(filter(None, notes)),
            dentist_diagnosis=self._read(own, "dentist_diagnosis", str) or "",
            dentist_plan=self._read(own, "dentist_plan", str) or "",
            read_as=self.read_as,
        )
        self.problems.raise_any()
        return visit

    def _history_lists(self, entries: Entries) -> Iterator[str]:
        """Record the findings that the lists name, and give each list as a line for the notes."""
        for name, (written, node) in entries.items():
            with self.problems.at(written):
                items = [] if name not in HISTORY_LISTS else node if isinstance(node, list | tuple) else [node]
                if any(isinstance(item, Mapping) for item in items):
                    raise InputError(f"{name} takes a list of names, without colons")
                if text := ", ".join(filter(None, (_text("notes", item) for item in items))):
                    yield (line := f"{HEADINGS[HISTORY_LISTS[name]]}: {', '.join(text.splitlines())}")
                    for key in history_words(self.vocabulary).read(line).keys:
                        if self.general.setdefault(key, "yes") != "yes":
                            raise InputError(f"{name} names something that {key} covers, but {key} is no; correct one")

    def _refuse(self, tooth: str | None, name: str, written: Any, node: Any, problem: str, field: str = "") -> None:
        if self.unread is None or isinstance(node, list | tuple | Mapping):
            self.problems.add(problem, _line(written), field=field)
        else:
            self.unread.append(Unread(tooth, name, str(node), problem))

    def _entries(self, tree: Mapping[Any, Any], own_keys: tuple[str, ...], tooth: str | None = None) -> Entries:
        """The entries of one mapping, which may hold findings and `own_keys`."""
        if len(tree) > MAX_KEYS:
            raise error_at(self.problems.source, 0, f"has more than {MAX_KEYS} keys")
        entries, spellings = Entries(), self.vocabulary.spellings
        for written, node in tree.items():
            spelling = written if written in spellings else name_of(str(written)[:MAX_VALUE])
            name = spellings.get(spelling, spelling)
            if name not in self.vocabulary.keys and name not in own_keys:
                known = [other for other, key in spellings.items() if key in self.vocabulary.keys]
                hint = _layout_hint(str(written), node) or suggest(name, [*known, *own_keys])
                self._refuse(tooth, name, written, node, f"unknown key '{name[:60]}'{hint}")
            elif getattr(written, "lacks_colon", False):
                how = f"write '{written}: yes' or its value, or put quotes round text that has commas"
                self.problems.add(f"'{written}' has no value; {how}", _line(written))
            elif name in entries:
                twice = f"{name} is given twice, as '{entries[name][0]}' and '{written}'; keep one"
                self.problems.add(twice, _line(written))
            else:
                entries[name] = written, node
        return entries

    def _read(self, entries: Entries, name: str, reader: Callable[[str], _Result]) -> _Result | None:
        """One entry that is no finding, or None if it is missing, empty or at fault."""
        if name in entries:
            written, node = entries[name]
            with self.problems.at(written):
                return reader(text) if (text := _text(name, node)) else None
        return None

    def _findings(self, entries: Entries, tooth: str | None = None) -> list[tuple[Any, Key, str | float]]:
        found, given = {}, {name for name, (_, node) in entries.items() if not _is_blank(node)}
        for name, (written, node) in entries.items():
            key = self.vocabulary.keys[name]
            try:
                if text := _text(name, node):
                    bare, measure = split_measure(key, exact := as_one_number(key, text))
                    value = read_value(key, bare, self.vocabulary)
                    if measure:
                        if key.measured_by in given:
                            raise InputError(f"{key.measured_by} is given twice, also in {name}; keep one")
                        other = self.vocabulary.keys[key.measured_by]
                        found[other.name] = written, other, read_value(other, measure, self.vocabulary)
                    found[name] = written, key, value
                    if key.score and key.score not in given and (score := score_out_of_ten(exact)) is not None:
                        found[key.score] = written, self.vocabulary.keys[key.score], score
                    shown = f"{value:g}" if isinstance(value, float) else value
                    if (written, {"true": "yes", "false": "no"}.get(text, text)) != (name, shown):
                        self.read_as[f"{written}: {text}"] = f"{name}: {shown} {measure}".strip()
            except InputError as error:
                self._refuse(tooth, name, written, node, str(error), field=name)
        for key in self.vocabulary.scored:
            written, _, number = found.get(key.score, (None, None, None))
            if isinstance(number, float) and (word := word_for(number, key.out_of_ten)):
                stated = found.setdefault(key.name, (written, key, word))[2]
                if (stated == key.values[0]) != (word == key.values[0]):
                    self._refuse(
                        tooth, key.score, written, f"{number:g}", f"{key.name} is {stated}, but its score is {number:g}"
                    )
                    del found[key.score]
        for key in self.vocabulary.shown_by_size:
            if size := found.get(key.measured_by):
                found.setdefault(key.name, (size[0], key, "yes" if size[2] else "no"))
        return list(found.values())

    def _add_general(self, key: Key, value: str | float) -> None:
        if self.general.setdefault(key.name, value) != value:
            raise InputError(
                f"{key.name} belongs to the patient and is given with two values; give it once, at the top"
            )

    def _tooth(self, text: str) -> Tooth:
        return read_tooth(text, self.notation)

    def _teeth(self, heading: Any, node: Any) -> Iterator[ToothChart]:
        """`FDI 46: {...}` entries, or a list whose items each name their `tooth`."""
        listed = list(node.items()) if isinstance(node, Mapping) else [_named_tooth(item) for item in _items(node)]
        if len(listed) > len(TEETH):
            raise error_at(self.problems.source, _line(heading), f"lists more than the limit of {len(TEETH)} teeth")
        seen = set()
        for written, findings in listed:
            with self.problems.at(written if _line(written) else heading):
                if findings and not isinstance(findings, Mapping):
                    raise InputError(f"expected the findings of {str(written)[:20]} as 'name: value' lines under it")
                if written == "":
                    raise InputError("expected a tooth's number, with its findings indented under it")
                tooth = self._tooth(str(written))
                entries = self._entries(findings or {}, ("tooth", "notes"), tooth.fdi)
                own: Entries = {name: entries.pop(name) for name in ("tooth", "notes") if name in entries}
                if self._read(own, "tooth", self._tooth) not in (None, tooth):
                    raise InputError(f"the findings of the {tooth} name another tooth")
                if tooth in seen:
                    raise InputError(f"the {tooth} is given twice; keep one")
                seen.add(tooth)
                yield ToothChart(tooth, self._tooth_values(entries, tooth.fdi), self._read(own, "notes", str) or "")

    def _tooth_values(self, entries: Entries, tooth: str) -> dict[str, str | float]:
        """A finding of the patient's that is written under a tooth holds for the whole visit."""
        values = {}
        for written, key, value in self._findings(entries, tooth):
            with self.problems.at(written):
                if key.belongs_to == "patient":
                    self._add_general(key, value)
                else:
                    values[key.name] = value
        return values

    def _images(self, heading: Any, node: Any) -> Iterator[VisitImage]:
        items = _items(node)
        if len(items) > limits.FILMS:
            raise error_at(self.problems.source, _line(heading), f"lists more than the limit of {limits.FILMS} images")
        for item in items:
            with self.problems.at(item):
                given = {name_of(str(k)): v for k, v in item.items()} if isinstance(item, Mapping) else {"file": item}
                if not isinstance(file := given.pop("file", None), str | Path) or not str(file).strip():
                    raise InputError("expected an image's file name, or 'file:' with its options")
                review = read_review({name: given.pop(name) for name in REVIEW_KEYS if name in given})
                yield VisitImage(str(file).strip(), ImageOptions.read(given, self.notation).keywords(), review)


def _items(node: Any) -> Sequence[Any]:
    """The items of a list, of which one may stand alone."""
    return node if isinstance(node, list | tuple) else [node] if node else []


def _layout_hint(key: str, node: Any) -> str:
    """The end of the message for an unknown key that is really a fault of layout."""
    if ":" in key:
        return "; put a space after the colon"
    return "; if it is a tooth, put it under 'teeth:'" if isinstance(node, Mapping) else ""


def _named_tooth(item: Any) -> tuple[Any, Any]:
    """An item of a list of teeth: `{tooth: FDI 46, ...}`, `{FDI 46: {...}}` or a bare `FDI 46`."""
    if not isinstance(item, Mapping):
        return item, None
    named = [value for key, value in item.items() if name_of(str(key)) == "tooth"]
    return (named[0], item) if named else next(iter(item.items())) if len(item) == 1 else ("", item)


def _check_version(text: str) -> None:
    if text != FORMAT_VERSION:
        raise InputError(f"format version {text} is not known; this dss reads {FORMAT_VERSION}")


def _line(node: object) -> int:
    return getattr(node, "line", 0)


def _is_blank(node: object) -> bool:
    return node is None or (isinstance(node, str) and node.strip().lower() in ("", "null", "~"))


def _text(name: str, node: object) -> str:
    if isinstance(node, list | tuple | set | Mapping):
        raise InputError(f"{name} takes one value, not a list or further 'name: value' lines")
    if _is_blank(node):
        return ""
    text = as_text(str(node).lower() if isinstance(node, bool) else str(node))
    if len(text) > (MAX_BYTES if name in FREE_TEXT else MAX_VALUE):
        raise InputError(f"the value of {name} is too long")
    return text.encode(errors="replace").decode()
