"""Folders, zip and gzip: the files inside, unpacked one at a time and within a budget."""

import gzip
import re
import tempfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from corpora.readers import limits
from corpora.readers.refusals import Unreadable, parsing, printable, too_large
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Source, detect_encoding

_UTF8_NAME = 0x800
_ENCRYPTED = 0x1
_CLUTTER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/|node_modules/)|(?:thumbs\.db|desktop\.ini)$"
    r"|\.(?:png|jpe?g|gif|webp|avif|heic|svg|ico|bmp|tiff?|mp[34]|m4a|mov|webm|wav|s?css|js|map|woff2?|ttf|eot)$",
    re.IGNORECASE,
)
_POSTS = re.compile(r"(?:^|/)(?:tweets?(?:-part\d+)?\.js|outbox\.json)$")


class Budget:
    """How many more bytes may be unpacked from one file, through any depth of archives."""

    def __init__(self, packed_size: int) -> None:
        self.limit = min(limits.FILE_BYTES, limits.UNPACK_ALLOWANCE_BYTES + limits.UNPACK_RATIO * packed_size)
        self.left = self.limit

    def check(self, size: int) -> None:
        if size > self.left:
            message = _("It unpacks to more than %(limit)s MB, the limit for an archive of its size.")
            raise Unreadable(message, limit=f"{self.limit // limits.MEGABYTE:,}")

    @contextmanager
    def unpack(self, kind: str, open_packed: Callable[[], IO[bytes] | gzip.GzipFile]) -> Iterator[IO[bytes]]:
        """A temporary copy, so that a damaged or endless stream is refused before any of it is imported."""
        with tempfile.TemporaryFile() as copy:
            with parsing(kind), open_packed() as packed:
                while block := packed.read(limits.MEGABYTE):
                    self.check(len(block))
                    self.left -= len(block)
                    copy.write(block)
            copy.seek(0)
            yield copy


@contextmanager
def gunzipped(source: Source, budget: Budget) -> Iterator[Source]:
    with budget.unpack("gzip", lambda: gzip.GzipFile(fileobj=source.stream, mode="rb")) as stream:
        yield Source(re.sub(r"(?i)\.gz$", "", source.name), stream, source.columns, source.url)


def worth_reading(names: Iterable[str]) -> list[str]:
    """Leaves out images and the like. Of an X or Mastodon archive, everything but the posts is private."""
    names = sorted(names)
    posts = [name for name in names if _POSTS.search(name) and "__MACOSX/" not in name]
    homes = tuple(re.sub(r"(?:data/)?[^/]*$", "", name, count=1) for name in posts)
    return posts + [name for name in names if not _CLUTTER.search(name) and not name.startswith(homes)]


def tidy_name(name: str) -> str:
    """The same path whether Windows, macOS or Linux wrote it."""
    return printable(str(PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))))


def open_zip(source: Source, kind: str = "zip") -> zipfile.ZipFile:
    with parsing(kind):
        archive = zipfile.ZipFile(source.stream)
    if len(archive.infolist()) > limits.ARCHIVE_MEMBERS:
        raise Unreadable(_("It holds more than %(limit)s files."), limit=f"{limits.ARCHIVE_MEMBERS:,}")
    return archive


def zip_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The members worth reading, by their real names: Windows writes Shift_JIS and does not say so."""
    files = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    # `filename` has been through the platform's path rules, and 0x5C is half of many a Japanese character.
    raw = {file: file.orig_filename.encode("cp437") for file in files if not file.flag_bits & _UTF8_NAME}
    encoding = detect_encoding(b"\n".join(name for name in raw.values() if not name.isascii()))
    members = {
        tidy_name(raw[file].decode(encoding, "replace") if file in raw else file.filename): file
        for file in files
    }
    chosen = {name: members[name] for name in worth_reading(members)}
    if any(member.flag_bits & _ENCRYPTED for member in chosen.values()):
        raise Unreadable(_("It is protected by a password. Save it without one."))
    return chosen


def check_office_file(source: Source) -> None:
    """Word and Excel files are zips, which their parsers unpack into memory."""
    source.check_size(limits.WHOLE_FILE_BYTES)
    size = sum(member.file_size for member in open_zip(source, source.suffix).infolist())
    Budget(source.size()).check(size)
    if size > 2 * limits.WHOLE_FILE_BYTES:
        raise too_large(2 * limits.WHOLE_FILE_BYTES)
