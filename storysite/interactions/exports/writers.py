"""Rows in, chunks of bytes out."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Any

from storysite.interactions.exports.tables import Lists, Row, Spelling, Table

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Spool(io.RawIOBase):
    """A file for a library to write to, while we hand on what it has written so far."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _batches(rows: Iterable[Row], size: int = 2000) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch


def _defused(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _iso(at: datetime) -> str:
    return at.isoformat(timespec="microseconds")  # One width, or pandas refuses the column.


PLAIN = Spelling(str, _iso, lambda value: value)
FOR_SPREADSHEETS = Spelling(_defused, _iso, _to_json)


def delimited(header: Iterable[str], rows: Iterable[Row], delimiter: str = ",") -> Iterator[bytes]:
    for batch in _batches(chain([tuple(header)], rows)):
        lines = io.StringIO()
        csv.writer(lines, delimiter=delimiter).writerows(batch)
        yield lines.getvalue().encode()


def as_csv(table: Table, lists: Lists) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel garbles Japanese.
    rows = table.rows(lists, FOR_SPREADSHEETS)
    yield from delimited((column.name for column in table.columns), rows)


def as_json_lines(table: Table, lists: Lists) -> Iterator[bytes]:
    names = [column.name for column in table.columns]
    for batch in _batches(table.rows(lists, PLAIN)):
        yield "".join(_to_json(dict(zip(names, row, strict=True))) + "\n" for row in batch).encode()


def as_parquet(table: Table, lists: Lists) -> Iterator[bytes]:
    import pyarrow as pa  # An extra.
    from pyarrow.parquet import ParquetWriter

    types = {"integer": pa.int64(), "number": pa.float64(), "time": pa.timestamp("us", "UTC")}
    schema = pa.schema([(column.name, types.get(column.type, pa.string())) for column in table.columns])
    spool = Spool()
    with ParquetWriter(spool, schema, compression="zstd") as writer:
        for batch in _batches(table.rows(lists, Spelling(str, lambda at: at, _to_json)), 50_000):
            writer.write_batch(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
            yield spool.drain()
    yield spool.drain()
