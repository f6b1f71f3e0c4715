from django.db import models

from corpora.models import Corpus
from storysite.jobs.subjects import TrainingInput, TrainingInputQuerySet


class ReadingPath(TrainingInput):
    """Pages that one visitor read in a row, before this site existed."""

    owner_field = "corpus"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="reading_paths", db_index=False)
    visitor = models.CharField(max_length=32)  # A keyed hash: old logs often name people or addresses.
    documents = models.JSONField()  # Documents' ids, in order.
    digest = models.CharField(max_length=32)  # Importing the same path again adds nothing.

    objects = TrainingInputQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "digest"], name="path_is_stored_once")]

    def __str__(self) -> str:
        return " → ".join(self.documents)
