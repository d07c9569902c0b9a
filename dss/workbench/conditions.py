"""A condition as the rows and groups that the editor shows, and as text that the rule language reads back."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from dss.errors import InputError
from dss.fuzzy import Compare, Condition, Is, Join, Not
from dss.knowledge.language import Parser

Tree = Mapping[str, Any]
"""A group has `join` and `parts`. A row has `name` with `values`, or with `relation` and `number`. Both have `not`."""


def as_tree(condition: Condition) -> dict[str, Any]:
    if isinstance(condition, Not):
        inner = as_tree(condition.part)
        return inner | {"not": not inner["not"]}
    if isinstance(condition, Is):
        return {"name": condition.variable, "not": False, "values": [condition.term]}
    if isinstance(condition, Compare):
        number = f"{condition.value:.15g}"
        return {"name": condition.variable, "not": False, "relation": condition.relation, "number": number}
    terms = [part for part in condition.parts if isinstance(part, Is)]
    if condition.word == "or" and len(terms) == len(condition.parts) and len({t.variable for t in terms}) == 1:
        return as_tree(terms[0]) | {"values": [part.term for part in terms]}
    return {"join": condition.word, "not": False, "parts": list(map(as_tree, condition.parts))}


def write_condition(
    tree: Tree, parser: Parser, name: Callable[[str], str] = str, value: Callable[[str], str] = str
) -> str:
    """Text that `parser` reads as `tree`. `name` and `value` spell those, for example with spaces."""
    plain = _text(tree, name, value, guarded=False)
    try:
        if as_tree(parser.condition(plain)) == tree:
            return plain
    except InputError:
        pass
    return _text(tree, name, value, guarded=True)


def move_cut_offs(text: str, parser: Parser, moved: Mapping[Compare, float]) -> str:
    """The condition `text`, with another number in each of some of its comparisons."""

    def with_moves(part: Condition) -> Condition:
        if isinstance(part, Join):
            return Join(part.word, tuple(map(with_moves, part.parts)))
        if isinstance(part, Not):
            return Not(with_moves(part.part))
        return replace(part, value=moved[part]) if isinstance(part, Compare) and part in moved else part

    return write_condition(as_tree(with_moves(parser.condition(text))), parser)


def _text(tree: Tree, name: Callable[[str], str], value: Callable[[str], str], guarded: bool, top: bool = True) -> str:
    """With `guarded`, brackets keep a name after `or` from being read as one more value."""
    negation = "not " * tree["not"]
    if "join" in tree:
        parts = f" {tree['join']} ".join(_text(part, name, value, guarded, top=False) for part in tree["parts"])
        return parts if top and not negation else f"{negation}({parts})"
    subject = name(tree["name"])
    if "relation" in tree:
        return f"{subject} is {negation}{tree['relation']} {tree['number']}"
    if tree["values"] == ["yes"]:
        return negation + subject
    values = ", ".join(map(value, tree["values"]))
    return f"{subject} is {negation}" + (f"one of ({values})" if guarded or len(tree["values"]) > 1 else values)
