"""Which arm of a running experiment a visitor belongs to."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from uuid import UUID

import xxhash

from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Experiment


def assign(subject_key: str, caller: Caller) -> Arm | None:
    """Weighted, and sticky because it is a hash of the visitor and the experiment."""
    if not caller.returning or caller.opted_out:
        return None
    arms = list(Arm.objects.filter(experiment__in=Experiment.objects.running().filter(subject=subject_key)))
    return draw(arms, caller.id) if arms else None


def draw(arms: Sequence[Arm], visitor_id: UUID) -> Arm:
    bounds = list(accumulate(arm.weight for arm in arms))
    lot = xxhash.xxh3_64_intdigest(f"{arms[0].experiment_id}:{visitor_id}".encode())
    return arms[bisect(bounds, lot % bounds[-1])]
