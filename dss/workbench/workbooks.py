"""Rows of text as an Excel workbook with drop-downs."""

import io
import itertools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dss.errors import InputError
from dss.packages import needed_by
from dss.tables import open_workbook
from dss.yaml_reader import name_of

with needed_by("a workbook"):
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.utils.exceptions import IllegalCharacterError
    from openpyxl.worksheet.datavalidation import DataValidation

CHOICES, ORIGINAL = "choices", "as exported"
"""Hidden worksheets: the drop-downs' values, and a copy by which an import tells that the rules have moved on."""
SPARE_ROWS = 200
"""Empty rows that have drop-downs too, for new rules."""


def write_workbook(title: str, rows: Sequence[Sequence[str]], choices: Mapping[str, Sequence[str]]) -> bytes:
    book = openpyxl.Workbook()
    sheet, lists, original = book.active, book.create_sheet(CHOICES), book.create_sheet(ORIGINAL)
    sheet.title, sheet.freeze_panes = "".join(c for c in title if c not in "[]:*?/\\'")[:31] or "rules", "B2"
    lists.sheet_state = original.sheet_state = "hidden"
    try:
        for page, content in ((sheet, rows), (original, rows), (lists, itertools.zip_longest(*choices.values()))):
            _fill(page, content)
    except IllegalCharacterError as error:
        raise InputError("a rule holds a control character, which a workbook cannot; export it as .csv") from error
    for column, (name, *cells) in enumerate(zip(*rows, strict=True), 1):
        letter, width = get_column_letter(column), max(len(name) + 4, *map(len, cells), 0)
        sheet.cell(1, column).font = Font("Calibri", 11, bold=True)
        sheet.column_dimensions[letter].width = min(width + 2, 70)
        for cell in sheet[letter] if width > 70 else ():
            cell.alignment = Alignment(wrap_text=True, vertical="top")
        if name in choices:
            source = get_column_letter(list(choices).index(name) + 1)
            drop_down = DataValidation("list", f"{CHOICES}!${source}$1:${source}${len(choices[name])}")
            # A warning, not a stop, since a cell may also hold "not low" or "low or medium".
            drop_down.errorStyle, drop_down.showErrorMessage = "warning", True
            drop_down.add(f"{letter}2:{letter}{len(rows) + SPARE_ROWS}")
            sheet.add_data_validation(drop_down)
    sheet.auto_filter.ref, sheet.print_title_rows = sheet.dimensions, "1:1"
    sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
    sheet.page_setup.orientation = "landscape"
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _fill(sheet: Any, rows: Any) -> None:
    for line, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            if text:
                cell = sheet.cell(line, column, text)
                cell.data_type, cell.number_format = "s", "@"  # never a formula, now or when it is edited


def worksheet_for(path: Path, block: str) -> str:
    """The title of the worksheet that is named after `block`, if there is one."""
    own = rf"{re.escape(name_of(block))}(_\(?\d+\)?|_copy)?"
    first, *copies = [title for title in open_workbook(path).sheetnames if re.fullmatch(own, name_of(title))] or [""]
    if copies:
        raise InputError(f"{path}: has both the worksheets '{first}' and '{copies[0]}'; delete the one not meant")
    return first


def is_as_exported(path: Path) -> bool:
    """Whether a workbook is one of ours that nobody has edited."""
    try:
        book = open_workbook(path)
    except InputError:
        return False
    if book.sheetnames[1:] != [CHOICES, ORIGINAL] or book.properties.lastModifiedBy:
        return False
    return list(book.worksheets[0].values) == list(book[ORIGINAL].values)
