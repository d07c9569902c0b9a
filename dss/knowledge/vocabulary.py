"""The vocabulary: everything that can be recorded at a visit, read from its images or calculated from those."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dss.errors import InputError, Problems, suggest
from dss.fuzzy import Variable
from dss.knowledge.form import Form, read_form
from dss.knowledge.language import check_name, read_term
from dss.model.tooth import JAWS, NOTATIONS, TOOTH_TYPES
from dss.yaml_reader import as_list, as_map, as_number, as_text, name_of

ROLES = ("sign", "supporting", "deciding")
OWNERS = ("either", "patient", "complaint", "tooth")
NOT_POSSIBLE = "not_possible"
FIXED_KEYS = ("tooth", "notation", "notes", "version")
"""Keys of a visit file that are no findings."""
ANY_VALUE = "any"
"""The entry of `Key.phrases` for a number, and for values that have no phrase of their own."""
FROM_NOTES = ("history", "sign", "drug", "allergy", "medicine", "condition")
"""History, red flags and drugs that only the notes give, and the items of each list that name no finding."""
MAX_VALUES = 32
CODE = re.compile(r"(?:(ever )?(allergy|medicine|condition|sign) )?([^|\s]+)\|(.+?)(?:=(\w+))?")
"""An entry of `codes`: the list of the history in which it counts, its system, its codes and their value."""

SETTINGS = (
    *("version", "notation", "treatments", "settings", "form"),
    *("keys", "image", "calculated", "yes_no", "ambiguous", "not_assessed"),
)
CONTROL_SETTINGS = ("label", "help", "unit", "finding", "terms", "rule", "limit")
_WORDING = ("label", "phrase", "cited_as")
KEY_SETTINGS = (
    *_WORDING,
    *("role", "belongs_to", "standing", "worth_asking", "asked_as", "help", "group", "names", "codes"),
    *("values", "could_be", "out_of_ten", "score", "measured_by", "numbers", "range", "terms", "units", "ucum", "try"),
)
IMAGE_SETTINGS = (*_WORDING, "plugin", "kind", "field", "anywhere", "checked_only", "take", "values", "range", "terms")
_CALCULATED_SETTINGS = (*_WORDING, "difference", "on_another_tooth", "from_notes", "range", "terms")
_DEGREE = {"no": read_term("falls from 0 to 1"), "yes": read_term("rises from 0 to 1")}


class Source(Struct, frozen=True):
    """Which findings on the images give an input its value."""

    kind: str
    field: str = "probability"
    plugin: str = ""
    anywhere: bool = False
    """Take findings on every tooth, not only the one in question."""
    checked_only: bool = False
    """Leave out what comes from a model that has not been checked on real images."""
    lowest: bool = False
    """Of several findings take the lowest value, not the highest."""


class Key(Struct, frozen=True, dict=True):
    """One input of the rules: a number (`number` is set) or one of `values`."""

    name: str
    label: str
    role: str
    """One of `ROLES`; or "context" or "image", which the program fills in."""
    values: tuple[str, ...] = ()
    """For a sign, the first value means absent."""
    number: Variable | None = None
    belongs_to: str = "tooth"
    """One of `OWNERS`. An `either` key holds for all teeth at the top of a visit, and for one under that tooth."""
    standing: bool = False
    """Whether it stays true from one visit to the next, as an allergy or a root filling does."""
    worth_asking: bool = False
    """Whether the advice may name it as an assumption."""
    asked_as: str = ""
    """Its name among the next tests, if that is not its label."""
    section: str = ""
    line: int = 0
    help: str = ""
    group: str = ""
    """Deciding tests of one group stand in for one another."""
    names: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    """How record systems code it, each as `system|code`."""
    phrases: Mapping[str, str] = {}
    """How a reason words each value."""
    cited_as: str = "feature"
    """Its place in a reason: a `test`, then "with" a `symptom`, then "in a tooth with" a `feature`."""
    synonyms: Mapping[str, str] = {}
    could_be: Mapping[str, tuple[str, ...]] = {}
    """Vague values, and the exact ones that each stands for."""
    out_of_ten: Mapping[str, float] = {}
    """The highest score out of 10 that each value covers."""
    score: str = ""
    """The number that keeps such a score as it was given."""
    measured_by: str = ""
    """The number that may be written after the value, as in "lingering 30 s"."""
    numbers: Mapping[str, float] = {}
    """The highest bare number that each value covers."""
    units: Mapping[str, tuple[float, ...]] = {}
    """A number in this unit is multiplied by the first figure, and the second is added."""
    ucum: str = ""
    """The unit of the number itself, as FHIR codes it."""
    tries: tuple[float, ...] = ()
    """The numbers tried when asking whether another value would change the diagnosis."""
    source: Source | None = None
    difference: tuple[str, ...] = ()
    """For a calculated number: the first of these recorded numbers less the second."""
    on_another_tooth: str = ""
    """For a calculated degree: the fact whose highest degree among the visit's other teeth it takes."""
    from_notes: str = ""
    """For a calculated degree: one of `FROM_NOTES`. It is 1 if the notes hold any such thing."""

    @functools.cached_property
    def alternatives(self) -> tuple[str | float, ...]:
        """The exact values that the key could take."""
        return self.tries if self.number else tuple(value for value in self.values if value not in self.could_be)


