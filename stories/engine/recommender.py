"""Method `default` for the next page."""

import numpy as np

from stories.engine.arrays import best, distinct, log_softmax
from stories.engine.baselines import rank_popular, rank_similar
from stories.engine.features import candidates, features
from stories.engine.model import StoryModel
from stories.engine.query import Reason, ReasonKind
from stories.engine.ranking import Ranking
from stories.engine.reasons import by_terms, shared_terms
from stories.engine.story import Story
from stories.engine.tfidf import mix


def rank(model: StoryModel, story: Story, limit: int) -> Ranking:
    if not story.pages:
        return (rank_similar if len(story.steering.terms) else rank_popular)(model, story, limit)
    rows = distinct(np.concatenate([candidates(model, story), model.space.search(story.steering, 60)[0]]))
    rows = rows[story.open(rows)]
    scores = model.scorer(features(model, story, rows))
    pulls, _ = model.space.dots(rows, [story.steering, *story.disliked])
    scores += 5 * np.log(0.02 + np.maximum(pulls[:, 0], 0)) - 15 * pulls[:, 1:].max(axis=1, initial=0)
    chosen = best(scores, limit)
    last = story.pages[-1]
    explain = by_terms(model, mix([last.vector, story.steering], [1, 1]), story.steering)

    def reason(row: int) -> Reason:
        if row in last.mentions[0]:
            return Reason(ReasonKind.MENTION, shared_terms(model, row, last.vector))
        return explain(row)

    return Ranking(rows[chosen], np.exp(log_softmax(scores)[chosen]), reason)
