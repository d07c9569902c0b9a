"""YAML as text with line numbers. Nothing is guessed: `no`, `010` and `4.10` stay as they were typed."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import yaml

from dss.errors import InputError, error_at, suggest
from dss.free_text import mask, unmask, without_curly_quotes

MAX_DEPTH = 16
MAX_ALIASES = 100
CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
"""A line that comes along when text is copied from a chat or a manual."""

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_LINE_END = re.compile("\r\n?")
_SETTING = re.compile(r"\s*([^\W\d][\w-]*(?: [\w-]+){0,3}?)(?<!\d) ?[:=\uff1a](?!//)")
_SETTING_SIGN = re.compile("[:=\uff1a]")
_TOOTH_AS_COMMENT = re.compile(r"\s*# ?(\d{1,2})\s*:")
_BOUND = re.compile(r":\s+>[ =]*\d")
_NO_BOUNDS = "write the number itself, without '>'"
_LAYOUT = "write one 'name: value' a line, indent with spaces, and put quotes round text that has ': ' in it"


class Node:
    """Where a name or a value stands in its file."""

    line = 0
    last_line = 0
    """For a name, the last line of its value."""
    anchor: str | None = None


class Text(Node, str):
    lacks_colon = False
    """Whether it is a name that stands alone in braces, to which YAML gives an empty value."""


class Items(Node, list):
    pass


class Map(Node, dict):
    in_braces = False


def split_lines(text: str) -> list[str]:
    """The lines as YAML counts them, with their ends."""
    return re.findall(r"[^\r\n\x85\u2028\u2029]*(?:\r\n|[\r\n\x85\u2028\u2029]|\Z)", text)


def tidied(text: str) -> str:
    """The same lines, without what editors, web pages and chats add and YAML would stumble over."""
    text = CODE_FENCE.sub("", _LINE_END.sub("\n", text)).replace("\N{NO-BREAK SPACE}", " ")
    if "\n\t" in text and "\n " not in text:  # in a mixture, the width of a tab would be a guess
        return re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)
    return text


def parse_yaml(text: str, source: str) -> Any:
    """One document as `Map`, `Items` and `Text`; an empty `Map` if there is none."""
    text = mask(tidied(text))
    try:
        documents = [tree for tree in _Builder(text, source).documents() if tree != ""]
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        line = mark.line if mark else 0
        bound = any(map(_BOUND.search, split_lines(text)[line : line + 1]))
        raise error_at(source, line + 1, _NO_BOUNDS if bound else f"not YAML ({error.problem}); {_LAYOUT}") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise error_at(source, 0, "holds characters that are not text; save the file as UTF-8") from error
    if len(documents) > 1:
        raise error_at(source, documents[1].line, "a second document starts here; a file holds one")
    return documents[0] if documents else Map()


class _Builder:
    """Reads events, not nodes, so that nesting is refused before it is followed."""

    def __init__(self, text: str, source: str) -> None:
        self.events = iter(yaml.parse(text, yaml.CBaseLoader))
        self.lines = split_lines(text)
        self.source = source
        self.last_line = 0
        self.anchors: dict[str, Any] = {}
        self.aliases = 0

    def documents(self) -> Iterator[Any]:
        return (self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent))

    def node(self, event: Any, depth: int) -> Any:
        line = event.start_mark.line + 1
        node: Text | Items | Map
        self.last_line = line
        if isinstance(event, yaml.AliasEvent):
            self.aliases += 1
            if self.aliases > MAX_ALIASES:
                raise error_at(self.source, line, f"more than {MAX_ALIASES} aliases")
            if event.anchor not in self.anchors:
                raise error_at(self.source, line, f"nothing above is marked &{event.anchor}")
            return self.anchors[event.anchor]
        if event.tag or depth > MAX_DEPTH:
            fault = "tags ('!') are not supported" if event.tag else f"nested more than {MAX_DEPTH} deep"
            raise error_at(self.source, line, fault)
        if isinstance(event, yaml.ScalarEvent):
            node = self.scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Items(self.children(event, depth))
        else:
            node, children = Map(), self.children(event, depth)
            node.in_braces = bool(event.flow_style)
            for key, value in zip(children, children, strict=True):
                if not isinstance(key, Text):
                    raise error_at(self.source, key.line, "expected a name before ':'")
                if key in node:
                    how = "put several teeth under 'teeth:'" if (depth, key.lower()) == (0, "tooth") else "keep one"
                    raise error_at(self.source, key.line, f"'{key}' is given twice; {how}")
                if depth == 0 and key.lower() == "teeth":
                    self.check_teeth(key.line)
                if node.in_braces and value == "":
                    key.lacks_colon = not re.search(rf"{re.escape(key)}\W?\s*:", self.lines[key.line - 1])
                key.last_line = self.last_line
                node[key] = value
        node.line, node.last_line = line, self.last_line
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        return node

    def children(self, start: Any, depth: int) -> Iterator[Any]:
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                self.last_line = event.end_mark.line + 1 if event.end_mark and start.flow_style else self.last_line
                return
            yield self.node(event, depth + 1)

    def scalar(self, event: Any) -> Text:
        start, end = event.start_mark, event.end_mark
        if event.style in ("|", ">"):
            if not event.value.strip() and _BOUND.search(self.lines[start.line]):  # YAML takes >3 for an empty text
                raise error_at(self.source, start.line + 1, _NO_BOUNDS)
            self.last_line = max(n + 1 for n in range(start.line, end.line + bool(end.column)) if self.lines[n].strip())
        elif event.style or event.value:
            self.last_line = end.line + 1
            if _SETTING_SIGN.search(event.value):
                opening = self.lines[start.line]
                for number in range(start.line + bool(opening[: start.column].strip()), end.line + 1):
                    self.check_continuation(number, opening, quoted=bool(event.style))
        return Text(unmask(event.value if event.style else without_curly_quotes(event.value)))

    def check_continuation(self, number: int, opening: str, quoted: bool) -> None:
        """Refuse a line that YAML reads as more of a text, but that was probably meant as a setting."""
        line = self.lines[number]
        if not (setting := _SETTING.match(line)):
            return
        if quoted and line is not opening and _indent(line) <= _indent(opening):
            fault = f"a quotation mark above is not closed, so '{setting[1]}' would become part of its text"
            raise error_at(self.source, number + 1, fault)
        if not quoted and _indent(line) and not re.match(r":(\s|$)", line[setting.end() - 1 :]):
            how = f"write '{setting[1]}: ' with a space after the colon, in line with the other names"
            fault = f"'{line.strip()[:40]}' would be read as mere text; {how}, or put quotes round the whole text"
            raise error_at(self.source, number + 1, fault)

    def check_teeth(self, heading: int) -> None:
        """Refuse a tooth that is listed as `#30:`, which YAML would skip as a comment."""
        for number, line in enumerate(self.lines[heading:], heading + 1):
            if tooth := _TOOTH_AS_COMMENT.match(line):
                how = f"write 'Universal {tooth[1]}' or 'FDI {tooth[1]}', or delete the line"
                raise error_at(self.source, number, f"'#' starts a comment, so this tooth would be lost; {how}")
            if line.strip() and line[0] not in " #-":
                return


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def name_of(text: str) -> str:
    """A name as it is compared: lower case, with underscores for spaces and hyphens."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text)
    return "_".join(plain.lower().replace("-", " ").replace("_", " ").split()).rstrip(".") or text.strip()


