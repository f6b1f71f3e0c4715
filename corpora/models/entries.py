"""What search knows of a document. The database indexes these rows: see `corpora.search`."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from django.db import models

from corpora.text import indexing, markup
from corpora.text.keywords import Keywords, title_key


class NumbersField(models.Field):
    """A list of integers. SQLite only keeps it, so that a site can move to Postgres by copying its rows."""

    def db_type(self, connection: Any) -> str:
        return "integer[]" if connection.vendor == "postgresql" else "text"

    def get_prep_value(self, numbers: list[int]) -> str:
        return "{" + json.dumps(numbers, separators=(",", ":"))[1:-1] + "}"  # Quicker than psycopg's own.

    def from_db_value(self, value: list[int] | str, *context: Any) -> list[int]:
        return json.loads(f"[{value[1:-1]}]") if isinstance(value, str) else value


class SearchEntry(models.Model):
    """The title and the text."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="+")
    body = models.TextField()
    numbers = NumbersField()

    def __str__(self) -> str:
        return str(self.pk)


class TitleEntry(models.Model):
    """The title alone, in a narrow row: thousands may match what is typed."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="title_entry")
    length = models.PositiveSmallIntegerField()
    key = models.TextField()
    tokens = models.TextField()

    def __str__(self) -> str:
        return self.key


class Entries(NamedTuple):
    whole: SearchEntry
    title: TitleEntry

    @classmethod
    def of(cls, title: str, text: str) -> Self:
        held = Keywords.of(f"{title}\n{markup.plain(text)}")
        return cls(
            SearchEntry(body=indexing.body(held), numbers=indexing.numbers(held)),
            TitleEntry(length=len(title), key=title_key(title), tokens=indexing.title_tokens(title)),
        )


def store(entries: dict[int, Entries]) -> None:
    """Add or replace the entries of the documents with these keys."""
    for pk, (whole, title) in entries.items():
        whole.pk = title.pk = pk
    # In the order of FTS5's row ids: it starts a new segment whenever they fall.
    wholes = [entries[pk].whole for pk in sorted(entries)]
    titles = sorted((each.title for each in entries.values()), key=lambda title: (title.length, title.pk))
    _upsert(SearchEntry, wholes, ["body", "numbers"])
    _upsert(TitleEntry, titles, ["length", "key", "tokens"])


def _upsert(model: Any, rows: Sequence[models.Model], fields: list[str]) -> None:
    model.objects.bulk_create(rows, update_conflicts=True, update_fields=fields, unique_fields=["document"])
