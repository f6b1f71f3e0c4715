"""Deleting documents. Too many for one request leave the site at once, and a job does the rest."""

import time
from collections.abc import Sequence

from django.db import transaction

from corpora.models import Corpus, Document, DocumentQuerySet
from storysite.jobs import runner

BATCH = 200
PAUSE_SECONDS = 0.1  # SQLite's other writers try for the lock this often.


@transaction.atomic
def delete_documents(documents: DocumentQuerySet) -> bool:
    """False when it was left to the worker."""
    if not documents.order_by()[BATCH:].exists():
        documents.delete()
        return True
    for corpus in Corpus.objects.filter(pk__in=documents.values("corpus")):
        doomed = documents.filter(corpus=corpus)
        keys = list(doomed.values_list("pk", flat=True))
        doomed.filter(published=True).update(published=False)
        runner.enqueue("deletion", corpus.subject_id, f"{__name__}.finish_documents", keys=keys)
    return False


@transaction.atomic
def delete_corpus(corpus: Corpus) -> bool:
    """False when it was left to the worker."""
    if not corpus.documents.all()[BATCH:].exists():
        corpus.delete()
        return True
    Corpus.objects.filter(pk=corpus.pk).update(is_public=False)
    corpus.editors.clear()
    runner.enqueue("deletion", corpus.subject_id, f"{__name__}.finish_corpus")
    return False


def finish_documents(claim: runner.Claim, keys: Sequence[int]) -> None:
    """One that an editor has published again in the meantime is spared."""
    _in_batches(claim, Document.objects.filter(published=False), keys)


def finish_corpus(claim: runner.Claim) -> None:
    corpus = Corpus.objects.get(subject=claim.job.subject_id)
    _in_batches(claim, Document.objects.all(), list(corpus.documents.values_list("pk", flat=True)))
    with claim.held():
        corpus.delete()


def _in_batches(claim: runner.Claim, documents: DocumentQuerySet, keys: Sequence[int]) -> None:
    for start in range(0, len(keys), BATCH):
        claim.progress("Deleting documents", start, len(keys))
        with claim.held():
            documents.filter(pk__in=keys[start : start + BATCH]).only("pk").delete()
        time.sleep(PAUSE_SECONDS)
