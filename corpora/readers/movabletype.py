"""Movable Type's export format, which Hatena Blog and many other Japanese services write too."""

import html
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from corpora.readers import limits
from corpora.readers.fragments import with_paragraphs
from corpora.readers.refusals import item_too_long
from corpora.readers.source import Entries, Entry, Markup, Source

_POST_START = re.compile(r"(?:AUTHOR|TITLE|BASENAME|STATUS):")
_SECTION_END = re.compile(r"^-----[ \t]*\n(?=\s*+(?:[A-Z][A-Z\d_ ]++\w*:|\Z))", re.MULTILINE)


def read(source: Source) -> Entries:
    for line, post in _posts(source):
        if post.strip():
            yield _entry(source, line, post)


def _posts(source: Source) -> Iterator[tuple[int, str]]:
    start, size = 1, 0
    lines: list[str] = []
    for number, (line, following) in enumerate(pairwise(chain(source.lines(), [""])), 1):
        # An author may draw a rule with eight hyphens too, so they end a post only where a post can end.
        if line.strip() == "--------" and (
            not following or _POST_START.match(following) or "".join(lines[-3:]).rstrip().endswith("-----")
        ):
            yield start, "".join(lines)
            start, size, lines = number + 1, 0, []
            continue
        lines.append(line)
        size += len(line)
        if size > limits.LINE_CHARACTERS:
            raise item_too_long(start)
    yield start, "".join(lines)


def _entry(source: Source, line: int, post: str) -> Entry:
    header, *sections = _SECTION_END.split(post.rstrip() + "\n")
    pairs = re.findall(r"^([A-Z][A-Z\d_ ]*):(.*)", header, re.MULTILINE)
    meta = {key: value.strip() for key, value in reversed(pairs)}
    parts = (section.lstrip().partition(":") for section in sections)
    body = "\n\n".join(text.strip(" \n") for name, _colon, text in parts if name in ("BODY", "EXTENDED BODY"))
    breaks = meta.get("CONVERT BREAKS", "1")
    is_markdown = breaks.startswith("markdown")
    title = html.unescape(meta.get("TITLE", ""))
    date = re.sub(r"^(\d\d?)/(\d\d?)/(\d{4})", r"\3-\1-\2", meta.get("DATE", ""))
    # Movable Type lets posts share a base name. Hatena's, which has slashes, is the post's address.
    basename = meta.get("BASENAME", "")
    return source.entry(
        line,
        Markup.MARKDOWN if is_markdown else Markup.HTML,
        id=meta.get("UNIQUE ID") or (basename if "/" in basename else f"{title} {date}"),
        title=title,
        text=body if is_markdown or breaks == "0" else with_paragraphs(body),
        date=date.partition(" ")[0],
        category=meta.get("PRIMARY CATEGORY") or meta.get("CATEGORY"),
        credit=meta.get("AUTHOR"),
        published=meta.get("STATUS", "publish").lower() == "publish" and not meta.get("PASSWORD"),
    )
