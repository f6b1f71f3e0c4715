"""Django's admin site, with an index that starts from the user's own work and a page for their token."""

from typing import Any

from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext, gettext_lazy
from rest_framework.authtoken.models import Token

_FIRST_APPS = ["corpora", "stories", "personas", "interactions", "jobs"]


class Site(admin.AdminSite):
    site_header = site_title = "storysite"
    index_title = gettext_lazy("Your work")
    index_template = "admin/overview.html"

    def get_urls(self) -> list[Any]:
        stock = [url for url in super().get_urls() if getattr(url, "name", "") != "view_on_site"]
        return [
            path("token/", self.admin_view(self.token), name="token"),
            path(
                "r/<int:content_type_id>/<path:object_id>/",
                self.admin_view(self.view_on_site),
                name="view_on_site",
            ),
            *stock,
        ]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        places = {label: place for place, label in enumerate(_FIRST_APPS)}
        apps = super().get_app_list(request, app_label)
        return sorted(apps, key=lambda app: places.get(app["app_label"], len(places)))

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        listed = (model["model"] for app in self.get_app_list(request) for model in app["models"])
        admins: list[Any] = [self.get_model_admin(model) for model in listed]
        cards = [card for each in admins if hasattr(each, "cards") for card in each.cards(request)]
        return super().index(request, {"cards": cards})

    def view_on_site(self, request: HttpRequest, content_type_id: int, object_id: str) -> HttpResponse:
        """Django's own gives any staff member any row's address, with its draft title or its secret."""
        model = get_object_or_404(ContentType, pk=content_type_id).model_class()
        if model and self.is_registered(model) and hasattr(model, "get_absolute_url"):
            model_admin = self.get_model_admin(model)
            row = model_admin.get_object(request, object_id)
            if row and model_admin.has_view_permission(request, row):
                return redirect(row)
        raise Http404

    def token(self, request: HttpRequest) -> HttpResponse:
        """The user's own API token. It is shown once, when it is made."""
        own, key = Token.objects.filter(user=request.user.pk), ""
        if request.method == "POST":
            with transaction.atomic():
                own.delete()
                if "revoke" not in request.POST:
                    key = own.create(user=request.user).key  # type: ignore[misc]
        context = {"title": gettext("API token"), "token": own.first(), "key": key}
        return render(request, "admin/token.html", self.each_context(request) | context)
