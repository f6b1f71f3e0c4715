"""Aozora Bunko's text format. Ruby and the typists' notes are dropped, and the colophon is the credit."""

import re
import unicodedata

from corpora.readers import limits
from corpora.readers.source import Entry, Markup, Source

_LEGEND = re.compile(r"^-{20,}\n.*?^-{20,}$", re.DOTALL | re.MULTILINE)
_COLOPHON = re.compile(r"^底本[：:]", re.MULTILINE)
_RUBY = re.compile(r"｜(?=[^｜《\n]{1,100}《)|《[^《》\n]*》")
_NOTE = re.compile(r"［＃[^［］\n]*］")
_RARE_CHARACTER = re.compile(r"※［＃([^［］\n]*)］")


def recognises(text: str) -> bool:
    return "【テキスト中に現れる記号について】" in text or bool(
        _COLOPHON.search(text) and ("青空文庫" in text or _NOTE.search(text) or _RUBY.search(text))
    )


def entry(source: Source, text: str) -> Entry:
    text = "\n".join(line.rstrip() for line in text.strip().split("\n"))
    heading, _, body = _LEGEND.sub("", text, count=1).partition("\n\n")
    colophon = _COLOPHON.search(body)
    end = colophon.start() if colophon else len(body)
    title, *authors = _clean(heading).split("\n")
    credit = "\n".join([*authors, body[end:]]).strip()[: limits.FIELD_CHARACTERS["credit"]]
    paragraphs = filter(str.strip, _clean(body[:end]).split("\n"))
    return source.whole(Markup.PLAIN, title=title, text="\n\n".join(paragraphs), credit=credit)


def _clean(text: str) -> str:
    text = _RARE_CHARACTER.sub(_rare_character, _RUBY.sub("", text))
    return _NOTE.sub("", _NOTE.sub("", text))  # A note may quote another.


def _rare_character(note: re.Match[str]) -> str:
    """A character outside Shift_JIS is described by its Unicode or JIS X 0213 position."""
    if code := re.search(r"U\+([0-9A-F]{4,5})", note[1]):
        character = chr(int(code[1], 16))
        return character if unicodedata.category(character) != "Cs" else "〓"
    if position := re.search(r"([12])-([1-8]?\d|9[0-4])-([1-8]?\d|9[0-4])(?!\d)", note[1]):
        plane, row, cell = map(int, position.groups())
        return (b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])).decode(
            "euc_jis_2004", "ignore"
        ) or "〓"
    return "〓"
