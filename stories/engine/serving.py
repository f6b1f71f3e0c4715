"""The questions that the site asks of a model."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from stories.engine.decoding import shortest_strong_length
from stories.engine.methods import METHODS
from stories.engine.model import StoryModel
from stories.engine.query import MAX_BRIDGES, Bridge, Edge, Link, Query, Slot, Step, Suggestion
from stories.engine.ranking import Ranking, first_open, frame_of, pad
from stories.engine.reasons import link_reason
from stories.engine.story import Page, story_of
from stories.engine.tfidf import product

LONGEST_SUGGESTION = 8


def next_pages(model: StoryModel, method: str, query: Query, limit: int = 10) -> list[Suggestion]:
    """The best `limit` pages to read next, or all that are left. None is in the chain."""
    story = story_of(model, query)
    ranking = pad(METHODS[method].rank(model, story, limit), model.size, story.closed, limit)
    return _suggestions(model, ranking, np.arange(len(ranking.rows)))


def bridge(
    model: StoryModel,
    method: str,
    chain: Sequence[Step | None],
    *,
    excluded: Collection[int] = (),
    blocked: Collection[Edge] = (),
    picked: Collection[Edge] = (),
    limit: int = 5,
    drift: float | None = None,
    seed: int | None = None,
) -> Bridge:
    """Fill each None of `chain`, with up to `limit` candidates for each.

    Given steps stay, and one that the model does not know is read as an empty text. No filled slot
    makes a `blocked` edge, and method `default` prefers `picked` ones.
    """
    if len(chain) > MAX_BRIDGES + 2:
        raise ValueError(f"A chain has at most {MAX_BRIDGES} pages between its ends.")
    chain = list(chain)
    while True:
        frame = frame_of(model, chain, excluded, blocked, picked, drift, seed)
        fillings = METHODS[method].fill(model, frame, limit)
        if not (unfilled := set(frame.slots) - fillings.keys()):
            break
        del chain[max(unfilled)]
    pages = [page or Page(model, fillings[position].choice) for position, page in enumerate(frame.pages)]
    slots = []
    for position in frame.slots:
        ranking = fillings[position].ranking
        shown = first_open(ranking.rows, frame.barred_at(position, pages), limit)
        slots.append(Slot(position, tuple(_suggestions(model, ranking, shown))))
    steps = (
        int(model.keys[page.row]) if step is None else step for step, page in zip(chain, pages, strict=True)
    )
    return Bridge(tuple(steps), tuple(slots), _links(model, pages, frame.picked))


def suggest_length(model: StoryModel, start: Step, goal: Step, *, excluded: Collection[int] = ()) -> int:
    """How many bridges suit these ends: few when they are close. 0 only when no other document is left."""
    frame = frame_of(model, [start, *[None] * LONGEST_SUGGESTION, goal], excluded)
    return shortest_strong_length(model, frame) if model.size > len(frame.closed) else 0


def _suggestions(model: StoryModel, ranking: Ranking, shown: np.ndarray) -> list[Suggestion]:
    rows = ranking.rows[shown]
    columns = rows.tolist(), model.keys[rows].tolist(), ranking.scores[shown].tolist()
    return [
        Suggestion(key, score, partial(ranking.explain, at)) for at, key, score in zip(*columns, strict=True)
    ]


def _links(model: StoryModel, pages: Sequence[Page], picked: np.ndarray) -> tuple[Link, ...]:
    strengths = [
        float(product(source.vector, target.vector).weights.sum()) for source, target in pairwise(pages)
    ]
    weakest = strengths.index(min(strengths)) if strengths else None
    return tuple(
        Link(strengths[index], link_reason(model, *pair, picked), index == weakest)
        for index, pair in enumerate(pairwise(pages))
    )
