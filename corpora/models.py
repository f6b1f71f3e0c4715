from typing import Any, Self

import xxhash
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from storysite.jobs.subjects import Trainable, TrainableQuerySet, TrainingInput, TrainingInputQuerySet


class Corpus(Trainable):
    subject_kind = "corpus"

    language = models.CharField(_("language"), max_length=2, choices=settings.LANGUAGES, default="ja")
    stop_words = models.TextField(
        _("stop words"), blank=True, help_text=_("Words that recommendations ignore, one a line.")
    )
    compound_terms = models.TextField(
        _("compound terms"), blank=True, help_text=_("Phrases that count as one word, one a line.")
    )
    publications_noticed_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = TrainableQuerySet.as_manager()

    class Meta:
        verbose_name = _("corpus")
        verbose_name_plural = _("corpora")
        ordering = ["name"]

    def get_absolute_url(self) -> str:
        return reverse("stories:corpus", args=[self.slug])


class DocumentQuerySet(TrainingInputQuerySet["Document"]):
    def released(self) -> Self:
        """Published and due. Models train on these, so a corpus can be checked before it is public."""
        return self.filter(Q(publish_at=None) | Q(publish_at__lte=timezone.now()), published=True)

    def public(self) -> Self:
        return self.released().filter(corpus__is_public=True)


class Document(TrainingInput):
    owner_field = "corpus"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents", verbose_name=_("corpus"))
    external_id = models.CharField(
        _("id"), max_length=500, help_text=_("Names the document in the API, the logs and imports.")
    )
    title = models.CharField(_("title"), max_length=500, blank=True)
    category = models.CharField(_("category"), max_length=200, blank=True)
    date = models.DateField(_("date"), null=True, blank=True)
    published = models.BooleanField(_("published"), default=True)
    publish_at = models.DateTimeField(_("publish at"), null=True, blank=True)
    digest = models.CharField(max_length=16, editable=False)
    updated_at = models.DateTimeField(_("updated"), auto_now=True)
    url = models.URLField(_("source URL"), max_length=2000, blank=True)
    credit = models.TextField(_("credit"), blank=True)
    text = models.TextField(_("text"), blank=True, help_text=_("Markdown."))

    objects = DocumentQuerySet.as_manager()

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        constraints = [models.UniqueConstraint(fields=["corpus", "external_id"], name="one_document_per_id")]
        indexes = [
            models.Index(fields=["corpus", "category"]),
            models.Index(fields=["publish_at"], condition=Q(publish_at__isnull=False), name="scheduled"),
        ]

    def __str__(self) -> str:
        return self.title or self.external_id

    def save(self, **options: Any) -> None:  # type: ignore[override]
        self.digest = self.content_digest()
        super().save(**options)

    def get_absolute_url(self) -> str:
        """The number keeps the address stable, and the title makes it readable."""
        words = slugify(self.title, allow_unicode=True)[:60] or "-"
        return reverse("stories:page", args=[self.corpus.slug, self.pk, words])

    def content_digest(self) -> str:
        """Changes when the analysis must be done again."""
        return xxhash.xxh3_64_hexdigest(f"{self.title}\0{self.text}".encode())
