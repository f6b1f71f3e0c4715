"""What a corpus's model and its log say that an editor could put right."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, Self
from uuid import UUID

from django.utils import timezone

from corpora.models import Document
from stories import coverage, engine
from stories.models import Rule
from stories.shelf import Shelf
from storysite.interactions.models import Impression, Shown, Traffic

RECENT_LISTS = 10_000
VISIT_ENDS_AFTER = timedelta(minutes=30)
MOST_PAIRS = 1000


class View(NamedTuple):
    """A visitor on a page, and the pages that were offered there."""

    visitor: UUID | None
    at: datetime
    page: str | None  # None for the visitor's own text.
    offered: Sequence[str]


class Stop(NamedTuple):
    document: Document
    readers: int
    stopped: int


class Log(NamedTuple):
    views: list[View]  # Newest first.

    @classmethod
    def recent(cls, shelf: Shelf) -> Self:
        lists = Impression.objects.filter(
            subject=shelf.corpus.subject_id,
            kind=Impression.Kind.NEXT,
            traffic=Traffic.HUMAN,
            visitor__isnull=False,
        )
        rows = lists.order_by("-created_at").values_list("visitor", "created_at", "chain", "items")
        return cls(
            [
                View(visitor, at, chain[-1] if chain else None, [Shown(*row).item for row in items])
                for visitor, at, chain, items in rows[:RECENT_LISTS]
            ]
        )


def never_recommended(shelf: Shelf, log: Log) -> list[int] | None:
    """Keys of public pages that are in no page's list, unless pinned or offered of late. None until known."""
    if not (unoffered := coverage.unoffered(shelf)):
        return unoffered
    pins = Rule.objects.filter(kind=Rule.Kind.PIN, source__corpus=shelf.corpus)
    offered = _keys(shelf, {name for view in log.views for name in view.offered})
    reached = {*pins.values_list("target", flat=True), *offered, *shelf.withdrawn()}
    return [key for key in unoffered if key not in reached]


def near_duplicates(shelf: Shelf) -> list[tuple[int, int, float]]:
    """Pairs of public pages' keys with their cosine, closest first."""
    if not shelf.model:
        return []
    withdrawn = shelf.withdrawn()
    return [
        pair for pair in engine.near_duplicates(shelf.model, MOST_PAIRS) if withdrawn.isdisjoint(pair[:2])
    ]


def stops(shelf: Shelf, log: Log, limit: int) -> list[Stop]:
    """The public pages that most visitors ended a visit on. A visitor counts once for a page."""
    now = timezone.now()
    next_seen: dict[UUID | None, datetime] = {}
    read, left = set(), set()
    for view in log.views:
        is_last = next_seen.get(view.visitor, now) - view.at > VISIT_ENDS_AFTER
        if view.page and (is_last or view.visitor in next_seen):  # Otherwise they may still be reading it.
            read.add((view.page, view.visitor))
            if is_last:
                left.add((view.page, view.visitor))
        next_seen[view.visitor] = view.at
    readers, stopped = (Counter(page for page, _visitor in pairs) for pairs in (read, left))
    worst = sorted(stopped, key=lambda page: (-stopped[page], readers[page], page))[: 2 * limit]
    public = shelf.by_id(worst)
    return [Stop(public[page], readers[page], stopped[page]) for page in worst if page in public][:limit]


def _keys(shelf: Shelf, ids: Iterable[str]) -> list[int]:
    names, step = list(ids), 5000  # Databases limit a query's parameters.
    batches = (
        shelf.corpus.documents.filter(external_id__in=names[at : at + step])
        for at in range(0, len(names), step)
    )
    return [key for batch in batches for key in batch.values_list("pk", flat=True)]
