"""Tables as people and spreadsheets save them: CSV with any common separator, or an Excel workbook.

A title above the header, empty rows and letter case make no difference.
"""

import contextlib
import csv
import datetime
import io
import itertools
import re
import warnings
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from dss.errors import InputError, error_at, suggest
from dss.files import read_bytes, read_lines
from dss.free_text import without_curly_quotes
from dss.packages import needed_by
from dss.yaml_reader import CODE_FENCE, as_number, name_of

HEADER_WITHIN = 30
"""The header is looked for in this many lines from the top."""
SEPARATORS = ";\t,| "
"""The first wins a tie, so that a lone column may hold decimal commas."""
WORKBOOKS = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 500_000_000
MAX_COLUMNS = 500
MAX_MERGED_ROWS = 100
UNCALCULATED = "=a formula without its result; save the workbook in Excel"
"""Stands for a formula that a program wrote and no spreadsheet has worked out, so that it is not taken for a blank."""
EXCEL_MARK = "\ufeff"
"""Without this at its start, Excel reads a CSV file as Windows-1252."""

Row = tuple[int, list[str]]
"""A row's line number and its cells."""
Rows = Iterator[Row]

_TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|average|mean)\b[ :=(]*(\w{0,8} ?[=:] ?)?[\d ,.]*(\w+\)?)?:?", re.I)
_NO_RESULT = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_FIGURE = re.compile(r"[\d\s.,%]*|=.*")


class Broken(list[str]):
    """A line that is not CSV, cut at each separator. `by_name` refuses it."""


class Dialect(NamedTuple):
    separator: str
    columns: int
    spaced: bool = False
    """Whether a space follows each separator, as it does a comma in prose."""


@dataclass
class Table:
    titles: list[str]
    """The header as it is written."""
    rows: Rows
    """The rows below it that are not empty. They are read as they are asked for."""
    skipped: list[str] = field(default_factory=list)
    """A sentence for the user on each thing that was left out, such as a row of totals. It grows with `rows`."""

    @property
    def header(self) -> list[str]:
        """The header as `name_of` spells it."""
        return [name_of(title) for title in self.titles]


def read_table(
    path: Path,
    names: Collection[str],
    *,
    sheet: str = "",
    keep_going: bool = False,
    headerless: bool = False,
    any_header: bool = False,
    content: bytes | None = None,
) -> Table:
    """Read a CSV file or a workbook. The header is the row that holds most of `names`, spelt as by `name_of`.

    In a workbook, the worksheet is `sheet`, or else the one with most of `names`. With `keep_going`, a line with a
    stray quotation mark is a `Broken` row, and the lines after it are still read. With `headerless`, a file that begins
    with a row of numbers is taken to have the columns `names`, in order. With `any_header`, the header may hold none of
    `names`. `content` is read in place of the file.
    """
    skipped: list[str] = []
    if path.suffix.lower() in WORKBOOKS:
        rows = _workbook_rows(open_workbook(path, content), path, names, sheet, skipped)
    elif sheet:
        raise error_at(path, 0, f"is no workbook, so it has no worksheet '{sheet}'")
    else:
        lines = read_lines(path, content)
        start = list(itertools.islice(lines, HEADER_WITHIN))
        rows = split_rows(itertools.chain(start, lines), _find_dialect(start, names, headerless), path, keep_going)
    rows = (row for row in rows if any(row[1]))
    top = list(itertools.islice(rows, HEADER_WITHIN))
    if headerless and top and (count := _numbers(top[0][1])):
        if count != len(names):
            raise error_at(path, 0, f"has no header, so each row needs {len(names)} numbers: {', '.join(names)}")
        return Table(list(names), itertools.chain(top, rows), skipped)
    index = max(range(len(top)), key=lambda n: _header_merit(top[n][1], names), default=0)
    if not top or not (any_header or _known(top[index][1], names)):
        raise error_at(path, 0, f"has no header row; expected columns such as {', '.join(list(names)[:8])}")
    line, titles = top[index]
    header = [name_of(title) for title in titles]
    if repeated := [name for name in header if name in names and header.count(name) > 1]:
        raise error_at(path, line, f"the column '{repeated[0]}' is there twice")
    if above := [number for number, cells in top[:index] if sum(map(bool, cells)) > max(len(titles) / 2, 2)]:
        skipped.append(f"{path}:{above[0]}: is above the header, so it was skipped")
    return Table(titles, _body(itertools.chain(top[index + 1 :], rows), titles, path, skipped), skipped)