class Control(Struct, frozen=True):
    """A setting that the editor offers. It points at a number or a list in the rules, and holds no value itself."""

    label: str
    help: str
    unit: str
    finding: str
    terms: tuple[str, ...]
    """Curves of the finding that move together. The number is where the first is at half its height."""
    rule: str
    """`block/id`: the rule that compares the finding with the number or, without a finding, lists the drugs."""
    limit: str
    """Which comparison of that rule, such as `at least`."""


CONTEXT = (
    Key("dentition", "dentition", "context", ("permanent", "primary")),
    Key("jaw", "jaw", "context", JAWS),
    Key("tooth_type", "tooth type", "context", TOOTH_TYPES),
    Key("tooth_position", "place from the midline", "context", number=Variable("tooth_position", 1, 8)),
    Key("image", "image", "context", ("panoramic", "periapical", "bitewing", "cbct")),
    Key(
        "complaint_source",
        "source of the complaint",
        "context",
        ("this_tooth", "another_tooth", "several_teeth", "no_tooth"),
        belongs_to="patient",
    ),
)


class Vocabulary(Struct, frozen=True, eq=False, dict=True):
    keys: Mapping[str, Key] = {}
    """What a visit file may hold, besides `FIXED_KEYS`."""
    image: Mapping[str, Key] = {}
    calculated: Mapping[str, Key] = {}
    spellings: Mapping[str, str] = {}
    """Every accepted name of a key, to the key."""
    ambiguous: Mapping[str, str] = {}
    """Why a value that people write is refused."""
    not_assessed: Mapping[str, str] = {}
    """By kind of finding, what a report says was not assessed unless a plugin looked for it and a rule reads it."""
    notation: str = ""
    """How the practice numbers teeth, if it has said."""
    treatments: tuple[str, ...] = ()
    """What a recommendation may advise, from the least invasive to the most."""
    controls: Mapping[str, Control] = {}
    form: Form = Form()

    @functools.cached_property
    def inputs(self) -> dict[str, Key]:
        return {**self.keys, **{key.name: key for key in CONTEXT}, **self.image, **self.calculated}

    @functools.cached_property
    def shown_by_size(self) -> list[Key]:
        """The yes-or-no keys that their measure answers: a lesion that was measured was seen."""
        return [key for key in self.keys.values() if key.measured_by and key.values == ("no", "yes")]

    @functools.cached_property
    def scored(self) -> list[Key]:
        """The keys whose score out of 10 is kept as a number."""
        return [key for key in self.keys.values() if key.score]

    def described_as(self, shipped: "Vocabulary") -> "Vocabulary":
        """A vocabulary of format 1, with the settings that this format lacks taken from the keys of the same name."""
        settings = ("belongs_to", "standing", "worth_asking", "asked_as", "codes", "ucum", "phrases", "cited_as")
        keys = dict(self.keys)
        for name in keys.keys() & shipped.keys.keys():
            keys[name] = replace(keys[name], **{s: getattr(shipped.keys[name], s) for s in settings})
        return replace(self, keys=keys, form=shipped.form)


