"""A table of cases: what its columns mean, and its rows in chunks of about equal work."""

import functools
import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dss.batch.mapping import IGNORE, KEEP, SEVERAL, Column, code_of, read_mapping
from dss.errors import InputError, Problems, error_at, suggest
from dss.knowledge.vocabulary import Vocabulary
from dss.tables import Row, Rows, Table, by_name, read_table
from dss.visits.values import read_date
from dss.yaml_reader import name_of

SCORED = ("pulpal", "apical", "severity", "urgency", "antibiotics")
"""The answers that a row may expect."""
EXPECTED = ("expected", *(f"expected_{name}" for name in SCORED))
VISIT_COLUMNS = ("visit", "reference", "date")
"""Rows that agree in these, and have one of the first two, are one visit."""
DITTO_MARKS = frozenset(['"', "''", "”", "“", "〃", '-"-', "ditto", "same", "as above"])
NO_NAME = frozenset(["-", "--", "\N{EN DASH}", "—", "?", "n/a", "#n/a", "na", "none", "unknown", "not known"])
"""What people write for a patient without a number. Rows that share one of these are not one visit."""
OWN_COLUMNS = ("id", *VISIT_COLUMNS, "image", "at", "modality", "spacing", "mirrored", "series", *EXPECTED)
"""The columns that are no keys of a symptoms file."""

MAPPING_HINT = (
    "if the table has its own names and codes, add '--mapping mapping.yaml' to draft a file for their meanings"
)

# Work, in units of one chart's answers. A chunk takes a fraction of a second.
REPORT_WORK, IMAGE_WORK, CHUNK_WORK = 10, 600, 1000


@dataclass(frozen=True)
class Layout:
    """What each column of a table is for."""

    header: Sequence[str]
    columns: Mapping[str, Column]
    """By their names in `header`."""
    kept: Sequence[str]
    """Copied to the output."""
    folder: Path
    """Where the paths of images start."""

    @functools.cached_property
    def meanings(self) -> dict[str, str]:
        """The column for each finding, and for each of `OWN_COLUMNS`."""
        return {column.means: name for name, column in self.columns.items() if column.means not in ("", KEEP, IGNORE)}

    @functools.cached_property
    def own(self) -> list[str]:
        return [name for name in OWN_COLUMNS if name in self.meanings]

    @property
    def has_visits(self) -> bool:
        return "visit" in self.meanings or "reference" in self.meanings

    def read(self, cells: Sequence[str]) -> dict[str, str]:
        """What a row says, by finding. An empty cell says nothing."""
        found: dict[str, str] = {}
        for name, cell in by_name(self.header, cells).items():
            if not cell or (column := self.columns[name]).means in (KEEP, IGNORE):
                continue
            if not column.means:
                raise InputError(f"has a value in a column without a name; name it, or give '--ignore {name}'")
            for finding, value in column.findings(cell):
                if finding not in found:
                    found[finding] = value
                elif finding == "notes":
                    found[finding] += f"\n{value}"
                elif name_of(found[finding]) != name_of(value):
                    raise InputError(f"gives {finding} as both '{found[finding]}' and '{value}'")
        return found

    def cell(self, cells: Sequence[str], meaning: str) -> str:
        """The cell of one of `OWN_COLUMNS`, even in a row that cannot be read."""
        index = self.header.index(self.meanings[meaning]) if meaning in self.meanings else len(cells)
        return cells[index] if index < len(cells) else ""

    def image(self, cells: Sequence[str]) -> Path | None:
        return self.folder / name if (name := self.cell(cells, "image")) else None


@dataclass(frozen=True)
class Chunk:
    """The visits of some rows that follow one another."""

    number: int
    visits: Sequence[Sequence[Row]] = field(repr=False)  # a cluster logs the repr of a task that fails

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.visits for row in rows]


def known_names(vocabulary: Vocabulary) -> dict[str, str]:
    """The meaning of each column name that needs no mapping."""
    return {name: name for name in OWN_COLUMNS} | dict(vocabulary.spellings)


