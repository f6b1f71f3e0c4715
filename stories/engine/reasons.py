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
    heaviest = best(vector.weights, 2 * limit + 1)
    weights = [weight for weight in vector.weights[heaviest].tolist() if weight > 0]
    terms = vector.terms[heaviest[: len(weights)]]
    labels = vocabulary.labels.pick(terms.tolist())
    wholes = sorted(compress(labels, vocabulary.is_compound[terms].tolist()), key=len, reverse=True)
    shown: dict[str, float] = {}
    for label, weight in zip(labels, weights, strict=True):
        if len(shown) == limit:
            break
        shown.setdefault(_whole_of(label, wholes), weight)
    return list(shown.items())


def _whole_of(label: str, wholes: list[str]) -> str:
    for whole in wholes:
        if label.casefold() in whole.casefold().split() if " " in whole else label in whole:
            return whole
    return label


def shared_terms(model: StoryModel, document: int, vector: Vector) -> tuple[str, ...]:
    """The terms that add most to a document's cosine with `vector`."""
    return leading_terms(model, product(model.space.vector(document), vector))


def leading_terms(model: StoryModel, vector: Vector) -> tuple[str, ...]:
    return tuple(dict(readable(model, vector, SHARED_TERMS)))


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
    terms = leading_terms(model, product(source.vector, target.vector))
    named, times, _ = source.mentions
    if (picked == (source.row, target.row)).all(axis=1).any():
        return Reason(ReasonKind.EDITOR, terms)
    if source.row >= 0 and target.row in row(model.transitions.steps, source.row)[0]:
        return Reason(ReasonKind.READERS, terms)
    if target.row in named[times > 0]:
        return Reason(ReasonKind.MENTION, terms)
    return Reason(ReasonKind.TERMS if terms else ReasonKind.RANDOM, terms)