def key_of(keys: Iterable[str], name: str) -> str:
    """The one of `keys` that is `name` in some spelling, or else `name` itself."""
    wanted = name_of(name)
    return next((key for key in keys if name_of(key) == wanted), name)


def as_text(node: object) -> str:
    if not isinstance(node, str):
        raise InputError("expected one value, found a list or 'name: value' lines")
    return node.strip()


def as_number(node: object) -> float:
    """A number with a decimal point or comma."""
    if not _NUMBER.fullmatch(text := as_text(node)):
        raise InputError(f"expected a number, found '{text[:40]}'")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"'{text}' could be {text.replace(',', '')} or {text.replace(',', '.')}; write one of those")
    return float(text.replace(",", "."))


def as_list(node: object) -> list[str]:
    """A list of values; one value or none may stand without brackets."""
    return [as_text(item) for item in (node if isinstance(node, list) else [node] if node else [])]


def as_map(node: object, allowed: Collection[str] | None = None) -> dict[str, Any]:
    """'name: value' lines under their compared names, each of which keeps its line."""
    if node in ("", None):
        return {}
    if not isinstance(node, dict):
        raise InputError("expected 'name: value' lines, with a space after each colon")
    result: dict[str, Any] = {}
    for key, value in node.items():
        name = Text(name_of(key))
        name.line = key.line
        if name in result:
            raise InputError(f"'{key}' (line {key.line}) is given twice; keep one")
        if allowed is not None and name not in allowed:
            raise InputError(f"unknown setting '{key}' (line {key.line}){suggest(name, allowed)}")
        result[name] = value
    return result
