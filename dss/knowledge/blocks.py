"""A rule block: one YAML file of inputs, outputs and rules."""

import contextlib
import functools
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from dss.errors import InputError, Problems, suggest
from dss.fuzzy import Condition, Join, Operators, Rule, System, Variable, clauses
from dss.knowledge.language import Parser, Scope, Word, check_name
from dss.knowledge.vocabulary import MAX_VALUES, Vocabulary, read_flag, read_label, read_option, read_variable
from dss.model.report import UNDETERMINED
from dss.yaml_reader import as_list, as_map, as_number, as_text, name_of

SETTINGS = (
    *("version", "title", "help", "says", "order", "applies_if", "levels"),
    *("and", "or", "implication", "aggregation", "floor", "inputs", "outputs", "rules"),
)
SAYS = ("recommendations", "alerts", "conditions", "difficulty", "for_patient")
"""The parts of a report that rules can speak in."""
DIAGNOSES = ("pulpal", "apical")
DEFAULT_ORDER = 50
PLACEHOLDER = re.compile(r"\{(\w+)\}")
CHOICES = "choices"
"""The placeholder for the drugs that a rule offers."""

_SAYING_SETTINGS = (
    *("topic", "says", "about", "ask", "skip", "if_no_test_left"),
    *("choices", "avoid", "points", "treatment"),
)
RULE_SETTINGS = ("if", "then", "say", "source", *_SAYING_SETTINGS)
INPUT_SETTINGS = ("label", "from", "range", "terms")
OUTPUT_SETTINGS = ("label", "otherwise", "range", "terms", "values", "choose", "partial_charts")


class Input(Struct, frozen=True):
    """A number that a block reads through curves of its own. `source` names where it comes from."""

    variable: Variable
    source: str
    label: str
    line: int = 0


class Output(Struct, frozen=True):
    """What a block concludes.

    A `fact` is true to a degree. A `score` is a centroid. Of the values of an `only`, one is chosen if it alone is
    above 0.5 and the others are below; of a `highest`, the last one above 0.5, or else the first.
    """

    name: str
    label: str
    kind: Literal["fact", "score", "only", "highest"]
    line: int = 0
    variable: Variable | None = None
    values: Mapping[str, str] = {}
    """Each value of a choice, with its label."""
    codes: Mapping[str, str] = {}
    """ICD-10-CM codes, by value."""
    partial_charts: bool = False
    """Whether the rules are written to judge a chart that lacks a deciding test, and so give a probable diagnosis."""

    @property
    def conclusions(self) -> tuple[str, ...]:
        return tuple(self.variable.terms if self.variable else self.values or ["yes"])

    def word(self, *extra_terms: str) -> Word:
        labels = {name_of(label): value for value, label in self.values.items()}
        terms, numeric = (*self.conclusions, *extra_terms), self.kind in ("fact", "score")
        return Word(terms, numeric, [name_of(self.label)], labels, self.name in DIAGNOSES)

    @property
    def readings(self) -> Word:
        """What other rules may ask of it."""
        return self.word(*{"fact": ("no",), "only": (UNDETERMINED,)}.get(self.kind, ()))


class Entry(Rule, frozen=True):
    """A rule as it stands in its file. It either has conclusions, or says something."""

    line: int = 0
    source: str = ""
    probable: bool = False
    """Whether the diagnosis that it concludes is no more than probable."""
    says: str = ""
    """One of `SAYS`, or "" for a rule with conclusions."""
    say: str = ""
    if_no_test_left: str = ""
    """Said instead when the report has no test to ask for."""
    topic: str = ""
    """The id under which `say` is reported. Rules may share one."""
    about: str = ""
    """`patient` or `tooth`. If it is not stated, a rule that reads nothing of a tooth is about the patient."""
    ask: tuple[str, ...] = ()
    """Keys to ask for, if they are missing."""
    skip: tuple[str, ...] = ()
    """Keys that are not to be asked for, and diagnoses for which no test is."""
    choices: tuple[tuple[str, ...], ...] = ()
    """Drugs in order of preference. Those of one choice are taken together."""
    avoid: tuple[str, ...] = ()
    """Drugs that it rules out. It then speaks only to say why a choice was passed over."""
    points: float = 0
    """What it adds to the difficulty."""
    treatment: str = ""
    """What it advises, as one of the vocabulary's `treatments`."""


class Level(Struct, frozen=True):
    """A level of difficulty, which starts at `points`."""

    name: str
    points: float
    say: str


