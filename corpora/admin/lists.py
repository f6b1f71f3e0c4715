from collections import Counter
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from corpora.admin.states import State, tally
from corpora.models import Corpus
from storysite.jobs.scoping import Scoped

CORPUS = "corpus"
LISTED_CATEGORIES = 40


def corpora_in_view(request: HttpRequest) -> list[Corpus]:
    """The user's corpora, or the one of them that a list is filtered to."""
    return _own(request, request.GET.get(CORPUS))


def _own(request: HttpRequest, key: str | None) -> list[Corpus]:
    own = list(Corpus.objects.editable_by(request.user).select_related("subject"))
    return [corpus for corpus in own if str(corpus.pk) == key] or own


def categories(corpora: list[Corpus]) -> list[str]:
    """The largest first."""
    sizes = sum((tally(corpus).categories for corpus in corpora), Counter())
    return [name for name, _size in sizes.most_common(LISTED_CATEGORIES)]


def tabs(request: HttpRequest, corpus: Corpus) -> Any:
    return admin.site.get_model_admin(Corpus).tabs(request, corpus)  # type: ignore[attr-defined]


class CorpusFilter(admin.SimpleListFilter):
    title = _("corpus")
    parameter_name = CORPUS

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.path = model_admin.owner_path
        return [(str(corpus.pk), corpus.name) for corpus in model_admin.owners(request)]

    def has_output(self) -> bool:
        """Django applies only a filter that it shows."""
        return len(self.lookup_choices) > 1 or self.value() not in (None, *dict(self.lookup_choices))

    def queryset(self, request: HttpRequest, rows: QuerySet) -> QuerySet:
        """A corpus that is gone matches nothing, or an action on all of it would fall on the others."""
        if self.value() in dict(self.lookup_choices):
            return rows.filter(**{self.path: self.value()})
        return rows.none() if self.value() else rows


class CorpusList(Scoped, admin.ModelAdmin):
    """A list of what corpora hold. While it shows one corpus, it has that corpus's name and tabs."""

    owner_path = "corpus"
    list_filter: ClassVar[list[Any]] = [CorpusFilter]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context: dict[str, Any] = {"title": capfirst(self.opts.verbose_name_plural)}
        if len(corpora := corpora_in_view(request)) == 1:
            context = {"title": corpora[0].name, "corpus": corpora[0], "tabs": tabs(request, corpora[0])}
        return super().changelist_view(request, context)

    def get_list_display(self, request: HttpRequest) -> Any:
        is_one = len(corpora_in_view(request)) == 1
        return [column for column in self.list_display if not (is_one and column == "corpus")]

    def corpus_to_add_to(self, request: HttpRequest) -> Corpus | None:
        """The one whose list the editor came from, or their only one."""
        asked = request.GET.get(CORPUS) or QueryDict(request.GET.get("_changelist_filters")).get(CORPUS)
        corpora = _own(request, asked)
        return corpora[0] if len(corpora) == 1 else None

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return super().get_changeform_initial_data(request) | {"corpus": self.corpus_to_add_to(request)}


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        return State.choices

    def queryset(self, request: HttpRequest, documents: Any) -> QuerySet:
        return State(self.value() or "").among(documents) if self.value() in State.values else documents


class CategoryFilter(admin.SimpleListFilter):
    title = _("category")
    parameter_name = "category"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        names = dict.fromkeys([*categories(corpora_in_view(request)), self.value() or ""])
        return [(name, name) for name in names if name]

    def queryset(self, request: HttpRequest, documents: QuerySet) -> QuerySet:
        return documents.filter(category=self.value()) if self.value() else documents
