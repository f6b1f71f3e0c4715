"""A corpus as serving sees it: its model, its settings, and the documents that may be shown right now."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from django.core.cache import cache
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property

from corpora.models import Corpus, Document
from stories.engine import StoryModel
from stories.engine.query import Step
from stories.models import Recommender
from storysite.jobs.live import Live, live_model
from storysite.prepared import prepared

Answer = TypeVar("Answer")


class Entry(NamedTuple):
    """What a list needs of a document, in the order of its fields. Far cheaper to make than a `Document`."""

    id: int
    corpus_id: int
    external_id: str
    title: str
    category: str


@dataclass(frozen=True)
class Shelf:
    corpus: Corpus
    live: Live[StoryModel] | None

    @classmethod
    def public(cls, slug: str) -> Self:
        """Raises Http404, the same for a private corpus as for an unknown one."""
        for state in _state(slug) if "\0" not in slug else []:
            return cls.of(_corpus_in(state))
        raise Http404("There is no such corpus.")

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        return cls(corpus, live_model(corpus.subject, StoryModel.from_bundle))

    @property
    def model(self) -> StoryModel | None:
        return self.live.model if self.live and self.live.model.size else None

    @property
    def version(self) -> int | None:
        return self.live.version if self.live else None

    @cached_property
    def recommender(self) -> Recommender:
        return getattr(self.corpus, "recommender", None) or Recommender()

    def documents(self) -> QuerySet[Document]:
        """Those that may be shown, with just the columns that a list needs."""
        return self.corpus.documents.released().only(*Entry._fields)

    def by_key(self, keys: Iterable[int]) -> dict[int, Document]:
        return {key: self.document(entry) for key, entry in self._entries(set(keys)).items()}

    def by_id(self, ids: Iterable[str]) -> dict[str, Document]:
        documents = (self.document(Entry._make(row)) for row in _by_id(self.corpus.pk, list(set(ids))))
        return {document.external_id: document for document in documents}

    def _entries(self, keys: set[int]) -> dict[int, Entry]:
        return {row[0]: Entry._make(row) for row in _by_key(self.corpus.pk, list(keys))}

    def document(self, entry: Entry) -> Document:
        document = Document.from_db(DEFAULT_DB_ALIAS, Entry._fields, entry)
        Document.corpus.field.set_cached_value(document, self.corpus)
        return document

    def step(self, step: Document | str) -> Step:
        """What the engine is told of a step. A page that is newer than the model is read as a text."""
        if isinstance(step, str):
            return step
        return step.pk if self.model and step.pk in self.model else f"{step.title}\n{step.text}"

    def withdrawn(self) -> frozenset[int]:
        """Keys that the model knows and that may no longer be shown. Slow the first time after an edit."""
        if self.live is None:
            return frozenset()
        name = f"withdrawn:{self.live.folder}:{self.corpus.subject.revision}"
        if (keys := cache.get(name)) is None:
            released = np.fromiter(self.documents().values_list("pk", flat=True), np.int64)
            keys = frozenset(np.setdiff1d(self.live.model.keys, released, assume_unique=True).tolist())
            cache.set(name, keys)
        return keys

    def vetted(
        self, ask: Callable[[Collection[int]], Answer], keys_in: Callable[[Answer], Iterable[int]]
    ) -> tuple[Answer, dict[int, Entry]]:
        """`ask(excluded)`'s answer and the documents in it, asked again until all of them may be shown."""
        excluded: frozenset[int] = frozenset()
        while True:
            answer = ask(excluded)
            keys = set(keys_in(answer))
            entries = self._entries(keys)
            if len(entries) == len(keys):
                return answer, entries
            excluded |= self.withdrawn() | (keys - entries.keys())


@prepared
def _state(slug: str) -> QuerySet:
    """Whatever can change of a public corpus, its settings or its live model changes this row."""
    settings = (f"recommender__{field.name}" for field in Recommender._meta.fields)
    corpus = Corpus.objects.public().filter(slug=slug).order_by()
    return corpus.values_list(
        "pk", "subject__changed_at", "subject__revision", "subject__live__folder", *settings
    )


@lru_cache(maxsize=64)
def _corpus_in(state: tuple[Any, ...]) -> Corpus:
    return get_object_or_404(Corpus.objects.select_related("subject__live", "recommender"), pk=state[0])


@prepared
def _by_key(corpus: int, keys: list[int]) -> QuerySet:
    return Document.objects.released().filter(corpus=corpus, pk__in=keys).values_list(*Entry._fields)


@prepared
def _by_id(corpus: int, ids: list[str]) -> QuerySet:
    return Document.objects.released().filter(corpus=corpus, external_id__in=ids).values_list(*Entry._fields)
