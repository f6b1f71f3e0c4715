"""Documents as tf-idf vectors, (19)-(21), and their cosines, (22)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from stories.engine.analysis import Analysis
from stories.engine.arrays import (
    best,
    gather,
    joined,
    row,
    sparse_rows,
    strongest,
    summed,
    unit_rows,
    with_data,
)

COMPOUND_WEIGHT = 0.6  # A compound's parts count already.
TERMS_PER_DOCUMENT = 300
DOCUMENTS_PER_TERM = 100
SEARCH_TERMS = 40


class Vector(NamedTuple):
    terms: np.ndarray  # Sorted.
    weights: np.ndarray

    def unit(self) -> "Vector":
        return Vector(self.terms, self.weights / (np.linalg.norm(self.weights) or 1))

    def top(self, count: int) -> "Vector":
        kept = np.sort(best(np.abs(self.weights), count))
        return Vector(self.terms[kept], self.weights[kept])


ZERO = Vector(np.empty(0, np.int32), np.empty(0, np.float32))


def mix(vectors: Sequence[Vector], weights: Sequence[float] | np.ndarray) -> Vector:
    """The weighted sum."""
    scaled = (vector.weights * weight for vector, weight in zip(vectors, weights, strict=True))
    return Vector(*summed(joined((vector.terms for vector in vectors), np.int32), joined(scaled, np.float32)))


def product(first: Vector, second: Vector) -> Vector:
    """What each shared term adds to the dot product."""
    if not len(second.terms):
        return ZERO
    at = second.terms.searchsorted(first.terms)
    [shared] = (second.terms.take(at, mode="clip") == first.terms).nonzero()
    return Vector(first.terms[shared], first.weights[shared] * second.weights[at[shared]])


@dataclass(frozen=True)
class PaperSpace:
    """Raw tf x idf of single nouns. A document's vector is made from its counts when it is needed."""

    idf: np.ndarray
    postings: csr_array  # (terms, documents), of the vectors scaled to length 1.

    @classmethod
    def of(cls, counts: csr_array, idf: np.ndarray) -> Self:
        vectors = unit_rows(with_data(counts, counts.data * idf[counts.indices]))
        postings = vectors.T.tocsr()
        postings.eliminate_zeros()
        return cls(idf, postings)

    def weigh(self, counts: Vector) -> Vector:
        """(21)."""
        return Vector(counts.terms, counts.weights * self.idf[counts.terms])

    def cosines(self, vector: Vector) -> np.ndarray:
        """(22), for every document."""
        return vector.unit().weights @ self.postings[vector.terms]


@dataclass(frozen=True)
class Space:
    """Sublinear tf x idf of nouns and compounds: each document's strongest terms, at length 1."""

    idf: np.ndarray
    vectors: csr_array  # (documents, terms)
    postings: csr_array  # (terms, documents): the few in which each term weighs most.

    @classmethod
    def of(cls, counts: csr_array, idf: np.ndarray) -> Self:
        weighted = with_data(counts, (1 + np.log(counts.data)) * idf[counts.indices])
        vectors = unit_rows(strongest(weighted, TERMS_PER_DOCUMENT))
        postings = vectors.T.tocsr()
        return cls(idf, postings.T.tocsr(), strongest(postings, DOCUMENTS_PER_TERM))

    def weigh(self, counts: Vector) -> Vector:
        weights = (1 + np.log(counts.weights)) * self.idf[counts.terms]
        return Vector(counts.terms, weights).top(TERMS_PER_DOCUMENT).unit()

    def vector(self, document: int) -> Vector:
        return Vector(*row(self.vectors, document))

    def centre(self, documents: np.ndarray) -> Vector:
        """The direction that these documents share."""
        cells = gather(self.vectors, documents, np.ones(len(documents), np.float32), TERMS_PER_DOCUMENT)
        return Vector(*summed(*cells)).top(TERMS_PER_DOCUMENT).unit()

    def search(self, vector: Vector, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Roughly the nearest documents, in a time that does not grow with the corpus."""
        documents, scores = summed(*gather(self.postings, *vector.top(SEARCH_TERMS), DOCUMENTS_PER_TERM))
        nearest = best(scores, min(count, int((scores > 0).sum())))
        return documents[nearest], scores[nearest]


class Basis:
    """A few sparse vectors as the columns of a small dense matrix, with a row for each of their terms."""

    def __init__(self, space: Space, vectors: Sequence[Vector]) -> None:
        self.space = space
        terms = joined((vector.terms for vector in vectors), np.intp)
        # Row 0 is for the terms that no vector has. A repeated term leaves an empty row, which does no harm.
        self.slot = np.zeros(len(space.idf) + 1, np.uint16)
        self.slot[terms] = np.arange(1, len(terms) + 1)
        self.dense = np.zeros((len(terms) + 1, len(vectors)), np.float32)
        for column, vector in enumerate(vectors):
            self.dense[self.slot.take(vector.terms), column] = vector.weights

    def dots(self, documents: np.ndarray, probes: np.ndarray) -> np.ndarray:
        """(documents, probes): dot products with columns that are mixed from `dense`."""
        chosen = self.space.vectors[documents]
        slots = self.slot.take(chosen.indices)
        [shared] = (slots != 0).nonzero()  # About a tenth of the cells.
        starts = shared.searchsorted(chosen.indptr)
        return sparse_rows(chosen.data.take(shared), slots.take(shared), starts, len(probes)) @ probes

    def product(self, probe: np.ndarray, document: int) -> Vector:
        """What each shared term adds to one of those dot products."""
        terms, weights = row(self.space.vectors, document)
        slots = self.slot[terms]
        [shared] = slots.nonzero()
        return Vector(terms[shared], weights[shared] * probe[slots[shared]])


def build_spaces(analysis: Analysis) -> tuple[PaperSpace, Space]:
    counts, is_compound = analysis.counts, analysis.vocabulary.is_compound
    size, frequency = counts.shape[0], np.bincount(counts.indices, minlength=counts.shape[1])
    paper_idf = np.where(is_compound, 0, np.log(size / frequency))  # (20)
    # One more document keeps a term that all share above zero, which a corpus of two or three needs.
    idf = np.where(is_compound, COMPOUND_WEIGHT, 1) * np.log((size + 1) / frequency)
    return PaperSpace.of(counts, paper_idf.astype(np.float32)), Space.of(counts, idf.astype(np.float32))