class Block(Struct, frozen=True, dict=True):
    name: str
    file: str
    columns: Mapping[str, Input]
    results: Mapping[str, Output]
    operators: Operators
    says: str = ""
    """Where its rules speak unless they state otherwise."""
    rules: tuple[Entry, ...] = ()
    title: str = ""
    help: str = ""
    order: float = DEFAULT_ORDER
    """A report gives what blocks of a lower order say first."""
    applies_if: Condition | None = None
    """Where this fails, the block has no scores. It is already a part of each rule that gives no score."""
    levels: tuple[Level, ...] = ()

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(self.results)

    def reads(self, *conditions: Condition) -> set[str]:
        """The keys and outputs that some of its conditions ask about, with its own inputs traced to their sources."""
        names = {clause.variable for condition in conditions for clause in clauses(condition)}
        return {self.columns[name].source if name in self.columns else name for name in names}

    @functools.cached_property
    def is_table(self) -> bool:
        """Whether it goes from its own numeric inputs to scores, and so can run alone."""
        if {output.kind for output in self.results.values()} != {"score"}:
            return False
        return all(clause.variable in self.columns for rule in self.rules for clause in clauses(rule.condition))

    @functools.cached_property
    def system(self) -> System:
        if not self.is_table:
            raise InputError(f"the block '{self.name}' does not go from numbers to numbers, so it cannot run alone")
        variables = {name: column.variable for name, column in self.columns.items()}
        variables |= {name: output.variable for name, output in self.results.items() if output.variable}
        return System(self.name, self.inputs, self.outputs, variables, self.rules, self.operators)

    @functools.cached_property
    def evaluate(self) -> Callable[[ArrayLike], NDArray[np.float64]]:
        """The scores, from (inputs,) to (outputs,) or from (n, inputs) to (n, outputs). NaN means no score."""
        return self.system.evaluate

    def strengths(self, x: ArrayLike) -> NDArray[np.float64]:
        """The strength of each of `rules`, as (rules,) or (n, rules)."""
        return self.system.strengths(x)


def read_head(name: str, document: Mapping[str, Any], problems: Problems) -> Block:
    """All of a block but its conditions and rules, which can be read only once every block's outputs are known."""
    columns, results, levels = {}, {}, []
    for key, node in as_map(document.get("inputs")).items():
        with problems.at(key):
            settings = as_map(node, INPUT_SETTINGS)
            variable = read_variable(check_name(key), settings)
            source = name_of(as_text(settings.get("from", key)))
            columns[str(key)] = Input(variable, source, read_label(key, settings), _line(key))
    for key, node in as_map(document.get("outputs")).items():
        with problems.at(key):
            if key in columns:
                raise InputError(f"'{key}' is both an input and an output")
            results[str(key)] = _output(check_name(key), node)
    for key, node in as_map(document.get("levels")).items():
        with problems.at(key):
            settings = _settings(node, ("from", "say"), ())
            levels.append(Level(str(key), as_number(settings["from"]), as_text(settings["say"])))
    parts = {"and": "conjunction", "or": "disjunction", "implication": "implication", "aggregation": "aggregation"}
    methods = {part: name_of(as_text(document[key])) for key, part in parts.items() if key in document}
    return Block(
        name,
        problems.source,
        columns,
        results,
        Operators(floor=as_number(document.get("floor", "0.01")), **methods),
        says=read_option(document, "says", SAYS) if "says" in document else "",
        title=as_text(document.get("title", name.replace("-", " ").replace("_", " ").capitalize())),
        help=as_text(document.get("help", "")),
        order=as_number(document.get("order", str(DEFAULT_ORDER))),
        levels=tuple(sorted(levels, key=lambda level: level.points)),
    )


def _line(node: object) -> int:
    return getattr(node, "line", 0)


def _output(name: str, node: object) -> Output:
    # Files of format 1 may hold `otherwise`, the wording of a fact's opposite. Reasons now cite only what was recorded.
    settings = {"label": node} if node and isinstance(node, str) else as_map(node, OUTPUT_SETTINGS)
    label = read_label(name, settings)
    if "terms" in settings:
        return Output(str(name), label, "score", _line(name), read_variable(name, settings))
    if "values" not in settings:
        return Output(str(name), label, "fact", _line(name))
    entries = {check_name(str(v)): as_map(e, ("label", "code")) for v, e in as_map(settings["values"]).items()}
    if not 2 <= len(entries) <= MAX_VALUES or UNDETERMINED in entries:
        raise InputError(f"expected from 2 to {MAX_VALUES} values, none of them '{UNDETERMINED}'")
    return Output(
        str(name),
        label,
        "only" if read_option(settings, "choose", ("only", "highest")) == "only" else "highest",
        _line(name),
        values={value: read_label(value, entry) for value, entry in entries.items()},
        codes={value: as_text(entry["code"]) for value, entry in entries.items() if "code" in entry},
        partial_charts=read_flag(settings, "partial_charts"),
    )


