import datetime
from typing import Any, NamedTuple, Self

import xxhash
from django.db import models, transaction
from django.db.models import Exists, F, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from corpora.models import Document
from corpora.text.sentences import MAX_SENTENCE_LENGTH
from personas.engine.remarks import LONGEST_TOPIC, Found, key_of
from personas.models.casts import OPINION_CHOICES, Cast, Persona
from storysite.jobs.subjects import TrainingInput, TrainingInputQuerySet


def digest_of(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode()) >> 1  # Databases' integers are signed.


class Citation(NamedTuple):
    title: str = ""
    url: str = ""
    date: datetime.date | None = None
    credit: str = ""


class Source(models.Model):
    """The essay, post or document that utterances were cut from."""

    persona = models.ForeignKey(
        Persona, models.CASCADE, related_name="sources", editable=False, db_index=False
    )
    identity = models.BigIntegerField(editable=False)
    title = models.CharField(_("title"), max_length=500, blank=True)
    url = models.URLField(_("source URL"), max_length=2000, blank=True)
    date = models.DateField(_("date"), null=True, blank=True)
    credit = models.TextField(_("credit"), blank=True)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+", editable=False)
    document_digest = models.CharField(max_length=16, editable=False)  # As it was when last cut up.

    class Meta:
        verbose_name = _("source")
        verbose_name_plural = _("sources")
        constraints = [
            models.UniqueConstraint(fields=["persona", "identity"], name="one_source_per_identity")
        ]

    def __str__(self) -> str:
        return self.title or self.url or f"#{self.pk}"


def _in_use(path: str = "") -> Q:
    """Not excluded, not a hidden persona's, and still in a public document if it came from one."""
    as_cut = Q(digest=OuterRef(f"{path}source__document_digest")) | Q(text__contains=OuterRef(f"{path}text"))
    still_there = Document.objects.public().filter(as_cut, pk=OuterRef(f"{path}source__document"))
    return (
        Q(**{f"{path}excluded": False})
        & (Q(**{f"{path}persona": None}) | Q(**{f"{path}persona__is_public": True}))
        & (Q(**{f"{path}source__document": None}) | Q(Exists(still_there)))
    )


class UtteranceQuerySet(TrainingInputQuerySet["Utterance"]):
    def in_use(self) -> Self:
        """The cast's excluded words are left to `Cast.excludes`."""
        return self.filter(_in_use())

    def unanalysed(self, version: str) -> Self:
        current = Analysis.objects.filter(
            utterance=OuterRef("pk"), digest=OuterRef("digest"), version=version
        )
        return self.filter(~Exists(current))

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        Deletion.note(self)
        return super().delete()


class Utterance(TrainingInput):
    owner_field = "cast"

    cast = models.ForeignKey(Cast, models.CASCADE, related_name="utterances", verbose_name=_("cast"))
    persona = models.ForeignKey(
        Persona,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="utterances",
        verbose_name=_("persona"),
        help_text=_("With none, it is never quoted, but helps the cast's model to learn."),
    )
    source = models.ForeignKey(
        Source, models.CASCADE, null=True, editable=False, related_name="utterances", verbose_name=_("source")
    )
    text = models.TextField(_("text"), max_length=MAX_SENTENCE_LENGTH)
    excluded = models.BooleanField(_("excluded"), default=False)
    digest = models.BigIntegerField(editable=False)
    imported = models.BigIntegerField(editable=False)  # Its first digest, by which an import knows it.

    objects = UtteranceQuerySet.as_manager()

    class Meta:
        verbose_name = _("utterance")
        verbose_name_plural = _("utterances")
        indexes = [models.Index(fields=["cast", "imported"])]

    def __str__(self) -> str:
        return self.text

    @transaction.atomic
    def save(self, **options: Any) -> None:
        digest = digest_of(self.text)
        if self.pk and digest != self.digest:  # The guesses were about other words.
            self.remarks.filter(status=Remark.Status.FOUND).delete()
            self.remarks.filter(status=Remark.Status.NAMED).update(predicted="", quotable=0)
        self.digest, self.imported = digest, self.imported or digest
        super().save(**options)

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        Deletion.note(Utterance.objects.filter(pk=self.pk))
        return super().delete(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("personas:utterance", args=[self.pk])

    def citation(self) -> Citation:
        source = self.source
        if source and (document := source.document):
            return Citation(document.title, document.get_absolute_url(), document.date, document.credit)
        return Citation(source.title, source.url, source.date, source.credit) if source else Citation()


class Deletion(models.Model):
    """The digest of a deleted utterance, so that the next import does not bring it back."""

    cast = models.ForeignKey(Cast, models.CASCADE, related_name="+", db_index=False)
    persona = models.ForeignKey(Persona, models.CASCADE, null=True, related_name="deletions")
    imported = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["cast", "imported"])]

    def __str__(self) -> str:
        return str(self.imported)

    @staticmethod
    def note(utterances: UtteranceQuerySet) -> None:
        Deletion.objects.bulk_create(
            Deletion(**row) for row in utterances.values("cast_id", "persona_id", "imported")
        )


class Analysis(models.Model):
    """Says which text and which weights an utterance's remarks came from, and keeps the rankers' features."""

    utterance = models.OneToOneField(Utterance, models.CASCADE, primary_key=True)
    digest = models.BigIntegerField()
    version = models.CharField(max_length=64)
    paths = models.BinaryField()
    phrasing = models.BinaryField()

    def __str__(self) -> str:
        return self.version


class RemarkQuerySet(models.QuerySet["Remark"]):
    def in_use(self, *, rejected_too: bool = False) -> Self:
        remarks = self.filter(_in_use("utterance__"))
        return remarks if rejected_too else remarks.exclude(status=Remark.Status.REJECTED)


class Remark(models.Model):
    """What one utterance says of one topic: the classifier's guess, and a person's word if there is one."""

    class Status(models.TextChoices):
        FOUND = "found", _("not reviewed")
        NAMED = "named", _("topic imported")
        LABELLED = "labelled", _("label imported")
        APPROVED = "approved", pgettext_lazy("remark", "approved")
        REJECTED = "rejected", pgettext_lazy("remark", "rejected")

    GUESSED = (Status.FOUND, Status.NAMED)
    TRUSTED = (Status.LABELLED, Status.APPROVED)

    utterance = models.ForeignKey(Utterance, models.CASCADE, related_name="remarks")
    topic = models.CharField(_("topic"), max_length=LONGEST_TOPIC)
    key = models.CharField(max_length=LONGEST_TOPIC, editable=False)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.FOUND)
    opinion_type = models.CharField(_("opinion type"), max_length=10, choices=OPINION_CHOICES, blank=True)
    is_imported = models.BooleanField(default=False, editable=False)  # Its topic came with the utterance.
    decided_at = models.DateTimeField(null=True, editable=False)
    predicted = models.CharField(_("classifier's guess"), max_length=10, editable=False)
    quotable = models.FloatField(_("quotable"), default=0, editable=False)
    prominence = models.FloatField(default=0, editable=False)
    scores = models.BinaryField(default=Found._field_defaults["scores"])

    objects = RemarkQuerySet.as_manager()

    class Meta:
        verbose_name = _("remark")
        verbose_name_plural = _("remarks")
        indexes = [
            models.Index(fields=["decided_at"], condition=Q(decided_at__isnull=False), name="decided"),
            models.Index(F("quotable").desc(), condition=~Q(predicted=""), name="likeliest_views"),
        ]

    def __str__(self) -> str:
        return self.topic

    def save(self, **options: Any) -> None:
        self.key = key_of(self.topic)
        super().save(**options)
