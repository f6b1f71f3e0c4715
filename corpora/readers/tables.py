"""Rows under a header, wherever in the sheet the header is. Shared by CSV and Excel."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from corpora.readers.columns import Columns
from corpora.readers.refusals import Refusal, Unreadable
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Entry, Source

Row = tuple[int, Sequence[Any] | Unreadable]  # A line number, and the cells or what is wrong with them.

ROWS_SEARCHED = 30


def read_table(source: Source, rows: Iterable[Row]) -> Entries:
    filled = (row for row in rows if isinstance(row[1], Unreadable) or any(_names(row[1])))
    top = list(islice(filled, ROWS_SEARCHED))
    if not top:
        return
    start = max(range(len(top)), key=lambda index: header_score(top[index][1], source.columns))
    header = _names(top[start][1])
    positions = source.columns.adopt(header)
    if source.columns.required not in positions:
        message = _("No column is named “%(field)s”. Rename or choose one of: %(columns)s")
        raise Unreadable(message, top[start][0], field=source.columns.required, columns=", ".join(header))
    if start == len(top) - 1 and len(top) < ROWS_SEARCHED:
        raise Unreadable(_("There are no rows under the header."), top[start][0])
    for line, cells in chain(top[start + 1 :], filled):
        if isinstance(cells, Unreadable):
            yield source.refuse(line, cells)
        elif any(_names(cells[len(header) :])):
            message = _(
                "The row has more cells than the header. Put quotes around text that holds the separator."
            )
            yield source.refuse(line, Unreadable(message))
        elif _names(cells) != header:  # Tables that were pasted together repeat it.
            padded = [*cells, *[None] * len(header)]
            yield _entry(source, line, {name: padded[position] for name, position in positions.items()})


def _entry(source: Source, line: int, fields: dict[str, Any]) -> Entry | Refusal:
    required = source.columns.required
    if not any(_names([fields[required], fields.get("title")])):  # A total or a note under the table.
        return source.refuse(line, Unreadable(_("The “%(field)s” cell is empty."), field=required))
    return Entry(source.name, line, fields)


def header_score(cells: Sequence[Any] | Unreadable, columns: Columns) -> tuple[bool, int, int]:
    """The header is the first row that names the most fields, or failing that, the first of the fullest."""
    names = _names(cells)
    fields = columns.match(names)
    return columns.required in fields, len(fields), sum(map(bool, names))


def _names(cells: Sequence[Any] | Unreadable) -> list[str]:
    if isinstance(cells, Unreadable):
        return []
    return ["" if cell is None else " ".join(str(cell)[:200].split()) for cell in cells]
