from celery import shared_task
from django.db.models import F

from personas.models import Source
from storysite.jobs.models import Subject


@shared_task
def notice_documents() -> None:
    """Retrain the casts that quote a corpus which has changed. Serving checks each document by itself."""
    outdated = Source.objects.filter(
        document__gt=0,  # Reads an index, where "is not null" would read every source.
        document__corpus__subject__changed_at__gt=F("persona__cast__subject__live__created_at"),
    )
    casts = Subject.objects.filter(stale_since=None, rolled_back=False)
    if keys := list(
        casts.filter(key__in=outdated.values("persona__cast__subject")).values_list("key", flat=True)
    ):
        casts.filter(key__in=keys).touch()
