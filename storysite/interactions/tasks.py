from datetime import timedelta

from celery import shared_task
from django.db.models import Exists, OuterRef
from django.utils import timezone

from storysite.interactions import privacy
from storysite.interactions.analysis import replays, reports
from storysite.interactions.models import Reaction, Traffic
from storysite.jobs.models import Subject

LEARN_EVERY = timedelta(hours=1)
REPLAY_SECONDS = 5  # At a time, as a training may be waiting for the same worker.


@shared_task
def notice_reactions() -> None:
    """New reactions make a model stale, at most hourly, and never one that an editor rolled back to."""
    unlearned = Reaction.objects.filter(
        created_at__gt=OuterRef("live__created_at"),
        impression__subject=OuterRef("key"),
        impression__traffic=Traffic.HUMAN,
        impression__visitor__isnull=False,
    )
    resting = Subject.objects.filter(
        stale_since=None, rolled_back=False, live__created_at__lt=timezone.now() - LEARN_EVERY
    )
    resting.filter(Exists(unlearned)).touch()


@shared_task
def apply_retention() -> None:
    privacy.apply_retention()


@shared_task
def replay_lists() -> None:
    replays.replay_pending(REPLAY_SECONDS)


@shared_task
def refresh_reports() -> None:
    reports.refresh_due()
