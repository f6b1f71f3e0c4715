"""A query in the model's own terms: rows and vectors in the place of keys and words."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from stories.engine.analysis import Analysis, analyse, fingerprints
from stories.engine.arrays import best, distinct, find, row
from stories.engine.graph import LINKS, NEAR, NEIGHBOURS
from stories.engine.kalman import mixtures
from stories.engine.mentions import earliness
from stories.engine.model import StoryModel
from stories.engine.query import Query, Step
from stories.engine.tfidf import TERMS_PER_DOCUMENT, ZERO, Vector, mix

WINDOW = 10  # The steps that the filter sees. Older ones have faded from its state.
LONGEST_TEXT = 20_000  # Characters of a text that are read while a visitor waits.
THEME_SAMPLE = 200
EXPANSION = 15
VAGUE_PRIOR = 1e6


class Page:
    """A step that is one of the model's documents."""

    def __init__(self, model: StoryModel, number: int) -> None:
        self.model, self.row = model, number

    @cached_property
    def counts(self) -> Vector:
        return Vector(*row(self.model.analysis.counts, self.row))

    @cached_property
    def vector(self) -> Vector:
        return self.model.space.vector(self.row)

    @cached_property
    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        return row(self.model.graph.neighbours, self.row)

    @cached_property
    def near(self) -> tuple[np.ndarray, np.ndarray]:
        return row(self.model.graph.near, self.row)

    @cached_property
    def links(self) -> tuple[np.ndarray, np.ndarray]:
        return row(self.model.graph.links, self.row)

    @property
    def stand_in(self) -> int:
        """The document whose traits are taken as this page's."""
        return self.row

    @cached_property
    def mentions(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The documents that it names, how often, and after how many words."""
        times = self.model.mentions.times
        cells = slice(times.indptr[self.row], times.indptr[self.row + 1])
        return times.indices[cells], times.data[cells], self.model.mentions.first[cells]

    @property
    def length(self) -> int:
        return len(self.model.analysis.sequences[self.row])


class Text(Page):
    """A step that the model has not seen, analysed on the spot."""

    def __init__(self, model: StoryModel, text: str) -> None:
        super().__init__(model, -1)
        self.analysis = analyse([text[:LONGEST_TEXT]], model.settings.lexicon())

    @cached_property
    def counts(self) -> Vector:
        return _known_counts(self.model, self.analysis)[0]

    @cached_property
    def vector(self) -> Vector:
        return self.model.space.weigh(self.counts)

    @cached_property
    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        return self.model.space.search(self.vector, NEIGHBOURS)

    @cached_property
    def near(self) -> tuple[np.ndarray, np.ndarray]:
        rows, cosines = (part[:NEAR] for part in self.neighbours)
        return rows, cosines / (cosines.sum() or 1)

    @cached_property
    def links(self) -> tuple[np.ndarray, np.ndarray]:
        rows, _, first = self.mentions
        earliest = best(early := earliness(first), LINKS)
        return rows[earliest], early[earliest] / (early.sum() or 1)

    @property
    def stand_in(self) -> int:
        return int(self.neighbours[0][0]) if len(self.neighbours[0]) else 0

    @cached_property
    def mentions(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.model.mentions.index.search(self.analysis.sequences)[1:]

    @property
    def length(self) -> int:
        return len(self.analysis.sequences[0])


def page_of(model: StoryModel, step: Step) -> Page | None:
    if isinstance(step, str):
        return Text(model, step)
    number = model.row(step)
    return Page(model, number) if number >= 0 else None


@lru_cache(maxsize=256)
def context_weights(steps: int, drift: float) -> np.ndarray:
    """Each step's share in the prediction (16), when nothing is assumed before the first."""
    return mixtures((True,) * steps, drift, VAGUE_PRIOR).predicted[:-1]


@dataclass(frozen=True)
class Story:
    pages: Sequence[Page]  # The last `WINDOW` steps.
    closed: np.ndarray  # The sorted rows that must not be suggested.
    drift: float
    theme: Vector = ZERO
    liked: Vector = ZERO
    disliked: Sequence[Vector] = field(default_factory=list)
    goal: Page | None = None
    seed: int | None = None

    @cached_property
    def context(self) -> Vector:
        """The filter's state, which is also its prediction before any input."""
        return mix([page.vector for page in self.pages], context_weights(len(self.pages), self.drift)).unit()

    @cached_property
    def steering(self) -> Vector:
        """The paper's input u, of length 1 at most."""
        goal = self.goal.vector if self.goal else ZERO
        parts = [part for part in (self.theme, self.liked, goal) if len(part.terms)]
        return mix(parts, [1 / len(parts) for _ in parts]) if parts else ZERO

    def open(self, rows: np.ndarray) -> np.ndarray:
        """A mask of the rows that may be suggested."""
        return find(self.closed, rows) < 0


def story_of(model: StoryModel, query: Query) -> Story:
    steps = [step for step in query.chain if isinstance(step, str) or step in model][-WINDOW:]
    read = [step for step in query.chain if not isinstance(step, str)]
    return Story(
        pages=[page for step in steps if (page := page_of(model, step))],
        closed=distinct(model.rows([*read, *query.disliked, *query.excluded])),
        drift=model.scorer.drift if query.drift is None else query.drift,
        theme=_theme(model, query),
        liked=_centre(model, query.liked),
        disliked=[model.space.vector(number) for number in model.rows(query.disliked)[-WINDOW:]],
        goal=None if query.goal is None or query.goal in read else page_of(model, query.goal),
        seed=query.seed,
    )


def _theme(model: StoryModel, query: Query) -> Vector:
    if not (query.words or query.category or len(query.theme)):
        return ZERO
    parts = [_centre(model, query.theme)]
    if (category := find(model.categories.hashes, fingerprints([query.category]))[0]) >= 0:
        parts.append(Vector(*row(model.categories.centres, category)))
    strength = 1.0
    if query.words:
        texts, weights = zip(*query.words, strict=True)
        analysis = analyse((text[:LONGEST_TEXT] for text in texts), model.settings.lexicon())
        words = [model.space.weigh(counts) for counts in _known_counts(model, analysis)]
        typed = mix(words, weights).unit()
        # The paper's B: a word also raises the terms of the documents that are most about it.
        parts += [
            typed,
            model.space.centre(model.space.search(typed, min(EXPANSION, 1 + model.size // 20))[0]),
        ]
        if not (query.category or len(query.theme)):
            strength = min(1.0, float(np.linalg.norm(weights)))
    terms, shares = mix(parts, np.ones(len(parts))).top(TERMS_PER_DOCUMENT).unit()
    return Vector(terms, shares * strength)


def _centre(model: StoryModel, keys: Collection[int]) -> Vector:
    if not len(keys):
        return ZERO
    rows = np.sort(model.rows(keys))
    return model.space.centre(rows[:: len(rows) // THEME_SAMPLE + 1])


def _known_counts(model: StoryModel, analysis: Analysis) -> list[Vector]:
    """Each text's counts of the terms that the model knows."""
    terms = find(model.analysis.vocabulary.hashes, analysis.vocabulary.hashes)
    texts = (row(analysis.counts, text) for text in range(analysis.counts.shape[0]))
    return [Vector(terms[own][terms[own] >= 0], counts[terms[own] >= 0]) for own, counts in texts]
