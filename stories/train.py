"""The trainer that `storysite.jobs` calls for a corpus."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from corpora.models import Corpus, Document
from stories.engine import Settings, StoryModel
from stories.engine.fit import Source, fit
from stories.paths import training_paths
from storysite.jobs.bundles import Bundle
from storysite.jobs.models import Subject
from storysite.jobs.runner import Progress
from storysite.jobs.training import Trained

BATCH = 200


def train_corpus(subject: Subject, previous: Bundle | None, progress: Progress) -> Trained:
    corpus = Corpus.objects.get(subject=subject)
    rows = list(
        corpus.documents.released().values_list("external_id", "pk", "digest", "title", "category", "date")
    )
    model = fit(
        sources=[Source(*row[1:]) for row in rows],
        read_texts=_read_texts,
        paths=training_paths(corpus, {row[0]: row[1] for row in rows}),
        settings=Settings(_lines(corpus.stop_words), _lines(corpus.compound_terms)),
        progress=progress,
        previous=_reusable(previous),
    )
    return Trained(model.to_bundle(), StoryModel.from_bundle, model.report)


def _read_texts(keys: Sequence[int]) -> Iterator[tuple[int, str]]:
    for start in range(0, len(keys), BATCH):
        yield from Document.objects.filter(pk__in=keys[start : start + BATCH]).values_list("pk", "text")


def _lines(text: str) -> tuple[str, ...]:
    return tuple(sorted({line.strip() for line in text.splitlines()} - {""}))


def _reusable(bundle: Bundle | None) -> StoryModel | None:
    with suppress(KeyError):  # Another release wrote it, with other parts.
        return StoryModel.from_bundle(bundle or {})
    return None
