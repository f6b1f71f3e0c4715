from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from storysite.interactions.admin.base import ReadOnlyAdmin
from storysite.interactions.analysis import reports
from storysite.interactions.dashboard import dashboard
from storysite.interactions.models import Report


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    list_display = ["title", "subject", "simulated", "visitors", "computed_at"]
    list_select_related = ["experiment"]
    ordering = ["subject", "-pk"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        reports.open_overviews()
        return super().changelist_view(request, {"title": _("Dashboards")})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (report := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            reports.hurry(Report.objects.filter(pk=report.pk))
            self.message_user(request, _("The worker will compute the figures again. Reload in a moment."))
            return redirect(request.path)
        context = {**self.admin_site.each_context(request), "opts": self.opts, "title": self.title(report)}
        return render(request, "admin/interactions/dashboard.html", context | dashboard(report))

    @admin.display(description=_("dashboard"))
    def title(self, report: Report) -> str:
        return str(report.experiment or _("Overview of %(subject)s") % {"subject": report.subject})

    @admin.display(description=_("visitors"))
    def visitors(self, report: Report) -> int | None:
        return report.figures.get("visitors")
