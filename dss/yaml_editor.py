"""Make a YAML file say something else, and keep its comments and layout.

ruamel.yaml rewrites each entry that changes, and every other line is copied. A round trip of the whole file would take
over a second for the 665 rules, and would close up the columns of their table.
"""

import io
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ruamel.yaml import YAML, CommentedMap, CommentedSeq
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from dss import free_text
from dss.errors import InputError
from dss.yaml_reader import Map, parse_yaml, split_lines, tidied

Tree = Mapping[str, Any]
"""Mappings, lists and strings."""

_ALIAS = r"(?<=[:,\[-])(\s*)\*({})(?=\s*(?:[,}}\]#]|$))"
_ALIAS_STAND_IN = "\ufdef"
"""Takes the place of `*`, since an alias cannot be loaded apart from its anchor."""
_NEEDS_QUOTES = re.compile(r"[\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff#]|^[\u201c\u201e\u2018\xab]")


def edit_yaml(text: str, tree: Tree, source: str) -> str:
    """`text`, edited so that it reads as `tree`, in the same order."""
    newline = "\r\n" if "\r\n" in text else "\n"
    edited = tidied(text.removeprefix("\ufeff")).removesuffix("\n") + "\n" * bool(text)
    if _same(old := parse_yaml(edited, source), tree):
        return text
    while shared := next(_changed_anchors(old, tree, set()), None):
        old = parse_yaml(edited := _pass_on_anchor(edited, shared), source)
    lines = split_lines(edited)[:-1]
    start, end = (next(iter(old)).line - 1, old.last_line) if old else (len(lines), len(lines))
    entries = _dumped(_node(dict(tree))) if old.in_braces else "".join(_entries(lines, old, tree))
    result = "".join([*lines[: old.line - 1 if old.in_braces else start], entries, *lines[end:]])
    if parse_yaml(result, source) != tree:
        raise InputError(f"{source}: is laid out in a way that this edit cannot keep; make it in a text editor")
    return result.replace("\n", newline)


def in_order(first: Iterable[str], second: Iterable[str]) -> list[str]:
    """The names of `first` in their order, with each that only `second` has after the one that it follows there."""
    followers: dict[str | None, list[str]] = {None: []} | {name: [name] for name in first}
    previous = None
    for name in second:
        if name in followers:
            previous = name
        else:
            followers[previous].append(name)
    return [name for names in followers.values() for name in names]


def one_line(value: Any) -> str:
    """A value as YAML on one line."""
    return _dumped(_node([value]))[1:-2]