def by_name(header: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """One row under its column names."""
    if isinstance(cells, Broken):
        raise InputError("is not CSV; check its quotation marks")
    if any(cells[len(header) :]):
        raise InputError(f"has {len(cells)} cells under {len(header)} columns; put quotes round text with separators")
    return dict(itertools.zip_longest(header, cells[: len(header)], fillvalue=""))


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def csv_text(rows: Iterable[Iterable[str]], line_end: str = "\r\n") -> str:
    stream = io.StringIO()
    csv.writer(stream, lineterminator=line_end).writerows(rows)
    return stream.getvalue()


def _known(cells: Iterable[str], names: Collection[str]) -> int:
    return len({name for name in map(name_of, cells) if name in names})


def _numbers(cells: Iterable[str]) -> int:
    """How many numbers a row holds, or 0 if it holds anything else."""
    try:
        return len([as_number(cell) for cell in cells if cell])
    except InputError:
        return 0


def _find_dialect(top: Sequence[str], names: Collection[str], headerless: bool) -> Dialect:
    """That in which one of the first rows shows most of `names`."""
    lines = [line.strip() for line in top if line.strip(f"{SEPARATORS}\r\n")] or [""]
    merits: dict[Dialect, tuple[int, int]] = {}
    for separator in SEPARATORS:
        rows = [line.split(separator) for line in lines]
        with contextlib.suppress(csv.Error):  # a title in the header may be of several lines
            rows += csv.reader(top, delimiter=separator)
        for cells in rows:
            dialect = Dialect(separator, len(cells), any(cell.startswith(" ") for cell in cells[1:2]))
            texts = [without_curly_quotes(cell.strip('" ')) for cell in cells]
            merit = _known(texts, names), sum(map(bool, texts))
            if headerless and cells is rows[0] and (count := _numbers(texts)):
                merit = len(names) + (count == len(names)), count
            elif separator == " " and (merit[0] < min(len(names), 2) or re.search(r"[;\t,|]", "".join(cells))):
                continue  # these are the spaces of a title
            merits[dialect] = max(merit, merits.get(dialect, merit))
    return max(merits, key=merits.__getitem__)


def _header_merit(cells: Sequence[str], names: Collection[str]) -> tuple[int, int]:
    """Where no row holds any of `names`, the header is the first with the most words."""
    known = _known(cells, names)
    return known, 0 if known else sum(any(map(str.isalpha, cell)) for cell in cells)


def _body(rows: Rows, titles: list[str], source: Path, skipped: list[str]) -> Rows:
    for line, cells in rows:
        if _is_total(cells):
            skipped.append(f"{source}:{line}: is a row of totals, so it was skipped")
        elif cells != titles and not CODE_FENCE.fullmatch(cells[0]):  # a report repeats its header on each page
            yield line, cells


def _is_total(cells: Sequence[str]) -> bool:
    label = next(filter(None, cells))
    return bool(_TOTAL.fullmatch(label)) and all(_FIGURE.fullmatch(cell) for cell in cells if cell != label)


def split_rows(lines: Iterable[str], dialect: Dialect, path: Path, keep_going: bool = False) -> Rows:
    source, done = iter(lines), 0
    record: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            record.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=dialect.separator, skipinitialspace=True, strict=True):
                if len(record) > 1 and _joins_rows(record, dialect):
                    raise csv.Error("a quotation runs on into the next row")
                if not record[0].isascii():
                    cells = [without_curly_quotes(cell.strip()) for cell in cells]
                done += len(record)
                record.clear()
                yield done, list(map(str.strip, cells))
            return
        except csv.Error as error:
            done += 1
            if not keep_going:
                raise error_at(path, done, f"is not CSV ({error}); check its quotation marks") from error
            yield done, Broken(cell.strip() for cell in record[0].split(dialect.separator))
            again.extendleft(reversed(record[1:]))  # an open quotation swallowed these
            record.clear()


