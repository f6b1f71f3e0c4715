"""The ways of ranking a story's next page and of filling a bridge, by name."""

from collections.abc import Callable
from typing import NamedTuple

from stories.engine import baselines, decoding, recommender
from stories.engine.model import StoryModel
from stories.engine.ranking import Filling, Frame, Ranking
from stories.engine.story import Story


class Method(NamedTuple):
    # The best open documents, best first: as many as asked for, or fewer if nothing speaks for more.
    rank: Callable[[StoryModel, Story, int], Ranking]
    # By position, for each open slot that can be filled: a choice that no other slot has, and candidates.
    fill: Callable[[StoryModel, Frame, int], dict[int, Filling]]


METHODS = {
    "default": Method(recommender.rank, decoding.fill),
    "paper": Method(baselines.rank_paper, baselines.fill_paper),
    "similar": Method(baselines.rank_similar, baselines.fill_similar),
    "counts": Method(baselines.rank_counts, baselines.stepwise(baselines.rank_counts)),
    "popular": Method(baselines.rank_popular, baselines.stepwise(baselines.rank_popular)),
    "random": Method(baselines.rank_random, baselines.stepwise(baselines.rank_random)),
}
