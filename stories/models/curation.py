"""What editors decide about recommendations. All of it applies when serving, so it holds at once."""

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from corpora.models import Corpus, Document


class Recommender(models.Model):
    """A corpus's method and settings. A corpus without a row gets these defaults."""

    class Method(models.TextChoices):
        DEFAULT = "default", _("Default: the story so far, mentions and readers' choices")
        PAPER = "paper", _("The paper's Kalman filter")
        SIMILAR = "similar", _("Most similar to the last page")
        COUNTS = "counts", _("Where readers went next")
        POPULAR = "popular", _("Most read")
        RANDOM = "random", _("Random")

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True)
    method = models.CharField(_("method"), max_length=30, choices=Method, default=Method.DEFAULT)
    list_length = models.PositiveSmallIntegerField(
        _("pages offered"), default=6, validators=[MinValueValidator(1), MaxValueValidator(20)]
    )
    exploration = models.FloatField(
        _("exploration"),
        default=0.05,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("The share of lists that are shuffled, so that other methods can be judged on the log."),
    )

    drift = models.FloatField(
        _("drift (Q/R)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(0.001), MaxValueValidator(1000)],
        help_text=_(
            "The higher it is, the sooner earlier pages are forgotten. Leave it empty to have it fitted."
        ),
    )

    class Meta:
        verbose_name = _("recommender")
        verbose_name_plural = _("recommenders")

    def __str__(self) -> str:
        return self.get_method_display()


class Theme(models.Model):
    """A direction that visitors can steer in: the paper's input u. Every category is one already."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="themes", verbose_name=_("corpus"))
    name = models.CharField(_("name"), max_length=200)
    words = models.TextField(_("words"), max_length=2000, help_text=_("Words that describe the theme."))

    class Meta:
        verbose_name = _("theme")
        verbose_name_plural = _("themes")
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_theme_per_name")]

    def __str__(self) -> str:
        return self.name


class Rule(models.Model):
    """An editor's word on one recommendation: always offer `target` after `source`, or never."""

    class Kind(models.TextChoices):
        PIN = "pin", _("pin")
        BLOCK = "block", _("block")

    source = models.ForeignKey(Document, models.CASCADE, related_name="rules", verbose_name=_("after"))
    target = models.ForeignKey(Document, models.CASCADE, related_name="+", verbose_name=_("document"))
    kind = models.CharField(_("kind"), max_length=5, choices=Kind)

    class Meta:
        verbose_name = _("pin or block")
        verbose_name_plural = _("pins and blocks")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["source", "target"], name="one_rule_per_pair")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.source} → {self.target}"

    def clean(self) -> None:
        both_given = self.source_id and self.target_id
        if both_given and (self.source == self.target or self.source.corpus_id != self.target.corpus_id):
            raise ValidationError({"target": _("Choose another document of the same corpus.")})
