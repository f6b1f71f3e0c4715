"""Draft, scheduled or published: of one document, as a filter, and counted for a corpus."""

from collections import Counter
from typing import NamedTuple

import xxhash
from django.core.cache import cache
from django.db.models import Count, TextChoices
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from corpora.models import Corpus, Document, DocumentQuerySet


class State(TextChoices):
    PUBLISHED = "published", pgettext_lazy("state", "Published")
    SCHEDULED = "scheduled", pgettext_lazy("state", "Scheduled")
    DRAFT = "draft", pgettext_lazy("state", "Draft")

    @classmethod
    def of(cls, document: Document) -> "State":
        if not document.published:
            return cls.DRAFT
        is_due = not document.publish_at or document.publish_at <= timezone.now()
        return cls.PUBLISHED if is_due else cls.SCHEDULED

    def among(self, documents: DocumentQuerySet) -> DocumentQuerySet:
        if self == State.PUBLISHED:
            return documents.released()
        # Written with IN, because SQLite uses no index for a bare boolean column.
        if self == State.SCHEDULED:
            return documents.filter(published__in=[True], publish_at__gt=timezone.now())
        return documents.filter(published__in=[False])


class Tally(NamedTuple):
    states: dict[State, int]
    categories: Counter[str]


def tally(corpus: Corpus) -> Tally:
    """One pass over an index, and again only after an edit."""

    def count() -> Tally:
        documents = corpus.documents.all()
        sizes = Counter(dict(documents.values_list("category").annotate(size=Count("*"))))
        hidden = {state: state.among(documents).count() for state in (State.SCHEDULED, State.DRAFT)}
        states = {State.PUBLISHED: sizes.total() - sum(hidden.values()), **hidden}
        del sizes[""]
        return Tally(states, sizes)

    edition = xxhash.xxh3_64_hexdigest(f"{corpus.subject_id} {corpus.subject.changed_at}".encode())
    return cache.get_or_set(f"tally:{edition}:{corpus.subject.revision}", count, 3600)  # type: ignore[return-value]
