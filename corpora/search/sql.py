"""What the two databases' searches share. Each statement calls the entry that it looks at `entry`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL


class Sql(NamedTuple):
    text: str
    parameters: Sequence[Any]

    def ids(self) -> list[int]:
        with connection.cursor() as cursor:
            cursor.execute(*self)
            return [value for (value,) in cursor.fetchall()]


class TitleQuery(NamedTuple):
    phrases: Sequence[str]
    prefixes: Sequence[str] = ()


def sql(template: str, *parts: Any) -> Sql:
    """Fills each `{}` with a piece of SQL, or else with a parameter."""
    pieces = [part if isinstance(part, Sql) else Sql("%s", [part]) for part in parts]
    parameters = [parameter for piece in pieces for parameter in piece.parameters]
    return Sql(template.format(*(piece.text for piece in pieces)), parameters)


def joined(separator: str, pieces: Sequence[Sql]) -> Sql:
    return sql(separator.join(["{}"] * len(pieces)), *pieces)


def holds(documents: QuerySet) -> Sql:
    """Whether `entry` is that of one of `documents`."""
    own = documents.filter(pk=RawSQL("entry.document_id", [])).order_by().values("pk")
    try:
        return sql("EXISTS ({})", Sql(*own.query.sql_with_params()))
    except EmptyResultSet:
        return sql("FALSE")
