"""Excel workbooks: every visible sheet that holds a table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from corpora.readers.archives import check_office_file
from corpora.readers.refusals import Unreadable, parsing
from corpora.readers.source import Entries, Source
from corpora.readers.tables import Row, read_table

_LAST_ROW = 1_048_576  # Excel's own limit. A forged row number would have openpyxl count up to it.


def read(source: Source) -> Entries:
    check_office_file(source)
    with parsing("Excel"):
        workbook = openpyxl.load_workbook(source.stream, read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        part = replace(source, name=f"{source.name} [{sheet.title}]") if len(sheets) > 1 else source
        try:
            yield from read_table(part, _rows(sheet))
        except Unreadable as cause:
            yield part.refuse(cause.line, cause)


def _rows(sheet: Any) -> Iterator[Row]:
    with parsing("Excel"):
        sheet.reset_dimensions()  # Some programs declare every sheet to be one cell.
        for number, cells in zip(range(1, _LAST_ROW + 1), sheet.iter_rows(values_only=True), strict=False):
            yield number, [_value(cell) for cell in cells]


def _value(cell: object) -> object:
    if isinstance(cell, str):
        return unescape(cell)  # A carriage return is stored as _x000D_.
    return "" if cell is None else cell
