"""The practice's settings: reading and changing the numbers and drugs that the vocabulary's `settings` point at."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dss.errors import InputError
from dss.fuzzy import Compare, Term, clauses
from dss.knowledge import KnowledgeBase
from dss.knowledge.blocks import CHOICES
from dss.knowledge.language import read_term, write_term
from dss.knowledge.vocabulary import Control
from dss.visits.values import read_number
from dss.workbench.conditions import move_cut_offs
from dss.workbench.entries import Entry, Place, read_entries
from dss.workbench.entry_edits import Edit
from dss.workbench.sentences import SLOPES, Sentences, halfway
from dss.yaml_reader import as_list, as_text


@dataclass(frozen=True)
class Setting:
    name: str
    control: Control
    place: Place
    entry: Entry
    value: float | list[str]
    """A number, or drugs in order of preference."""


def settings_of(base: KnowledgeBase) -> dict[str, Setting]:
    """One whose rule or curve has been removed or rewritten is left out."""
    settings, entries = {}, read_entries(base.texts)
    for name, control in base.vocabulary.controls.items():
        for place, entry in entries.items():
            if control.terms:
                found = place.kind == "finding" and place.name == control.finding
            else:
                found = place.kind == "rule" and f"{Path(place.file).stem}/{place.name}" == control.rule
            if found and (value := _value(base, control, place, entry.fields)):
                settings[name] = Setting(name, control, place, entry, value[0])
    return settings


def set_setting(base: KnowledgeBase, name: str, value: str | list[str]) -> Edit:
    if not (setting := settings_of(base).get(name)):
        raise InputError("the rules no longer have this setting")
    control, fields = setting.control, setting.entry.fields
    if isinstance(setting.value, list):
        if not (drugs := [drug for drug in as_list(value) if drug]):
            raise InputError("name at least one drug")
        changed: dict[str, Any] = {CHOICES: drugs}
    else:
        try:
            number = read_number(base.vocabulary.inputs[control.finding], as_text(value))
        except InputError as error:
            raise InputError(Sentences(base).message(str(error))) from error
        if control.terms:
            curves = {term: _moved(fields["terms"][term], number - setting.value) for term in control.terms}
            changed = {"terms": fields["terms"] | curves}
        else:
            parser = base.parsers[Path(setting.place.file).stem]
            limit = _limits(base, control, setting.place, fields)[0]
            changed = {"if": move_cut_offs(fields["if"], parser, {limit: number})}
    return Edit(setting.place.file, setting.entry.path, fields, fields | changed)


def _value(base: KnowledgeBase, control: Control, place: Place, fields: Any) -> list[Any]:
    """The value in a list, or an empty list."""
    if control.terms:
        curves = [read_term(text) for term in control.terms if (text := fields.get("terms", {}).get(term))]
        usable = len(curves) == len(control.terms) and all(curve.shape in SLOPES for curve in curves)
        return [halfway(curves[0])] if usable else []
    if not control.finding:
        return [as_list(fields[CHOICES])] if CHOICES in fields else []
    return [limit.value for limit in _limits(base, control, place, fields)]


def _limits(base: KnowledgeBase, control: Control, place: Place, fields: Any) -> list[Compare]:
    parts = clauses(base.parsers[Path(place.file).stem].condition(fields["if"])) if "if" in fields else ()
    return [c for c in parts if isinstance(c, Compare) and (c.variable, c.relation) == (control.finding, control.limit)]


def _moved(curve: str, distance: float) -> str:
    term = read_term(curve)
    return write_term(Term(term.shape, tuple(round(number + distance, 9) for number in term.parameters)))
