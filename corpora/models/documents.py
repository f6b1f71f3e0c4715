from collections.abc import Iterable
from typing import Any, Self

import xxhash
from django.conf import settings
from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from corpora.models import entries
from corpora.text import markup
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
        return self.filter(Q(publish_at=None) | Q(publish_at__lte=Now()), published=True)

    def public(self) -> Self:
        return self.released().filter(corpus__is_public=True)

    def brief(self) -> Self:
        """Without the long columns, for lists."""
        return self.defer("text", "credit", "imported")

    @transaction.atomic
    def update(self, **values: Any) -> int:
        """Also keeps digests and the search index in step. `bulk_update` comes through here."""
        rewritten = list(self.values_list("pk", flat=True)) if values.keys() & {"title", "text"} else []
        if values.get("published") is False:
            values.setdefault("withdrawn", True)
        count = super().update(**{"updated_at": timezone.now(), **values})
        rows: models.QuerySet[Document] = models.QuerySet(Document)
        for pk in rewritten:
            document = rows.only("title", "text").get(pk=pk)
            rows.filter(pk=pk).update(digest=document.content_digest())
            entries.store({pk: document.search_entries()})
        return count

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        Deletion.note(self)
        return super().delete()

    @transaction.atomic
    def bulk_create(self, objs: Iterable["Document"], *args: Any, **options: Any) -> list["Document"]:
        documents = list(objs)
        for document in documents:
            document.digest = document.content_digest()
        super().bulk_create(documents, *args, **options)
        entries.store({document.pk: document.search_entries() for document in documents})
        return documents


class Document(TrainingInput):
    owner_field = "corpus"
    _entries: tuple[tuple[str, str], entries.Entries] | None = None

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
    imported = models.JSONField(default=dict, editable=False)  # A hash of each field as last imported.
    withdrawn = models.BooleanField(default=False, editable=False)  # By an editor: no import undoes it.
    url = models.URLField(_("source URL"), max_length=2000, blank=True)
    credit = models.TextField(_("credit"), blank=True)
    text = models.TextField(_("text"), blank=True, help_text=_("Markdown."))

    objects = DocumentQuerySet.as_manager()

    class Meta:
        verbose_name = _("document")
        verbose_name_plural = _("documents")
        constraints = [models.UniqueConstraint(fields=["corpus", "external_id"], name="one_document_per_id")]
        indexes = [
            models.Index(
                fields=["corpus", "category", "date", "id", "published", "publish_at"], name="by_category"
            ),
            models.Index(fields=["corpus", "published", "publish_at"], name="released"),
            # The orders that admin's lists offer.
            models.Index(fields=["corpus", "title", "id"], name="by_title"),
            models.Index(fields=["corpus", "date", "id"], name="by_date"),
            models.Index(fields=["corpus", "updated_at", "id"], name="by_update"),
            models.Index(fields=["publish_at"], condition=Q(publish_at__isnull=False), name="scheduled"),
        ]

    def __str__(self) -> str:
        return self.title or self.external_id

    @transaction.atomic
    def save(self, **options: Any) -> None:
        self.title = self.title or markup.opening(self.text)
        self.digest = self.content_digest()
        if not self.published and Document.objects.filter(pk=self.pk, published=True).exists():
            self.withdrawn = True
        if options.get("update_fields"):
            options["update_fields"] = {*options["update_fields"], "digest", "updated_at", "withdrawn"}
        super().save(**options)
        entries.store({self.pk: self.search_entries()})

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        Deletion.note(Document.objects.filter(pk=self.pk))
        return super().delete(*args, **options)

    def get_absolute_url(self) -> str:
        """The number keeps the address stable, and the title makes it readable."""
        words = slugify(self.title, allow_unicode=True)[:60] or "-"
        return reverse("stories:page", args=[self.corpus.slug, self.pk, words])

    def search_entries(self) -> entries.Entries:
        """They are remembered, so that they can be made before a transaction."""
        content = self.title, self.text
        if not self._entries or self._entries[0] != content:
            self._entries = content, entries.Entries.of(*content)
        return self._entries[1]

    def content_digest(self) -> str:
        """Changes when the analysis must be done again."""
        return xxhash.xxh3_64_hexdigest(f"{self.title}\0{self.text}".encode())


class Deletion(models.Model):
    """The id of a deleted document, so that the next import does not publish it again."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="+", db_index=False)
    external_id = models.CharField(max_length=500)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "external_id"], name="one_deletion_per_id")]

    def __str__(self) -> str:
        return self.external_id

    @staticmethod
    def note(documents: DocumentQuerySet) -> None:
        deletions = [Deletion(**row) for row in documents.values("corpus_id", "external_id")]
        Deletion.objects.bulk_create(deletions, ignore_conflicts=True)
