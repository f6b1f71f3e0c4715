"""An editor's file or site, from upload through preview to import. `corpora.uploading` does the work."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, ClassVar
from uuid import uuid4

from django.conf import settings
from django.core.validators import URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.models.documents import Corpus
from corpora.outcomes import Atomic, Outcome
from corpora.readers.files import documents
from corpora.readers.source import Entries
from storysite.jobs.models import Job

VISIBILITY_FIELDS = {
    "published": _("published (blank means yes)"),
    "status": _("published (blank means no)"),
    "draft": _("draft"),
    "password": _("password (makes it a draft)"),
}


def random_name(upload: "Upload", name: str) -> str:
    return f"{upload._meta.model_name}/{uuid4().hex}"


class Upload(models.Model):
    """A subclass adds a foreign key to what it fills, and says how entries are stored there."""

    target_field: ClassVar[str]  # That foreign key. Its model has `name` and `is_public`.
    mappable_fields: ClassVar[
        dict[str, Any]
    ]  # The record's fields that a column may be read as, with labels.

    class Refresh(models.IntegerChoices):
        NEVER = 0, _("never")
        HOURLY = 1, _("every hour")
        DAILY = 24, _("every day")
        WEEKLY = 168, _("every week")

    name = models.CharField(_("source"), max_length=2000, editable=False)
    file = models.FileField(_("file"), upload_to=random_name, blank=True, max_length=255)
    address = models.CharField(
        _("or a URL"),
        max_length=2000,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text=_("A page, a feed or a sitemap."),
    )
    refresh_hours = models.PositiveSmallIntegerField(_("fetch again"), choices=Refresh, default=Refresh.NEVER)
    columns = models.JSONField(default=dict, editable=False)  # The editor's mapping.
    overwrite = models.BooleanField(default=False, editable=False)
    made_target = models.BooleanField(default=False, editable=False)
    confirmed_at = models.DateTimeField(_("confirmed"), null=True, editable=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", editable=False)
    report = models.JSONField(default=dict, editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        editable=False,
        verbose_name=_("by"),
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def target(self) -> Any:
        return getattr(self, self.target_field)

    @property
    def subject_key(self) -> str:
        """Whose jobs this upload's jobs are."""
        return self.target.subject_id

    def store(self, entries: Entries, *, dry_run: bool, atomic: Atomic) -> Iterator[Outcome]:
        """Import `entries`, writing only inside `atomic()`. It must be safe to run again."""
        raise NotImplementedError

    @property
    def is_working(self) -> bool:
        return bool(self.job and self.job.state in (Job.State.QUEUED, Job.State.RUNNING))

    @property
    def is_done(self) -> bool:
        return bool(self.job and self.job.state == Job.State.DONE)

    @property
    def is_due(self) -> bool:
        if not (self.address and self.confirmed_at and self.refresh_hours) or self.is_working:
            return False
        return not self.job or timezone.now() - self.job.created_at >= timedelta(hours=self.refresh_hours)

    @property
    def status(self) -> Any:
        if self.is_working:
            return _("importing") if self.confirmed_at else _("reading")
        if self.is_done:
            return _("imported") if self.confirmed_at else _("waiting for confirmation")
        return _("stopped")


class DocumentUpload(Upload):
    target_field = "corpus"
    mappable_fields = {
        "id": _("id"),
        "title": _("title"),
        "text": _("text"),
        "url": _("source URL"),
        "date": _("date"),
        "category": _("category"),
        "credit": _("credit"),
        "publish_at": _("publish at"),
        **VISIBILITY_FIELDS,
    }

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="uploads", verbose_name=_("corpus"))

    class Meta(Upload.Meta):
        verbose_name = _("document import")
        verbose_name_plural = _("document imports")

    def store(self, entries: Entries, *, dry_run: bool, atomic: Atomic) -> Iterator[Outcome]:
        from corpora.importing import import_documents  # It imports these models.

        records = documents(entries)
        return import_documents(
            self.corpus, records, dry_run=dry_run, overwrite=self.overwrite, atomic=atomic
        )
