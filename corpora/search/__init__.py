"""Finding documents through the database's own indexes, which `sqlite` and `postgres` know how to ask."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db import connection
from django.db.models import Case, QuerySet, When
from django.db.models.expressions import RawSQL

from corpora.models import Corpus, Document, DocumentQuerySet
from corpora.search import postgres, sqlite
from corpora.search.sql import Sql, TitleQuery, holds, sql
from corpora.text import indexing, markup
from corpora.text.keywords import Keywords, Piece, title_key

MOST_HITS = 1000
_SNIPPET_SOURCE_LENGTH = 100_000

_index = sqlite if connection.vendor == "sqlite" else postgres
expect_many, settle = _index.expect_many, _index.settle  # Before each batch of an import, and after the last.


class Hit(NamedTuple):
    document: Document
    title: list[Piece]
    snippet: list[Piece]


@dataclass
class Results:
    """Those of `documents` that hold every word of `text`, for a `Paginator`. It loads one page of them."""

    documents: DocumentQuerySet
    text: str

    def __len__(self) -> int:
        return len(self._ranked)

    @property
    def is_cut_short(self) -> bool:
        return len(self) == MOST_HITS

    def __getitem__(self, page: slice) -> list[Document]:
        """Matches in the title first, wherever the cut fell. Then the rest, by how much they say."""
        if not self._ranked:
            return []
        start, stop, _step = page.indices(len(self))
        in_title = _by_title(self._wanted, self.text, stop, whole_words=True).ids()
        ids = list(dict.fromkeys(in_title + self._ranked))[start:stop]
        found = self.documents.in_bulk(ids)
        return [found[pk] for pk in ids if pk in found]

    def hit(self, document: Document) -> Hit:
        text = markup.plain(document.text[:_SNIPPET_SOURCE_LENGTH])
        return Hit(document, self._query.highlight(document.title), self._query.snippet(text))

    @cached_property
    def _query(self) -> Keywords:
        return Keywords.typed(self.text)

    @cached_property
    def _wanted(self) -> Sql:
        return holds(self.documents)

    @cached_property
    def _ranked(self) -> list[int]:
        return _index.ranked(self._query, self._wanted, MOST_HITS).ids() if self._query else []


def search(corpus: Corpus, text: str) -> Results:
    """The public documents that hold every word of `text`, best first."""
    return Results(corpus.documents.public(), text)


def suggest(corpus: Corpus, text: str, limit: int = 10) -> list[Document]:
    """Public documents whose title holds what has been typed so far, those that start with it first."""
    return list(titled(corpus.documents.public().brief(), text, limit))


def titled(
    documents: DocumentQuerySet, text: str, limit: int, *, whole_words: bool = False
) -> QuerySet[Document]:
    """What `suggest` gives, of any `documents` and as a query set."""
    if not Keywords.typed(text):
        return documents.none()
    starts = When(title_entry__key__startswith=title_key(text), then=0)
    found = documents.filter(
        pk__in=RawSQL(*_by_title(holds(documents), text, limit, whole_words=whole_words))
    )
    return found.order_by(Case(starts, default=1), "title_entry__length", "pk")


def matching(documents: DocumentQuerySet, text: str, newest: int | None = None) -> DocumentQuerySet:
    """Those of `documents` that hold every word of `text`: all, or only the `newest`, which is quicker."""
    if not (query := Keywords.typed(text)):
        return documents.none()
    ids = _index.newest(query, holds(documents), newest) if newest else _index.every(query)
    return documents.filter(pk__in=_listed(ids.ids()) if newest else RawSQL(*ids))


def _by_title(wanted: Sql, text: str, limit: int, *, whole_words: bool) -> Sql:
    """Titles that start with `text`, and then the others that hold it, each the shortest first."""
    typed = Keywords.typed(text)
    if whole_words:
        query = TitleQuery(indexing.phrases(typed))
    else:
        query = TitleQuery(indexing.phrases(Keywords(typed.runs, [])), indexing.prefixes(typed))
    key = title_key(text)
    starting = query._replace(phrases=[*query.phrases, indexing.opening(key)])
    starts = sql("substr(entry.key, 1, {}) = {}", len(key), key)
    # Both databases run the second half only if the first falls short.
    return sql(
        "SELECT * FROM ({}) AS starting UNION ALL SELECT * FROM ({}) AS others LIMIT {}",
        _index.shortest(starting, starts, wanted, limit),
        _index.shortest(query, sql("NOT {}", starts), wanted, limit),
        limit,
    )


def _listed(ids: list[int]) -> RawSQL | list[int]:
    """As parameters, a thousand take Django longer than the search, and SQLite limits their number."""
    return RawSQL(",".join(map(str, ids)), []) if ids else []
