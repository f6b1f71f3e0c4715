"""Twilog's CSV, which has no header: id, URL, time, HTML-escaped text and type."""

import html
import re
from collections.abc import Iterable

from corpora.readers.refusals import Unreadable
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Markup, Source
from corpora.readers.tables import Row
from corpora.readers.tweets import own_text

_ROW = re.compile(r'"?[\d.E+]+"?[,;\t]"?https?://[^/]+/[^/]+/status')
_OWN_POST = "1"  # Other types are retweets, likes and bookmarks.


def recognises(lines: list[str]) -> bool:
    return any(map(_ROW.match, lines))


def read_rows(source: Source, rows: Iterable[Row]) -> Entries:
    for line, cells in rows:
        if isinstance(cells, Unreadable):
            yield source.refuse(line, cells)
        elif len(cells) >= 5:
            _id, url, time, text, kind = cells[:5]
            if kind.strip().removesuffix(".0") == _OWN_POST and (text := own_text(html.unescape(text))):
                date = re.sub(r"^(\d\d)(\d\d)(\d\d) \d{6}$", r"20\1-\2-\3", time)
                yield source.entry(line, Markup.PLAIN, url=url, date=date, text=text)
        elif any("/status" in cell for cell in cells):
            yield source.refuse(
                line, Unreadable(_("A Twilog row has five cells: id, URL, time, text and type."))
            )
