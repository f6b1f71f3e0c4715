"""Plain text. A first line that looks like a heading is the title, and otherwise the file's name is."""

from corpora.readers import aozora
from corpora.readers.source import Entries, Markup, Source

_LONGEST_HEADING = 80


def read(source: Source) -> Entries:
    text = source.text()
    if aozora.recognises(text):
        yield aozora.entry(source, text)
    else:
        yield source.whole(Markup.PLAIN, title=heading(text), text=text)


def heading(text: str) -> str:
    first, _, rest = text.strip().partition("\n")
    first = first.strip()
    return first if rest and len(first) <= _LONGEST_HEADING and not first.endswith(tuple("。．.、,")) else ""
