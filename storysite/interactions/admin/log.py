from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import URLPattern, path
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from storysite.interactions.admin.base import ReadOnlyAdmin
from storysite.interactions.exports.delivery import download
from storysite.interactions.exports.selection import ExportForm
from storysite.interactions.models import Impression

_COLUMNS = ("created_at", "subject", "kind", "traffic", "arm", "method", "model_version")


@admin.register(Impression)
class ImpressionAdmin(ReadOnlyAdmin):
    """Shows no more than an export does: neither a visitor's id nor their words."""

    list_display = _COLUMNS
    list_filter = ["traffic", "kind"]
    list_select_related = ["arm"]
    ordering = ["-created_at"]
    sortable_by = ()
    show_full_result_count = False
    fields = (*_COLUMNS, "chain", "items_shown", "what_came_of_it")

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Admin filters on any field named in the address, which would spell out a text letter by letter."""
        return lookup.removesuffix("__exact") in self.list_filter

    def get_urls(self) -> list[URLPattern]:
        export = path("export/", self.admin_site.admin_view(self.export_view), name="interactions_export")
        return [export, *super().get_urls()]

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        if not request.user.has_perm("interactions.export_impression"):
            raise PermissionDenied
        form = ExportForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
        if form.is_valid():
            return download(form.export())
        context = {**self.admin_site.each_context(request), "opts": self.opts, "title": _("Export the log")}
        return render(request, "admin/interactions/export.html", context | {"form": form})

    @admin.display(description=_("items"))
    def items_shown(self, impression: Impression) -> str:
        rows = ((each.position, each.item, f"{each.propensity:.3g}") for each in impression.shown)
        return format_html_join("", "<div>{}. {} (p = {})</div>", rows)

    @admin.display(description=_("reactions"))
    def what_came_of_it(self, impression: Impression) -> str:
        return format_html_join(
            "", "<div>{}</div>", ((each,) for each in impression.reactions.order_by("pk"))
        )
