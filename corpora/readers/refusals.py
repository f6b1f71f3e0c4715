"""Saying why something cannot be read, in words that the admin can translate."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from corpora.readers import limits


def gettext_noop(message: str) -> str:
    """Marks a cause for `makemessages`. Whoever shows it translates it."""
    return message


class Unreadable(ValueError):
    """A record or a file that cannot be read."""

    def __init__(self, template: str, /, line: int | None = None, **values: object) -> None:
        self.template = template
        self.line = line
        self.values = {name: printable(str(value)[:200]) for name, value in values.items()}
        super().__init__(template % self.values)


class Refusal(NamedTuple):
    file: str
    line: int | None
    cause: Unreadable

    def __str__(self) -> str:
        return f"{place(self.file, self.line)}: {self.cause}"


def place(file: str, line: int | None) -> str:
    return f"{file}:{line}" if line else file


def printable(text: str) -> str:
    """Bad input is quoted in messages, which must be safe to store and to print on a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Wraps calls to a library's parser, which may raise anything at all on a damaged file."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        raise damaged(kind, error) from error


# The causes that several readers give.


def damaged(kind: str, error: Exception, line: int | None = None) -> Unreadable:
    return Unreadable(
        gettext_noop("This cannot be read as %(kind)s: %(error)s"), line, kind=kind, error=error
    )


def too_large(limit: int) -> Unreadable:
    return Unreadable(
        gettext_noop("The file is larger than %(limit)s MB."), limit=f"{limit // limits.MEGABYTE:,}"
    )


def undecodable(line: int | None = None) -> Unreadable:
    return Unreadable(
        gettext_noop("Some characters are not valid in the file's encoding. Save it as UTF-8."), line
    )


def too_long(field: str, limit: int, line: int | None = None) -> Unreadable:
    message = gettext_noop("“%(field)s” is longer than %(limit)s characters.")
    return Unreadable(message, line, field=field, limit=f"{limit:,}")


def item_too_long(line: int | None = None) -> Unreadable:
    message = gettext_noop("An item is longer than %(limit)s characters.")
    return Unreadable(message, line, limit=f"{limits.LINE_CHARACTERS:,}")


def missing(field: str) -> Unreadable:
    return Unreadable(gettext_noop("There is no “%(field)s” field."), field=field)


def no_text() -> Unreadable:
    return Unreadable(gettext_noop("No text was found in it."))


def declares_entities(line: int | None = None) -> Unreadable:
    return Unreadable(gettext_noop("XML that declares entities is not accepted."), line)
