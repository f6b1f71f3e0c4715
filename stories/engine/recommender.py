"""Method `default` for the next page."""

from itertools import islice

import numpy as np

from stories.engine.arrays import best, log_softmax, look_up, row
from stories.engine.baselines import rank_popular, rank_similar
from stories.engine.features import Evidence, candidates, weigh_up
from stories.engine.model import StoryModel
from stories.engine.query import Reason, ReasonKind
from stories.engine.ranking import Ranking
from stories.engine.reasons import shared_terms
from stories.engine.routes import Mass, total, walk_to
from stories.engine.story import Page, Story
from stories.engine.tfidf import Basis, Vector, mix

# Whatever the networks say, these shares of the chance go by the readers' counts and by likeness alone.
# So a clear favourite always rises, and so does a new page that nothing names yet.
VOTE_SHARE = 0.1
LIKENESS_SHARE = 0.1
FOUND_BY_INPUT = 40
# The most that each input adds to a log chance.
THEME_PULL = 8.0
LIKED_PULL = 6.0
GOAL_PULL = 4.0
STEERED_WEIGHT = 0.6  # What is left of the story's own say under a theme or a like.
DISLIKED_PUSH = 12.0  # Times the cosine.
FULL_MATCH = 0.3  # A cosine.
GOAL_HORIZON = 3
DECISIVE = 0.5  # An input is a page's reason when it pulls with this share of its most.
FAINT_COSINE = 0.015


def rank(model: StoryModel, story: Story, limit: int) -> Ranking:
    if not story.pages or not model.size:
        return (rank_similar if len(story.steering.terms) else rank_popular)(model, story, limit)
    inputs = _inputs(story)
    found = [found for vector, _ in inputs.values() for found in _search(model, story, vector)]
    if story.goal:
        leads = _leads_to_goal(model, story.goal)
        found.append(leads[0][best(leads[1], FOUND_BY_INPUT)])
    rows = candidates(model, story, *found)
    evidence = weigh_up(model, story, rows)
    scores, gain_from_readers = _log_chances(model, evidence, len(rows))
    if inputs.keys() - {ReasonKind.GOAL}:
        scores *= STEERED_WEIGHT
    pulls, push = _pulls(model, story, rows, inputs)
    lift = sum(pulls[kind] * most for kind, (_, most) in inputs.items()) - push
    if story.goal:
        lift += np.log1p(look_up(*leads, rows) / 3e-4)
        if not _is_within_reach(model, story.pages[-1], story.goal.row):
            lift[rows == story.goal.row] = 0
    scores += lift
    chosen = _without_duplicates(model, story, rows, scores, limit)

    def explain(document: int) -> Reason:
        at = int(rows.searchsorted(document))
        if (kind := max(pulls, key=lambda each: pulls[each][at], default=None)) and pulls[kind][
            at
        ] > DECISIVE:
            return Reason(kind, shared_terms(model, document, inputs[kind][0]))
        if story.goal and look_up(*leads, rows[at : at + 1])[0] > 1e-3:
            return Reason(ReasonKind.GOAL, shared_terms(model, document, story.goal.vector))
        kind = _strongest_evidence(evidence, at, gain_from_readers[at])
        return Reason(kind, shared_terms(model, document, story.context))

    return Ranking(rows[chosen], np.exp(log_softmax(scores)[chosen], dtype=float), explain)


