"""Asking what other methods would have listed.

A list is replayed with the model version that made it, which cannot have learned from its clicks. Old
versions are pruned, so this is done soon after the list was shown, and the outcome is stored.

`settings.STORYSITE_REPLAYERS` names a function for each kind of subject that explores. It is called as
`replayer(version, impressions)`, and yields each impression with its `Alternative`s by method: none if
the request cannot be rebuilt.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from time import monotonic
from typing import NamedTuple

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from storysite.interactions.analysis.history import Agreement
from storysite.interactions.models import Impression, Replay, Shown, Traffic
from storysite.jobs.models import ModelVersion

LOOK_BACK = timedelta(days=2)
BATCH = 50


class Alternative(NamedTuple):
    """A method's list, made of items that could have been shown."""

    items: Sequence[str]
    propensities: Sequence[float]  # The probability that each would be shown at its position.
    within_reach: int  # How many of them the method would have listed from the whole corpus too.

    def agreement(self, shown: Sequence[Shown]) -> Agreement:
        same = [
            theirs.position for ours, theirs in zip(self.items, shown, strict=True) if ours == theirs.item
        ]
        return Agreement(same, self.within_reach, sum(1 / chance for chance in self.propensities))


def replay_pending(seconds: float) -> None:
    """Work for about `seconds`. Lists are taken in the order of their random ids, so on a site too busy
    for all of them, those that are replayed are a fair sample."""
    versions = list(ModelVersion.objects.filter(damaged=False).select_related("subject").defer("report"))
    deadline = monotonic() + seconds
    while versions and monotonic() < deadline:
        versions = [version for version in versions if _replay_batch(version)]


def _replay_batch(version: ModelVersion) -> bool:
    if version.subject.kind not in settings.STORYSITE_REPLAYERS:
        return False
    pending = Impression.objects.filter(
        subject=version.subject_id,
        created_at__gt=max(version.created_at, timezone.now() - LOOK_BACK),
        model_version=version.pk,
        traffic__in=[Traffic.HUMAN, Traffic.SIMULATED],
        visitor__isnull=False,
        context__has_key="pool",
        replay=None,
    )
    if not (batch := list(pending.order_by("id")[:BATCH])):
        return False
    replayer = import_string(settings.STORYSITE_REPLAYERS[version.subject.kind])
    replays = [
        Replay(impression=each, agreements={name: a.agreement(each.shown) for name, a in others.items()})
        for each, others in replayer(version, batch)
    ]
    with suppress(IntegrityError), transaction.atomic():  # A visitor erased their lists meanwhile.
        Replay.objects.bulk_create(replays, ignore_conflicts=True)
    return bool(replays)
