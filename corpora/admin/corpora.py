from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminTextareaWidget
from django.db.models import Model, TextField
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpora import deleting
from corpora.admin.lists import CORPUS
from corpora.admin.states import tally
from corpora.models import Corpus, Document, DocumentUpload
from storysite.jobs.health import HealthAdmin, Link
from storysite.jobs.listing import BigTableAdmin


def list_url(model: type[Model], corpus: Corpus, **filters: str) -> str:
    address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return f"{address}?{urlencode({CORPUS: str(corpus.pk), **filters})}"


@admin.register(Corpus)
class CorpusAdmin(HealthAdmin, BigTableAdmin):
    list_display = ["name", "visibility", "holds", "health", "language"]
    search_fields = ["name", "slug"]
    actions = None
    formfield_overrides = {TextField: {"widget": AdminTextareaWidget({"rows": 4})}}
    deletion_notice = _("All of its documents, imports, models and stories, visitors' stories too.")
    fieldsets = [
        (None, {"fields": ["name", "slug", "description", "language", "is_public", "editors"]}),
        (_("Vocabulary"), {"fields": ["stop_words", "compound_terms"]}),
    ]

    def lists(self) -> list[tuple[str, type[Model]]]:
        """The admin lists that have a tab."""
        return [(gettext("Documents"), Document), (gettext("Imports"), DocumentUpload)]

    def tabs(self, request: HttpRequest, corpus: Corpus) -> list[Link]:
        lists = [
            Link(label, list_url(model, corpus))
            for label, model in self.lists()
            if self.admin_site.get_model_admin(model).has_view_permission(request)
        ]
        return lists + super().tabs(request, corpus)

    def notes(self, request: HttpRequest, corpus: Corpus) -> list[Link]:
        return _sizes(corpus)

    @admin.display(description=_("documents"))
    def holds(self, corpus: Corpus) -> str:
        return format_html_join(" · ", '<a href="{1}">{0}</a>', _sizes(corpus))

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        if not deleting.delete_corpus(obj):
            messages.info(
                request,
                gettext("It is off the site, and stays in this list until the worker has emptied it."),
            )


def _sizes(corpus: Corpus) -> list[Link]:
    sizes = tally(corpus).states.items()
    return [
        Link(f"{state.label} {size:,}", list_url(Document, corpus, state=state))
        for state, size in sizes
        if size
    ]
