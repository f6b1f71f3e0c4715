"""Saying why, in words that a reader knows."""

from collections.abc import Callable

from stories.engine.arrays import best
from stories.engine.model import StoryModel
from stories.engine.query import Reason, ReasonKind
from stories.engine.tfidf import Vector, product

SHARED_TERMS = 3


def readable(model: StoryModel, vector: Vector, limit: int) -> list[tuple[str, float]]:
    """The labels and weights of the heaviest terms. A compound stands in for its parts."""
    vocabulary = model.analysis.vocabulary
    heaviest = best(vector.weights, 3 * limit)
    terms, weights = vector.terms[heaviest], vector.weights[heaviest].tolist()
    found = [
        (vocabulary.labels[term], weight) for term, weight in zip(terms, weights, strict=True) if weight > 0
    ]
    wholes = [label for (label, _), whole in zip(found, vocabulary.is_compound[terms], strict=False) if whole]
    shown: dict[str, float] = {}
    for label, weight in found:
        shown.setdefault(next((whole for whole in wholes if _is_part(label, whole)), label), weight)
    return list(shown.items())[:limit]


def _is_part(label: str, whole: str) -> bool:
    return label.casefold() in whole.casefold().split() if " " in whole else label in whole


def shared_terms(model: StoryModel, row: int, vector: Vector) -> tuple[str, ...]:
    """The terms that add most to a document's cosine with `vector`."""
    return tuple(
        label for label, _ in readable(model, product(model.space.vector(row), vector), SHARED_TERMS)
    )


def by_terms(model: StoryModel, vector: Vector, theme: Vector) -> Callable[[int], Reason]:
    """Explains a cosine with `vector`, of which `theme` is the part that steering added."""

    def explain(row: int) -> Reason:
        own = model.space.vector(row)
        if 2 * product(own, theme).weights.sum() > product(own, vector).weights.sum() > 0:
            return Reason(ReasonKind.THEME, shared_terms(model, row, theme))
        terms = shared_terms(model, row, vector)
        return Reason(ReasonKind.TERMS if terms else ReasonKind.RANDOM, terms)

    return explain
