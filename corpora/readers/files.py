"""The way in: a file, folder or archive of any format, as a stream of records and refusals."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from corpora.readers import archives, limits, records
from corpora.readers.columns import Columns
from corpora.readers.formats import reader_for
from corpora.readers.records import DocumentRecord, UtteranceRecord
from corpora.readers.refusals import Refusal, Unreadable
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Entry, Source

Record = TypeVar("Record")


def documents(entries: Iterable[Entry | Refusal]) -> Iterator[DocumentRecord | Refusal]:
    return checked(entries, records.document)


def utterances(entries: Iterable[Entry | Refusal]) -> Iterator[UtteranceRecord | Refusal]:
    return checked(entries, records.utterance)


def checked(
    entries: Iterable[Entry | Refusal], check: Callable[[Entry], Record | None]
) -> Iterator[Record | Refusal]:
    """What `check` makes of each entry. It may return None to skip one, or raise `Unreadable`."""
    for entry in entries:
        try:
            if (record := entry if isinstance(entry, Refusal) else check(entry)) is not None:
                yield record
        except Unreadable as cause:
            yield Refusal(entry.file, entry.line, cause)


def read_path(path: Path, columns: Columns | None = None) -> Entries:
    """A file, or every file under a folder."""
    if path.is_dir():
        files = {
            archives.tidy_name(str(file.relative_to(path))): file
            for file in path.rglob("*")
            if file.is_file()
        }
        files = {name: files[name] for name in archives.worth_reading(files)}
    else:
        files = {archives.tidy_name(path.name): path}
    for name, file in files.items():
        try:
            stream = file.open("rb")
        except OSError as error:
            yield Refusal(name, None, Unreadable(_("It cannot be opened: %(error)s."), error=error.strerror))
            continue
        with stream:
            yield from read_source(Source(name, stream, columns or Columns()))


def read_source(source: Source) -> Entries:
    """One file. A fault that stops it being read ends the stream with a refusal."""
    return _read(source, archives.Budget(source.size()), depth=0)


def _read(source: Source, budget: archives.Budget, depth: int) -> Entries:
    try:
        source.check_size(limits.FILE_BYTES)
        if not source.size():
            raise Unreadable(_("The file is empty."))
        if source.suffix not in (".zip", ".gz"):
            yield from reader_for(source)(source)
        elif depth == limits.ARCHIVE_DEPTH:
            raise Unreadable(_("Archives are nested more than %(limit)s deep."), limit=limits.ARCHIVE_DEPTH)
        elif source.suffix == ".zip":
            yield from _read_zip(source, budget, depth + 1)
        else:
            with archives.gunzipped(source, budget) as inner:
                yield from _read(inner, budget, depth + 1)
    except Unreadable as cause:
        yield source.refuse(cause.line, cause)


def _read_zip(source: Source, budget: archives.Budget, depth: int) -> Entries:
    archive = archives.open_zip(source)
    members = archives.zip_members(archive)
    budget.check(sum(member.file_size for member in members.values()))
    folder = f"{source.name}/" if depth > 1 else ""  # Zips side by side may hold the same names.
    for name, member in members.items():
        try:
            with budget.unpack("zip", partial(archive.open, member)) as stream:
                yield from _read(Source(folder + name, stream, source.columns), budget, depth)
        except Unreadable as cause:
            yield Refusal(folder + name, None, cause)
