"""CSV and TSV, with whichever separator the file uses."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from corpora.readers import limits, twilog
from corpora.readers.refusals import Unreadable
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Source
from corpora.readers.tables import ROWS_SEARCHED, Row, header_score, read_table

_SEPARATORS = ",\t;|"

csv.field_size_limit(limits.LINE_CHARACTERS)


def read(source: Source) -> Entries:
    lines = source.lines()
    top = list(islice(lines, ROWS_SEARCHED))

    def fit(separator: str) -> tuple[bool, int, int]:
        scores = (header_score(cells, source.columns) for _line, cells in _rows(top, separator))
        return max(scores, default=(False, 0, 0))

    rows = _rows(chain(top, lines), max(_SEPARATORS, key=fit))
    is_twilog = not any(fit(separator)[0] for separator in _SEPARATORS) and twilog.recognises(top)
    return twilog.read_rows(source, rows) if is_twilog else read_table(source, rows)


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error:
            message = _("A quotation mark is unclosed or misplaced between here and line %(last)s.")
            yield line, Unreadable(message, last=reader.line_num)
