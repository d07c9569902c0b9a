"""Edits of the rule files in memory. Each takes the texts by file name and returns new ones; `check` judges them."""

import copy
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dss.errors import InputError, suggest
from dss.free_text import PROSE
from dss.knowledge import Block
from dss.knowledge.base import VOCABULARY, holds_cases
from dss.knowledge.blocks import RULE_SETTINGS
from dss.knowledge.language import read_term
from dss.yaml_editor import edit_yaml, in_order
from dss.yaml_reader import Map, Text, as_list, as_map, name_of, parse_yaml

Texts = Mapping[str, str]
Record = dict[str, str]
"""A rule as cells by column: a table row's inputs, outputs and `weight`, or some of `PARTS`."""

PARTS = RULE_SETTINGS
WEIGHT = "weight"
MAX_DEPTH = 10

_LISTS = ("ask", "skip", "choices", "avoid")
_SENTENCE = re.compile(r"\s*if\s+(.*)\sthen\s+(.*)", re.IGNORECASE | re.DOTALL)
_WEIGHTED = re.compile(r"\s*\bwith\s+weight\b\s*", re.IGNORECASE)


def records(texts: Texts, block: str) -> dict[str, Record]:
    """The rules of a block, by id."""
    return Draft(texts, block).records()


def choices(block: Block) -> dict[str, list[str]]:
    """What a drop-down offers in each column of a table row."""
    columns = {name: column.variable.terms for name, column in block.columns.items()}
    results = {name: output.conclusions for name, output in block.results.items()} if columns else {}
    return {name: [*terms, "any"] for name, terms in {**columns, **results}.items()}


def set_rules(texts: Texts, block: str, rules: Mapping[str, Record]) -> dict[str, str]:
    """Give a block just these rules. Those that it has already keep their places."""
    draft = Draft(texts, block)
    draft.set_rules(rules)
    return draft.finish()


def set_cells(texts: Texts, block: str, changes: Mapping[str, Record]) -> dict[str, str]:
    """Change some cells of some rules, be they table rows, sentences or recommendations."""
    rules = records(texts, block)
    for rule, cells in changes.items():
        rules[_known(rule, rules)] |= {name_of(column): cell for column, cell in cells.items()}
    return set_rules(texts, block, rules)


def add_rule(texts: Texts, block: str, rule: str, cells: Record, after: str | None = None) -> dict[str, str]:
    """Add a rule, by default at the end. Without an id it takes the next number."""
    rules = records(texts, block)
    if (rule := name_of(rule) or next_id(rules)) in rules:
        raise InputError(f"there is a rule '{rule}' already; choose another id")
    entries = list(rules.items())
    entries.insert(list(rules).index(_known(after, rules)) + 1 if after else len(rules), (rule, cells))
    return set_rules(texts, block, dict(entries))


def remove_rules(texts: Texts, block: str, ids: Iterable[str]) -> dict[str, str]:
    rules = records(texts, block)
    gone = {_known(rule, rules) for rule in ids}
    return set_rules(texts, block, {rule: cells for rule, cells in rules.items() if rule not in gone})


def set_curve(texts: Texts, block: str, variable: str, term: str, curve: str) -> dict[str, str]:
    """Change or add one term of a number. `block` is "vocabulary" for a number of the chart."""
    read_term(curve)
    draft = Draft(texts, block)
    put(section(draft.variable(variable), "terms"), term, " ".join(curve.split()))
    return draft.finish()


def next_id(ids: Iterable[str]) -> str:
    return str(max((int(rule) for rule in ids if rule.isdecimal() and len(rule) < 10), default=0) + 1)


def _known(rule: str, rules: Mapping[str, Record]) -> str:
    if name_of(rule) not in rules:
        raise InputError(f"there is no rule '{rule[:60]}'{suggest(rule[:60], rules)}")
    return name_of(rule)


