"""Measuring each document's traits. For training only."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from scipy.sparse import csr_array

from stories.engine.analysis import Analysis
from stories.engine.arrays import find, leading, row_of_each, sparse_cells, strongest, unit_rows, with_data
from stories.engine.graph import TRAITS, Graph, Profiles
from stories.engine.mentions import Mentions, earliness
from stories.engine.tfidf import Space

TITLE_TERMS = 6
DAMPING = 0.85


def build_profiles(
    analysis: Analysis,
    titles: Analysis,
    space: Space,
    mentions: Mentions,
    graph: Graph,
    dates: Sequence[date | None],
) -> Profiles:
    title = _title_vectors(analysis, titles, space)
    labels = analysis.vocabulary.labels
    initials = labels.utf8[labels.starts[:-1]]
    bearers = mentions.index.bearers
    traits = _mention_traits(mentions, graph) | _similarity_traits(space, graph)
    traits |= {
        "length": np.log1p(np.diff(analysis.sequences.starts)),
        "title_capitals": title @ ((initials >= ord("A")) & (initials <= ord("Z"))).astype(np.float32),
        "title_length": np.log1p(np.diff(titles.sequences.starts)),
        "title_weight": (title * space.vectors).sum(axis=1),
        "namesakes": np.log1p(bearers.T @ np.diff(bearers.indptr)),
    }
    terms, weights = (
        np.zeros((len(dates), TITLE_TERMS), np.int32),
        np.zeros((len(dates), TITLE_TERMS), np.float32),
    )
    cells = row_of_each(title), np.arange(title.nnz) - title.indptr[row_of_each(title)]
    terms[cells], weights[cells] = title.indices, title.data
    days = np.array([day.toordinal() if day else np.nan for day in dates])
    order = np.where(np.isnan(days), np.nan, np.sort(days).searchsorted(days)).astype(np.float32)
    return Profiles(
        np.column_stack([traits[name] for name in TRAITS]).astype(np.float32), terms, weights, order
    )


def _title_vectors(analysis: Analysis, titles: Analysis, space: Space) -> csr_array:
    terms = find(analysis.vocabulary.hashes, titles.vocabulary.hashes)[titles.counts.indices]
    kept = (terms >= 0) & ~titles.vocabulary.is_compound[titles.counts.indices]
    rows, terms = row_of_each(titles.counts)[kept], terms[kept]
    vectors = sparse_cells(space.idf[terms], rows, terms, space.vectors.shape)
    return unit_rows(strongest(vectors, TITLE_TERMS), 1).sorted_indices()


def _mention_traits(mentions: Mentions, graph: Graph) -> dict[str, np.ndarray]:
    times, size = mentions.times, mentions.times.shape[0]
    matched = np.bincount(times.indices, minlength=size)
    named = np.bincount(times.indices, times.data > 0, size)
    names = with_data(times, np.ones(times.nnz))
    page_rank = np.ones(size, np.float32)
    for _ in range(10):
        page_rank = 1 - DAMPING + DAMPING * (page_rank @ graph.links)
    return {
        "named": np.log1p(named),
        "share_naming_it": np.log(named / (size + 100) + 1e-3),
        "names": np.log1p(np.diff(times.indptr)),
        "page_rank": np.log(page_rank),
        "names_back": (names * (mentions.back > 0)).sum(axis=0) / (matched + 2),
        "named_alone": (named + 1) / (matched + 1),
        "named_repeatedly": np.bincount(times.indices, np.log1p(times.data), size) / (named + 1),
        "named_early": np.bincount(times.indices, earliness(mentions.first), size) / (matched + 1),
    }


def _similarity_traits(space: Space, graph: Graph) -> dict[str, np.ndarray]:
    vectors, size = space.vectors, space.vectors.shape[0]

    def mean_cosine(count: int) -> np.ndarray:
        return leading(graph.neighbours, count) @ np.ones(size) / count

    is_shared = (np.diff(space.postings.indptr) > 1).astype(np.float32)
    return {
        "crowding": np.log(0.01 + mean_cosine(10)),
        "nearest_cosine": np.log(0.01 + mean_cosine(1)),
        "typicality": np.log(0.001 + vectors @ vectors.sum(axis=0) / max(size, 1)),
        "shared_vocabulary": np.log(0.05 + with_data(vectors, vectors.data**2) @ is_shared),
        "listed": np.log1p(np.bincount(graph.near.indices, minlength=size)),
    }
