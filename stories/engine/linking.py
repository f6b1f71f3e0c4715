"""Building the graph. For training only."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from scipy.sparse.csgraph import connected_components
from sparse_dot_topn import sp_matmul_topn

from stories.engine.arrays import (
    best,
    joined,
    leading,
    row_of_each,
    sparse_cells,
    strongest,
    unit_rows,
    with_data,
)
from stories.engine.graph import DUPLICATE_COSINE, LINKS, NEAR, NEIGHBOURS, Graph, Routes
from stories.engine.mentions import Mentions, earliness
from stories.engine.tfidf import SEARCH_TERMS, Space
from stories.engine.transitions import Transitions

HUBS = 200
ROUTES = 80
COMMON_NAME = 0.2
TEXT_READERS = 5


def build_graph(space: Space, mentions: Mentions) -> Graph:
    size, times = space.vectors.shape[0], mentions.times
    neighbours = nearest_neighbours(space)
    links = with_data(times, earliness(mentions.first) * np.where(times.data > 0, 1, 0.2))
    named = np.bincount(times.indices, times.data > 0, size)
    duplicates = _duplicates(space, neighbours)
    _, groups = connected_components(duplicates)
    return Graph(
        neighbours=neighbours,
        near=unit_rows(leading(neighbours, NEAR), 1),
        links=unit_rows(strongest(links, LINKS), 1),
        hubs=best(named, min(HUBS, int(np.count_nonzero(named)))),
        duplicates=duplicates,
        copy_group=np.where(np.diff(duplicates.indptr), groups, -1),
    )


def build_routes(graph: Graph, transitions: Transitions) -> Routes:
    """The text's chances count for a few readers. A name that many documents use is a weaker lead."""
    links, size = graph.links, graph.links.shape[0]
    named = np.bincount(links.indices, minlength=size)
    by_name = unit_rows(with_data(links, links.data**2 / (10 + named[links.indices]) ** COMMON_NAME), 1)
    by_text = unit_rows(by_name + unit_rows(with_data(graph.near, graph.near.data**2), 1), 1)
    chances = unit_rows(by_text * TEXT_READERS + transitions.steps, 1)
    return Routes(strongest(chances, ROUTES), strongest(chances.T.tocsr(), 2 * ROUTES))


def nearest_neighbours(space: Space) -> csr_array:
    """`Space.search` for every document at once, without the document itself."""
    size = space.vectors.shape[0]
    if not space.vectors.nnz:
        return csr_array((size, size), dtype=np.float32)
    queries, postings = strongest(space.vectors, SEARCH_TERMS), space.postings
    nearest = csr_array(
        sp_matmul_topn(csr_matrix(queries), csr_matrix(postings), top_n=NEIGHBOURS + 1, sort=True)
    )
    nearest.data[nearest.indices == row_of_each(nearest)] = 0
    nearest.eliminate_zeros()
    return nearest


def _duplicates(space: Space, neighbours: csr_array) -> csr_array:
    """Among each document's very nearest, whose rough cosine is high enough to be worth checking."""
    nearest = leading(neighbours, 5)
    close = np.flatnonzero(nearest.data > DUPLICATE_COSINE / 3)
    first, second = row_of_each(nearest)[close], nearest.indices[close]
    batches = np.array_split(np.arange(len(close)), len(close) // 20_000 + 1)
    cosines = joined(
        ((space.vectors[first[at]] * space.vectors[second[at]]).sum(axis=1) for at in batches), np.float32
    )
    same = cosines >= DUPLICATE_COSINE
    pairs = sparse_cells(np.minimum(cosines[same], 1), first[same], second[same], neighbours.shape)
    return pairs.maximum(pairs.T).tocsr()
