"""JSON Lines, read as a stream, and JSON: a record, a list of them, or an object that holds such a list."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from corpora.readers import limits, mastodon
from corpora.readers.refusals import Refusal, Unreadable, damaged
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Entry, Source


def read_lines(source: Source) -> Entries:
    if re.match(r"\[\s*\n", source.head()):  # An array, laid out over many lines.
        yield from read(source)
        return
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            try:
                yield from (_entry(source, number, record) for record in _records(source, parse(line)))
            except Unreadable as cause:
                yield source.refuse(number, cause)


def read(source: Source) -> Entries:
    text = source.text(limits.WHOLE_FILE_BYTES)
    content = parse(text)
    if isinstance(content, dict) and isinstance(content.get("orderedItems"), list):
        yield from mastodon.read_activities(source, content["orderedItems"])
        return
    lines = _item_lines(text) if isinstance(content, list) else iter(())
    for record in _records(source, content):
        yield _entry(source, next(lines, None), record)


def read_either(source: Source) -> Entries:
    """A .json file is really JSON Lines if an early line is a whole, unindented object."""
    top = list(islice(filter(str.strip, source.lines(limits.WHOLE_FILE_BYTES)), 3))
    objects = [line for line in top if line.startswith("{") and line.rstrip().endswith("}")]
    is_lines = len(top) > 1 and objects and not top[0].lstrip().startswith("[")
    return read_lines(source) if is_lines else read(source)


def parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        message = _("This is not valid JSON at column %(column)s: %(error)s.")
        raise Unreadable(message, error.lineno, column=error.colno, error=error.msg) from error
    except (RecursionError, ValueError) as error:
        raise damaged("JSON", error) from error


def _records(source: Source, content: Any) -> list[Any]:
    if isinstance(content, dict) and source.columns.required not in source.columns.match(content):
        lists = [value for value in content.values() if value and isinstance(value, list)]
        return max((value for value in lists if isinstance(value[0], dict)), key=len, default=[content])
    return content if isinstance(content, list) and content else [content]


def _entry(source: Source, line: int | None, record: Any) -> Entry | Refusal:
    if not isinstance(record, dict):
        return source.refuse(line, Unreadable(_("A record must be a JSON object.")))
    return Entry(source.name, line, source.columns.rename(record))


def _item_lines(text: str) -> Iterator[int]:
    """The line on which each item of a valid JSON array starts."""
    decoder = json.JSONDecoder(strict=False)
    line, counted, position = 1, 0, text.index("[") + 1
    while True:
        while text[position] in " \t\n,":
            position += 1
        line += text.count("\n", counted, position)
        yield line
        counted, position = position, decoder.raw_decode(text, position)[1]
