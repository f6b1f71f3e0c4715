"""A corpus's or cast's own place in admin: its card on the index, its tabs and its health page."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from storysite.jobs import training
from storysite.jobs.models import Heartbeat, Job, Subject
from storysite.jobs.reports import side_by_side
from storysite.jobs.scoping import TrainableAdmin
from storysite.jobs.subjects import Trainable

CARDS = 12
RUNS = 8


class Link(NamedTuple):
    label: str
    url: str


def badge(tone: str, label: str) -> str:
    """`tone` is good, waiting, bad or plain."""
    return format_html('<span class="badge {}">{}</span>', tone, label)


def model_state(subject: Subject) -> str:
    latest = subject.jobs.trainings().values_list("state", flat=True).first()
    if latest == Job.State.RUNNING:
        return badge("waiting", _("Training now"))
    if subject.rolled_back:
        return badge("waiting", _("Rolled back"))
    if subject.live_id and not subject.stale_since:
        return badge("good", _("Model is current"))
    if latest == Job.State.FAILED:
        return badge("bad", _("Training failed"))
    return badge("waiting", _("Waiting to retrain") if subject.live_id else _("No model yet"))


def row_to_view(model_admin: admin.ModelAdmin, request: HttpRequest, object_id: str) -> Any:
    """For a page of one row that admin does not have by itself."""
    if not model_admin.has_view_permission(request):
        raise PermissionDenied
    if (row := model_admin.get_object(request, object_id)) is None:
        raise Http404
    return row


class HealthAdmin(TrainableAdmin):
    """A subclass adds to `tabs`, `notes`, `findings` and `headline_figures`."""

    health_template = "admin/jobs/health.html"
    list_select_related = ["subject"]
    view_on_site = False  # A tab does, while it is public.

    def tabs(self, request: HttpRequest, trainable: Any) -> list[Link]:
        links = [
            Link(_("Settings"), self._url("change", trainable)),
            Link(_("Health"), self._url("health", trainable)),
        ]
        return links + [Link(_("Public page"), trainable.get_absolute_url())] * trainable.is_public

    def notes(self, request: HttpRequest, trainable: Any) -> list[Link]:
        """What its card says that it holds."""
        return []

    def findings(self, request: HttpRequest, trainable: Any) -> dict[str, Any]:
        """More context for `health_template`."""
        return {}

    def headline_figures(self, report: dict[str, Any]) -> dict[str, Any]:
        """The figures of a report that editors compare versions by."""
        return report

    def cards(self, request: HttpRequest) -> Iterator[dict[str, Any]]:
        if self.has_view_permission(request):
            for trainable in self.get_queryset(request).select_related("subject")[:CARDS]:
                yield {
                    "kind": self.opts.verbose_name,
                    "name": trainable.name,
                    "badges": [self.visibility(trainable), self.health(trainable)],
                    "notes": self.notes(request, trainable),
                    "links": self.tabs(request, trainable),
                }

    @admin.display(description=gettext_lazy("visibility"), ordering="is_public")
    def visibility(self, trainable: Trainable) -> str:
        return badge("good", _("Public")) if trainable.is_public else badge("plain", _("Hidden"))

    @admin.display(description=gettext_lazy("Health"))
    def health(self, trainable: Trainable) -> str:
        return format_html(
            '<a href="{}">{}</a>', self._url("health", trainable), model_state(trainable.subject)
        )

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **options: Any) -> Any:
        if trainable := options.get("obj"):
            context |= {"title": trainable.name, "subtitle": None, "tabs": self.tabs(request, trainable)}
        return super().render_change_form(request, context, *args, **options)

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_health"
        health = path("<path:object_id>/health/", self.admin_site.admin_view(self.health_view), name=name)
        return [health, *super().get_urls()]

    def health_view(self, request: HttpRequest, object_id: str) -> HttpResponse:
        trainable = row_to_view(self, request, object_id)
        may_change = self.has_change_permission(request, trainable)
        if request.method == "POST":
            if not may_change:
                raise PermissionDenied
            self._retrain_or_roll_back(request, trainable)
            return redirect(request.path)
        subject, beats = trainable.subject, Heartbeat.objects.in_bulk()
        versions = list(subject.versions.all())
        context = {
            "title": trainable.name,
            "opts": self.opts,
            "tabs": self.tabs(request, trainable),
            "may_change": may_change,
            "subject": subject,
            "state": model_state(subject),
            "processes": [
                (_("Worker"), beats.get(Heartbeat.WORKER)),
                (_("Scheduler"), beats.get(Heartbeat.SCHEDULER)),
            ],
            "runs": subject.jobs.trainings()[:RUNS],
            "versions": versions,
            "figures": side_by_side(self.headline_figures(version.report) for version in versions),
        }
        if request.headers.get("HX-Target") != "training":  # That part of the page polls by itself.
            context |= self.findings(request, trainable)
        return render(request, self.health_template, self.admin_site.each_context(request) | context)

    def _retrain_or_roll_back(self, request: HttpRequest, trainable: Trainable) -> None:
        sound = {str(version.pk): version for version in trainable.subject.versions.filter(damaged=False)}
        if "version" not in request.POST:
            training.retrain(trainable.subject_id)
            done = _("Retraining was asked for.")
        elif version := sound.get(request.POST["version"]):
            training.roll_back(version)
            done = _("Version %(number)s serves until the next edit or retraining.") % {"number": version.pk}
        else:
            messages.error(request, _("That version is no longer kept."))
            return
        self.log_change(request, trainable, done)
        messages.success(request, done)

    def _url(self, page: str, trainable: Trainable) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{page}", args=[trainable.pk])
