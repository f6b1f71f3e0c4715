"""What a corpus holds, for browsing. Whatever takes a pass over all its documents is kept until an edit."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
import xxhash
from django.core.cache import cache
from django.db.models import Count, F, QuerySet
from django.db.models.functions import Left

from corpora.models import Document
from corpora.text import markup
from stories.models import Recommender, Theme
from stories.pool import rank
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.prepared import prepared

Value = TypeVar("Value")

TEASER_LENGTH = 160
THEME_PAGES = 48
_OPENING = 600  # Enough Markdown for a teaser.
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)


class Card(NamedTuple):
    document: Document
    teaser: str


def edition(shelf: Shelf) -> str:
    """Changes with every edit of the corpus, and with its model."""
    subject = shelf.corpus.subject
    return xxhash.xxh3_64_hexdigest(
        f"{subject.key} {subject.revision} {subject.changed_at} {shelf.version}".encode()
    )


def until_edited(shelf: Shelf, name: str, compute: Callable[[], Value]) -> Value:
    return cache.get_or_set(f"{name}:{edition(shelf)}", compute, timeout=24 * 3600)  # type: ignore[return-value]


def categories(shelf: Shelf) -> dict[str, int]:
    """How many public documents each has, largest first."""

    def count() -> dict[str, int]:
        counted = shelf.documents().exclude(category="").values_list("category").annotate(size=Count("*"))
        return dict(counted.order_by("-size", "category"))

    return until_edited(shelf, "categories", count)


def themes(shelf: Shelf) -> list[str]:
    """What a visitor can browse and steer by: editors' themes, then the categories."""
    return list(dict.fromkeys([*(name for (name,) in _editors_themes(shelf.corpus.pk)), *categories(shelf)]))


def listing(shelf: Shelf, theme: str = "") -> np.ndarray:
    """Documents' keys: all of them or a category's, newest first, or the closest to an editor's theme."""
    if theme and theme not in categories(shelf):
        offers = rank(shelf, Reading([], theme=theme), Recommender.Method.SIMILAR, THEME_PAGES)
        return np.array([offer.entry.id for offer in offers], np.int64)

    def newest() -> np.ndarray:
        documents = shelf.documents().filter(category=theme) if theme else shelf.documents()
        ordered = documents.order_by(F("date").desc(nulls_last=True), "-pk")
        return np.fromiter(ordered.values_list("pk", flat=True), np.int64)

    return until_edited(shelf, f"newest:{xxhash.xxh3_64_hexdigest(theme.encode())}", newest)


def cards(shelf: Shelf, keys: np.ndarray) -> list[Card]:
    found, openings = shelf.by_key(keys.tolist()), teasers(keys.tolist())
    return [Card(found[key], openings.get(key, "")) for key in keys.tolist() if key in found]


def teasers(keys: list[int]) -> dict[int, str]:
    return {key: teaser(opening) for key, opening in _openings(keys)}


def teaser(markdown: str) -> str:
    """A text's first words, without its headings and marks."""
    words = " ".join(markup.plain(_HEADING.sub("", markdown[:_OPENING])).split()).replace("。 ", "。")
    return words if len(words) <= TEASER_LENGTH else f"{words[:TEASER_LENGTH]}…"


@prepared
def _editors_themes(corpus: int) -> QuerySet:
    return Theme.objects.filter(corpus=corpus).values_list("name")


@prepared
def _openings(keys: list[int]) -> QuerySet:
    return Document.objects.filter(pk__in=keys).values_list("pk", Left("text", _OPENING))
