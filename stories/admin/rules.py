from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from corpora.admin.lists import CorpusList
from stories.models import Rule
from storysite.jobs.listing import BigTableAdmin


@admin.register(Rule)
class RuleAdmin(CorpusList, BigTableAdmin):
    """All of them in one list. They are made and changed beside the document that they follow."""

    owner_path = "source__corpus"
    list_display = ["after", "kind", "target"]
    list_display_links = None
    list_filter = [*CorpusList.list_filter, "kind"]
    sortable_by = ()
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Rule]:
        names = [f"{end}__{column}" for end in ("source", "target") for column in ("title", "external_id")]
        return super().get_queryset(request).select_related("source", "target").only("kind", *names)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("after"))
    def after(self, rule: Rule) -> str:
        address = reverse("admin:corpora_document_change", args=[rule.source_id])
        return format_html('<a href="{}">{}</a>', address, rule.source)
