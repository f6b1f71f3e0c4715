"""What may follow a reading: editors' pins, then a method's best, after blocks and the public check."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from django.db.models import QuerySet

from corpora.models import Document
from stories import engine
from stories.engine import Query, Reason, ReasonKind, Suggestion
from stories.models import Rule
from stories.reading import Reading
from stories.shelf import Entry, Shelf
from storysite.prepared import prepared

NO_RECOMMENDATIONS = "none"


@dataclass(frozen=True)
class Offer:
    shelf: Shelf
    entry: Entry
    suggestion: Suggestion
    pinned: bool = False

    @cached_property
    def document(self) -> Document:
        return self.shelf.document(self.entry)

    @property
    def score(self) -> float:
        return self.suggestion.score

    @property
    def reason(self) -> Reason:
        return self.suggestion.reason


@dataclass(frozen=True)
class Pool:
    shelf: Shelf
    suggestions: list[Suggestion]  # Best first.
    entries: dict[int, Entry]
    pins: int = 0  # So many at its head are the editors'.
    closed: Collection[int] = ()  # The keys that the method was not free to offer.

    @classmethod
    def of(
        cls,
        shelf: Shelf,
        reading: Reading,
        method: str,
        size: int,
        *,
        drift: float | None = None,
        seed: int | None = None,
    ) -> Self:
        if method == NO_RECOMMENDATIONS:
            return cls(shelf, [], {})
        pinned, closed = _rules(reading)
        model = shelf.model
        query = _query(shelf, reading, drift, seed) if model else None

        def ask(withdrawn: Collection[int]) -> list[Suggestion]:
            picks = [
                Suggestion(key, 1.0, Reason(ReasonKind.EDITOR)) for key in pinned if key not in withdrawn
            ]
            excluded = {*closed, *withdrawn}
            if model and query:
                others = engine.next_pages(model, method, replace(query, excluded=excluded), size)
            else:
                newest = shelf.documents().exclude(pk__in=excluded).order_by("-pk").values_list("pk")
                others = [Suggestion(key, 0.0, Reason(ReasonKind.RANDOM)) for (key,) in newest[:size]]
            return [*picks, *others][:size]

        suggestions, entries = shelf.vetted(ask, lambda found: (suggestion.key for suggestion in found))
        return cls(shelf, suggestions, entries, len(entries.keys() & pinned), closed)

    def __len__(self) -> int:
        return len(self.suggestions)

    def __getitem__(self, rank: int) -> Offer:
        suggestion = self.suggestions[rank]
        return Offer(self.shelf, self.entries[suggestion.key], suggestion, rank < self.pins)

    def ids(self) -> list[str]:
        return [self.entries[suggestion.key].external_id for suggestion in self.suggestions]

    def lots(self) -> int:
        """How many documents method `random` draws from."""
        model = self.shelf.model
        return model.size - len(model.rows({*self.closed, *self.shelf.withdrawn()})) if model else 0


def rank(
    shelf: Shelf, reading: Reading, method: str, limit: int, *, drift: float | None = None
) -> list[Offer]:
    """A whole pool, in order. Nothing is shuffled or logged."""
    pool = Pool.of(shelf, reading, method, limit, drift=drift)
    return [pool[at] for at in range(len(pool))]


def _rules(reading: Reading) -> tuple[list[int], set[int]]:
    """The keys that editors pinned here, and all that the method may not offer."""
    spent = {step.pk for step in (*reading.chain, *reading.disliked) if isinstance(step, Document)}
    rules = dict(_rules_after(reading.page.pk)) if reading.page else {}
    pinned = [key for key, kind in rules.items() if kind == Rule.Kind.PIN and key not in spent]
    return pinned, spent | rules.keys()


@prepared
def _rules_after(source: int) -> QuerySet:
    return Rule.objects.filter(source=source).values_list("target", "kind")


def _query(shelf: Shelf, reading: Reading, drift: float | None, seed: int | None) -> Query:
    theme = shelf.corpus.themes.filter(name=reading.theme).first() if reading.theme else None
    typed = [(words, 1.0) for words in (reading.words, theme and theme.words) if words]
    return Query(
        chain=[shelf.step(step) for step in reading.chain],
        words=[*typed, *reading.interests],
        category=reading.theme,
        goal=reading.goal.pk if reading.goal else None,
        liked=[document.pk for document in reading.liked],
        disliked=[document.pk for document in reading.disliked],
        drift=drift,
        seed=seed,
    )
