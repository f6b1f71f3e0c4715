"""Where readers went, counted so that one visitor has one voice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from stories.engine.arrays import best, find, joined, offsets, row, sparse_cells, strongest

LOOK_AHEAD = 5
FAVOURITES = 20
ONE_VOICE = 1.01


@dataclass(frozen=True)
class ReadingPath:
    visitor: str
    keys: Sequence[int]
    weights: Sequence[float] | None = None  # Of each transition, so one fewer than `keys`. 1 by default.


class Trail(NamedTuple):
    """An unbroken stretch of a reading path, in the model's row numbers."""

    visitor: int
    rows: np.ndarray
    weights: np.ndarray


def trails_of(paths: Sequence[ReadingPath], keys: np.ndarray) -> list[Trail]:
    """A path breaks at a document that is not in `keys`, and where it stays on one page."""
    visitors = {name: number for number, name in enumerate(sorted({path.visitor for path in paths}))}
    trails = []
    for path in paths:
        rows = find(keys, np.array(path.keys, np.int64))
        weights = np.ones(len(rows)) if path.weights is None else np.array(path.weights, float)
        breaks = np.flatnonzero((rows[:-1] < 0) | (rows[1:] < 0) | (rows[:-1] == rows[1:])) + 1
        for start, end in zip([0, *breaks], [*breaks, len(rows)], strict=True):
            if end - start > 1:
                trails.append(Trail(visitors[path.visitor], rows[start:end], weights[start : end - 1]))
    return trails


@dataclass(frozen=True)
class Transitions:
    steps: csr_array  # Visitors who went straight from one document to another, most first.
    steps_back: csr_array  # The same, transposed.
    later: csr_array  # Visitors who got there in 2 to `LOOK_AHEAD` steps, most first.
    departures: np.ndarray
    arrivals: np.ndarray
    favourites: np.ndarray  # The documents with most arrivals, most first.
    total: float
    visitors: int

    @classmethod
    def of(cls, trails: Sequence[Trail], size: int) -> Self:
        steps = _count(trails, range(1, 2), size)
        later = _count(trails, range(2, LOOK_AHEAD + 1), size)
        arrivals = steps.sum(axis=0)
        return cls(
            steps=strongest(steps, size),
            steps_back=strongest(steps.T.tocsr(), size),
            later=strongest(later, size),
            departures=steps.sum(axis=1),
            arrivals=arrivals,
            favourites=best(arrivals, min(FAVOURITES, int(np.count_nonzero(arrivals > ONE_VOICE)))),
            total=float(arrivals.sum()),
            visitors=len({trail.visitor for trail in trails if trail.weights.any()}),
        )

    def followers(self, document: int) -> np.ndarray:
        """Where more than one visitor went from `document`, most first."""
        rows, visitors = row(self.steps, document)
        return rows[visitors > ONE_VOICE]


def _count(trails: Sequence[Trail], distances: range, size: int) -> csr_array:
    """A pair of documents counts once per visitor.

    The pairs that only one visitor took to a page share one vote, so that nobody lifts a page by
    walking to it from everywhere.
    """
    lengths = np.array([len(trail.rows) for trail in trails], np.int64)
    rows = joined((trail.rows for trail in trails), np.int64)
    arrival_weight = joined((np.concatenate([[0], trail.weights]) for trail in trails), np.float32)
    visitor_at = np.array([trail.visitor for trail in trails], np.int64).repeat(lengths)
    position = np.arange(len(rows)) - offsets(lengths)[:-1].repeat(lengths)
    ends = [np.flatnonzero(position >= distance) for distance in distances]
    end = joined(ends, np.int64)
    start = joined((each - distance for each, distance in zip(ends, distances, strict=True)), np.int64)
    wanted = (rows[start] != rows[end]) & (arrival_weight[end] > 0)
    start, end = start[wanted], end[wanted]

    _, pair = np.unique(rows[start] * size + rows[end], return_inverse=True)
    _, once = np.unique(pair << 32 | visitor_at[end], return_index=True)
    start, end, pair = start[once], end[once], pair[once]
    alone = np.bincount(pair)[pair] == 1
    _, vote = np.unique(visitor_at[end] * size + rows[end], return_inverse=True)
    shares = np.where(alone, np.bincount(vote, alone)[vote], 1)
    return sparse_cells(arrival_weight[end] / shares, rows[start], rows[end], (size, size))
