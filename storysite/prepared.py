"""Queries whose SQL is built once, for the few that run on every visitor's request.

Building a queryset takes Django ten times as long as the database takes to answer it, and planning it
takes Postgres longer than that answer too.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, wraps
from itertools import count
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models import Field, Model, QuerySet
from django.db.models.expressions import RawSQL


@dataclass(frozen=True)
class _Blank:
    index: int


def prepared(build: Callable[..., QuerySet]) -> Callable[..., list[tuple[Any, ...]]]:
    """Turn a function that returns a `values_list` into one that returns its rows.

    Arguments are numbers, strings (`.hex` for a UUID) or lists of them. `build` may only filter by
    them, and whatever else it reads is read once: use `Now()` for the time. Columns come back as the
    database driver gives them, so keep to numbers and strings there too.
    """

    @lru_cache(maxsize=256)
    def statement(lengths: tuple[int | None, ...]) -> tuple[str, tuple[Any, ...], bool]:
        blanks = (RawSQL("%s", [_Blank(index)]) for index in count())
        arguments = [next(blanks) if n is None else [next(blanks) for _ in range(n)] for n in lengths]
        compiler = build(*arguments).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        is_packed = any(lengths) and connection.vendor == "sqlite"
        return _in_one_cell(sql, len(compiler.select)) if is_packed else sql, parameters, is_packed

    @wraps(build)
    def rows(*arguments: Any) -> list[tuple[Any, ...]]:
        arguments = tuple(_padded(each) if isinstance(each, list) else each for each in arguments)
        lengths = tuple(len(argument) if isinstance(argument, list) else None for argument in arguments)
        if 0 in lengths:
            return []
        # As text, which either database reads as its column's type. Numbers would vary in width.
        values = [str(value) for each in arguments for value in (each if isinstance(each, list) else [each])]
        sql, parameters, is_packed = statement(lengths)
        with _cursor() as cursor:
            cursor.execute(sql, [values[p.index] if isinstance(p, _Blank) else p for p in parameters])
            found = cursor.fetchall()
        return list(map(tuple, json.loads(found[0][0]))) if is_packed else found

    return rows


def _padded(items: list[Any]) -> list[Any]:
    """Long lists come in few lengths, and so need few statements."""
    return items + items[-1:] * (-len(items) % 32) if len(items) > 32 else items


def _in_one_cell(sql: str, width: int) -> str:
    """sqlite3 hands the GIL to another thread at every cell, so a list's rows are fetched as one."""
    columns = ", ".join(f"c{number}" for number in range(width))
    return f"WITH found({columns}) AS ({sql}) SELECT json_group_array(json_array({columns})) FROM found"


def insert(row: Model) -> None:
    """Store a row unless that would repeat a unique value. Like `bulk_create`, it sends no signal."""
    sql, fields = _insertion(type(row))
    database = connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(field.pre_save(row, add=True), database) for field in fields]
    with transaction.mark_for_rollback_on_error(), _cursor() as cursor:
        cursor.execute(sql, values)


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Field]]:
    quote = connection.ops.quote_name
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns, blanks = ", ".join(quote(field.column) for field in fields), ", ".join("%s" for _ in fields)
    table = quote(model._meta.db_table)
    return f"INSERT INTO {table} ({columns}) VALUES ({blanks}) ON CONFLICT DO NOTHING", fields


def _cursor() -> CursorWrapper:
    """On Postgres, one that sends values apart from the SQL, so that the server can keep its plan."""
    database = connections[DEFAULT_DB_ALIAS]
    cursor = database.cursor()
    if database.vendor == "postgresql":
        cursor.cursor = database.Database.Cursor(database.connection)  # type: ignore[attr-defined]
    return cursor
