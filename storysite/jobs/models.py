from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class SubjectQuerySet(models.QuerySet["Subject"]):
    def touch(self) -> int:
        """Note that something which these subjects' models depend on has changed."""
        now = timezone.now()
        return self.update(
            revision=F("revision") + 1,
            changed_at=now,
            stale_since=Coalesce("stale_since", now),
            rolled_back=False,
        )

    def stale(self) -> "SubjectQuerySet":
        return self.filter(stale_since__isnull=False)


class Subject(models.Model):
    """Something that has a model, known here only by a key such as `corpus:kyoto`."""

    key = models.CharField(_("key"), primary_key=True, max_length=80)
    revision = models.PositiveBigIntegerField(_("revision"), default=0)
    changed_at = models.DateTimeField(_("last change"), default=timezone.now)
    stale_since = models.DateTimeField(_("stale since"), null=True)
    rolled_back = models.BooleanField(_("rolled back"), default=False)
    live = models.OneToOneField(
        "ModelVersion", models.SET_NULL, null=True, related_name="+", verbose_name=_("live model")
    )

    objects = SubjectQuerySet.as_manager()

    class Meta:
        verbose_name = _("subject")
        verbose_name_plural = _("subjects")

    def __str__(self) -> str:
        return self.key

    @property
    def kind(self) -> str:
        return self.key.partition(":")[0]


class JobQuerySet(models.QuerySet["Job"]):
    def open(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def claimable(self) -> "JobQuerySet":
        """Waiting for a worker, or left by one that died."""
        abandoned = Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
        return self.filter(Q(state=Job.State.QUEUED) | abandoned)

    def trainings(self) -> "JobQuerySet":
        return self.filter(kind=Job.TRAINING)

    def cancel(self) -> None:
        """A worker that holds one of them loses its claim."""
        self.open().update(state=Job.State.CANCELLED, finished_at=timezone.now())


class Job(models.Model):
    """One piece of background work. `runner.enqueue` opens it, and a worker calls its handler."""

    TRAINING = "training"

    class State(models.TextChoices):
        QUEUED = "queued", _("queued")
        RUNNING = "running", _("running")
        DONE = "done", _("done")
        FAILED = "failed", _("failed")
        CANCELLED = "cancelled", _("cancelled")

    subject = models.ForeignKey(Subject, models.CASCADE, related_name="jobs", verbose_name=_("subject"))
    kind = models.CharField(_("kind"), max_length=20)
    handler = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    lease_until = models.DateTimeField(null=True)
    stage = models.CharField(_("stage"), max_length=100, blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    error = models.TextField(_("error"), blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    started_at = models.DateTimeField(_("started"), null=True)
    finished_at = models.DateTimeField(_("finished"), null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["subject"],
                condition=Q(kind="training", state__in=["queued", "running"]),
                name="one_open_training_per_subject",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} #{self.pk} ({self.subject_id})"

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None


class ModelVersion(models.Model):
    """An immutable, trained model. Its arrays are files in `path`."""

    subject = models.ForeignKey(Subject, models.CASCADE, related_name="versions", verbose_name=_("subject"))
    revision = models.PositiveBigIntegerField(_("revision"))
    folder = models.UUIDField(default=uuid4, unique=True)
    report = models.JSONField(_("report"), default=dict)
    damaged = models.BooleanField(_("damaged"), default=False)
    # When its training began: it has seen nothing that came later.
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("model version")
        verbose_name_plural = _("model versions")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"v{self.pk} ({self.subject_id})"

    @property
    def path(self) -> Path:
        return settings.STORYSITE_MODELS / self.folder.hex


class Heartbeat(models.Model):
    """When a worker, and the scheduler, last gave a sign of life."""

    WORKER = "worker"
    SCHEDULER = "scheduler"
    PATIENCE = timedelta(minutes=1)

    role = models.CharField(primary_key=True, max_length=20)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role

    @staticmethod
    def beat(role: str) -> None:
        Heartbeat(role=role, at=timezone.now()).save()

    @property
    def is_alive(self) -> bool:
        return timezone.now() - self.at < self.PATIENCE
