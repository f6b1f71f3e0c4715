"""Method `default` for the next page."""

from bisect import bisect_left

import numpy as np

from stories.engine.arrays import best, log_softmax
from stories.engine.baselines import rank_popular, rank_similar
from stories.engine.features import Evidence, candidates, weigh_up
from stories.engine.model import StoryModel
from stories.engine.query import Reason, ReasonKind
from stories.engine.ranking import Ranking
from stories.engine.reasons import leading_terms
from stories.engine.steering import Steering
from stories.engine.story import Story

# Whatever the networks say, these shares of the chance go by the readers' counts and by likeness alone.
# So a clear favourite always rises, and so does a new page that nothing names yet.
VOTE_SHARE = 0.1
LIKENESS_SHARE = 0.1
HALF_SAY = 4  # With this many further visitors, readers count as much as the texts.
FAINT_LOG_COSINE = np.log(0.015)  # Under this, shared terms are no reason.


def rank(model: StoryModel, story: Story, limit: int) -> Ranking:
    if not story.pages or not model.size:
        return (rank_similar if len(story.steering.terms) else rank_popular)(model, story, limit)
    steering = Steering(model, story)
    rows = candidates(model, story, *steering.candidates())
    evidence = weigh_up(model, story, rows)
    unsteered, gain_from_readers = _log_chances(model, evidence, len(rows))
    scores, steered_reason = steering.apply(rows, unsteered)
    scores = _sink_duplicates(model, story, rows, scores)
    chosen = best(scores, limit)

    def explain(document: int) -> Reason:
        at = bisect_left(rows.data, document)
        return steered_reason(at) or Reason(
            _strongest_evidence(evidence, at, gain_from_readers[at]),
            leading_terms(model, evidence.overlap(document)),
        )

    return Ranking(rows[chosen], np.exp(log_softmax(scores)[chosen], dtype=float), explain)


def _log_chances(model: StoryModel, evidence: Evidence, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Before any steering, and how much of each is owed to readers."""
    table = evidence.table(count)
    by_text = model.scorer.by_text(table)
    chances = text_chances = np.exp(by_text)
    if evidence.readers:
        read = np.exp(model.scorer.by_readers(table, by_text))
        read = (1 - VOTE_SHARE) * read + VOTE_SHARE * evidence.readers["went_share"]
        others = model.transitions.visitors - 1  # The first visitor has no say alone.
        chances = text_chances + (read - text_chances) * others / (others + HALF_SAY)
    by_likeness = np.exp(log_softmax(np.asarray(3 * evidence.text["context"] + 2 * evidence.text["last"])))
    mixed = (1 - LIKENESS_SHARE) * chances + LIKENESS_SHARE * by_likeness
    return np.log(1e-9 + mixed), chances - text_chances


def _sink_duplicates(model: StoryModel, story: Story, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Near-copies of a better candidate, or of a page just read, go below all others. A goal stays."""
    groups = model.graph.copy_group.take(rows)
    copies = np.flatnonzero((groups >= 0) & (rows != (story.goal.row if story.goal else -1)))
    if not len(copies):
        return scores
    taken = {model.graph.copy_group[page.row] for page in story.pages if page.row >= 0}
    sunk = np.zeros(len(rows), bool)
    for at in copies[best(scores[copies], len(copies))]:
        sunk[at] = groups[at] in taken
        taken.add(groups[at])
    return scores - sunk * (np.ptp(scores) + 1)


def _strongest_evidence(evidence: Evidence, at: int, gain_from_readers: float) -> ReasonKind:
    def feature(name: str) -> float:
        column = evidence.text[name] if name in evidence.text else evidence.readers.get(name, 0.0)
        return column[at] if isinstance(column, np.ndarray) else column

    if feature("went") > 0 and gain_from_readers > 0:
        return ReasonKind.READERS
    if feature("mentioned_alone"):
        return ReasonKind.MENTION
    if feature("context") > FAINT_LOG_COSINE:
        return ReasonKind.TERMS
    return ReasonKind.POPULAR if feature("named") + feature("arrivals") > 1 else ReasonKind.RANDOM
