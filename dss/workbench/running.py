"""A fuzzy system over the rows of a CSV file, in flat memory."""

import contextlib
import itertools
import operator
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dss.documents import as_number, name_of
from dss.errors import InputError
from dss.fuzzy import System
from dss.fuzzy.kernel import Array
from dss.tables import HEADER_WITHIN, Rows, by_name, find_header, read_lines, split_rows

CHUNK = 4096
SEPARATORS = ";\t, "

Chunk = list[tuple[int, list[str]]]


def run_csv(system: System, path: Path) -> Iterator[tuple[list[int], Array]]:
    """Line numbers and their scores, some thousands at a time. NaN means no score."""
    header, rows = _table(system, path)
    names = [name_of(name) for name in system.inputs]
    if missing := [name for name in names if name not in header]:
        raise InputError(f"{path}: has no column for {', '.join(missing)}")
    variables = [system.variables[name] for name in system.inputs]
    low, high = np.array([(variable.low, variable.high) for variable in variables]).T
    while chunk := list(itertools.islice(rows, CHUNK)):
        x = _numbers(chunk, header, names, path)
        if not (inside := (x >= low) & (x <= high)).all():
            row, column = np.argwhere(~inside)[0]
            expected = f"must be from {low[column]:g} to {high[column]:g}, found {x[row, column]:.15g}"
            raise InputError(f"{path}:{chunk[row][0]}: {system.inputs[column]} {expected}")
        yield [line for line, _ in chunk], system.evaluate(x)


def as_csv(scores: Array) -> str:
    """Each number with the digits that give it back exactly."""
    return (",".join(["%r"] * scores.shape[1]) + "\n") * len(scores) % tuple(scores.ravel().tolist())


def _table(system: System, path: Path) -> tuple[list[str], Rows]:
    """A file that begins with a row of numbers has no header: its columns are the inputs, in order."""
    names, lines = [name_of(name) for name in system.inputs], read_lines(path)
    top = list(itertools.islice(lines, HEADER_WITHIN))
    first, lines = next((line.strip() for line in top if line.strip(",;\t \r\n")), ""), itertools.chain(top, lines)
    widths = []
    for separator in SEPARATORS:
        with contextlib.suppress(InputError):
            numbers = [as_number(cell.strip('" ')) for cell in first.split(separator) if cell]
            if len(numbers) == len(names):
                return names, (row for row in split_rows(lines, separator, path) if any(row[1]))
            widths.append(len(numbers))
    if widths and first:
        raise InputError(f"{path}: has no header, so each row needs {len(names)} numbers: {', '.join(names)}")
    cells = {sign: {name_of(cell.strip('" \r\n')) for line in top for cell in line.split(sign)} for sign in SEPARATORS}
    separator = max(SEPARATORS, key=lambda sign: len(cells[sign].intersection(names)))
    return find_header(split_rows(lines, separator, path), names, str(path))


def _numbers(chunk: Chunk, header: list[str], names: list[str], path: Path) -> Array:
    pick = operator.itemgetter(*map(header.index, names))
    if all(len(cells) == len(header) for _, cells in chunk):
        with contextlib.suppress(ValueError):
            return np.array([pick(cells) for _, cells in chunk], float).reshape(len(chunk), -1)
    return np.array([_row(cells, header, names, f"{path}:{line}") for line, cells in chunk])


def _row(cells: list[str], header: list[str], names: list[str], where: str) -> list[float]:
    """Slower, but it reads decimal commas and says what is wrong."""
    numbers, column = [], ""
    try:
        named = by_name(header, cells)
        for column in names:
            numbers.append(as_number(named[column]))
    except InputError as error:
        raise InputError(f"{where}: {column + ': ' if column else ''}{error}") from error
    return numbers
