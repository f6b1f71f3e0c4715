"""Which arm of a running experiment a visitor belongs to."""

import json
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from uuid import UUID

import xxhash
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Experiment
from storysite.prepared import prepared

_FIELDS = ("id", "experiment_id", "name", "weight", "method", "settings")


@prepared
def _running_arms(subject_key: str) -> QuerySet:
    arms = Arm.objects.filter(experiment__in=Experiment.objects.running().filter(subject=subject_key))
    return arms.values_list(*_FIELDS[:-1], Cast("settings", TextField()))


def assign(subject_key: str, caller: Caller) -> Arm | None:
    """Weighted, and sticky because it is a hash of the visitor and the experiment."""
    if caller.logged_id is None or caller.opted_out:
        return None
    arms = [
        Arm.from_db(DEFAULT_DB_ALIAS, _FIELDS, (*row, json.loads(settings)))
        for *row, settings in _running_arms(subject_key)
    ]
    return draw(arms, caller.id) if arms else None


def draw(arms: Sequence[Arm], visitor_id: UUID) -> Arm:
    bounds = list(accumulate(arm.weight for arm in arms))
    lot = xxhash.xxh3_64_intdigest(f"{arms[0].experiment_id}:{visitor_id}".encode())
    return arms[bisect(bounds, lot % bounds[-1])]