def _same(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return list(old) == list(new) and all(map(_same, old.values(), new.values()))
    return old == new


def _entries(lines: list[str], old: Map, new: Tree) -> Iterator[str]:
    """The lines of a mapping, from its first name to the end of its last value."""
    keys, above, comments = {key: key for key in old}, dict[str, list[str]](), list[str]()
    done = next(iter(old)).line - 1 if old else 0
    indent = re.split(r"\S", lines[done])[0] if old else ""
    for key in old:  # the comments above an entry that goes stay above the next one
        comments += lines[done : key.line - 1]
        if key in new:
            above[key], comments = comments, []
        done = key.last_line
    for name, value in new.items():
        if (key := keys.get(name)) is None:
            yield textwrap.indent(_dumped(_node({name: value})), indent)
            continue
        yield from above[key]
        was, own_lines = old[key], lines[key.line - 1 : key.last_line]
        if _same(was, value):
            yield from own_lines
        elif isinstance(value, dict) and value and _is_below(was, key):
            yield from lines[key.line - 1 : next(iter(was)).line - 1]
            yield from _entries(lines, was, value)
        else:
            yield textwrap.indent(_rewritten(textwrap.dedent("".join(own_lines)), was, value), indent)
    yield from comments


def _is_below(value: Any, key: Any) -> bool:
    """Whether a value is a mapping with one name a line, and not an alias of one."""
    return isinstance(value, Map) and not value.in_braces and next(iter(value)).line > key.line


def _rewritten(entry: str, old: Any, new: Any) -> str:
    masked = re.sub(_ALIAS.format(r"[\w-]+"), rf"\1{_ALIAS_STAND_IN}\2", free_text.mask(entry), flags=re.MULTILINE)
    document = _yaml().load(masked)
    (key,) = document
    document[key] = _updated(document[key], old, new)
    if comment := document.ca.items.get(key, [None] * 3)[2]:  # after one space, it could be read as more free text
        comment.column, comment.value = 0, f" {comment.value}"
    text = free_text.unmask(_dumped(document)).replace(_ALIAS_STAND_IN, "*")
    padding = re.match(r"[^\n:]*:( +)[^\s#]", entry)
    return text.replace(": ", f":{padding[1]}", 1) if padding else text


def _updated(node: Any, old: Any, new: Any) -> Any:
    """A node that ruamel.yaml loaded, with as much of it kept as `new` allows."""
    if _same(old, new):
        return node
    if isinstance(node, CommentedMap) and isinstance(new, dict) and (new or node.fa.flow_style()):
        loaded = dict(zip(old, list(node), strict=True))
        for name in old.keys() - new.keys():
            del node[loaded[name]]
        for name, value in new.items():
            key = loaded.get(name, _node(name))
            node[key] = _updated(node[key], old[name], value) if name in old else _node(value)
            node.move_to_end(key)
        return node
    if isinstance(node, CommentedSeq) and isinstance(new, list) and new:
        for index, value in enumerate(new[: len(old)]):
            node[index] = _updated(node[index], old[index], value)
        del node[len(new) :]
        node.extend(map(_node, new[len(old) :]))
        return node
    return _node(new)


def _node(value: Any) -> Any:
    """A new node. Lists are written in brackets, and a mapping in braces if it was read so."""
    if isinstance(value, str):
        return DoubleQuotedScalarString(value) if _NEEDS_QUOTES.search(value) else str(value)
    if isinstance(value, list):
        node: Any = CommentedSeq(map(_node, value))
    else:
        node = CommentedMap((_node(name), _node(child)) for name, child in value.items())
    if isinstance(value, list) or getattr(value, "in_braces", False):
        node.fa.set_flow_style()
    return node


class _TextOnly(VersionedResolver):
    """Takes no word for a number or a truth value, as `parse_yaml` takes none."""

    @property
    def versioned_resolver(self) -> dict[str, Any]:
        return {}


def _yaml() -> YAML:
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _TextOnly, True, 1_000_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _dumped(document: Any) -> str:
    _yaml().dump(document, stream := io.StringIO())
    return stream.getvalue()


def _changed_anchors(old: Any, new: Any, seen: set[int]) -> Iterator[Any]:
    """The values that are marked `&name` and do not stay as they are."""
    if id(old) not in seen:
        seen.add(id(old))
        if old.anchor and not _same(old, new):
            yield old
        if isinstance(old, dict):
            kept = new if isinstance(new, dict) else {}
            if [name for name in old if name in kept] != [name for name in kept if name in old]:
                kept = {}  # in another order, an alias could come before its anchor
            for name, value in old.items():
                yield from _changed_anchors(value, kept.get(name), seen)


def _pass_on_anchor(text: str, value: Any) -> str:
    """The first `*name` takes over the old value and its mark, so that the other places keep what they had."""
    lines, name = split_lines(text), re.escape(value.anchor)
    lines[value.line - 1] = re.sub(rf" ?&{name}(?![\w-])", "", lines[value.line - 1], count=1)
    marked, rest = f"&{value.anchor} {one_line(value)}", "".join(lines[value.line - 1 :])
    rest = re.sub(_ALIAS.format(name), lambda alias: alias[1] + marked, rest, count=1, flags=re.MULTILINE)
    return "".join(lines[: value.line - 1]) + rest
