from datetime import timedelta
from typing import NamedTuple, Self
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import IntegrityError, models, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Traffic(models.TextChoices):
    HUMAN = "human", _("human")
    BOT = "bot", _("bot")
    STAFF = "staff", _("staff")
    SIMULATED = "simulated", _("simulated")

    @classmethod
    def flagged(cls) -> list["Traffic"]:
        return [cls.BOT, cls.STAFF]


class Shown(NamedTuple):
    """One item of a list."""

    item: str
    position: int  # From 1, within its slot.
    score: float
    propensity: float = 1.0
    slot: int | None = None  # Its place in a bridge's chain.


class Visitor(models.Model):
    """A visitor's privacy choices. Most visitors make none, and have no row."""

    id = models.UUIDField(primary_key=True)
    opted_out = models.BooleanField(default=False)
    shares_texts = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.id)


class VisitorData(models.Model):
    """A row that belongs to a visitor. Erasure and retention reach every model that inherits this."""

    visitor = models.UUIDField(null=True, db_index=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True, editable=False)

    class Meta:
        abstract = True


RUNNING = Q(started_at__isnull=False, stopped_at=None)


class ExperimentQuerySet(models.QuerySet["Experiment"]):
    def running(self) -> Self:
        return self.filter(RUNNING)


class Experiment(models.Model):
    subject = models.CharField(_("corpus or cast"), max_length=80)
    name = models.CharField(_("name"), max_length=200, unique=True)
    hypothesis = models.TextField(
        _("hypothesis"), blank=True, help_text=_("What you expect, on which measure, and when you will stop.")
    )
    started_at = models.DateTimeField(_("launched"), null=True, editable=False)
    stopped_at = models.DateTimeField(_("ended"), null=True, editable=False)

    objects = ExperimentQuerySet.as_manager()

    class Meta:
        verbose_name = _("experiment")
        verbose_name_plural = _("experiments")
        constraints = [
            models.UniqueConstraint(
                fields=["subject"],
                condition=RUNNING,
                name="one_running_experiment_per_subject",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_running(self) -> bool:
        return bool(self.started_at and not self.stopped_at)

    def launch(self) -> None:
        if self.arms.count() < 2:
            raise ValidationError(_("An experiment needs at least two arms."))
        try:
            with transaction.atomic():
                Experiment.objects.filter(pk=self.pk, started_at=None).update(started_at=timezone.now())
                Report.objects.get_or_create(subject=self.subject, experiment=self, simulated=False)
        except IntegrityError:
            raise ValidationError(_("Another experiment is running here. Stop it first.")) from None
        self.refresh_from_db()

    def stop(self) -> None:
        Experiment.objects.running().filter(pk=self.pk).update(stopped_at=timezone.now())
        self.refresh_from_db()


class Arm(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="arms")
    name = models.CharField(_("name"), max_length=100)
    weight = models.PositiveSmallIntegerField(_("weight"), default=1, validators=[MinValueValidator(1)])
    method = models.CharField(_("method"), max_length=30)
    settings = models.JSONField(_("settings"), default=dict, blank=True)

    class Meta:
        verbose_name = _("arm")
        verbose_name_plural = _("arms")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["experiment", "name"], name="one_arm_per_name")]

    def __str__(self) -> str:
        return self.name


class Impression(VisitorData):
    """One list that was shown. It names things by their public ids, and so outlives them."""

    class Kind(models.TextChoices):
        NEXT = "next", _("next pages")
        BRIDGE = "bridge", _("bridge")
        REPLY = "reply", _("reply")
        DIRECT = "direct", _("page reached with no recommendation")

    id = models.UUIDField(primary_key=True, default=uuid4)
    subject = models.CharField(_("corpus or cast"), max_length=80)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    traffic = models.CharField(_("traffic"), max_length=10, choices=Traffic)
    arm = models.ForeignKey(Arm, models.PROTECT, null=True, verbose_name=_("arm"))
    method = models.CharField(_("method"), max_length=30)
    model_version = models.PositiveBigIntegerField(_("model version"), null=True)
    chain = models.JSONField(_("chain"), default=list)  # Ids; null is an open slot or the visitor's own text.
    context = models.JSONField(default=dict)  # What else shaped the list. Never the visitor's words.
    text = models.TextField(blank=True)  # The visitor's words.
    items = models.JSONField()  # Rows of `Shown`.

    class Meta:
        verbose_name = _("list shown")
        verbose_name_plural = _("lists shown")
        indexes = [models.Index(fields=["subject", "created_at"])]
        permissions = [("export_impression", "Can export the log")]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def shown(self) -> list[Shown]:
        return [Shown(*row) for row in self.items]


class Reaction(models.Model):
    class Kind(models.TextChoices):
        SEEN = "seen"
        CLICK = "click"
        READ = "read"  # `value` is the reading time in seconds.
        LIKE = "like"
        NOT_THIS = "not_this"
        PIN = "pin"
        OWN_TEXT = "own_text"
        FINISH = "finish"
        SHARE = "share"
        VISIT = "visit"  # The item was reached with no recommendation.

    impression = models.ForeignKey(Impression, models.CASCADE, related_name="reactions", db_index=False)
    item = models.CharField(max_length=500, blank=True)
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=200)
    value = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("reaction")
        verbose_name_plural = _("reactions")
        constraints = [models.UniqueConstraint(fields=["impression", "key"], name="reaction_counts_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.item}"


class Replay(models.Model):
    """What other methods would have listed, worked out while the model of that moment still existed."""

    impression = models.OneToOneField(Impression, models.CASCADE, primary_key=True)
    agreements = models.JSONField()  # An `Agreement` by method; none if the request could not be rebuilt.

    def __str__(self) -> str:
        return str(self.impression_id)


class Report(models.Model):
    """A dashboard's figures, for an experiment or for all of a subject's recent traffic."""

    LATE_REACTIONS = timedelta(days=1)

    subject = models.CharField(_("corpus or cast"), max_length=80)
    experiment = models.ForeignKey(
        Experiment, models.CASCADE, null=True, related_name="reports", verbose_name=_("experiment")
    )
    simulated = models.BooleanField(_("simulated"), default=False)
    figures = models.JSONField(default=dict)
    computed_at = models.DateTimeField(_("computed"), null=True)
    due_at = models.DateTimeField(default=timezone.now, null=True)  # Null once the figures are final.

    class Meta:
        verbose_name = _("dashboard")
        verbose_name_plural = _("dashboards")
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(fields=["experiment", "simulated"], name="one_report_per_experiment"),
            models.UniqueConstraint(
                fields=["subject", "simulated"], condition=Q(experiment=None), name="one_overview_per_subject"
            ),
        ]

    def __str__(self) -> str:
        return str(self.experiment or self.subject)

    @property
    def is_final(self) -> bool:
        """A finished experiment's figures are kept as they are, and so outlive the log's retention."""
        stopped_at = self.experiment and self.experiment.stopped_at
        return bool(stopped_at and self.computed_at and self.computed_at > stopped_at + self.LATE_REACTIONS)
