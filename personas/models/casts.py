import unicodedata
from functools import cached_property
from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from personas.engine import product_model
from personas.engine.analysis import OPINION_TYPES
from personas.engine.model import DEFAULT, PAPER
from personas.engine.questions import in_katakana
from personas.engine.remarks import LONGEST_TOPIC, key_of
from storysite.jobs.subjects import Trainable, TrainableQuerySet, TrainingInput, TrainingInputQuerySet

OPINION_CHOICES = [(name, name) for name in OPINION_TYPES]

_PAPER = product_model.Settings()
_FEW_CLASSES = [MinValueValidator(1), MaxValueValidator(32)]


class Cast(Trainable):
    """Personas that are trained together, and learn from each other's opinions."""

    subject_kind = "cast"

    class Method(models.TextChoices):
        OWN_EVIDENCE = DEFAULT, _("own evidence over a learned prior")
        PRODUCT_MODEL = PAPER, _("the paper's product model")

    method = models.CharField(_("method"), max_length=10, choices=Method, default=DEFAULT)
    excluded_words = models.TextField(
        _("excluded words"),
        blank=True,
        help_text=_("One a line. An utterance with any of them is never used."),
    )
    topic_classes = models.PositiveSmallIntegerField(
        _("topic classes"), default=_PAPER.topic_classes, validators=_FEW_CLASSES
    )
    opinion_classes = models.PositiveSmallIntegerField(
        _("opinion classes"), default=_PAPER.opinion_classes, validators=_FEW_CLASSES
    )
    beta = models.FloatField(
        "β", default=_PAPER.beta, validators=[MinValueValidator(0.01), MaxValueValidator(1)]
    )
    unlabelled_weight = models.FloatField(
        "λ",
        default=_PAPER.unlabelled_weight,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("The weight of unattributed utterances."),
    )

    objects = TrainableQuerySet.as_manager()

    class Meta:
        verbose_name = _("cast")
        verbose_name_plural = _("casts")
        ordering = ["name"]

    def get_absolute_url(self) -> str:
        return reverse("personas:cast", args=[self.slug])

    @property
    def product_settings(self) -> product_model.Settings:
        return product_model.Settings(
            self.topic_classes, self.opinion_classes, self.beta, self.unlabelled_weight
        )

    def excludes(self, text: str, key: str = "") -> bool:
        """Whether the text has an excluded word, or its topic is one in any spelling."""
        words, keys = self._exclusions
        if not words:
            return False
        folded = _folded(text)
        return key in keys or any(word in folded for word in words)

    @cached_property
    def _exclusions(self) -> tuple[set[str], set[str]]:
        words = {line.strip() for line in self.excluded_words.splitlines()} - {""}
        return set(map(_folded, words)), set(map(key_of, words))


def _folded(text: str) -> str:
    return in_katakana(unicodedata.normalize("NFKC", text).casefold())


class PersonaQuerySet(TrainingInputQuerySet["Persona"]):
    def public(self) -> Self:
        return self.filter(is_public=True, cast__is_public=True)


class Persona(TrainingInput):
    owner_field = "cast"

    cast = models.ForeignKey(Cast, models.CASCADE, related_name="personas", verbose_name=_("cast"))
    slug = models.SlugField(
        _("slug"), unique=True, allow_unicode=True, help_text=_("Part of its addresses. It cannot change.")
    )
    name = models.CharField(_("name"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    is_public = models.BooleanField(_("public"), default=False)

    objects = PersonaQuerySet.as_manager()

    class Meta:
        verbose_name = _("persona")
        verbose_name_plural = _("personas")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, **options: Any) -> None:
        has_moved = Persona.objects.filter(pk=self.pk).exclude(cast=self.cast).exists()
        super().save(**options)
        if has_moved:
            self.utterances.update(cast=self.cast)
            self.deletions.update(cast=self.cast)

    def get_absolute_url(self) -> str:
        return reverse("personas:persona", args=[self.slug])


class PinnedStance(models.Model):
    """An editor's word on what a persona thinks. It is read when serving, so it holds at once."""

    persona = models.ForeignKey(Persona, models.CASCADE, related_name="pins", verbose_name=_("persona"))
    topic = models.CharField(_("topic"), max_length=LONGEST_TOPIC)
    key = models.CharField(max_length=LONGEST_TOPIC, editable=False)
    opinion_type = models.CharField(_("opinion type"), max_length=10, choices=OPINION_CHOICES)

    class Meta:
        verbose_name = _("pinned stance")
        verbose_name_plural = _("pinned stances")

    def __str__(self) -> str:
        return f"{self.topic}: {self.opinion_type}"

    def save(self, **options: Any) -> None:
        self.key = key_of(self.topic)
        super().save(**options)
        self.persona.cast.touch()  # What is cached goes by the revision.

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        self.persona.cast.touch()
        return super().delete(*args, **options)
