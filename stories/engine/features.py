"""The candidates for a story's next page, and what speaks for each."""

import numpy as np

from stories.engine.arrays import distinct, joined, row
from stories.engine.kalman import mixtures
from stories.engine.model import StoryModel
from stories.engine.story import Story

PROFILE = ("named",)
PRIOR_VARIANCE = 1.0


def candidates(model: StoryModel, story: Story) -> np.ndarray:
    *earlier, last = story.pages
    parts = [
        last.neighbours[0],
        last.mentions[0][:300],
        model.graph.hubs[:10],
        model.transitions.favourites[:20],
    ]
    parts += [page.neighbours[0][:30] for page in earlier[-3:]]
    if last.row >= 0:
        parts.append(row(model.transitions.steps, last.row)[0][:100])
    return distinct(joined(parts, np.int64))


def features(model: StoryModel, story: Story, rows: np.ndarray) -> np.ndarray:
    last = story.pages[-1]
    dots, _ = model.space.dots(rows, [page.vector for page in story.pages])
    weights = mixtures((True,) * len(story.pages), story.drift, PRIOR_VARIANCE).predicted[:-1]
    slot = np.zeros(model.size, np.int32)
    slot[rows] = np.arange(1, len(rows) + 1)

    def spread(columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(slot[columns], values, len(rows) + 1)[1:]

    named, times, first = last.mentions
    steps = spread(*row(model.transitions.steps, last.row)) if last.row >= 0 else 0 * rows
    return np.column_stack(
        [
            np.log(0.005 + dots[:, -1]),
            np.log(0.005 + dots @ weights / weights.sum()),
            spread(named, times > 0),
            spread(named, 1 / np.log2(2 + first / 30)),
            model.graph.profile[rows, 0],
            np.log1p(steps),
        ]
    )
