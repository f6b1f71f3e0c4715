"""What admin and the API share when an editor writes a document."""

from django.utils.crypto import get_random_string
from django.utils.text import slugify

from corpora.models import Corpus, Deletion


def free_id(corpus: Corpus, title: str) -> str:
    """An id made of the title. A deleted document's is not free: the log still knows it by that id."""
    words = slugify(title, allow_unicode=True)[:60]
    known = (corpus.documents.all(), Deletion.objects.filter(corpus=corpus))
    if words and not any(rows.filter(external_id=words).exists() for rows in known):
        return words
    return f"{words}-{get_random_string(8).lower()}".lstrip("-")
