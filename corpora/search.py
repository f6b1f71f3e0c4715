"""Finding documents through the database's own full-text index.

`SearchEntry` holds each document's tokens, and SQLite indexes them with FTS5. Postgres keeps too few
positions for phrases in a long text: its GIN index finds the entries that hold every token, and `strpos`
checks their order.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from django.db import connection
from django.db.models import Case, QuerySet, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Length

from corpora.models import Corpus, Document, DocumentQuerySet
from corpora.text import keywords, markup
from corpora.text.keywords import Piece, Query

Column = Literal["title", "body"]  # The body holds the title's tokens too.
Sql = tuple[str, list[Any]]

MOST_HITS = 1000
_SNIPPET_SOURCE_LENGTH = 100_000


class Hit(NamedTuple):
    document: Document
    title: list[Piece]
    snippet: list[Piece]


@dataclass
class Results:
    """A sequence of hits for a `Paginator`. Only the page that is asked for is loaded."""

    documents: DocumentQuerySet
    text: str

    def __len__(self) -> int:
        return len(self._ids)

    @property
    def is_cut_short(self) -> bool:
        return len(self) == MOST_HITS

    def __getitem__(self, page: slice) -> list[Hit]:
        """Matches in the title first, then the rest by how much they say of the words."""
        if not self._ids:
            return []
        query = Query.parse(self.text)
        start, stop, _step = page.indices(len(self))
        in_title = _by_title(self.documents, self.text, _matches("title", query.phrases()))
        ids = list(in_title.values_list("pk", flat=True)[:stop])
        if len(ids) < stop:  # A common word, which is slow to rank, fills its first pages with titles.
            ids = list(dict.fromkeys(ids + _ranked(self.documents, query.phrases(), self._ids)))
        found = self.documents.in_bulk(ids[start:stop])
        return [_hit(found[pk], query) for pk in ids[start:stop] if pk in found]

    @cached_property
    def _ids(self) -> list[int]:
        phrases = Query.parse(self.text).phrases()
        return _column(*_candidates(self.documents, phrases)) if phrases else []


def search(corpus: Corpus, text: str) -> Results:
    """The public documents that hold every word of `text`, best first."""
    return Results(corpus.documents.public(), text)


def suggest(corpus: Corpus, text: str, limit: int = 10) -> list[Document]:
    """Public documents whose title holds what has been typed so far, those that start with it first."""
    return list(titled(corpus.documents.public(), text).defer("text", "credit")[:limit])


def titled(documents: DocumentQuerySet, text: str) -> QuerySet[Document]:
    """Those of `documents` whose title holds `text`, which may end in mid-word."""
    query = Query.parse(text)
    if not query.phrases():
        return documents.none()
    return _by_title(
        documents, text, _matches("title", Query(query.runs, []).phrases(), prefixes=query.words)
    )


def matching(documents: DocumentQuerySet, text: str) -> DocumentQuerySet:
    """Those of `documents`, public or not, that hold every word of `text`. Unranked, for admin lists."""
    phrases = Query.parse(text).phrases()
    return documents.filter(pk__in=RawSQL(*_matches("body", phrases))) if phrases else documents.none()


def _hit(document: Document, query: Query) -> Hit:
    text = markup.plain(document.text[:_SNIPPET_SOURCE_LENGTH])
    return Hit(document, query.highlight(document.title), query.snippet(text))


def _by_title(documents: DocumentQuerySet, text: str, matches: Sql) -> QuerySet[Document]:
    starts = When(search_entry__key__startswith=keywords.title_key(text), then=0)
    return documents.filter(pk__in=RawSQL(*matches)).order_by(Case(starts, default=1), Length("title"), "pk")


def _matches(column: Column, phrases: list[str], prefixes: list[str] | None = None) -> Sql:
    """SQL for the ids of the matching entries. Tokens are letters and digits, so they need no escaping."""
    prefixes = prefixes or []
    if connection.vendor == "sqlite":
        terms = [f'"{phrase}"' for phrase in phrases] + [f'"{prefix}"*' for prefix in prefixes]
        table = f"corpora_search_{column}"
        return f"SELECT rowid FROM {table} WHERE {table} MATCH %s", [" ".join(terms)]
    terms = [f"'{token}'" for phrase in phrases for token in phrase.split()] + [f"'{p}':*" for p in prefixes]
    ordered = [f" {phrase} " for phrase in phrases if " " in phrase]
    sql = f"SELECT document_id FROM corpora_searchentry WHERE {column}_tokens @@ %s::tsquery"
    return sql + f" AND strpos({column}, %s) > 0" * len(ordered), [" & ".join(terms), *ordered]


def _candidates(documents: DocumentQuerySet, phrases: list[str]) -> Sql:
    """SQL for the ids of at most `MOST_HITS` matches among `documents`, so that a common word stays quick."""
    matches, parameters = _matches("body", phrases)
    entry = (
        "corpora_search_body.rowid" if connection.vendor == "sqlite" else "corpora_searchentry.document_id"
    )
    visible, visible_parameters = documents.filter(pk=RawSQL(entry, [])).values("pk").query.sql_with_params()
    return f"{matches} AND EXISTS ({visible}) LIMIT {MOST_HITS}", [*parameters, *visible_parameters]


def _ranked(documents: DocumentQuerySet, phrases: list[str], ids: list[int]) -> list[int]:
    """The candidates `ids`, best first."""
    if connection.vendor == "sqlite":  # FTS5 ranks only within a query that matches.
        candidates, parameters = _candidates(documents, phrases)
        scored = candidates.replace("SELECT rowid", "SELECT rowid AS id, rank AS rarity", 1)
        return _column(f"SELECT id FROM ({scored}) ORDER BY rarity, id", parameters)
    # BM25's saturating term frequency, with a typical entry taken to be 5,000 bytes.
    count = "(octet_length(body) - octet_length(replace(body, %s, ''))) / octet_length(%s)::float"
    rarity = " + ".join(
        [f"(0.25 + 0.75 * octet_length(body) / 5000) / greatest({count}, 0.1)"] * len(phrases)
    )
    sql = "SELECT document_id FROM corpora_searchentry WHERE document_id = ANY(%s)"
    scoring = [f" {phrase} " for phrase in phrases for _ in range(2)]
    return _column(f"{sql} ORDER BY {rarity}, 1", [ids, *scoring])


def _column(sql: str, parameters: list[Any]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [value for (value,) in cursor.fetchall()]
