"""The rows of the document list, asked for in ways that an index can answer."""

from typing import Any

from django.contrib.admin.views.main import ORDER_VAR, ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest

from corpora import search
from corpora.admin.states import State
from corpora.models import DocumentQuerySet

LONG_COLUMNS = ("text", "credit", "imported")
LONGEST_SEARCH = 500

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
        # Joined, the corpus would be the outer loop of the query, and its documents would all be sorted.
        documents = super().get_queryset(request, exclude_parameters).select_related(None)
        return documents.defer(*LONG_COLUMNS).prefetch_related("corpus")

    def get_ordering(self, request: HttpRequest, queryset: QuerySet) -> list[Any]:
        """By one column, and ties in the same direction, as its index has them."""
        column = str(super().get_ordering(request, queryset)[0])
        if ORDER_VAR not in self.params:
            column = _ORDER_OF_STATE.get(request.GET.get("state"), column)
        return list(dict.fromkeys([column, "-pk" if column.startswith("-") else "pk"]))

    def get_results(self, request: HttpRequest) -> None:
        """A search starts with the closest titles. Ordering by that in SQL would sort every match."""
        super().get_results(request)
        words, size = typed(self.query), self.list_per_page
        if not words or ORDER_VAR in self.params:
            return
        named = self.queryset.filter(external_id=words)
        first = list(dict.fromkeys([*named, *search.titled(self.queryset, words)[:size]]))
        start = (self.page_num - 1) * size if self.multi_page else 0
        stop = start + size
        others = self.queryset.exclude(pk__in=[document.pk for document in first])
        self.result_list = [
            *first[start:stop],
            *others[max(start - len(first), 0) : max(stop - len(first), 0)],
        ]
