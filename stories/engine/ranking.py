"""What every method is given for a bridge, and what every method returns."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stories.engine.arrays import best, distinct, find
from stories.engine.model import StoryModel
from stories.engine.query import Edge, Reason, ReasonKind, Step
from stories.engine.story import Page, Text, page_of


class Ranking(NamedTuple):
    rows: np.ndarray
    scores: np.ndarray
    explain: Callable[[int], Reason]  # By row. Put off, as most rankings are cut short.


class Filling(NamedTuple):
    choice: int
    ranking: Ranking


def plain(kind: ReasonKind) -> Callable[[int], Reason]:
    return lambda _: Reason(kind)


def best_open(scores: np.ndarray, closed: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows with the highest positive scores, and those scores. `scores` is spent."""
    scores[closed] = 0
    rows = best(scores, min(limit, int(np.count_nonzero(scores > 0))))
    return rows, scores[rows]


def first_open(rows: np.ndarray, closed: np.ndarray, limit: int) -> np.ndarray:
    """The indices of the first rows that are not closed."""
    return np.flatnonzero(find(closed, rows) < 0)[:limit]


def newest_open(size: int, taken: np.ndarray, limit: int) -> np.ndarray:
    """The last rows that are not taken."""
    newest = np.arange(size - 1, max(size - 1 - len(taken) - limit, -1), -1)
    return newest[first_open(newest, np.sort(taken), limit)]


def pad(ranking: Ranking, size: int, closed: np.ndarray, limit: int) -> Ranking:
    """Lengthen a ranking to `limit` with documents that score nothing, the last added to the corpus first."""
    if len(ranking.rows) >= limit:
        return ranking
    extra = newest_open(size, np.concatenate([closed, ranking.rows]), limit - len(ranking.rows))
    return Ranking(
        np.concatenate([ranking.rows, extra]),
        np.concatenate([ranking.scores, np.zeros(len(extra))]),
        lambda row: Reason(ReasonKind.RANDOM) if row in extra else ranking.explain(row),
    )


@dataclass(frozen=True)
class Frame:
    """A chain with open slots."""

    pages: Sequence[Page | None]
    closed: np.ndarray  # Sorted rows, the chain's own among them.
    blocked: np.ndarray  # (edges, 2): rows that must not follow one another.
    picked: np.ndarray  # (edges, 2): rows that an editor wants to.
    drift: float
    seed: int | None = None

    @property
    def slots(self) -> list[int]:
        return [position for position, page in enumerate(self.pages) if page is None]

    def barred_at(self, position: int, pages: Sequence[Page | None]) -> np.ndarray:
        """The sorted rows that are closed, or blocked by the neighbours of `position` among `pages`."""
        before, _, after = [page.row if page else -1 for page in (None, *pages, None)][
            position : position + 3
        ]
        sources, targets = self.blocked.T
        return distinct(np.concatenate([self.closed, targets[sources == before], sources[targets == after]]))

    def closed_at(self, position: int, pages: Sequence[Page | None]) -> np.ndarray:
        """Those, and the rows that `pages` has used."""
        used = np.array([page.row for page in pages if page and page.row >= 0], np.int64)
        return distinct(np.concatenate([self.barred_at(position, pages), used]))


def frame_of(
    model: StoryModel,
    chain: Sequence[Step | None],
    excluded: Collection[int] = (),
    blocked: Collection[Edge] = (),
    picked: Collection[Edge] = (),
    drift: float | None = None,
    seed: int | None = None,
) -> Frame:
    pages = [None if step is None else page_of(model, step) or Text(model, "") for step in chain]
    closed = distinct(model.rows([*(step for step in chain if not isinstance(step, str | None)), *excluded]))
    drift = model.scorer.drift if drift is None else drift
    return Frame(pages, closed, _edge_rows(model, blocked), _edge_rows(model, picked), drift, seed)


def _edge_rows(model: StoryModel, edges: Collection[Edge]) -> np.ndarray:
    rows = find(model.keys, np.array(list(edges), np.int64).ravel()).reshape(-1, 2)
    return rows[(rows >= 0).all(axis=1)]
