from celery import shared_task
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from corpora import uploading
from corpora.models import Corpus, Document


@shared_task
@transaction.atomic
def notice_publications() -> None:
    """A scheduled document is public when its time comes. This gets it into the model too."""
    now = timezone.now()
    fresh = Document.objects.released().filter(publish_at__gt=F("corpus__publications_noticed_at"))
    for corpus in Corpus.objects.filter(pk__in=fresh.values("corpus")):
        corpus.publications_noticed_at = now
        corpus.save(update_fields=["publications_noticed_at"])


@shared_task
def tend_uploads() -> None:
    uploading.tend()
