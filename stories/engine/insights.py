"""What a model can show of a document, a story and the corpus."""

from collections.abc import Sequence

import numpy as np

from stories.engine.arrays import best, row_of_each
from stories.engine.model import StoryModel
from stories.engine.query import Shift, Step
from stories.engine.reasons import readable
from stories.engine.story import WINDOW, context_weights, page_of
from stories.engine.tfidf import ZERO, Vector, mix


def key_terms(model: StoryModel, step: Step, limit: int = 10) -> list[tuple[str, float]]:
    """The heaviest terms of a document or a text, with their weights."""
    page = page_of(model, step)
    return readable(model, page.vector, limit) if page else []


def context_shifts(model: StoryModel, chain: Sequence[Step], limit: int = 5) -> list[Shift]:
    """The terms that each step raised and lowered in the filtered state. An unknown key moves none."""
    vectors: list[Vector] = []
    before, shifts = ZERO, []
    for step in chain:
        if page := page_of(model, step):
            vectors = [*vectors, page.vector][-WINDOW:]
        state = mix(vectors, context_weights(len(vectors), model.scorer.drift))
        terms, change = mix([state.unit(), before], [1, -1])
        rose, fell = (readable(model, Vector(terms, sign * change), limit) for sign in (1, -1))
        shifts.append(Shift(tuple(rose), tuple((label, -weight) for label, weight in fell)))
        before = state.unit()
    return shifts


def map_positions(model: StoryModel, keys: Sequence[int]) -> dict[int, tuple[float, float]]:
    """Where the known keys lie, from 0 to 1 each way. `model.positions` has all, ordered as `model.keys`."""
    rows = model.rows(keys)
    return {
        key: (x, y)
        for key, (x, y) in zip(model.keys[rows].tolist(), model.positions[rows].tolist(), strict=True)
    }


def near_duplicates(model: StoryModel, limit: int = 100) -> list[tuple[int, int, float]]:
    """Pairs of keys with their cosine, closest first."""
    duplicates = model.graph.duplicates
    first = row_of_each(duplicates)
    cells = np.flatnonzero(first < duplicates.indices)
    cells = cells[best(duplicates.data[cells], limit)]
    columns = model.keys[first[cells]], model.keys[duplicates.indices[cells]], duplicates.data[cells]
    return list(zip(*(column.tolist() for column in columns), strict=True))
