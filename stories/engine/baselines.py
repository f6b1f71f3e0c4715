"""The paper's method, and the simple ones that any other has to beat."""

from collections.abc import Callable, Sequence

import numpy as np

from stories.engine.arrays import row
from stories.engine.kalman import mixtures
from stories.engine.model import StoryModel
from stories.engine.query import ReasonKind
from stories.engine.ranking import Filling, Frame, Ranking, best_open, first_open, pad, plain
from stories.engine.reasons import by_terms
from stories.engine.story import VAGUE_PRIOR, Page, Story
from stories.engine.tfidf import ZERO, mix

Rank = Callable[[StoryModel, Story, int], Ranking]
Fill = Callable[[StoryModel, Frame, int], dict[int, Filling]]
RankSlot = Callable[[Sequence[Page | None], int, np.ndarray], Ranking]


def rank_paper(model: StoryModel, story: Story, limit: int) -> Ranking:
    """Section 2.3.1 under (18). An input u is scaled to the length of the state that it is added to."""
    weights = mixtures((True,) * len(story.pages), 1.0, 1.0).predicted
    state = mix([model.paper.weigh(page.counts) for page in story.pages], weights[:-1]).unit()
    predicted = mix([state, story.steering], [1, weights[-1]])
    rows, scores = best_open(model.paper.cosines(predicted), story.closed, limit)
    return Ranking(rows, scores, by_terms(model, predicted, story.steering))


def fill_paper(model: StoryModel, frame: Frame, limit: int) -> dict[int, Filling]:
    """Section 2.3.2: a zero vector is observed at each open slot."""

    def rank_slot(pages: Sequence[Page | None], position: int, closed: np.ndarray) -> Ranking:
        vectors = [model.paper.weigh(page.counts) if page else ZERO for page in pages]
        state = mix(vectors, mixtures((True,) * len(pages), 1.0, 1.0).smoothed[position, :-1])
        return Ranking(*best_open(model.paper.cosines(state), closed, limit), by_terms(model, state, ZERO))

    return _pin_best_first(model, frame, rank_slot, limit)


def rank_similar(model: StoryModel, story: Story, limit: int) -> Ranking:
    """The paper's cosine with no filter: the last page stands for the whole story."""
    last = model.paper.weigh(story.pages[-1].counts).unit() if story.pages else ZERO
    vector = mix([last, story.steering], [1, 1])
    rows, scores = best_open(model.paper.cosines(vector), story.closed, limit)
    return Ranking(rows, scores, by_terms(model, vector, story.steering))


def fill_similar(model: StoryModel, frame: Frame, limit: int) -> dict[int, Filling]:
    """Each slot gets what is nearest to its smoothed state, an open slot being a missing observation."""

    def rank_slot(pages: Sequence[Page | None], position: int, closed: np.ndarray) -> Ranking:
        weights = mixtures(tuple(page is not None for page in pages), frame.drift, VAGUE_PRIOR).smoothed
        vectors = [model.paper.weigh(page.counts).unit() if page else ZERO for page in pages]
        state = mix(vectors, weights[position, :-1])
        return Ranking(*best_open(model.paper.cosines(state), closed, limit), by_terms(model, state, ZERO))

    return _pin_best_first(model, frame, rank_slot, limit)


def rank_counts(model: StoryModel, story: Story, limit: int) -> Ranking:
    """By the visitors who went there from the last page, and then by popularity."""
    scores = model.transitions.arrivals / (1 + model.transitions.total) / 1000
    followers = np.empty(0, np.int32)
    if story.pages and story.pages[-1].row >= 0:
        followers, visitors = row(model.transitions.steps, story.pages[-1].row)
        scores[followers] += visitors
    readers, popular = plain(ReasonKind.READERS), plain(ReasonKind.POPULAR)
    return Ranking(
        *best_open(scores, story.closed, limit), lambda at: readers(at) if at in followers else popular(at)
    )


def rank_popular(model: StoryModel, story: Story, limit: int) -> Ranking:
    """By arrivals, and then by how many documents name it."""
    scores = model.transitions.arrivals.copy()
    scores[model.graph.hubs] += 1e-3 / np.arange(1, len(model.graph.hubs) + 1)
    return Ranking(*best_open(scores, story.closed, limit), plain(ReasonKind.POPULAR))


def rank_random(model: StoryModel, story: Story, limit: int) -> Ranking:
    generator = np.random.default_rng(story.seed)
    drawn = generator.choice(model.size, min(model.size, limit + len(story.closed)), replace=False)
    rows = drawn[first_open(drawn, story.closed, limit)]
    return Ranking(rows, np.sort(generator.random(len(rows)))[::-1], plain(ReasonKind.RANDOM))


def stepwise(rank: Rank) -> Fill:
    """Bridge by taking a method's best next page at each slot in turn."""

    def fill(model: StoryModel, frame: Frame, limit: int) -> dict[int, Filling]:
        pages, fillings = list(frame.pages), {}
        for position in frame.slots:
            closed = frame.closed_at(position, pages)
            story = Story([page for page in pages[:position] if page], closed, frame.drift, seed=frame.seed)
            ranking = pad(rank(model, story, limit), model.size, closed, limit)
            if len(ranking.rows):
                pages[position] = Page(model, ranking.rows[0])
                fillings[position] = Filling(ranking.rows[0], ranking)
        return fillings

    return fill


def _pin_best_first(model: StoryModel, frame: Frame, rank_slot: RankSlot, limit: int) -> dict[int, Filling]:
    """Pin the best candidate of any slot and recompute the rest, as the paper's visitor does.

    The lists returned are the first round's, which are what the paper shows and prints.
    """
    pages, waiting = list(frame.pages), frame.slots
    fillings = {}
    first_round: dict[int, Ranking] = {}
    while waiting:
        closed = {position: frame.closed_at(position, pages) for position in waiting}
        now = {at: pad(rank_slot(pages, at, closed[at]), model.size, closed[at], limit) for at in waiting}
        first_round = first_round or now
        position = max(waiting, key=lambda at: now[at].scores.max(initial=-1))
        waiting.remove(position)
        if len(now[position].rows):
            pages[position] = Page(model, choice := now[position].rows[0])
            fillings[position] = Filling(choice, first_round[position])
    return fillings
