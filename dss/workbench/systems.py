"""A .fis file as a rule block, and its rules and curves put into a block's YAML."""

from collections import defaultdict
from pathlib import Path

from dss.errors import InputError
from dss.files import read_text
from dss.fuzzy import Condition, Is, Join, Not, Operators, Rule, System, Variable, clauses
from dss.fuzzy.fis import read_fis
from dss.knowledge import Block
from dss.knowledge.blocks import Entry, Input, Output
from dss.knowledge.journal import MAX_FILE_BYTES
from dss.knowledge.language import read_term, write_term
from dss.workbench.edits import WEIGHT, Draft, Record, Texts, next_id, put, section
from dss.yaml_reader import as_list, as_map, as_number, name_of

_METHODS = {"and": "conjunction", "or": "disjunction", "implication": "implication", "aggregation": "aggregation"}


def read_system(path: Path) -> System:
    return read_fis(read_text(path, MAX_FILE_BYTES), str(path))


def read_block(path: Path) -> Block:
    """The system as a block that stands alone. Its rules are numbered from 1, and know their lines."""
    system, rows = read_system(path), read_text(path, MAX_FILE_BYTES).splitlines()
    lines = [n for n, row in enumerate(rows, 1) if row.strip() and not row.lstrip().startswith(("#", "%"))]
    rules = tuple(
        Entry(rule.id, rule.condition, rule.conclusions, rule.weight, line=line)
        for rule, line in zip(system.rules, lines[len(lines) - len(system.rules) :], strict=True)
    )
    columns = {name: Input(system.variables[name], name, name) for name in system.inputs}
    results = {name: Output(name, name, "score", 0, system.variables[name]) for name in system.outputs}
    return Block(system.name, str(path), columns, results, system.operators, rules=rules)


def import_system(texts: Texts, block: str, system: System) -> dict[str, str]:
    """Give a block the system's operators, curves and rules; or make the block, whose inputs must name findings."""
    if not any(Path(name).stem == block for name in texts):
        texts = {**texts, f"{block}.yaml": "version: 1\n"}
    draft = Draft(texts, block)
    if draft.rules and (draft.inputs, draft.outputs) != _names(system):
        expected = f"{', '.join(draft.inputs)} -> {', '.join(draft.outputs)}"
        raise InputError(f"the system must have the inputs and outputs of {block}, in order: {expected}")
    draft.inputs, draft.outputs = _names(system)
    for setting, part in _METHODS.items():
        usual = as_map(draft.tree).get(setting, getattr(Operators(), part))
        if name_of(usual) != getattr(system.operators, part):
            put(draft.tree, setting, getattr(system.operators, part))
    for side, names in (("inputs", system.inputs), ("outputs", system.outputs)):
        for name in names:
            _set_variable(section(section(draft.tree, side), name), system.variables[name])
    draft.set_rules(_with_ids([_record(rule, system) for rule in system.rules], draft))
    return draft.finish()


def _names(system: System) -> tuple[list[str], list[str]]:
    return list(map(name_of, system.inputs)), list(map(name_of, system.outputs))


def _set_variable(settings: dict, variable: Variable) -> None:
    bounds = [variable.low, variable.high]
    if list(map(as_number, as_list(as_map(settings).get("range", ["0", "1"])))) != bounds:
        put(settings, "range", [f"{bound:.15g}" for bound in bounds])
    terms, wanted = section(settings, "terms"), {name_of(name): term for name, term in variable.terms.items()}
    for name in [name for name in terms if name_of(name) not in wanted]:
        del terms[name]
    for name, term in wanted.items():
        if not (text := as_map(terms).get(name)) or read_term(text) != term:
            put(terms, name, write_term(term))


def _record(rule: Rule, system: System) -> Record:
    assert isinstance(rule.condition, Join)
    if any(said.negated for said in rule.conclusions):
        raise InputError(f"rule {rule.id} concludes 'not', which a rule block cannot")
    asked = {name_of(next(clauses(part)).variable): _cell(part) for part in rule.condition.parts}
    said = {name_of(conclusion.variable): name_of(conclusion.term) for conclusion in rule.conclusions}
    weight = f"{rule.weight:.15g}" if rule.weight != 1 else ""
    if rule.condition.word == "or" and len(asked) > 1:
        condition, then = ([f"{name} is {cell}" for name, cell in side.items()] for side in (asked, said))
        return {"if": " or ".join(condition), "then": " and ".join(then) + f" with weight {weight}" * bool(weight)}
    blank = dict.fromkeys(map(name_of, system.inputs + system.outputs), "any")
    return blank | asked | said | ({WEIGHT: weight} if weight else {})


def _cell(part: Condition) -> str:
    if isinstance(part, Not):
        return f"not {_cell(part.part)}"
    assert isinstance(part, Is)
    return name_of(part.term)


def _with_ids(rules: list[Record], draft: Draft) -> dict[str, Record]:
    """The format has no ids. A rule takes the id of the one that asks the same, or else of the one in its place."""

    def asks(cells: Record) -> tuple[str, ...]:
        return tuple(name_of(cells.get(column, "")) for column in ("if", *draft.inputs))

    old, by_condition = draft.records(), defaultdict(list)
    for rule, cells in old.items():
        by_condition[asks(cells)].append(rule)
    ids = [by_condition[asks(cells)].pop(0) if by_condition[asks(cells)] else "" for cells in rules]
    unclaimed, fresh = dict(enumerate(old)), int(next_id(old))
    taken = set(ids)
    for index in (index for index, rule in enumerate(ids) if not rule):
        reuse = index in unclaimed and unclaimed[index] not in taken
        ids[index], fresh = (unclaimed[index], fresh) if reuse else (str(fresh), fresh + 1)
    return dict(zip(ids, rules, strict=True))
