from typing import NamedTuple
from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Traffic(models.TextChoices):
    HUMAN = "human", _("human")
    BOT = "bot", _("bot")
    STAFF = "staff", _("staff")
    SIMULATED = "simulated", _("simulated")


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


class Experiment(models.Model):
    subject = models.CharField(_("subject"), max_length=80)
    name = models.CharField(_("name"), max_length=200)
    started_at = models.DateTimeField(_("started"), null=True, editable=False)
    stopped_at = models.DateTimeField(_("stopped"), null=True, editable=False)

    def __str__(self) -> str:
        return self.name


class Arm(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="arms")
    name = models.CharField(_("name"), max_length=100)
    weight = models.PositiveSmallIntegerField(_("weight"), default=1)
    method = models.CharField(_("method"), max_length=30)
    settings = models.JSONField(_("settings"), default=dict, blank=True)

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
    subject = models.CharField(max_length=80)
    kind = models.CharField(max_length=10, choices=Kind)
    traffic = models.CharField(max_length=10, choices=Traffic)
    arm = models.ForeignKey(Arm, models.PROTECT, null=True)
    method = models.CharField(max_length=30)
    model_version = models.PositiveBigIntegerField(null=True)
    chain = models.JSONField(default=list)  # Ids, with null for an open slot or the visitor's own text.
    context = models.JSONField(default=dict)  # What else shaped the list. Never the visitor's words.
    text = models.TextField(blank=True)  # The visitor's words.
    items = models.JSONField()  # Rows of `Shown`.

    class Meta:
        indexes = [models.Index(fields=["subject", "created_at"])]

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
        constraints = [models.UniqueConstraint(fields=["impression", "key"], name="reaction_counts_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.item}"
