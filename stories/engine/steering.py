"""The paper's input B u in method `default`: a theme, likes and dislikes, and a goal."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from stories.engine.arrays import best, look_up, row
from stories.engine.model import StoryModel
from stories.engine.query import Reason, ReasonKind
from stories.engine.reasons import shared_terms
from stories.engine.routes import Mass, total, walk_to
from stories.engine.story import Story
from stories.engine.tfidf import ZERO, Basis, mix

FOUND_BY_INPUT = 40
# The share of the list that goes first by how well a page matches the input, and then by the story.
SHARES = {ReasonKind.THEME: 0.55, ReasonKind.LIKED: 0.35}
MATCH_FIRST, STORY_SECOND = 10.0, 0.4
TILT = 4.0  # What the best match of any input gains in the rest of the list, as a log chance.
DISLIKED_PUSH = 12.0  # Times the cosine.
FULL_MATCH = 0.3  # A cosine.
DECISIVE = 0.5  # An input is the reason for a page that matches it this well.
GOAL_HORIZON = 3
FAINT_LEAD = 3e-4


class Steering:
    def __init__(self, model: StoryModel, story: Story) -> None:
        self.model, self.story = model, story
        inputs = {ReasonKind.THEME: story.theme, ReasonKind.LIKED: story.liked}
        self.leads: Mass = (
            ZERO.terms,
            ZERO.weights,
        )  # Each page's chance of being the goal or soon reaching it.
        if goal := story.goal:
            inputs[ReasonKind.GOAL] = goal.vector
            self.leads = total(
                [(np.array([goal.row]), np.ones(1)), *islice(walk_to(model, goal), GOAL_HORIZON)]
            )
        self.inputs = {kind: u.unit() for kind, u in inputs.items() if u.weights.any()}
        self.strengths = {kind: float(np.linalg.norm(inputs[kind].weights)) for kind in self.inputs}

    def candidates(self) -> Iterator[np.ndarray]:
        """The documents nearest to each input and to the prediction (9) that it steers, and the leads."""
        for u in self.inputs.values():
            for vector in (u, mix([self.story.context, u], [1, 1])):
                yield self.model.space.search(vector, FOUND_BY_INPUT)[0]
        if self.story.goal:
            yield self.leads[0][best(self.leads[1], FOUND_BY_INPUT)]

    def apply(
        self, rows: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, Callable[[int], Reason | None]]:
        """The steered scores, and by a candidate's index the reason, if steering is its reason."""
        story = self.story
        if not (self.inputs or story.disliked or story.goal):
            return scores, lambda _: None
        matches, push = self._matches(rows)
        leads = look_up(*self.leads, rows)
        tilt = TILT * sum(match * self.strengths[kind] for kind, match in matches.items())
        lift = tilt + np.log1p(leads / FAINT_LEAD)
        if story.goal and not self._is_within_reach(story.goal.row):
            lift[rows == story.goal.row] = 0
        shares = {kind: share * self.strengths[kind] for kind, share in SHARES.items() if kind in matches}
        steered = scores + lift - push
        if shares:
            fused = (1 - sum(shares.values())) * _by_rank(steered)
            for kind, share in shares.items():
                story_weight = STORY_SECOND ** self.strengths[kind]
                fused += share * _by_rank(MATCH_FIRST * matches[kind] + story_weight * scores - push)
            steered = np.log(fused)

        def reason(at: int) -> Reason | None:
            kind = max(matches, key=lambda each: matches[each][at], default=None)
            if kind and matches[kind][at] > DECISIVE:
                return Reason(kind, shared_terms(self.model, rows[at], self.inputs[kind]))
            if story.goal and leads[at] > 3 * FAINT_LEAD:
                return Reason(ReasonKind.GOAL, shared_terms(self.model, rows[at], story.goal.vector))
            return None

        return steered, reason

    def _matches(self, rows: np.ndarray) -> tuple[dict[ReasonKind, np.ndarray], np.ndarray]:
        """How well each candidate matches each input, with 1 for the best, and what dislikes cost it."""
        basis = Basis(self.model.space, [*self.inputs.values(), *self.story.disliked])
        wanted, unwanted = np.split(basis.dots(rows, basis.dense), [len(self.inputs)], axis=1)
        wanted = wanted.clip(max=FULL_MATCH)
        relative = wanted / (abs(wanted).max(axis=0, initial=0) + 1e-9)
        matches = np.sign(relative) * np.log10(1 + 9 * abs(relative))
        return dict(zip(self.inputs, matches.T, strict=True)), DISLIKED_PUSH * unwanted.max(axis=1, initial=0)

    def _is_within_reach(self, goal: int) -> bool:
        """Until it is, the goal's own pull would make the story jump straight there."""
        last = self.story.pages[-1]
        is_read_next = last.row >= 0 and goal in row(self.model.transitions.steps, last.row)[0]
        return is_read_next or goal in last.near[0][: 3 + self.model.size // 20] or goal in last.links[0]


def _by_rank(scores: np.ndarray) -> np.ndarray:
    """Orders that are mixed by reciprocal rank interleave by their shares, however sure of itself each is."""
    weights = np.empty(len(scores))
    weights[best(scores, len(scores))] = 1 / np.arange(1, len(scores) + 1)
    return weights
