"""Draft a mapping file: each column and value of a table that dss cannot read, once, for the user to fill in."""

import difflib
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from dss.batch import mapping
from dss.batch.cases import EXPECTED, SCORED, CaseTable, Layout, known_names
from dss.batch.mapping import Column, code_of, reading_of
from dss.batch.scores import read_expected
from dss.errors import InputError
from dss.files import read_text, write_file
from dss.knowledge import KnowledgeBase
from dss.knowledge.blocks import DIAGNOSES
from dss.outputs import check_outside_rules
from dss.tables import Table
from dss.visits import read_visit
from dss.yaml_editor import edit_yaml
from dss.yaml_reader import key_of, parse_yaml, split_lines

MAX_CODES = 100
"""The most values that are listed for one column."""
FEW_CODES = 15
"""A column of unknown meaning has its values listed only if they are this few and repeat, so that no names are."""
MAX_SINGLE_NUMBERS = 5
"""More numbers than this are listed as one range."""

_HEAD = f"""\
# What the columns and codes of your table mean. Fill in the blanks, and give the same command again.
#
# means:   a finding ('dss template' lists them); id, reference, visit, date, image, expected_pulpal, expected_apical;
#          keep, to copy the column to the output; ignore; or several, for a list such as a medical history
# unit:    what a bare number is in, such as /10, F or min; for teeth, FDI or Universal
# values:  what each code means. That may be 'not recorded', or several findings: {{cold: lingering, night_pain: yes}}.
#          A code that is left blank is read as it is written. Numbers may go by range, as in '0 to 79: responds'.
version: {mapping.FORMAT_VERSION}
columns:
"""

Hints = dict[tuple[str, ...], str]
"""The comment for each new line, by its path under `columns`."""


def open_cases(source: CaseTable, base: KnowledgeBase) -> tuple[Layout, Table]:
    """The table, ready to be read. If its mapping file lacks anything, that is added, and the error says so."""
    if source.mapping and base.folder:
        check_outside_rules(source.mapping, base.folder)
    if source.mapping and source.path.is_file():
        layout, table = source.open(base.vocabulary)
        if added := _draft(source.mapping, table, layout, base, source.notation):
            blanks = f"{added} blank{'s' * (added != 1)}"
            raise InputError(f"{source.mapping}: now has {blanks} to fill in; then give the same command again")
    layout, table = source.open(base.vocabulary)
    source.check(layout, table, base.vocabulary)
    return layout, table


def _draft(path: Path, table: Table, layout: Layout, base: KnowledgeBase, notation: str) -> int:
    """Add what it lacks to the mapping file at `path`, and return how many lines were added to be filled in."""
    text = read_text(path, mapping.MAX_BYTES) if path.exists() else _HEAD
    tree = dict(parse_yaml(text, str(path)))
    columns = tree[key_of(tree, "columns")] = dict(tree.get(key_of(tree, "columns")) or {})
    hints: Hints = {}
    for name, title, cells in zip(layout.header, table.titles, _counted(table, layout), strict=True):
        column, key = layout.columns[name], key_of(columns, " ".join(title.split()) or name)
        old = columns.get(key, {})
        entry = dict(old) if isinstance(old, dict) else {"means": old}
        new = dict(_questions(name, column, cells, base, notation))
        for setting, *code in new:
            if not code and key_of(entry, setting) not in entry:
                entry[setting], hints[key, setting] = "", new[(setting,)]
            elif code and code_of(code[0]) not in map(code_of, codes := entry.get(key_of(entry, setting)) or {}):
                entry[key_of(entry, setting)] = {**codes, code[0]: ""}
                hints[key, key_of(entry, setting), code[0]] = new[setting, code[0]]
        if any(path[0] == key for path in hints):
            columns[key] = entry
    if hints:
        write_file(path, _with_hints(edit_yaml(text, tree, str(path)), hints))
    return len(hints)


def _counted(table: Table, layout: Layout) -> list[Counter[str]]:
    """How often each value is in each column. Past a thousand values, new ones are not counted."""
    counts = [Counter[str]() for _ in layout.header]
    for _, cells in table.rows:
        for count, cell in zip(counts, cells, strict=False):
            if cell and (cell in count or len(count) < 10 * MAX_CODES):
                count[cell] += 1
    return counts