def read_vocabulary(document: Mapping[str, Any], problems: Problems) -> Vocabulary:
    if not isinstance(sections := document.get("keys"), dict):
        raise InputError("expected 'keys:', with a section title and then its keys under it")
    spellings = {name: name for name in FIXED_KEYS}
    taken = {*FIXED_KEYS, *(key.name for key in CONTEXT)}

    def claim(*names: str) -> None:
        for name in names:
            if name in taken:
                raise InputError(f"the name '{name}' is already in use")
            taken.add(name)

    keys, image, calculated = dict[str, Key](), {}, {}
    for section, entries in sections.items():
        for name, node in as_map(entries).items():
            with problems.at(name, rule=name):
                key = _recorded_key(name, as_map(node, KEY_SETTINGS), str(section), document.get("yes_no", {}))
                claim(key.name, *key.names)
                spellings |= dict.fromkeys((key.name, *key.names), key.name)
                keys[key.name] = key
    for name, node in as_map(document.get("image")).items():
        with problems.at(name, rule=name):
            claim(name)
            image[str(name)] = _image_key(name, as_map(node, IMAGE_SETTINGS))
    for name, node in as_map(document.get("calculated")).items():
        with problems.at(name, rule=name):
            claim(name)
            calculated[str(name)] = _calculated_key(name, as_map(node, _CALCULATED_SETTINGS))
    numbers = [name for name, key in keys.items() if key.number]
    for key in (*keys.values(), *calculated.values()):
        with problems.at(key, rule=key.name):
            for name in filter(None, (key.score, key.measured_by, *key.difference)):
                if name not in numbers:
                    raise InputError(f"'{name}' is no number that can be recorded{suggest(name, numbers)}")
    texts = [{str(k): as_text(v) for k, v in as_map(document.get(p)).items()} for p in ("ambiguous", "not_assessed")]
    labels = {name_of(key.label): name for name, key in keys.items() if name_of(key.label) not in taken}
    controls = {}
    for name, node in as_map(document.get("settings")).items():
        with problems.at(name, rule=name):
            controls[str(name)] = _control(name, as_map(node, CONTROL_SETTINGS))
    form = Form()
    if not problems:  # a key that could not be read would be reported twice
        with problems.at(document.get("form")):
            form = read_form(document.get("form"), {name: key.values for name, key in keys.items()})
    return Vocabulary(
        keys,
        image,
        calculated,
        spellings | labels,
        ambiguous=texts[0],
        not_assessed=texts[1],
        notation=read_option(document, "notation", NOTATIONS) if document.get("notation") else "",
        treatments=tuple(map(name_of, as_list(document.get("treatments")))),
        controls=controls,
        form=form,
    )


def _control(name: str, settings: Mapping[str, Any]) -> Control:
    about, unit, finding, rule, limit = (
        as_text(settings.get(part, "")) for part in ("help", "unit", "finding", "rule", "limit")
    )
    terms = tuple(map(name_of, as_list(settings.get("terms"))))
    if bool(terms) == bool(rule) or bool(finding) != bool(terms or limit):
        raise InputError("expected 'finding:' with 'terms:', 'finding:' with 'rule:' and 'limit:', or 'rule:' alone")
    return Control(read_label(name, settings), about, unit, finding and name_of(finding), terms, rule, limit.lower())


def read_label(name: str, settings: Mapping[str, Any]) -> str:
    return as_text(settings.get("label", name.replace("_", " ")))


def read_option(settings: Mapping[str, Any], name: str, options: tuple[str, ...]) -> str:
    """A setting that is one of `options`, the first by default."""
    if (value := name_of(as_text(settings.get(name, options[0])))) not in options:
        raise InputError(f"'{name}' cannot be '{value}'{suggest(value, options)}")
    return value


def read_flag(settings: Mapping[str, Any], name: str) -> bool:
    """A setting that is yes or no, and no by default."""
    return read_option(settings, name, ("no", "yes")) == "yes"


def read_variable(name: str, settings: Mapping[str, Any]) -> Variable:
    """A number's `range` (0 to 1 unless stated) and `terms`."""
    if len(bounds := as_list(settings.get("range", ["0", "1"]))) != 2:
        raise InputError("expected a range such as [0, 1]")
    terms = {}
    for term, text in as_map(settings.get("terms")).items():
        try:
            terms[check_name(str(term))] = read_term(as_text(text))
        except InputError as error:
            raise InputError(f"{name}, term '{term}' (line {term.line}): {error}") from error  # type: ignore[attr-defined]
    return Variable(str(name), as_number(bounds[0]), as_number(bounds[1]), terms)


def _new_key(name: str, role: str, settings: Mapping[str, Any], **fields: Any) -> Key:
    """A key with the settings that every kind of key has."""
    node = settings.get("phrase", {})
    phrases = (
        {str(v): as_text(p) for v, p in as_map(node).items()} if isinstance(node, dict) else {ANY_VALUE: as_text(node)}
    )
    key = Key(check_name(str(name)), read_label(name, settings), role, line=getattr(name, "line", 0), **fields)
    usual = "symptom" if key.belongs_to != "tooth" else "test" if role in ("deciding", "supporting") else "feature"
    cited_as = read_option(settings, "cited_as", tuple(dict.fromkeys((usual, "test", "symptom", "feature"))))
    return replace(key, phrases=phrases, cited_as=cited_as)


def _values(node: object) -> dict[str, list[str]]:
    """Values with their synonyms, or a plain list of values."""
    entries = as_map(node) if isinstance(node, dict) else dict.fromkeys(map(name_of, as_list(node)), "")
    if not 2 <= len(entries) <= MAX_VALUES:
        raise InputError(f"expected from 2 to {MAX_VALUES} values")
    return {check_name(str(value)): as_list(synonyms) for value, synonyms in entries.items()}


