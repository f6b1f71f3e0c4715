from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE
from django.contrib.admin.views.main import ChangeList
from django.db.models import Field, QuerySet, URLField
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpora import deleting, search
from corpora.admin.changelist import DocumentList, typed
from corpora.admin.forms import CategoryForm, CategoryInput, DocumentForm, ScheduleForm
from corpora.admin.lists import CategoryFilter, CorpusList, StateFilter, categories, corpora_in_view, tabs
from corpora.admin.states import State
from corpora.models import Document, DocumentQuerySet
from storysite.jobs.health import badge
from storysite.jobs.listing import BigTableAdmin

_MOST_OFFERED = 200
_TONES = {State.PUBLISHED: "good", State.SCHEDULED: "waiting", State.DRAFT: "plain"}


@admin.register(Document)
class DocumentAdmin(CorpusList, BigTableAdmin):
    form = DocumentForm
    list_display = ["heading", "state", "corpus", "category", "date", "updated_at"]
    list_filter = [*CorpusList.list_filter, StateFilter, CategoryFilter]
    sortable_by = ["heading", "date", "updated_at"]
    ordering = ["-pk"]
    search_fields = ["title"]  # Shows the box; `DocumentList` does the work.
    search_help_text = _("Words of the title or the text, or a whole id.")
    actions = ["publish", "schedule", "withdraw", "categorise", "delete_selected"]
    view_on_site = False  # A tab does, while it is public.
    deletion_notice = _(
        "Pins, blocks, stories' chapters and personas' utterances that rest on a document go with it. "
        "To hide a document and keep them, withdraw it."
    )
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    fieldsets = [
        (None, {"fields": ["corpus", "title", "text", "opened"]}),
        (_("Publishing"), {"fields": ["published", "publish_at"]}),
        (_("Details"), {"fields": ["category", "date", "url", "credit", "external_id"]}),
    ]

    # The list

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[ChangeList]:
        return DocumentList

    @admin.display(description=_("title"), ordering="title")
    def heading(self, document: Document) -> str:
        return str(document)

    @admin.display(description=_("state"))
    def state(self, document: Document) -> str:
        state = State.of(document)
        shown = badge(_TONES[state], str(state.label))
        if state == State.SCHEDULED:
            when = date_format(timezone.localtime(document.publish_at), "SHORT_DATETIME_FORMAT")
            return format_html("{} {}", shown, when)
        if state == State.PUBLISHED and not document.corpus.is_public:
            return format_html("{} {}", shown, gettext("(corpus hidden)"))
        return shown

    def get_search_results(self, request: HttpRequest, documents: Any, words: str) -> tuple[QuerySet, bool]:
        """For the pickers of other forms."""
        if request.resolver_match and request.resolver_match.url_name == "autocomplete":
            documents = documents.filter(corpus__in=corpora_in_view(request)).brief()
            if words := typed(words):
                documents = search.titled(documents, words, _MOST_OFFERED)
        return documents, False

    # Bulk actions

    @admin.action(description=_("Publish now"), permissions=["change"])
    def publish(self, request: HttpRequest, documents: DocumentQuerySet) -> None:
        self.announce(request, documents, gettext("Published"), CHANGE)
        hidden = documents.exclude(pk__in=documents.released().values("pk"))
        hidden.update(published=True, publish_at=None)

    @admin.action(description=_("Schedule…"), permissions=["change"])
    def schedule(self, request: HttpRequest, documents: DocumentQuerySet) -> HttpResponse | None:
        form = ScheduleForm(request.POST if "post" in request.POST else None)
        if not form.is_valid():
            return self.confirmation(request, documents, gettext("Schedule"), form=form)
        self.announce(request, documents, gettext("Scheduled"), CHANGE)
        documents.update(published=True, **form.cleaned_data)
        return None

    @admin.action(description=_("Withdraw to draft"), permissions=["change"])
    def withdraw(self, request: HttpRequest, documents: DocumentQuerySet) -> None:
        self.announce(request, documents, gettext("Withdrawn"), CHANGE)
        documents.filter(published=True).update(published=False)

    @admin.action(description=_("Set the category…"), permissions=["change"])
    def categorise(self, request: HttpRequest, documents: DocumentQuerySet) -> HttpResponse | None:
        form = CategoryForm(request.POST if "post" in request.POST else None)
        if not form.is_valid():
            form.fields["category"].widget = CategoryInput(categories(corpora_in_view(request)))
            return self.confirmation(request, documents, gettext("Set the category"), form=form)
        self.announce(request, documents, gettext("Category set"), CHANGE)
        documents.update(**form.cleaned_data)
        return None

    def delete_queryset(self, request: HttpRequest, documents: Any) -> None:
        if not deleting.delete_documents(documents):
            messages.info(
                request,
                gettext("They are off the site, and show as drafts until the worker has removed them."),
            )

    # One document

    def get_readonly_fields(self, request: HttpRequest, obj: Document | None = None) -> list[Any]:
        """Logs, pins and stories know a document by its corpus and id."""
        return ["corpus", "external_id"] if obj else []

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "category":
            options["widget"] = CategoryInput(categories(corpora_in_view(request)))
        return super().formfield_for_dbfield(db_field, request, **options)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **options: Any) -> Any:
        if edited := options.get("obj"):  # A form that was refused has left its values in this one.
            context |= self.context_of(request, Document.objects.get(pk=edited.pk))
        return super().render_change_form(request, context, *args, **options)

    def context_of(self, request: HttpRequest, document: Document) -> dict[str, Any]:
        return {
            "title": str(document),
            "subtitle": None,
            "saved": document,
            "state": self.state(document),
            "is_public": document.corpus.is_public and State.of(document) == State.PUBLISHED,
            "tabs": tabs(request, document.corpus),
        }
