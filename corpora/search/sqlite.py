"""Searching SQLite, whose FTS5 knows the place of every token. No token holds a quote, so none is escaped."""

from collections.abc import Sequence

from corpora.search.sql import Sql, TitleQuery, sql
from corpora.text import indexing
from corpora.text.keywords import Keywords

_MATCHES = "(SELECT rowid AS document_id, rank FROM corpora_search_body({})) AS entry"


def every(query: Keywords) -> Sql:
    return sql(f"SELECT document_id FROM {_MATCHES}", _match(indexing.phrases(query)))


def newest(query: Keywords, wanted: Sql, limit: int) -> Sql:
    return sql("{} WHERE {} ORDER BY document_id DESC LIMIT {}", every(query), wanted, limit)


def ranked(query: Keywords, wanted: Sql, limit: int) -> Sql:
    """The first matches that are found, by BM25. Without the OFFSET, SQLite would rank all of them."""
    return sql(
        f"SELECT document_id FROM (SELECT * FROM {_MATCHES} WHERE {{}} LIMIT {{}} OFFSET 0) ORDER BY rank, 1",
        *(_match(indexing.phrases(query)), wanted, limit),
    )


def shortest(query: TitleQuery, condition: Sql, wanted: Sql, limit: int) -> Sql:
    """A title's length makes the high bits of its row id, so the index is in this order already."""
    return sql(
        """SELECT entry.document_id FROM corpora_search_title({}) AS found
        CROSS JOIN corpora_titleentry AS entry ON entry.document_id = found.rowid & ((1 << 48) - 1)
        WHERE {} AND {} ORDER BY found.rowid LIMIT {}""",
        *(_match(query.phrases, query.prefixes), condition, wanted, limit),
    )


def expect_many() -> None:
    """FTS5 needs no notice."""


def settle() -> None:
    """FTS5 merges as it goes."""


def _match(phrases: Sequence[str], prefixes: Sequence[str] = ()) -> str:
    return " ".join([f'"{phrase}"' for phrase in phrases] + [f'"{prefix}"*' for prefix in prefixes])