class RuleReader:
    """Reads the rules of one block. `scope` is every name that they may ask about."""

    def __init__(self, head: Block, scope: Scope, vocabulary: Vocabulary, problems: Problems) -> None:
        self.head, self.vocabulary, self.problems = head, vocabulary, problems
        own = {name: Word(column.variable.terms, numeric=True) for name, column in head.columns.items()}
        self.parser = Parser({**scope, **own}, head.inputs, {name: o.word() for name, o in head.results.items()})

    def read(self, document: Mapping[str, Any]) -> dict[str, Any]:
        """The `rules` and `applies_if` of the block."""
        gate, rules = None, []
        if "applies_if" in document:
            with self.problems.at(document["applies_if"]):
                gate = self.parser.condition(as_text(document["applies_if"]))
        for key, node in as_map(document.get("rules")).items():
            with self.problems.at(key, rule=key):
                fields = self._fields(key, node)
                if gate and not any(self.head.results[c.variable].variable for c in fields["conclusions"]):
                    fields["condition"] = Join("and", (gate, fields["condition"]))
                rules.append(Entry(str(key), line=_line(key), **fields))
        return {"rules": tuple(rules), "applies_if": gate}

    def _fields(self, key: str, node: Any) -> dict[str, Any]:
        if isinstance(node, str):
            return self.parser.rule(node)
        if "then" in as_map(node) or not (self.head.says or "say" in as_map(node)):
            settings = _settings(node, ("if", "then"), ("source",))
            fields = {"source": as_text(settings.get("source", ""))}
            with _in_field("then"):
                fields |= self.parser.conclusions(as_text(settings["then"]))
        else:
            settings = _settings(node, ("if", "say", "source"), _SAYING_SETTINGS)
            fields = self._saying(key, settings)
        with _in_field("if"):
            return fields | {"condition": self.parser.condition(as_text(settings["if"]))}

    def _saying(self, key: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        fields: dict[str, Any] = {"conclusions": (), "topic": str(key), "says": self.head.says or SAYS[0]}
        for part, node in settings.items():
            with _in_field(part):
                if part in ("say", "if_no_test_left"):
                    fields[part] = as_text(node)
                    _known(PLACEHOLDER.findall(node), [*self.vocabulary.inputs, *[CHOICES] * (CHOICES in settings)])
                elif part in ("source", "topic"):
                    fields[part] = as_text(node)
                elif part in ("says", "about"):
                    fields[part] = read_option(settings, part, SAYS if part == "says" else ("patient", "tooth"))
                elif part in ("ask", "skip"):
                    fields[part] = tuple(map(name_of, as_list(node)))
                    _known(fields[part], [*self.vocabulary.keys, *DIAGNOSES * (part == "skip")])
                elif part == "avoid":
                    fields[part] = tuple(drug for text in as_list(node) for drug in _drugs(text))
                elif part == CHOICES:
                    fields[part] = tuple(map(_drugs, as_list(node)))
                elif part == "treatment":
                    fields[part] = name_of(as_text(node))
                    _known([fields[part]], self.vocabulary.treatments)
                elif part == "points":
                    fields[part] = as_number(node)
        return fields


@contextlib.contextmanager
def _in_field(setting: str) -> Iterator[None]:
    """Mark an error of the `with` block as being in one setting of a rule."""
    try:
        yield
    except InputError as error:
        error.field = setting
        raise


def _drugs(text: str) -> tuple[str, ...]:
    """The generic names in a text such as "Ibuprofen with paracetamol"."""
    return tuple(re.split(r" ?[,+] ?| (?:with|and|plus) ", " ".join(text.lower().split())))


def _known(used: Collection[str], names: Collection[str]) -> None:
    for name in used:
        if name not in names:
            raise InputError(f"unknown name '{name}'{suggest(name, names)}")


def _settings(node: object, required: tuple[str, ...], optional: tuple[str, ...]) -> dict[str, Any]:
    settings = as_map(node if isinstance(node, dict) else None, required + optional)
    if missing := [name for name in required if not settings.get(name)]:
        raise InputError(f"this rule needs {' and '.join(repr(name + ':') for name in missing)}")
    return settings