def _log_chances(model: StoryModel, evidence: Evidence, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Before any steering, and how much of each is owed to readers."""
    table = evidence.table(count)
    by_text = model.scorer.by_text(table)
    by_likeness = np.exp(log_softmax(np.asarray(3 * evidence.text["context"] + 2 * evidence.text["last"])))
    chances = np.exp(model.scorer.by_readers(table, by_text) if evidence.readers else by_text)
    chances = (1 - VOTE_SHARE - LIKENESS_SHARE) * chances + VOTE_SHARE * evidence.readers.get("went_share", 0)
    return np.log(1e-9 + chances + LIKENESS_SHARE * by_likeness), chances - (1 - LIKENESS_SHARE) * np.exp(
        by_text
    )


def _inputs(story: Story) -> dict[ReasonKind, tuple[Vector, float]]:
    """The parts of the input u, each with its gain in B."""
    parts = {ReasonKind.THEME: (story.theme, THEME_PULL), ReasonKind.LIKED: (story.liked, LIKED_PULL)}
    if story.goal:
        parts[ReasonKind.GOAL] = (story.goal.vector, GOAL_PULL)
    return {kind: part for kind, part in parts.items() if len(part[0].terms)}


def _search(model: StoryModel, story: Story, u: Vector) -> list[np.ndarray]:
    """The documents nearest to an input, and to the prediction (9) that it steers."""
    return [model.space.search(vector, FOUND_BY_INPUT)[0] for vector in (u, mix([story.context, u], [1, 1]))]


def _pulls(
    model: StoryModel, story: Story, rows: np.ndarray, inputs: dict[ReasonKind, tuple[Vector, float]]
) -> tuple[dict[ReasonKind, np.ndarray], np.ndarray | float]:
    """How well each candidate matches each input, from -1 to 1 for the best, and what dislikes cost it."""
    if not inputs and not story.disliked:
        return {}, 0.0
    basis = Basis(model.space, [*(vector for vector, _ in inputs.values()), *story.disliked])
    wanted, unwanted = np.split(basis.dots(rows, basis.dense), [len(inputs)], axis=1)
    wanted = wanted.clip(max=FULL_MATCH)
    shares = wanted / (abs(wanted).max(axis=0, initial=0) + 1e-9)
    pulls = np.sign(shares) * np.log10(1 + 9 * abs(shares))
    return dict(zip(inputs, pulls.T, strict=True)), DISLIKED_PUSH * unwanted.max(axis=1, initial=0)


def _leads_to_goal(model: StoryModel, goal: Page) -> Mass:
    """Each page's chance of being the goal or of reaching it soon."""
    return total([(np.array([goal.row]), np.ones(1)), *islice(walk_to(model, goal), GOAL_HORIZON)])


def _is_within_reach(model: StoryModel, last: Page, goal: int) -> bool:
    """Until it is, the goal's own pull would make the story jump straight there."""
    return (
        goal in last.near[0][: 3 + model.size // 20]
        or goal in last.links[0]
        or (last.row >= 0 and goal in row(model.transitions.steps, last.row)[0])
    )


def _without_duplicates(
    model: StoryModel, story: Story, rows: np.ndarray, scores: np.ndarray, limit: int
) -> np.ndarray:
    """The best candidates. A near-copy of a better one, or of a page just read, goes to the end in `scores`."""
    duplicates = model.graph.duplicates
    has_copies = duplicates.indptr.take(rows + 1) > duplicates.indptr.take(rows)
    if story.goal:
        has_copies &= rows != story.goal.row
    if has_copies.any():
        taken = {page.row for page in story.pages}
        floor = np.ptp(scores) + 1
        for at in np.flatnonzero(has_copies)[np.argsort(-scores[has_copies], kind="stable")]:
            if not taken.isdisjoint(row(duplicates, rows[at])[0].tolist()):
                scores[at] -= floor
            taken.add(rows[at])
    return best(scores, limit)


def _strongest_evidence(evidence: Evidence, at: int, gain_from_readers: float) -> ReasonKind:
    def feature(name: str) -> float:
        column = evidence.text[name] if name in evidence.text else evidence.readers.get(name, 0.0)
        return column[at] if isinstance(column, np.ndarray) else column

    if feature("went") > 0 and gain_from_readers > 0:
        return ReasonKind.READERS
    if feature("mentioned_alone"):
        return ReasonKind.MENTION
    if feature("context") > np.log(FAINT_COSINE):
        return ReasonKind.TERMS
    return ReasonKind.POPULAR if feature("named") + feature("arrivals") > 1 else ReasonKind.RANDOM
