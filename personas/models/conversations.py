from uuid import uuid4

from django.db import models

from personas.engine.remarks import LONGEST_TOPIC
from personas.models.casts import Cast, Persona
from personas.models.utterances import Remark
from storysite.interactions.models import VisitorData


class Conversation(VisitorData):
    id = models.UUIDField(primary_key=True, default=uuid4)
    cast = models.ForeignKey(Cast, models.CASCADE, related_name="conversations")

    def __str__(self) -> str:
        return str(self.id)


class Turn(models.Model):
    """One persona's reply to one message.

    It holds nobody's words. The visitor's words are in the impression, if that was logged, and a quotation is
    fetched each time that it is shown.
    """

    class Kind(models.TextChoices):
        VIEW = "view"
        INFERRED = "inferred"
        MENTION = "mention"
        UNKNOWN = "unknown"

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    number = models.PositiveIntegerField()  # Of the message, from 1.
    request_key = models.CharField(max_length=64, blank=True)
    persona = models.ForeignKey(Persona, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    phrase = models.CharField(max_length=20, blank=True)  # Which set sentence an `unknown` reply is.
    repeat = models.PositiveIntegerField(default=0)  # How often the persona had used that phrase.
    key = models.CharField(max_length=LONGEST_TOPIC, blank=True)
    topic = models.CharField(max_length=LONGEST_TOPIC, blank=True)  # As the cast spells it.
    opinion_type = models.CharField(max_length=10, blank=True)
    # Nothing that deletes remarks needs to look here: a missing one is shown as withdrawn.
    remark = models.ForeignKey(
        Remark, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    digest = models.BigIntegerField(null=True)  # Of the quotation, so that it is never said again.
    sides = models.JSONField(default=dict)  # The polarity that it took on each topic.
    nearby = models.JSONField(default=list)  # Keys of topics close to what it could not answer.
    score = models.FloatField(default=0)
    impression = models.UUIDField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"

    @property
    def item(self) -> str:
        """Its name in the log: who spoke, the kind of reply, and which remark or which inferred stance."""
        which = str(self.remark_id or self.phrase or self.key)
        return ":".join(filter(None, [self.persona.slug, self.kind, which]))
