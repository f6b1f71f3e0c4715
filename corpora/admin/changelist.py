"""The rows of the document list, asked for in ways that an index can answer."""

from functools import cached_property, reduce
from operator import or_
from typing import Any

from django.contrib.admin.views.main import ORDER_VAR, ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from corpora import search
from corpora.admin.lists import corpora_in_view
from corpora.admin.states import State
from corpora.models import Corpus, Document, DocumentQuerySet
from storysite.jobs.listing import COUNTED

LONGEST_SEARCH = 500
_MOST_MERGED = 50

# These two are rare, and only an index that ends in `publish_at` finds them without a scan.
_ORDER_OF_STATE: dict[str | None, str] = {State.SCHEDULED: "publish_at", State.DRAFT: "-publish_at"}


def typed(words: str) -> str:
    return words.replace("\0", "").strip()[:LONGEST_SEARCH]


class DocumentList(ChangeList):
    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet:
        self.words = typed(self.query)
        self.unsearched = _for_listing(super().get_queryset(request, exclude_parameters))
        return self._found() if self.words else self.unsearched

    def get_ordering(self, request: HttpRequest, queryset: QuerySet) -> list[Any]:
        """By one column, and ties in the same direction, as its index has them."""
        column = str(super().get_ordering(request, queryset)[0])
        if ORDER_VAR not in self.params:
            column = _ORDER_OF_STATE.get(request.GET.get("state"), column)
        return list(dict.fromkeys([column, "-pk" if column.startswith("-") else "pk"]))

    def get_results(self, request: HttpRequest) -> None:
        if self.words and self.queryset.query.order_by == ("-pk",):
            # No further than the paginator counts. An action asks `get_queryset` again, and gets them all.
            self.queryset = self._found(
                newest=min(max(self.page_num, 1), 10**9) * self.list_per_page + COUNTED
            )
        super().get_results(request)
        start = (self.page_num - 1) * self.list_per_page if self.multi_page else 0
        stop = start + self.list_per_page
        if self.words and ORDER_VAR not in self.params:
            self.result_list = self._closest_titles_first(start, stop)
        elif not self.words and 1 < len(corpora := corpora_in_view(request)) <= _MOST_MERGED:
            self.result_list = self._heads_of(corpora, stop)[start:stop]

    @cached_property
    def _named(self) -> list[int]:
        """The documents whose id was typed."""
        corpora = Corpus.objects.values("pk")  # The index of ids starts with the corpus.
        named = Document.objects.filter(corpus__in=corpora, external_id=self.words)
        return list(named.values_list("pk", flat=True))

    def _found(self, newest: int | None = None) -> DocumentQuerySet:
        return search.matching(self.unsearched, self.words, newest) | self.unsearched.filter(
            pk__in=self._named
        )

    def _closest_titles_first(self, start: int, stop: int) -> list[Document]:
        """Ordering by that in SQL would sort every match."""
        closest = search.titled(self.unsearched, self.words, self.list_per_page, whole_words=True)
        first = list(dict.fromkeys([*self.unsearched.filter(pk__in=self._named), *closest]))
        others = self.queryset.exclude(pk__in=[document.pk for document in first])
        return [*first[start:stop], *others[max(start - len(first), 0) : max(stop - len(first), 0)]]

    def _heads_of(self, corpora: list[Corpus], length: int) -> QuerySet:
        """The first rows of each corpus, in the list's order. An index orders one corpus at a time."""
        heads = [Q(pk__in=self.queryset.filter(corpus=corpus).values("pk")[:length]) for corpus in corpora]
        return _for_listing(Document.objects.filter(reduce(or_, heads))).order_by(
            *self.queryset.query.order_by
        )


def _for_listing(documents: Any) -> DocumentQuerySet:
    # Joined, the corpus would be the outer loop of the query, and its documents would all be sorted.
    return documents.select_related(None).brief().prefetch_related("corpus")
