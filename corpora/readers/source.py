"""What every reader takes and gives: a `Source` in, an `Entry` for each item out."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple

import chardet

from corpora.readers import limits
from corpora.readers.columns import Columns
from corpora.readers.refusals import Refusal, Unreadable, too_large, undecodable
from corpora.readers.refusals import gettext_noop as _

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp932", "euc_jis_2004", "iso2022_jp_2", "cp1252"]
_BEYOND_ASCII = re.compile(rb"[\0\x1b\x80-\xff]")
_SAMPLE_BYTES = 100_000


class Markup(Enum):
    AS_GIVEN = auto()  # A record's own `text`: Markdown in a document, plain in an utterance.
    PLAIN = auto()
    MARKDOWN = auto()
    HTML = auto()


class Entry(NamedTuple):
    """One item as its file has it, with the fields named but not yet checked."""

    file: str
    line: int | None  # None when the file has no lines to speak of.
    fields: Mapping[str, Any]
    markup: Markup = Markup.AS_GIVEN
    is_whole_file: bool = False


Entries = Iterator[Entry | Refusal]


@dataclass
class Source:
    """A seekable binary stream and its name: a path relative to its folder or archive, or a URL."""

    name: str
    stream: IO[bytes]
    columns: Columns = field(default_factory=Columns)
    url: str = ""
    suffix: str = ""  # The format, when the name does not end in it.

    def __post_init__(self) -> None:
        self.suffix = self.suffix or self.path.suffix.lower()

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    def entry(self, line: int | None, markup: Markup, **fields: Any) -> Entry:
        return Entry(self.name, line, fields, markup)

    def whole(self, markup: Markup, /, **fields: Any) -> Entry:
        """The entry of a file that is one document."""
        return Entry(self.name, None, {"url": self.url, **fields}, markup, is_whole_file=True)

    def refuse(self, line: int | None, cause: Unreadable) -> Refusal:
        return Refusal(self.name, line, cause)

    def size(self) -> int:
        size = self.stream.seek(0, io.SEEK_END)
        self.stream.seek(0)
        return size

    def check_size(self, limit: int) -> None:
        if self.size() > limit:
            raise too_large(limit)

    def head(self) -> str:
        """Enough of the start to tell the format."""
        encoding = self._encoding()
        return self.stream.read(4096).decode(encoding, "replace").lstrip()

    def text(self, limit: int = limits.PAGE_BYTES) -> str:
        self.check_size(limit)
        return "".join(self.lines(limit))

    def lines(self, limit: int = limits.LINE_CHARACTERS) -> Iterator[str]:
        """Decoded lines. A stray byte becomes a lone surrogate, so that only its own record is refused."""
        text = io.TextIOWrapper(self.stream, self._encoding(), "surrogateescape")
        number = 0
        try:
            while line := text.readline(limit + 1):
                number += 1
                if len(line) > limit:
                    raise Unreadable(
                        _("A line is longer than %(limit)s characters."), number, limit=f"{limit:,}"
                    )
                yield line
        except UnicodeError as error:
            raise undecodable(number + 1) from error
        finally:
            if not self.stream.closed:
                text.detach()

    def _encoding(self) -> str:
        # Plain ASCII says nothing of the encoding, so the sample is the first block with anything else.
        self.stream.seek(0)
        blocks = iter(lambda: self.stream.read(_SAMPLE_BYTES) + self.stream.readline(_SAMPLE_BYTES), b"")
        sample = next((block for block in blocks if _BEYOND_ASCII.search(block)), b"")
        self.stream.seek(0)
        return detect_encoding(sample)


def detect_encoding(data: bytes) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False)
    return str(found["encoding"] or "utf-8")
