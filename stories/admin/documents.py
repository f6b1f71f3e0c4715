"""Beside a document in admin: its key terms, and the list that visitors get after it, to pin and block in."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AutocompleteSelect
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from corpora.admin import documents
from corpora.admin.forms import document_field
from corpora.models import Document
from stories import engine, reasons
from stories.models import Rule
from stories.pool import rank
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.interactions.models import Experiment
from storysite.jobs.health import row_to_view

KEY_TERMS = 15


class RuleForm(forms.Form):
    kind = forms.ChoiceField(choices=Rule.Kind.choices, required=False)  # None lifts the rule.

    def __init__(self, source: Document, data: Any = None) -> None:
        super().__init__(data)
        self.source = source
        self.fields["target"] = document_field(Rule.target.field, source.corpus)
        self.fields["target"].widget.attrs["data-width"] = "100%"

    def clean_target(self) -> Document:
        if self.cleaned_data["target"] == self.source:
            raise forms.ValidationError(_("Choose another document of the same corpus."))
        return self.cleaned_data["target"]

    def save(self) -> str:
        """Returns what was done, for the document's history."""
        kind, target = self.cleaned_data["kind"], self.cleaned_data["target"]
        if kind:
            return str(self.source.rules.update_or_create(target=target, defaults={"kind": kind})[0])
        self.source.rules.filter(target=target).delete()
        return gettext("Pin or block lifted: %(title)s") % {"title": target}


admin.site.unregister(Document)


@admin.register(Document)
class DocumentAdmin(documents.DocumentAdmin):
    change_form_template = "admin/stories/document.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.rule_view))
        return [path("<path:object_id>/rule/", view, name="corpora_document_rule"), *super().get_urls()]

    def context_of(self, request: HttpRequest, document: Document) -> dict[str, Any]:
        return super().context_of(request, document) | self._panel(request, document)

    @property
    def media(self) -> forms.Media:
        return super().media + AutocompleteSelect(Rule.target.field, self.admin_site).media

    def rule_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        document = row_to_view(self, request, object_id)
        if not _may_rule(request):
            raise PermissionDenied
        form, problem = RuleForm(document, request.POST), ""
        if form.is_valid():
            self.log_change(request, document, form.save())
        else:
            problem = gettext("Choose another document of the same corpus.")
        if request.headers.get("HX-Request"):  # Only the list is replaced, so unsaved edits stay in the form.
            return render(
                request, "admin/stories/offers.html", self._panel(request, document) | {"problem": problem}
            )
        if problem:
            messages.error(request, problem)
        return redirect("admin:corpora_document_change", document.pk)

    def _panel(self, request: HttpRequest, document: Document) -> dict[str, Any]:
        shelf = Shelf.of(document.corpus)
        model, settings = shelf.model, shelf.recommender
        offers = rank(shelf, Reading([document]), settings.method, settings.list_length, drift=settings.drift)
        listed = [offer.document.pk for offer in offers]
        rules = document.rules.select_related("target").only(
            "source", "kind", "target__title", "target__external_id"
        )
        return {
            "saved": document,
            "is_trained": model is not None,
            "terms": engine.key_terms(model, shelf.step(document), KEY_TERMS) if model else [],
            "offers": [(offer, reasons.sentence(offer.reason)) for offer in offers],
            "other_rules": rules.exclude(target__in=listed),
            "recommender": settings,
            "is_in_experiment": Experiment.objects.running().filter(subject=shelf.corpus.subject_id).exists(),
            "rule_form": _may_rule(request) and RuleForm(document),
        }


def _may_rule(request: HttpRequest) -> bool:
    return request.user.has_perm("stories.change_rule")
