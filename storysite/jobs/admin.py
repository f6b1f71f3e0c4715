"""The jobs that an editor may watch: those of their own corpora and casts."""

from django.apps import apps
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from storysite.jobs.models import Job
from storysite.jobs.subjects import Trainable


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    list_display = ["subject_key", "kind", "state", "took", "error_start", "progress", "started_at"]
    list_filter = ["state", "kind"]
    fields = [
        "kind",
        "subject_key",
        "state",
        "progress",
        "attempts",
        "created_at",
        "started_at",
        "took",
        "error",
    ]
    search_fields = ["subject__key"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        jobs = super().get_queryset(request)
        if request.user.is_superuser:
            return jobs
        theirs = Q()
        for model in apps.get_models():
            if issubclass(model, Trainable):
                editable = model._default_manager.editable_by(request.user)  # type: ignore[attr-defined]
                theirs |= Q(subject__in=editable.values("subject"))
        return jobs.filter(theirs)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return False

    @admin.display(description=_("subject"), ordering="subject")
    def subject_key(self, job: Job) -> str:
        return job.subject_id

    @admin.display(description=_("progress"))
    def progress(self, job: Job) -> str:
        if job.state != Job.State.RUNNING:
            return ""
        bar = '<label>{} <progress value="{}" max="{}"></progress></label>'
        return format_html(bar, job.stage, job.done, job.total or 1)

    @admin.display(description=_("duration"))
    def took(self, job: Job) -> str:
        return f"{job.duration.total_seconds():.1f} s" if job.duration else ""

    @admin.display(description=_("error"))
    def error_start(self, job: Job) -> str:
        return Truncator(job.error).chars(120)
