"""A visitor's choices, erasure and retention."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from storysite.interactions.models import Impression, Reaction, Traffic, Visitor, VisitorData
from storysite.jobs.models import Subject

DELETE_AT_ONCE = 500  # Short transactions, so that pages can go on logging.


def choices_of(visitor_id: UUID) -> Visitor:
    return Visitor.objects.filter(id=visitor_id).first() or Visitor(id=visitor_id)


@transaction.atomic
def choose(visitor_id: UUID, **choices: bool) -> Visitor:
    """Change some of a visitor's choices. One who is back at the defaults needs no row."""
    visitor, _created = Visitor.objects.update_or_create(id=visitor_id, defaults=choices)
    Visitor.objects.filter(id=visitor_id, opted_out=False, shares_texts=False).delete()
    return visitor


def erase(visitor_id: UUID) -> None:
    """Delete all that is stored about a visitor, except that they opted out."""
    choose(visitor_id, shares_texts=False)
    _forget(visitor=visitor_id)


def apply_retention() -> None:
    if days := settings.STORYSITE_RETENTION_DAYS:
        # Whole days, so that models are retrained for this once a day at most.
        midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
        _forget(created_at__lt=midnight - timedelta(days=days))


def _forget(**which: Any) -> None:
    """Delete the visitors' rows that match, and retrain the models that may have learned from them."""
    lists = Impression.objects.filter(**which, traffic=Traffic.HUMAN)
    learned = Reaction.objects.filter(
        impression__in=lists,
        impression__subject=OuterRef("key"),
        created_at__lte=OuterRef("live__created_at"),
    )
    taught = list(Subject.objects.filter(Exists(learned), rolled_back=False).values_list("key", flat=True))
    for model in apps.get_models():
        if issubclass(model, VisitorData):
            rows = model._base_manager.filter(**which)
            while batch := list(rows.values_list("pk", flat=True)[:DELETE_AT_ONCE]):
                model._base_manager.filter(pk__in=batch).delete()
    Subject.objects.filter(key__in=taught).touch()
