"""Method `default` for a bridge."""

from stories.engine.baselines import fill_similar
from stories.engine.model import StoryModel
from stories.engine.ranking import Frame, Ranking


def fill(model: StoryModel, frame: Frame, limit: int) -> dict[int, Ranking]:
    return fill_similar(model, frame, limit)
