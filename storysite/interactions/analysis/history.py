"""The log, read one visitor at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import QuerySet

from storysite.interactions.models import Impression, Reaction, Shown


class Agreement(NamedTuple):
    """How the list that another method would have made relates to the one that was shown."""

    positions: Sequence[int]  # Where both have the same item.
    within_reach: int  # How many of the method's own first choices could have been shown at all.
    inverse_propensities: float  # Σ 1 / P(its item is shown at its position).


@dataclass
class Entry:
    """A list, with what came of it."""

    kind: str
    shown: Sequence[Shown]
    chain: Sequence[str | None] = ()
    context: dict[str, Any] = field(default_factory=dict)
    reactions: list[tuple[str, str, float | None]] = field(default_factory=list)  # Kind, item, value.
    agreements: dict[str, Agreement] | None = None  # By method. None until it has been replayed.

    def items_with(self, *kinds: Reaction.Kind) -> set[str]:
        return {item for kind, item, _value in self.reactions if kind in kinds}


class History(NamedTuple):
    arm: int | None
    entries: list[Entry]


def histories(lists: QuerySet[Impression]) -> Iterator[History]:
    """Each known visitor's lists, with the arm of one of them."""
    fields = ["visitor", "id", "arm", "kind", "items", "chain", "context", "replay__agreements"]
    rows = lists.exclude(visitor=None).order_by("visitor", "id")
    joined = rows.values_list(*fields, "reactions__kind", "reactions__item", "reactions__value")
    for _visitor, theirs in groupby(joined.iterator(), itemgetter(0)):
        entries: dict[object, Entry] = {}
        for _, pk, arm, kind, items, chain, context, replayed, *reaction in theirs:  # noqa: B007
            if pk not in entries:
                agreements = replayed and {method: Agreement(*row) for method, row in replayed.items()}
                entries[pk] = Entry(kind, list(map(Shown._make, items)), chain, context, [], agreements)
            if reaction[0]:
                entries[pk].reactions.append(tuple(reaction))
        yield History(arm, list(entries.values()))
