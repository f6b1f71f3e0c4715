"""Which utterance sounds most like a persona (the paper's section 6). Only training imports this."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from .style import HASH_TYPE, character_features

PAPER_COST = 0.01
DEFAULT_COST = 0.5
MOST_PAIRS = 20_000  # For each persona.
_COLUMN_BITS = 22


class Line(NamedTuple):
    """An utterance and its stored features."""

    text: str
    paths: bytes
    phrasing: bytes


@dataclass(frozen=True)
class Sample:
    """Utterances to learn from. Speaker number `personas` is unattributed."""

    paths: sparse.csr_array
    rich: sparse.csr_array
    topics: sparse.csr_array  # (utterances, topics): 1 where it speaks of the topic.
    speaker: np.ndarray
    personas: int

    @classmethod
    def of(cls, lines: Sequence[Line], topics: sparse.csr_array, speaker: np.ndarray, personas: int) -> Self:
        return cls(path_matrix(lines), rich_matrix(lines), topics, speaker, personas)

    def __getitem__(self, which: np.ndarray) -> Self:
        return type(self)(
            self.paths[which], self.rich[which], self.topics[which], self.speaker[which], self.personas
        )

    def shared_topics(self) -> np.ndarray:
        """Those that every persona speaks of, as in the paper, or failing that, the most personas."""
        voices = _speakers_using(self.topics, self.speaker, self.personas)
        return np.flatnonzero(voices == max(voices.max(initial=0), 2))


@dataclass(frozen=True)
class Ranker:
    columns: np.ndarray  # The features that it uses.
    weights: np.ndarray  # (columns, personas)
    scale: np.ndarray | None = None  # If given, rows are weighted by it and set to unit length.

    def prepare(self, features: sparse.csr_array) -> sparse.csr_array:
        kept = features[:, self.columns]
        if self.scale is None or not kept.nnz:
            return kept
        kept.data *= self.scale[kept.indices]
        return normalize(kept, copy=False)

    def scores(self, features: sparse.csr_array) -> np.ndarray:
        """(utterances, personas)"""
        return self.prepare(features) @ self.weights


def path_matrix(lines: Sequence[Line]) -> sparse.csr_array:
    return _matrix([np.frombuffer(line.paths, HASH_TYPE) for line in lines])


def rich_matrix(lines: Sequence[Line]) -> sparse.csr_array:
    return _matrix(
        [np.append(np.frombuffer(line.phrasing, HASH_TYPE), character_features(line.text)) for line in lines]
    )


def unshared(lines: Sequence[Line], speaker: np.ndarray) -> np.ndarray:
    """True for the utterances that only one speaker said (section 6.1)."""
    speakers = Counter(
        text for text, _ in set(zip((line.text for line in lines), speaker.tolist(), strict=True))
    )
    return np.array([speakers[line.text] == 1 for line in lines], bool)


def fit_paper(sample: Sample, rng: np.random.Generator, topics: np.ndarray) -> Ranker:
    """A linear Ranking SVM for each persona: its utterances should outrank the others' on the same topic."""
    shared = sample.topics[:, topics]
    used = np.flatnonzero((np.diff(shared.indptr) > 0) & (sample.speaker < sample.personas))
    sample, about = sample[used], shared[used].tocoo()
    voices = _speakers_using(sample.paths, sample.speaker, sample.personas)
    columns = np.flatnonzero((voices > 0) & (voices < len(np.unique(sample.speaker))))
    features = sample.paths[:, columns]

    def differences(persona: int) -> tuple[sparse.csr_array, np.ndarray]:
        better, worse = _pairs(about.row, about.col, sample.speaker[about.row] == persona, rng)
        signs = np.resize([1, -1], len(better))  # A classifier wants both classes, and the loss is symmetric.
        return features[np.where(signs > 0, better, worse)] - features[
            np.where(signs > 0, worse, better)
        ], signs

    svm = LinearSVC(C=PAPER_COST, loss="hinge", fit_intercept=False, tol=0.01, random_state=0)
    return Ranker(columns, _weights(svm, differences, len(columns), sample.personas))


def fit_default(sample: Sample) -> Ranker:
    """Each persona against all the others, on every topic, with tf-idf of characters, words and phrasing."""
    frequency = np.bincount(sample.rich.indices, minlength=sample.rich.shape[1])
    columns = np.flatnonzero(frequency > 1)
    idf = (1 + np.log(len(sample.speaker) / frequency[columns])).astype(np.float32)
    features = Ranker(columns, np.empty(0), idf).prepare(sample.rich)
    svm = LinearSVC(C=DEFAULT_COST, fit_intercept=False, tol=0.1, dual=True, random_state=0)
    weights = _weights(
        svm, lambda persona: (features, sample.speaker == persona), len(columns), sample.personas
    )
    return Ranker(columns, weights, idf)


def _weights(
    svm: LinearSVC, task: Callable[[int], tuple[sparse.csr_array, np.ndarray]], columns: int, personas: int
) -> np.ndarray:
    """A persona with nobody to be compared with keeps weights of zero."""
    weights = np.zeros((columns, personas), np.float32)
    for persona in range(personas if columns else 0):
        features, labels = task(persona)
        if len(np.unique(labels)) == 2:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                weights[:, persona] = svm.fit(features, labels).coef_[0]
    return weights


def _pairs(
    utterance: np.ndarray, topic: np.ndarray, is_own: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A sample of (own, other's) utterances on one topic. All such pairs would be quadratic in number."""
    others = np.flatnonzero(~is_own)
    others = others[np.argsort(topic[others], kind="stable")]
    own = np.flatnonzero(is_own & np.isin(topic, topic[others]))
    own = rng.permutation(np.repeat(own, 4))[:MOST_PAIRS]
    first, last = (np.searchsorted(topic[others], topic[own], side) for side in ("left", "right"))
    return utterance[own], utterance[others[rng.integers(first, last)]]


def _speakers_using(features: sparse.csr_array, speaker: np.ndarray, personas: int) -> np.ndarray:
    voices = np.zeros(features.shape[1], np.int32)
    for persona in range(personas):
        voices[features[speaker == persona].indices] += 1  # A repeated index is raised once.
    return voices


def _matrix(rows: Sequence[np.ndarray]) -> sparse.csr_array:
    """1 where a row has a feature."""
    columns = (np.concatenate([np.empty(0, HASH_TYPE), *rows]) >> 32 - _COLUMN_BITS).astype(np.int32)
    bounds = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, bounds), (len(rows), 1 << _COLUMN_BITS)
    )
    matrix.sum_duplicates()
    matrix.data[:] = 1
    return matrix
