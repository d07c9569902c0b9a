"""MATLAB's .fis format."""

import configparser
import re
from collections.abc import Mapping, Sequence

from dss.errors import InputError
from dss.fuzzy.rules import Conclusion, Condition, Is, Join, Not, Operators, Rule, Variable
from dss.fuzzy.system import System
from dss.fuzzy.terms import Term

_METHODS = {
    "AndMethod": "conjunction",
    "OrMethod": "disjunction",
    "ImpMethod": "implication",
    "AggMethod": "aggregation",
}
_TERM = re.compile(r"'([^']*)'\s*:\s*'([^']*)'\s*,\s*\[([^]]*)]")
_RULE = re.compile(r"([^,]*),([^(]*)\(([^)]*)\)\s*:\s*([12])")


def read_fis(text: str, source: str) -> System:
    """Parse a Mamdani system. `source` names the file in errors."""
    head, *tail = re.split(r"^[ \t]*\[Rules\]", text, maxsplit=1, flags=re.MULTILINE | re.IGNORECASE)
    sections = configparser.ConfigParser(delimiters="=", comment_prefixes=("#", "%"), interpolation=None)
    where = source
    try:
        sections.read_string("\n".join(line.strip() for line in head.splitlines()), source)
        settings = {key: value.strip("'") for key, value in sections["System"].items()}
        for key, supported in (("Type", "mamdani"), ("DefuzzMethod", "centroid")):
            if settings[key.lower()].lower() != supported:
                raise InputError(f"{key} '{settings[key.lower()]}' is not supported, only '{supported}'")
        methods: dict = {name: settings[key.lower()].lower() for key, name in _METHODS.items()}
        operators = Operators(**methods)
        inputs = [_variable(sections[f"Input{n + 1}"]) for n in range(int(settings["numinputs"]))]
        outputs = [_variable(sections[f"Output{n + 1}"]) for n in range(int(settings["numoutputs"]))]
        variables = {variable.name: variable for variable in inputs + outputs}
        if not inputs or not outputs or len(variables) < len(inputs + outputs):
            raise InputError("a system needs inputs and outputs, each with a name of its own")
        rules: list[Rule] = []
        for number, line in enumerate("".join(tail).splitlines(), head.count("\n") + 1):
            where = f"{source}:{number}"
            if line.strip() and not line.lstrip().startswith(("#", "%")):
                rules.append(_rule(str(len(rules) + 1), line.strip(), inputs, outputs))
        where = source
        if len(rules) != int(settings["numrules"]):
            raise InputError(f"NumRules is {settings['numrules']}, but {len(rules)} rules follow")
    except KeyError as error:
        raise InputError(f"{where}: {error} is missing") from error
    except (ValueError, configparser.Error) as error:
        raise InputError(f"{where}: {error}") from error
    names = [tuple(variable.name for variable in side) for side in (inputs, outputs)]
    return System(settings.get("name", source), names[0], names[1], variables, tuple(rules), operators)


def _numbers(text: str) -> list[float]:
    return [float(word) for word in text.strip("[] ").replace(",", " ").split()]


def _variable(section: Mapping[str, str]) -> Variable:
    name, terms = section["Name"].strip("'"), {}
    for n in range(1, int(section["NumMFs"]) + 1):
        if not (match := _TERM.fullmatch(section[f"MF{n}"])) or match[1] in terms:
            raise InputError(f"MF{n} of {name}: expected 'a new name':'shape',[numbers], found {section[f'MF{n}']}")
        terms[match[1]] = Term(match[2], tuple(_numbers(match[3])))
    if len(bounds := _numbers(section["Range"])) != 2:
        raise InputError(f"the Range of {name} must be two numbers")
    return Variable(name, bounds[0], bounds[1], terms)


def _rule(rule_id: str, line: str, inputs: Sequence[Variable], outputs: Sequence[Variable]) -> Rule:
    if not (match := _RULE.fullmatch(line)):
        raise InputError(f"expected a rule such as '1 2, 1 (1) : 1', found '{line[:60]}'")
    if not 0 <= (weight := float(match[3])) <= 1:
        raise InputError(f"a weight must be from 0 to 1, found {weight:g}")
    parts = tuple(Not(Is(name, term)) if no else Is(name, term) for name, term, no in _picks(match[1], inputs))
    if not parts:
        raise InputError("the rule has no condition")
    conclusions = tuple(Conclusion(*pick) for pick in _picks(match[2], outputs))
    return Rule(rule_id, Join("and" if match[4] == "1" else "or", parts), conclusions, weight)


def _picks(text: str, variables: Sequence[Variable]) -> list[tuple[str, str, bool]]:
    if len(indices := _numbers(text)) != len(variables):
        raise InputError(f"expected {len(variables)} term numbers, found '{text.strip()}'")
    picks = []
    for variable, index in zip(variables, indices, strict=True):
        if not index.is_integer():
            raise InputError(f"hedges (the fraction in {index:g}) are not supported")
        if abs(index) > len(variable.terms):
            raise InputError(f"{variable.name} has no term number {abs(index):g}")
        if index:
            picks.append((variable.name, list(variable.terms)[int(abs(index)) - 1], index < 0))
    return picks


def write_fis(system: System) -> str:
    """The text of a .fis file. The format has no place for rule ids or the floor."""
    lines = ["[System]", f"Name='{system.name}'", "Type='mamdani'", "Version=2.0"]
    lines += [f"NumInputs={len(system.inputs)}", f"NumOutputs={len(system.outputs)}", f"NumRules={len(system.rules)}"]
    lines += [f"{key}='{getattr(system.operators, name)}'" for key, name in _METHODS.items()]
    lines.append("DefuzzMethod='centroid'")
    for side, names in (("Input", system.inputs), ("Output", system.outputs)):
        for number, name in enumerate(names, 1):
            variable = system.variables[name]
            lines += ["", f"[{side}{number}]", f"Name='{name}'", f"Range={_list([variable.low, variable.high])}"]
            lines.append(f"NumMFs={len(variable.terms)}")
            for n, (label, term) in enumerate(variable.terms.items(), 1):
                lines.append(f"MF{n}='{label}':'{term.shape}',{_list(term.parameters)}")
    return "\n".join([*lines, "", "[Rules]", *(_line(rule, system) for rule in system.rules), ""])


def _list(numbers: Sequence[float]) -> str:
    return "[" + " ".join(f"{number:.15g}" for number in numbers) + "]"


def _line(rule: Rule, system: System) -> str:
    if rule.capped:
        raise InputError(f"rule {rule.id} cannot be written as .fis, which has no 'may be'")
    join = rule.condition if isinstance(rule.condition, Join) else Join("and", (rule.condition,))
    indices: dict[str, int] = {}
    parts: list[Condition | Conclusion] = [*join.parts, *rule.conclusions]
    for part in parts:
        clause = part.part if isinstance(part, Not) else part
        if not isinstance(clause, Is | Conclusion) or clause.variable in indices:
            raise InputError(f"rule {rule.id} cannot be written as .fis, which takes one term for each variable")
        negated = part.negated if isinstance(part, Conclusion) else isinstance(part, Not)
        index = list(system.variables[clause.variable].terms).index(clause.term) + 1
        indices[clause.variable] = -index if negated else index
    left, right = (" ".join(str(indices.get(name, 0)) for name in side) for side in (system.inputs, system.outputs))
    return f"{left}, {right} ({rule.weight:.15g}) : {1 if join.word == 'and' else 2}"
