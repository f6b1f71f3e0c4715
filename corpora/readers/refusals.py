"""Saying why something cannot be read, in words that the admin can translate."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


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
        message = gettext_noop("This cannot be read as %(kind)s: %(error)s")
        raise Unreadable(message, kind=kind, error=error) from error