def _joins_rows(record: Sequence[str], dialect: Dialect) -> bool:
    """Whether a cell of several lines is really several rows between two stray quotation marks.

    The later lines of a true cell hold prose. Those of a false one hold the separators of a row.
    """
    separator, columns, spaced = dialect

    def cells(text: str) -> int:
        return 1 + text.count(separator) - (0 if spaced else text.count(f"{separator} "))

    up_to_quote = max(cells(record[0].rpartition('"')[0]), 3)
    whole_rows = sum(cells(line) >= columns for line in record)
    return whole_rows > 1 or any(cells(line.partition('"')[0]) >= up_to_quote for line in record[1:])


def _workbook_rows(book: Any, path: Path, names: Collection[str], sheet: str, skipped: list[str]) -> Rows:
    if sheet and sheet not in book:
        raise error_at(path, 0, f"has no worksheet '{sheet}'{suggest(sheet, book.sheetnames)}")
    shown = [book[sheet]] if sheet else [page for page in book.worksheets if page.sheet_state == "visible"]
    tops = {page: list(itertools.islice(_worksheet_rows(page, path), HEADER_WITHIN)) for page in shown}
    best = max(tops, key=lambda page: max((_header_merit(cells, names) for _, cells in tops[page]), default=(-1, 0)))
    if others := [f"'{page.title}'" for page, top in tops.items() if top and page is not best]:
        skipped.append(f"{path}: the worksheet '{best.title}' was read, and not {', '.join(others)}")
    width = max((len(cells) for _, cells in tops[best]), default=0)
    return ((line, cells + [""] * (width - len(cells))) for line, cells in _worksheet_rows(best, path))


def open_workbook(path: Path, content: bytes | None = None) -> Any:
    """An openpyxl workbook for reading. It holds no file open."""
    import zipfile

    with needed_by("reading a workbook"):
        import openpyxl

    stream = io.BytesIO(read_bytes(path, MAX_UNPACKED_BYTES) if content is None else content)
    with _reading_workbook(path):
        if sum(part.file_size for part in zipfile.ZipFile(stream).infolist()) > MAX_UNPACKED_BYTES:
            raise error_at(path, 0, f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB")
        with warnings.catch_warnings(action="ignore"):  # about formatting that openpyxl does not know
            return openpyxl.load_workbook(stream, read_only=True, data_only=True)


@contextlib.contextmanager
def _reading_workbook(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise error_at(path, 0, "cannot be read as a workbook; save it as 'Excel Workbook (.xlsx)'") from error


def _worksheet_rows(page: Any, path: Path) -> Rows:
    page.reset_dimensions()  # some programs state them wrongly
    warnings.filterwarnings("ignore", module="openpyxl")
    with _reading_workbook(path):
        blanks, above = _false_blanks(page), list[object]()
        for line, row in enumerate(page.iter_rows(values_only=True), 1):
            values = list(row)
            for column, text in blanks.get(line, {}).items():
                values += [None] * (column + 1 - len(values))
                values[column] = text or (above[column] if column < len(above) else None)
            above = values
            if any(value is not None for value in values[MAX_COLUMNS:]):
                raise error_at(path, line, f"has more than {MAX_COLUMNS} columns")
            if any(value is not None for value in row) and any(cells := list(map(_cell_text, values[:MAX_COLUMNS]))):
                yield line, cells


def _false_blanks(page: Any) -> dict[int, dict[int, str]]:
    """By row and column, the cells that only seem empty: `UNCALCULATED`, or "" for one merged with the cell above."""
    from openpyxl.utils import coordinate_to_tuple, range_boundaries

    with page._get_source() as source:  # openpyxl lists merged cells only if it holds the whole workbook in memory
        xml = source.read()
    blanks: dict[int, dict[int, str]] = {}
    for area in re.findall(rb'mergeCell ref="(\w+:\w+)"', xml):
        left, top, _, bottom = range_boundaries(area.decode())
        for line in range(top + 1, min(bottom, top + MAX_MERGED_ROWS) + 1):
            blanks.setdefault(line, {})[left - 1] = ""
    for cell in _NO_RESULT.findall(xml):
        line, column = coordinate_to_tuple(cell.decode())
        blanks.setdefault(line, {})[column - 1] = UNCALCULATED
    return blanks


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else without_curly_quotes(str(value).strip())
