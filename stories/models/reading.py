"""A visitor's private way through a corpus."""

from uuid import uuid4

from django.db import models

from corpora.models import Corpus, Document
from storysite.interactions.models import VisitorData


class Story(VisitorData):
    """A tree of steps, and what its visitor thought of pages on the way."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="stories")
    copy_of = models.ForeignKey("KeptStory", models.SET_NULL, null=True, related_name="copies")
    liked = models.JSONField(default=list)  # Documents' primary keys.
    disliked = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "stories"

    def __str__(self) -> str:
        return str(self.id)


class Step(models.Model):
    """A document, or the visitor's own text.

    A step never changes: going on adds a child, and steering adds a sibling. So its address always
    means the same story so far, whatever the Back button or another tab does.
    """

    id = models.UUIDField(primary_key=True, default=uuid4)
    story = models.ForeignKey(Story, models.CASCADE, related_name="steps")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)
    steering = models.JSONField(default=dict)  # Any of: theme, words, goal, guide.
    arrival = models.UUIDField(null=True)  # The impression that brought the document.
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.id)
