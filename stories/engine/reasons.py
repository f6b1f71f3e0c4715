"""Saying why, in words that a reader knows."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from stories.engine.arrays import best, row
from stories.engine.model import StoryModel
from stories.engine.query import Reason, ReasonKind
from stories.engine.story import Page
from stories.engine.tfidf import Vector, product

SHARED_TERMS = 3


def readable(model: StoryModel, vector: Vector, limit: int) -> list[tuple[str, float]]:
    """The labels and weights of the heaviest terms. A compound stands in for its parts."""
    vocabulary = model.analysis.vocabulary
    heaviest = best(vector.weights, min(2 * limit + 1, int(np.count_nonzero(vector.weights > 0))))
    terms = vector.terms[heaviest]
    labels = vocabulary.labels.pick(terms)
    wholes = list(compress(labels, vocabulary.is_compound[terms].tolist()))
    wholes.sort(key=len, reverse=True)
    shown: dict[str, float] = {}
    for label, weight in zip(labels, vector.weights[heaviest].tolist(), strict=True):
        shown.setdefault(next((whole for whole in wholes if _is_part(label, whole)), label), weight)
    return list(shown.items())[:limit]


def _is_part(label: str, whole: str) -> bool:
    return label.casefold() in whole.casefold().split() if " " in whole else label in whole


def shared_terms(model: StoryModel, document: int, vector: Vector) -> tuple[str, ...]:
    """The terms that add most to a document's cosine with `vector`."""
    return tuple(
        label for label, _ in readable(model, product(model.space.vector(document), vector), SHARED_TERMS)
    )


def by_terms(model: StoryModel, vector: Vector, theme: Vector) -> Callable[[int], Reason]:
    """Explains a cosine with `vector`, of which `theme` is the part that steering added."""

    def explain(document: int) -> Reason:
        own = model.space.vector(document)
        if 2 * product(own, theme).weights.sum() > product(own, vector).weights.sum() > 0:
            return Reason(ReasonKind.THEME, shared_terms(model, document, theme))
        terms = shared_terms(model, document, vector)
        return Reason(ReasonKind.TERMS if terms else ReasonKind.RANDOM, terms)

    return explain


def link_reason(model: StoryModel, source: Page, target: Page, picked: np.ndarray) -> Reason:
    """Why one page of a bridge follows another."""
    terms = tuple(label for label, _ in readable(model, product(source.vector, target.vector), SHARED_TERMS))
    named, times, _ = source.mentions
    if (picked == (source.row, target.row)).all(axis=1).any():
        return Reason(ReasonKind.EDITOR, terms)
    if source.row >= 0 and target.row in row(model.transitions.steps, source.row)[0]:
        return Reason(ReasonKind.READERS, terms)
    if target.row in named[times > 0]:
        return Reason(ReasonKind.MENTION, terms)
    return Reason(ReasonKind.TERMS if terms else ReasonKind.RANDOM, terms)
