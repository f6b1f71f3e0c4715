"""The few hundred documents among which a bridge is sought, whatever the size of the corpus."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stories.engine.arrays import best, distinct, find, joined, look_up, offsets, row_of_each, sparse_rows
from stories.engine.model import StoryModel
from stories.engine.ranking import Frame, newest_open
from stories.engine.routes import total, walk_from, walk_to
from stories.engine.story import Page
from stories.engine.tfidf import Vector, mix

PER_SOURCE = 24  # Documents that each way of finding them adds to one gap.
MOST_PER_SOURCE = 60  # And to all the gaps of a chain.
WALK = 3


class Gap(NamedTuple):
    """A run of open slots, and the nodes on either side. At an end of the chain, one stands for both."""

    positions: list[int]
    start: int
    goal: int


class Subgraph(NamedTuple):
    """Its nodes are the chain's given pages, in order, and then the documents that may fill its slots."""

    rows: np.ndarray  # -1 for a text.
    given: int
    cosines: np.ndarray  # (nodes, nodes)
    chances: np.ndarray  # (nodes, nodes), from `Routes`.


def grow(model: StoryModel, frame: Frame, spare: int) -> Subgraph:
    """It has `spare` more documents than the frame has slots, if the corpus does."""
    given = [page for page in frame.pages if page]
    gaps = list(gaps_of(frame))
    count = min(PER_SOURCE + len(frame.slots), MOST_PER_SOURCE // len(gaps) + 1)
    found = joined(
        (
            rows
            for gap in gaps
            for rows in _between(model, given[gap.start], given[gap.goal], count, frame.closed)
        ),
        np.int64,
    )
    touched = np.isin(frame.picked, [page.row for page in given]).any(axis=1)
    touched |= np.isin(frame.picked, found).any(axis=1)
    pool = distinct(np.concatenate([found, frame.picked[touched].ravel()[:MOST_PER_SOURCE]]))
    pool = pool[find(frame.closed, pool) < 0]
    if (lacking := len(frame.slots) + spare - len(pool)) > 0:
        pool = np.sort(
            np.concatenate([pool, newest_open(model.size, np.concatenate([frame.closed, pool]), lacking)])
        )
    rows = np.concatenate([np.array([page.row for page in given], np.int64), pool])
    return Subgraph(
        rows, len(given), _cosines(model, [page.vector for page in given], pool), _chances(model, rows)
    )


def gaps_of(frame: Frame) -> Iterator[Gap]:
    """The frame must have a given page."""
    given = [position for position, page in enumerate(frame.pages) if page]
    for before, run in groupby(frame.slots, partial(bisect, given)):
        yield Gap(list(run), max(before - 1, 0), min(before, len(given) - 1))


def _between(
    model: StoryModel, before: Page, after: Page, count: int, closed: np.ndarray
) -> Iterator[np.ndarray]:
    def top(rows: np.ndarray, chances: np.ndarray, many: int = count) -> np.ndarray:
        return rows[best(chances * (find(closed, rows) < 0), many)]

    onward, inward = list(islice(walk_from(model, before), WALK)), list(islice(walk_to(model, after), WALK))
    for walk, end in ((onward, before), (inward, after)):
        yield top(*walk[0])
        yield top(*total(walk[1:]))
        yield end.neighbours[0][: count // 2]
    rows, chances = total(onward)
    yield top(rows, chances * look_up(*total(inward), rows), 2 * count)
    yield model.space.search(mix([before.vector, after.vector], [1, 1]), count)[0]


def _cosines(model: StoryModel, given: Sequence[Vector], pool: np.ndarray) -> np.ndarray:
    chosen = model.space.vectors[pool]
    terms = joined([*(vector.terms for vector in given), chosen.indices], np.int32)
    weights = joined([*(vector.weights for vector in given), chosen.data], np.float32)
    starts = offsets([*(len(vector.terms) for vector in given), *np.diff(chosen.indptr)])
    slot = np.empty(
        len(model.space.idf), np.int32
    )  # Renumbered, so that transposing does not span the vocabulary.
    slot[terms] = np.arange(len(terms))
    vectors = sparse_rows(weights, slot.take(terms), starts, len(terms))
    return (vectors @ vectors.T).toarray()


def _chances(model: StoryModel, rows: np.ndarray) -> np.ndarray:
    """A step may be among the likeliest from its source, or only among the likeliest to its target."""
    return np.maximum(_among(model.routes.forward, rows), _among(model.routes.backward, rows).T)


def _among(matrix: csr_array, rows: np.ndarray) -> np.ndarray:
    known = np.flatnonzero(rows >= 0)
    node = np.full(matrix.shape[0], -1, np.int16)  # The last column takes the cells outside the subgraph.
    node[rows[known]] = known
    chosen = matrix[rows[known]]
    dense = np.zeros((len(rows), len(rows) + 1), np.float32)
    dense[known[row_of_each(chosen)], node.take(chosen.indices)] = chosen.data
    return dense[:, :-1]
