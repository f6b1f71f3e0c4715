"""Finished stories: a visitor's, or one that editors put together."""

from secrets import token_urlsafe
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from corpora.models import Corpus, Document


def new_token() -> str:
    return token_urlsafe(16)


class KeptStoryQuerySet(models.QuerySet["KeptStory"]):
    def shared(self) -> Self:
        return self.filter(is_shared=True, corpus__is_public=True)

    def listed(self) -> Self:
        return self.shared().filter(is_approved=True)


class KeptStory(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="kept_stories", verbose_name=_("corpus"))
    title = models.CharField(_("title"), max_length=120)
    introduction = models.TextField(_("introduction"), max_length=1000, blank=True)
    token = models.CharField(max_length=22, unique=True, default=new_token, editable=False)
    is_shared = models.BooleanField(
        _("shared"), default=False, help_text=_("Anyone who has the link can read it.")
    )
    is_approved = models.BooleanField(
        _("approved"), default=False, help_text=_("While it is shared, it is listed on the home page.")
    )
    # Empty for an editor's story. A visitor's is erased with the story that it came from.
    last_step = models.OneToOneField("Step", models.CASCADE, null=True, editable=False, related_name="kept")
    impression = models.UUIDField(null=True, editable=False)  # The list at which it was finished.
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    objects = KeptStoryQuerySet.as_manager()

    class Meta:
        verbose_name = _("story")
        verbose_name_plural = _("stories")
        indexes = [models.Index(fields=["corpus"], condition=models.Q(is_approved=True), name="approved")]

    def __str__(self) -> str:
        return self.title or str(_("An untitled story"))

    def get_absolute_url(self) -> str:
        return reverse("stories:kept", args=[self.token])

    @property
    def is_curated(self) -> bool:
        return self.last_step_id is None


class Chapter(models.Model):
    """A document, or a text that stands between documents."""

    story = models.ForeignKey(KeptStory, models.CASCADE, related_name="chapters")
    position = models.PositiveSmallIntegerField(_("position"), default=0)
    document = models.ForeignKey(
        Document, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("document")
    )
    text = models.TextField(_("text"), max_length=2000, blank=True)

    class Meta:
        verbose_name = _("chapter")
        verbose_name_plural = _("chapters")
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return str(self.document or self.text[:40])

    def clean(self) -> None:
        if bool(self.document) == bool(self.text):
            raise ValidationError(_("Give either a document or a text."))
        corpus_id = hasattr(self, "story") and self.story.corpus_id
        if self.document and corpus_id and self.document.corpus_id != corpus_id:
            raise ValidationError({"document": _("Choose a document of the story's corpus.")})
