"""Searching Postgres. A GIN index knows no order of tokens: it finds candidates, and `strpos` checks them.

Reading a body is what takes time. `OFFSET 0` keeps the planner from moving that into a subquery, so it comes
last and ends at the limit.
"""

from django.db import connection

from corpora.search.sql import Sql, TitleQuery, joined, sql
from corpora.text import indexing
from corpora.text.keywords import Keywords

_TYPICAL_BYTES = 3500
_TRUE = sql("TRUE")


def every(query: Keywords) -> Sql:
    return sql("SELECT document_id FROM ({}) AS entry WHERE {}", _candidates(query), _is_match(query))


def newest(query: Keywords, wanted: Sql, limit: int) -> Sql:
    """Only the ids are sorted, since short bodies lie in their rows."""
    return sql(
        """SELECT document_id FROM (SELECT document_id FROM ({}) AS found ORDER BY 1 DESC OFFSET 0) AS entry
        WHERE {} LIMIT {}""",
        _candidates(query),
        _in_turn(wanted, _is_match(query)),
        limit,
    )


def ranked(query: Keywords, wanted: Sql, limit: int) -> Sql:
    """The first matches that are found, by BM25 with the same weight for each word."""
    counts = [
        sql("(octet_length(body) - octet_length(replace(body, {}, ''))) / {}", needle, len(needle.encode()))
        for needle in indexing.needles(query)
    ]
    return sql(
        """SELECT document_id FROM (
            SELECT * FROM (
                SELECT document_id, octet_length(body) AS bytes, ARRAY[{}] AS counts
                FROM ({} OFFSET 0) AS entry WHERE {} OFFSET 0
            ) AS counted WHERE 0 < ALL(counts) LIMIT {}
        ) AS found
        ORDER BY (SELECT sum(n / (n + 0.3 + 0.9::float * bytes / {})) FROM unnest(counts) AS n) DESC, 1""",
        *(joined(", ", counts), _candidates(query), _in_turn(wanted), limit, _TYPICAL_BYTES),
    )


def shortest(query: TitleQuery, condition: Sql, wanted: Sql, limit: int) -> Sql:
    """No token holds a quote, so none is escaped."""
    tokens = [f"'{token}'" for phrase in query.phrases for token in phrase.split()]
    checks = [sql("strpos(tokens, {}) > 0", f" {phrase} ") for phrase in query.phrases if " " in phrase]
    return sql(
        """SELECT document_id FROM (
            SELECT document_id FROM corpora_titleentry AS entry
            WHERE vector @@ {}::tsquery AND {} ORDER BY length, 1 OFFSET 0
        ) AS entry WHERE {} LIMIT {}""",
        " & ".join(tokens + [f"'{prefix}':*" for prefix in query.prefixes]),
        joined(" AND ", [condition, *checks]),
        *(_in_turn(wanted), limit),
    )


def expect_many() -> None:
    """For this transaction, let new entries queue up: GIN merges them faster in large lots."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL gin_pending_list_limit = '48MB'; SET LOCAL work_mem = '64MB'")


def settle() -> None:
    """Merge the entries that have queued up, which every search would read one by one."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT gin_clean_pending_list('corpora_search_body')")


def _candidates(query: Keywords) -> Sql:
    numbers = indexing.required_numbers(query)
    return sql("SELECT document_id, body FROM corpora_searchentry WHERE numbers @> {}::integer[]", numbers)


def _is_match(query: Keywords) -> Sql:
    """Whether the candidate `entry` is one. Most words of one or two characters need no look at it."""
    checks = [sql("strpos(body, {}) > 0", needle) for needle in indexing.needles(indexing.unproven(query))]
    look_up = "(SELECT {} FROM corpora_searchentry WHERE document_id = entry.document_id)"
    return sql(look_up, joined(" AND ", checks)) if checks else _TRUE


def _in_turn(first: Sql, then: Sql = _TRUE) -> Sql:
    """Row by row and in this order. Left bare, an EXISTS would become a join, which may read every row."""
    return sql("CASE WHEN {} THEN {} END", first, then)