def _questions(
    name: str, column: Column, cells: Counter[str], base: KnowledgeBase, notation: str
) -> Iterator[tuple[tuple[str, ...], str]]:
    """The settings and codes that the user must fill in for one column, each with a hint."""
    means = column.means
    if not means and (cells or not name.startswith("column_")):
        means = _guess(name, known_names(base.vocabulary))
        yield ("means",), f"perhaps {means}" if means else "a finding, keep or ignore"
        codes = {code_of(cell) for cell in cells if reading_of(cell) is None}
        if len(codes) > FEW_CODES or (not means and cells.total() < 3 * len(cells)):
            return
    if means in (mapping.KEEP, mapping.IGNORE):
        return
    if means == mapping.SEVERAL:
        items = Counter(item for cell in cells.elements() for item in column.unknown_items(cell))
        for item, count in items.most_common(MAX_CODES):
            yield (
                ("values", item),
                f"{count} row{'s' * (count != 1)}. Findings, such as {{asthma: yes}}, or not recorded",
            )
        return
    reader = Column(means, column.unit, column.codes, column.ranges)
    unread = Counter[str]()
    spelt: dict[str, str] = {}
    for cell, count in cells.items():
        if not means or not _is_readable(tuple(reader.findings(cell)), base, notation):
            unread[spelt.setdefault(code_of(cell), cell)] += count
    numbers = {cell: number for cell in unread if (number := reading_of(cell)) is not None}
    key = base.vocabulary.keys.get(means)
    unit_fits = column.unit and any(reading_of(cell) is not None and cell not in unread for cell in cells)
    if numbers and not unit_fits and (means == "tooth" or (key and (key.out_of_ten or key.units))):
        units = (
            "FDI or Universal" if not key else "/10, if these are scores" if key.out_of_ten else ", ".join(key.units)
        )
        if column.unit:
            raise InputError(f"the column '{name}' cannot be read in the mapping's unit '{column.unit}'; write {units}")
        yield ("unit",), f"for {', '.join(sorted(numbers, key=numbers.__getitem__)[:3])} and the like: {units}"
        unread = Counter({cell: count for cell, count in unread.items() if cell not in numbers})
    elif len(numbers) > MAX_SINGLE_NUMBERS and means != "tooth":
        unread[f"{min(numbers.values()):g} to {max(numbers.values()):g}"] = sum(map(unread.pop, numbers))
    options = _options(means, base)
    for cell, count in unread.most_common(MAX_CODES):
        yield ("values", cell), f"{count} row{'s' * (count != 1)}{options}"
        options = ""


@functools.lru_cache(maxsize=4096)
def _is_readable(findings: tuple[tuple[str, str], ...], base: KnowledgeBase, notation: str) -> bool:
    chart = {name: text for name, text in findings if name in base.vocabulary.keys or name == "tooth"}
    try:
        read_visit({"notation": notation} | chart, base.vocabulary)
        read_expected({name: text for name, text in findings if name in EXPECTED}, base)
    except InputError:
        return False
    return True


def _options(means: str, base: KnowledgeBase) -> str:
    outputs = DIAGNOSES if means == "expected" else [n for n in SCORED if means == f"expected_{n}" and n in base.owners]
    values: Sequence[str] = [value for name in outputs for value in base.output(name).values]
    if key := base.vocabulary.keys.get(means):
        values = key.values or ["a number"]
    return f". One of: {', '.join(values)}, not recorded" if values else ""


_USUAL_WORDS = {
    r"(pulp\w*)_(dx|diag\w*)|(dx|diag\w*)_pulp\w*": "expected_pulpal",
    r"(pa|\w*apic\w*|perirad\w*)_(dx|diag\w*)|(dx|diag\w*)_\w*apic\w*": "expected_apical",
    r"dx|diagnosis": "expected",
    r"(pt|patient|chart|record)(_(id|no|number|ref))?$": "reference",
    r"vas|nrs|pain_(score|0_10)|spont\w*": "spontaneous_pain",
    r"p?mhx?|(med\w*)_(hx|hist\w*)|allergies|med(s|ications?|icines)$": mapping.SEVERAL,
    r"(pa|\w*apic\w*)_(lesion|lucency|radioluc\w*)$|parl": "apical_radiolucency",
    r"comments?|remarks?": "notes",
    r"temp": "temperature_c",
    r"linger\w*_(s|secs?|seconds)": "lingering_seconds",
}


def _guess(name: str, known: Mapping[str, str]) -> str:
    """A meaning to offer. It is never used unless the user writes it down."""
    words = re.findall(r"[^\W_]+", name)
    for pattern, meaning in _USUAL_WORDS.items():
        if meaning in (*known, mapping.SEVERAL) and re.search(rf"(?<![^_])({pattern})(?![^_])", "_".join(words)):
            return meaning
    runs = ["_".join(words[start : start + n]) for n in range(len(words), 0, -1) for start in range(len(words) - n + 1)]
    near = [run for run in runs if run in known] or _near(runs[:1] + words, known)
    return known[near[0]] if near else ""


def _near(words: Sequence[str], names: Collection[str]) -> list[str]:
    longer = [name for word in words if len(word) >= 3 for name in names if name.startswith(word)]
    return difflib.get_close_matches(words[0], names, n=1, cutoff=0.8) + longer if words else []


def _with_hints(text: str, hints: Hints) -> str:
    tree, lines = parse_yaml(text, ""), split_lines(text)
    for path, hint in hints.items():
        node = tree[key_of(tree, "columns")]
        for step in path[:-1]:
            node = node[step]
        index = next(key.line for key in node if key == path[-1]) - 1
        lines[index] = re.sub(r":( '')?(?=\r?\n)", f":   # {hint}".replace("\\", "\\\\"), lines[index])
    return "".join(lines)
