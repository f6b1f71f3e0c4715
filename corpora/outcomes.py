"""What an import does with each record, whether of documents or of utterances."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeVar

from django.db import models
from django.utils.translation import gettext_lazy

from corpora.readers.refusals import Refusal, Unreadable, place

Record = TypeVar("Record")
Atomic = Callable[[], AbstractContextManager[Any]]  # Opens a transaction.

# A batch holds SQLite's one write lock, for which visitors' reactions wait.
_BATCH_RECORDS = 200
_BATCH_CHARACTERS = 200_000


class Change(models.TextChoices):
    NEW = "new", gettext_lazy("new")
    CHANGED = "changed", gettext_lazy("changed")
    UNCHANGED = "unchanged", gettext_lazy("unchanged")
    KEPT = "kept", gettext_lazy("kept as edited")
    REFUSED = "refused", gettext_lazy("refused")


class Outcome(NamedTuple):
    change: Change
    file: str
    line: int | None
    title: str = ""
    cause: Unreadable | None = None
    is_draft: bool = False

    @classmethod
    def refused(cls, refusal: Refusal) -> "Outcome":
        return cls(Change.REFUSED, refusal.file, refusal.line, cause=refusal.cause)

    @property
    def place(self) -> str:
        return place(self.file, self.line)


def batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(getattr(record, "text", ""))
        if len(batch) == _BATCH_RECORDS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
