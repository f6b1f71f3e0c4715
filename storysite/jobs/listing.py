"""Admin lists and deletions that do not slow down as a table grows."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.models import DELETION, LogEntry
from django.contrib.admin.options import get_content_type_for_model
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy

COUNTED = 1000
NAMED = 10


class MoreThan(int):
    """A count that stopped early. It is one over what it shows, so that there is a next page."""

    def __str__(self) -> str:
        return f"{self - 1:,}+"


class NearSightedPaginator(Paginator):
    """Counts only as far as `COUNTED` rows past the start of the page that is asked for."""

    asked_for = 1

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        limit = (self.asked_for - 1) * self.per_page + COUNTED
        found = rows.order_by().values("pk")[: limit + 1].count()
        return MoreThan(found) if found > limit else found


class BigTableAdmin(admin.ModelAdmin):
    """A list never counts all that matches, and a confirmation never loads it, as Django's would."""

    list_per_page = list_max_show_all = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions: Any = ["delete_selected"]
    deletion_notice: Any = ""  # Says what goes with a deleted row.

    def get_paginator(self, request: HttpRequest, *args: Any, **options: Any) -> Paginator:
        paginator = NearSightedPaginator(*args, **options)
        page = request.GET.get("p") or request.GET.get("page", "")  # Autocomplete names it in full.
        if page.isdecimal() and len(page) < 10:
            paginator.asked_for = max(int(page), 1)
        return paginator

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """For one row. Nothing that cascades is named: it may be a visitor's, and private."""
        return (
            [*map(str, objs), *filter(None, [self.deletion_notice])],
            {self.opts.verbose_name: 1},
            set(),
            [],
        )

    @admin.action(description=gettext_lazy("Delete…"), permissions=["delete"])
    def delete_selected(self, request: HttpRequest, rows: QuerySet) -> HttpResponse | None:
        if "post" not in request.POST:
            notice = [gettext("This cannot be undone."), self.deletion_notice]
            return self.confirmation(request, rows, gettext("Delete"), notice=notice, is_grave=True)
        self.announce(request, rows, gettext("Deleted"), DELETION)
        self.delete_queryset(request, rows)
        return None

    def confirmation(self, request: HttpRequest, rows: QuerySet, verb: str, **context: Any) -> HttpResponse:
        """A page that runs the same action again, with `post` and the fields of any `form`."""
        form = context.setdefault("form", forms.Form())
        context |= {
            "title": verb,
            "opts": self.opts,
            "media": self.media + form.media,
            "count": f"{(count := rows.count()):,}",
            "named": (rows.order_by() if count > COUNTED else rows)[:NAMED],
            "has_more": count > NAMED,
            "repeated": [
                (name, value)
                for name in ("action", "select_across", ACTION_CHECKBOX_NAME)
                for value in request.POST.getlist(name)
            ],
        }
        return render(
            request, "admin/jobs/confirmation.html", self.admin_site.each_context(request) | context
        )

    def announce(self, request: HttpRequest, rows: QuerySet, done: str, flag: int) -> None:
        """Before a bulk action: tell the user, and note it in each row's history, or once for very many."""
        count = rows.count()
        amount = gettext("%(name)s: %(count)s") % {
            "name": self.opts.verbose_name_plural,
            "count": f"{count:,}",
        }
        if count <= COUNTED:
            LogEntry.objects.log_actions(request.user.pk, rows, flag, done)  # type: ignore[arg-type]
        else:
            LogEntry.objects.create(
                user=request.user,  # type: ignore[misc]
                content_type=get_content_type_for_model(self.model),
                object_repr=amount,
                action_flag=flag,
                change_message=done,
            )
        self.message_user(request, f"{done} ({amount})")