@dataclass(frozen=True)
class CaseTable:
    """A table of cases, with what the user has said of it. The fields are the options of `dss batch`."""

    path: Path
    keep: Collection[str] = ()
    ignore: Collection[str] = ()
    mapping: Path | None = None
    sheet: str = ""
    notation: str = ""
    content: bytes | None = field(default=None, repr=False)
    """An upload, which is read in place of the file."""

    def open(self, vocabulary: Vocabulary) -> tuple[Layout, Table]:
        """The layout, and the rows read lazily. A column that is not known has no meaning in the layout."""
        keep, ignore = [name_of(name) for name in self.keep], [name_of(name) for name in self.ignore]
        known = known_names(vocabulary)
        mapped = read_mapping(self.mapping, known) if self.mapping and self.mapping.exists() else {}
        names = dict.fromkeys([*known, *keep, *mapped])
        table = read_table(self.path, names, sheet=self.sheet, keep_going=True, any_header=True, content=self.content)
        header = [name or f"column_{number}" for number, name in enumerate(table.header, 1)]
        if missing := [name for name in (*keep, *ignore) if name not in header]:
            raise error_at(self.path, 0, f"has no column '{missing[0]}'{suggest(missing[0], header)}")
        if repeated := [name for name in header if header.count(name) > 1 and name not in ignore]:
            raise error_at(self.path, 0, f"the column '{repeated[0]}' is there twice")
        columns = {name: mapped.get(name) or Column(known.get(name, "")) for name in header}
        columns |= {name: Column(KEEP) for name in keep if not columns[name].means}
        columns |= dict.fromkeys(ignore, Column(IGNORE))
        kept = [*keep, *(name for name in header if columns[name].means == KEEP and name not in keep)]
        return Layout(header, columns, kept, self.path.absolute().parent), table

    def check(self, layout: Layout, table: Table, vocabulary: Vocabulary) -> None:
        """Raise an error that lists every column that cannot be used. One without a name is harmless while empty."""
        problems, first = Problems(), dict[str, str]()
        problems.source = str(self.path)
        for name in filter(None, table.header):
            if not (means := layout.columns[name].means):
                ways = f"'--keep {name}' copies it to the output and '--ignore {name}' leaves it out"
                how = f"say in {self.mapping} what it means" if self.mapping else ways
                problems.add(f"unknown column '{name}'{suggest(name, known_names(vocabulary))} ({how})")
            elif means not in (KEEP, IGNORE, SEVERAL, "notes") and first.setdefault(means, name) != name:
                problems.add(f"the columns '{first[means]}' and '{name}' both mean {means}; keep one")
        if problems and not self.mapping:
            problems.add(MAPPING_HINT)
        problems.raise_any()

    def last_lines(self, layout: Layout, vocabulary: Vocabulary) -> dict[Hashable, int] | None:
        """Where each visit ends, for those whose rows do not stand together. None if a pipe keeps that unknown."""
        if not layout.has_visits:
            return {}
        if self.content is None and not self.path.is_file():
            return None
        seen, last_lines, above = set(), {}, None
        for key, (line, _) in _with_visits(self.open(vocabulary)[1].rows, layout):
            if key in last_lines or (key != above and hash(key) in seen):
                last_lines[key] = line
            seen.add(hash(above := key))
        return last_lines


def _with_visits(rows: Rows, layout: Layout) -> Iterator[tuple[Hashable, Row]]:
    """Each row with what identifies its visit. Cells that only repeat the row above are filled in.

    Those are ditto marks, and the blanks of a row that leaves out both its patient and the date. A row that leaves out
    only its `reference` could be anyone's. It is put with the visit above, which `read_case` then refuses.
    """
    columns = [layout.header.index(layout.meanings[name]) if name in layout.meanings else -1 for name in VISIT_COLUMNS]
    above, key = ["", "", ""], ("", "", "")
    for line, cells in rows:
        written = [layout.cell(cells, name) for name in VISIT_COLUMNS]
        continues = not any(written) and above[2] and any(key[:2])
        for index, column in enumerate(columns):
            if (continues or code_of(written[index]) in DITTO_MARKS) and 0 <= column < len(cells):
                cells[column] = written[index] = above[index]
        own = ["" if (code := code_of(cell)) in NO_NAME else code for cell in (*written[:2], _day(written[2]))]
        may_continue = any(own[:2]) or (key[1] and not any(written[:2]))
        if not may_continue or any(code not in ("", other) for code, other in zip(own, key, strict=True)):
            above, key = written, (own[0], own[1], own[2])
        yield key if any(key[:2]) else line, (line, cells)


@functools.lru_cache(maxsize=4096)
def _day(date: str) -> str:
    """The same for every way of writing one day, and for every time of that day."""
    try:
        return read_date(date).isoformat() if date else ""
    except InputError:
        return re.sub(r" \d\d?:\d\d.*", "", date)


def in_chunks(
    rows: Rows, layout: Layout, explained: bool, last_lines: Mapping[Hashable, int] | None
) -> Iterator[Chunk]:
    """The same rows always fall into the same chunks, which is what lets a run resume. No visit is split."""
    visits: dict[Hashable, list[Row]] = {}
    number, work, last_image, needed_line = 0, 0, None, 0
    for key, row in _with_visits(rows, layout) if layout.has_visits else ((row[0], row) for row in rows):
        image = layout.image(row[1])
        cost = IMAGE_WORK if image and image != last_image else REPORT_WORK if image or explained else 1
        if work + cost > CHUNK_WORK and row[0] > needed_line and key not in visits and last_lines is not None:
            yield Chunk(number, list(visits.values()))
            number, visits, work = number + 1, {}, 0
        visits.setdefault(key, []).append(row)
        work, last_image, needed_line = work + cost, image, max(needed_line, (last_lines or {}).get(key, 0))
    if visits:
        yield Chunk(number, list(visits.values()))