def put(tree: dict[str, Any], name: str, value: Any) -> None:
    """Set `name`, however the file spells it."""
    tree[next((key for key in tree if name_of(key) == name_of(name)), Text(name_of(name)))] = value


def section(tree: dict[str, Any], name: str) -> dict[str, Any]:
    """The mapping under `name`, made if need be, and no longer shared with any other place."""
    node = as_map(tree).get(name_of(name), {})
    found = dict(node) if as_map(node) else {}
    put(tree, name, found)
    return found


class Draft:
    """One file as a tree that may be changed."""

    def __init__(self, texts: Texts, block: str) -> None:
        files = {Path(name).stem: name for name in texts if not holds_cases(name)}
        if block not in files:
            raise InputError(f"there is no rule block '{block[:60]}'{suggest(block[:60], files)}")
        self.texts, self.file = texts, files[block]
        self.tree = copy.copy(parse_yaml(texts[self.file], self.file))
        top = as_map(self.tree)
        self.inputs, self.outputs = ([str(name) for name in as_map(top.get(side))] for side in ("inputs", "outputs"))
        self.rules = top.get("rules") or {}

    def finish(self) -> dict[str, str]:
        return {**self.texts, self.file: edit_yaml(self.texts[self.file], self.tree, self.file)}

    def variable(self, name: str) -> dict[str, Any]:
        """The settings of an input, an output or a key of the vocabulary."""
        top = as_map(self.tree)
        homes = [("keys", title) for title in as_map(top.get("keys"))] if self.file == VOCABULARY else []
        for path in (*homes, ("image",), ("inputs",), ("outputs",)):
            node: Any = self.tree
            for step in path:
                node = as_map(node).get(step)
            if name_of(name) in as_map(node):
                node = self.tree
                for step in (*path, name):
                    node = section(node, step)
                return node
        raise InputError(f"{self.file} has no number called '{name[:60]}'")

    def records(self) -> dict[str, Record]:
        return {str(rule): self._record(node) for rule, node in as_map(self.rules).items()}

    def set_rules(self, rules: Mapping[str, Record]) -> None:
        before, spelt = self.records(), {name_of(key): key for key in self.rules}
        nodes, row = {}, ""
        for rule, cells in rules.items():
            key = spelt.get(name_of(rule), name_of(rule))
            node, had = self.rules.get(key), before.get(name_of(rule), {})
            cells = {name_of(column): text.strip() for column, text in cells.items() if text.strip()}
            row = str(node) if is_row(node) else row
            if not same_rule(cells, had):
                try:
                    node = self._node(cells, node, had, row)
                except InputError as error:
                    raise InputError(f"rule {rule[:60]}: {error}") from error
            if node is None:
                raise InputError(f"rule {rule[:60]}: is empty")
            nodes[key] = node
        put(self.tree, "rules", {key: nodes[key] for key in in_order(self.rules, nodes) if key in nodes})

    def _record(self, node: Any) -> Record:
        if isinstance(node, dict):
            return {str(part): ", ".join(as_list(value)) for part, value in as_map(node).items() if value}
        if isinstance(node, str) and (cells := rule_cells(node, self.inputs + self.outputs)):
            return cells
        raise InputError(f"{self.file}:{node.line}: this rule cannot be read; 'dss rules check' says why")

    def _node(self, cells: Record, old: Any, had: Record, row: str) -> Any:
        """The rule in the form that it had. A table row is lined up like `row`."""
        table = [*self.inputs, *self.outputs, WEIGHT] if self.inputs else []
        as_row = bool(table) and "if" not in cells
        for column in cells:
            if column not in (allowed := table if as_row else PARTS):
                raise InputError(f"'{column[:60]}' is no part of this rule{suggest(column[:60], allowed)}")
        fields: dict[str, Any] = {part: cells[part] for part in in_order(had, cells) if part in cells}
        for part, text in () if as_row else cells.items():
            was = as_map(old).get(part) if isinstance(old, dict) else None
            if was and same_rule({part: text}, {part: had.get(part, "")}):
                fields[part] = was
            elif part in _LISTS or isinstance(was, list):
                fields[part] = re.split(r"\s*[,;]\s*", text)
        return write_rule(fields, [row if as_row else old], self.inputs, self.outputs)


