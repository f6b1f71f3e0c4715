"""The rows of the document list, asked for in ways that an index can answer."""

from functools import reduce
from operator import or_
from typing import Any

from django.contrib.admin.views.main import ORDER_VAR, ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from corpora import search
from corpora.admin.lists import corpora_in_view
from corpora.admin.states import State
from corpora.models import Corpus, Document, DocumentQuerySet

LONG_COLUMNS = ("text", "credit", "imported")
LONGEST_SEARCH = 500
_MOST_MERGED = 50

# These two are rare, and only an index that ends in `publish_at` finds them without a scan.
_ORDER_OF_STATE: dict[str | None, str] = {State.SCHEDULED: "publish_at", State.DRAFT: "-publish_at"}


def typed(words: str) -> str:
    return words.replace("\0", "").strip()[:LONGEST_SEARCH]


def found_by(documents: DocumentQuerySet, words: str) -> DocumentQuerySet:
    """Those that hold every word, and the one whose id it is."""
    found, named = search.matching(documents, words), documents.filter(external_id=words)
    return found | named if named.exists() else found


class DocumentList(ChangeList):
    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet:
        return _for_listing(super().get_queryset(request, exclude_parameters))

    def get_ordering(self, request: HttpRequest, queryset: QuerySet) -> list[Any]:
        """By one column, and ties in the same direction, as its index has them."""
        column = str(super().get_ordering(request, queryset)[0])
        if ORDER_VAR not in self.params:
            column = _ORDER_OF_STATE.get(request.GET.get("state"), column)
        return list(dict.fromkeys([column, "-pk" if column.startswith("-") else "pk"]))

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        start = (self.page_num - 1) * self.list_per_page if self.multi_page else 0
        stop, words = start + self.list_per_page, typed(self.query)
        if words and ORDER_VAR not in self.params:
            self.result_list = self._closest_titles_first(words, start, stop)
        elif not words and 1 < len(corpora := corpora_in_view(request)) <= _MOST_MERGED:
            self.result_list = self._heads_of(corpora, stop)[start:stop]

    def _closest_titles_first(self, words: str, start: int, stop: int) -> list[Document]:
        """Ordering by that in SQL would sort every match."""
        named = self.root_queryset.filter(external_id=words)
        first = [*(self.queryset & named)] if named.exists() else []
        first = list(dict.fromkeys([*first, *search.titled(self.queryset, words)[: self.list_per_page]]))
        others = self.queryset.exclude(pk__in=[document.pk for document in first])
        return [*first[start:stop], *others[max(start - len(first), 0) : max(stop - len(first), 0)]]

    def _heads_of(self, corpora: list[Corpus], length: int) -> QuerySet:
        """The first rows of each corpus, in the list's order. An index orders one corpus at a time."""
        heads = [Q(pk__in=self.queryset.filter(corpus=corpus).values("pk")[:length]) for corpus in corpora]
        return _for_listing(Document.objects.filter(reduce(or_, heads))).order_by(
            *self.queryset.query.order_by
        )


def _for_listing(documents: QuerySet) -> QuerySet:
    # Joined, the corpus would be the outer loop of the query, and its documents would all be sorted.
    return documents.select_related(None).defer(*LONG_COLUMNS).prefetch_related("corpus")