def _recorded_key(name: str, settings: Mapping[str, Any], section: str, yes_no: object) -> Key:
    role = read_option(settings, "role", ROLES)
    fields = _number_fields(name, settings) if "range" in settings else _value_fields(name, settings, yes_no)
    if role == "deciding" and "range" in settings and not fields["tries"]:
        raise InputError("a deciding number needs 'try': the values to go through when it is missing")
    if fields.get("could_be") and role != "deciding":
        raise InputError("'could_be' is for a deciding test")
    codes = tuple(as_list(settings.get("codes")))
    if wrong := [code for code in codes if not CODE.fullmatch(code)]:
        raise InputError(f"write the code '{wrong[0][:60]}' as 'system|code' or, say, 'allergy system|code'")
    return _new_key(
        name,
        role,
        settings,
        section=section,
        belongs_to=read_option(settings, "belongs_to", OWNERS),
        standing=read_flag(settings, "standing"),
        worth_asking=read_flag(settings, "worth_asking"),
        asked_as=as_text(settings.get("asked_as", "")),
        measured_by=as_text(settings.get("measured_by", "")),
        help=as_text(settings.get("help", "")),
        group=as_text(settings.get("group", "")),
        names=tuple(map(name_of, as_list(settings.get("names")))),
        codes=codes,
        **fields,
    )


def _number_fields(name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    units = {str(u): tuple(map(as_number, as_list(v))) for u, v in as_map(settings.get("units")).items()}
    if any(len(figures) != 2 for figures in units.values()):
        raise InputError("a unit needs two numbers: what to multiply by, and what to add")
    tries = tuple(map(as_number, as_list(settings.get("try"))))
    return {
        "number": read_variable(name, settings),
        "units": units,
        "ucum": as_text(settings.get("ucum", "")),
        "tries": tries,
    }


def _value_fields(name: str, settings: Mapping[str, Any], yes_no: object) -> dict[str, Any]:
    values = _values(settings.get("values") or yes_no)
    synonyms: dict[str, str] = {}
    for value, others in values.items():
        for spelling in map(name_of, (value, *others)):
            if synonyms.setdefault(spelling, value) != value:
                raise InputError(f"'{spelling}' stands for both {synonyms[spelling]} and {value}")
    could_be = {str(v): tuple(map(name_of, as_list(exact))) for v, exact in as_map(settings.get("could_be")).items()}
    out_of_ten, numbers = (
        {str(value): as_number(top) for value, top in as_map(settings.get(part)).items()}
        for part in ("out_of_ten", "numbers")
    )
    for value in (*could_be, *out_of_ten, *numbers, *(exact for group in could_be.values() for exact in group)):
        if value not in values:
            raise InputError(f"'{value}' is not a value of {name}{suggest(value, values)}")
    if not all(group and could_be.keys().isdisjoint(group) for group in could_be.values()):
        raise InputError("'could_be' lists the exact values that a vague one stands for")
    return {
        "values": tuple(values),
        "synonyms": synonyms,
        "could_be": could_be,
        "out_of_ten": out_of_ten,
        "score": name_of(as_text(settings.get("score", ""))),
        "numbers": numbers,
    }


def _degree_or_number(name: str, settings: Mapping[str, Any]) -> Variable:
    stated = {"range", "terms"} & settings.keys()
    return read_variable(name, settings) if stated else Variable(str(name), 0, 1, _DEGREE)


def _image_key(name: str, settings: Mapping[str, Any]) -> Key:
    if "kind" not in settings:
        raise InputError("expected 'kind': the kind of finding to read")
    source = Source(
        anywhere=read_flag(settings, "anywhere"),
        checked_only=read_flag(settings, "checked_only"),
        lowest=read_option(settings, "take", ("highest", "lowest")) == "lowest",
        **{part: as_text(settings[part]) for part in ("kind", "field", "plugin") if part in settings},
    )
    if "values" in settings:
        return _new_key(name, "image", settings, values=tuple(_values(settings["values"])), source=source)
    return _new_key(name, "image", settings, number=_degree_or_number(name, settings), source=source)


def _calculated_key(name: str, settings: Mapping[str, Any]) -> Key:
    difference = tuple(map(name_of, as_list(settings.get("difference"))))
    fact = name_of(as_text(settings.get("on_another_tooth", "")))
    notes = read_option(settings, "from_notes", FROM_NOTES) if "from_notes" in settings else ""
    if sum(map(bool, (difference, fact, notes))) != 1 or len(difference) not in (0, 2):
        raise InputError("expected one of 'difference:' with two numbers, 'on_another_tooth:' and 'from_notes:'")
    number = _degree_or_number(name, settings)
    return _new_key(
        name, "context", settings, number=number, difference=difference, on_another_tooth=fact, from_notes=notes
    )