def write_rule(fields: Any, earlier: Sequence[Any], inputs: list[str], outputs: list[str]) -> Any:
    """A rule in the form of the first of `earlier`, where it fits: a sentence, a row of a table, or settings."""
    if isinstance(fields, dict) and not isinstance(earlier[0], dict):
        if fields.keys() == {"if", "then"}:
            return " ".join(f"if {fields['if']} then {fields['then']}".split())
        if inputs and "if" not in fields and all(isinstance(cell, str) for cell in fields.values()):
            return _table_row(fields, inputs, outputs, earlier[0] or "")
    return as_written(fields, earlier)


def as_written(fields: Any, earlier: Sequence[Any], depth: int = 0) -> Any:
    """`fields`, with the spelling of names and the line breaks that one of `earlier` has for the same."""
    if isinstance(fields, str):
        same = (text for text in earlier if isinstance(text, str) and text.split() == fields.split())
        return next(same, fields)
    if not isinstance(fields, list | dict) or depth > MAX_DEPTH:
        raise InputError("a setting must be a text, a list of texts or further settings")
    if isinstance(fields, list):
        return [as_written(item, (), depth + 1) for item in fields]
    maps, result = [each for each in earlier if isinstance(each, dict)], Map()
    result.in_braces = getattr(maps[0], "in_braces", False) if maps else depth > 0
    for name, part in fields.items():
        found = [(key, value) for each in maps for key, value in each.items() if name_of(key) == name_of(name)]
        result[found[0][0] if found else name] = as_written(part, [value for _, value in found], depth + 1)
    return result


def rule_cells(rule: str, columns: list[str]) -> Record | None:
    """The parts of a sentence or a table row, if it is one."""
    if not is_row(rule):
        sentence = _SENTENCE.fullmatch(rule)
        return {"if": sentence[1].strip(), "then": sentence[2].strip()} if sentence else None
    row, *weight = _WEIGHTED.split(rule, maxsplit=1)
    if len(cells := [cell.strip() for cell in re.split(r"\||->", row)]) != len(columns):
        return None
    return dict(zip(columns, cells, strict=True)) | ({WEIGHT: weight[0].strip()} if weight else {})


def _table_row(cells: Record, inputs: list[str], outputs: list[str], like: str) -> str:
    """A rule as a row of a table, lined up with the row `like`."""
    for column in inputs + outputs:
        if re.search(r"\||->", cells.get(column, "|")):
            raise InputError(f"{column} needs one value; write 'any' if it does not matter")
    words = [" ".join(cells[column].lower().split()) for column in inputs + outputs]
    widths = [len(cell) - 1 - bool(n) for n, cell in enumerate(re.split(r"\||->", like))] if like else []
    if len(widths) == len(words):
        words = [word.ljust(width) for word, width in zip(words, widths, strict=True)]
    row = f"{' | '.join(words[: len(inputs)])} -> {' | '.join(words[len(inputs) :])}".rstrip()
    return f"{row} with weight {cells[WEIGHT]}" if WEIGHT in cells else row


def is_row(node: object) -> bool:
    return isinstance(node, str) and "->" in node


def same_rule(first: Record, second: Record) -> bool:
    """Spaces and the spelling of a weight make no difference, nor do letter case and underscores outside prose."""
    return first == second or _compared(first) == _compared(second)


def _compared(cells: Record) -> Record:
    plain = {c: " ".join((text if c in PROSE else text.lower().replace("_", " ")).split()) for c, text in cells.items()}
    if weight := plain.pop(WEIGHT, "").replace(",", "."):
        plain[WEIGHT] = weight.rstrip("0").rstrip(".") if "." in weight else weight
    return plain
