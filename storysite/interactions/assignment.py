"""Which arm of a running experiment a visitor belongs to."""

from bisect import bisect
from itertools import accumulate

import xxhash

from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm


def assign(subject_key: str, caller: Caller) -> Arm | None:
    """Weighted, and sticky because it is a hash of the visitor and the experiment."""
    if not caller.returning or caller.opted_out:
        return None
    running = Arm.objects.filter(
        experiment__subject=subject_key, experiment__started_at__isnull=False, experiment__stopped_at=None
    )
    arms = list(running.order_by("pk"))
    if not arms:
        return None
    bounds = list(accumulate(arm.weight for arm in arms))
    return arms[bisect(bounds, xxhash.xxh3_64_intdigest(caller.id.bytes, arms[0].experiment_id) % bounds[-1])]
