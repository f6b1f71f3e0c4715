"""Building the graph. For training only."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from stories.engine.arrays import best, gather, row_of_each, sparse_cells, strongest, unit_rows, with_data
from stories.engine.graph import NEIGHBOURS, Graph
from stories.engine.mentions import Mentions
from stories.engine.tfidf import DOCUMENTS_PER_TERM, SEARCH_TERMS, Space

HUBS = 200
LINKS = 100
DUPLICATE_COSINE = 0.9


def build_graph(space: Space, mentions: Mentions) -> Graph:
    size = space.vectors.shape[0]
    neighbours = nearest_neighbours(space)
    links = unit_rows(with_data(mentions.times, 1 / np.log2(2 + mentions.first / 30)), 1)
    named = np.bincount(mentions.times.indices, minlength=size)
    listed = np.bincount(gather(neighbours, np.arange(size), np.ones(size), 10)[0], minlength=size)
    return Graph(
        neighbours=neighbours,
        links=strongest(links, LINKS),
        links_back=strongest(links.T.tocsr(), LINKS),
        profile=np.log1p(named)[:, None].astype(np.float32),
        hubs=best(named, min(HUBS, int(np.count_nonzero(named)))),
        duplicates=_duplicates(space, neighbours),
        is_orphan=named + listed == 0,
    )


def nearest_neighbours(space: Space) -> csr_array:
    """`Space.search` for every document at once, without the document itself."""
    size = space.vectors.shape[0]
    if not space.vectors.nnz:
        return csr_array((size, size), dtype=np.float32)
    queries, postings = strongest(space.vectors, SEARCH_TERMS), strongest(space.postings, DOCUMENTS_PER_TERM)
    nearest = csr_array(
        sp_matmul_topn(csr_matrix(queries), csr_matrix(postings), top_n=NEIGHBOURS + 1, sort=True)
    )
    nearest.data[nearest.indices == row_of_each(nearest)] = 0
    nearest.eliminate_zeros()
    return nearest


def _duplicates(space: Space, neighbours: csr_array) -> csr_array:
    first = row_of_each(neighbours)
    close = np.flatnonzero(
        (neighbours.data > 0.25) & (np.arange(neighbours.nnz) - neighbours.indptr[first] < 20)
    )
    first, second = first[close], neighbours.indices[close]
    cosines = (space.vectors[first] * space.vectors[second]).sum(axis=1)
    same = cosines >= DUPLICATE_COSINE
    pairs = sparse_cells(np.minimum(cosines[same], 1), first[same], second[same], neighbours.shape)
    return pairs.maximum(pairs.T).tocsr()
