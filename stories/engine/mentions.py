"""Finding the titles that a text names. Words are compared by key, so "temples" names "Temple"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from stories.engine.analysis import Analysis, Sequences
from stories.engine.arrays import find, joined, offsets, spans, sparse_cells, sparse_rows, with_data

LONGEST_NAME = 24  # Words.
MOST_NAMESAKES = 8  # A title that more documents share names none of them.

_QUALIFIER = re.compile(r"(?<=\S)\s*[(（][^()（）]*[)）]\s*$")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BEGINS, _IS_WHOLE = 1, 2
_BATCH = 200


def name_of(title: str) -> str:
    """What a text would call it: "Mercury (planet)" goes by "Mercury"."""
    return _QUALIFIER.sub("", title)


def earliness(words_before: np.ndarray) -> np.ndarray:
    """1 at the top of a text, falling slowly towards 0."""
    return 1 / np.log2(2 + words_before / 30)


class Found(NamedTuple):
    """One entry for each text and document that it names, sorted by both."""

    text: np.ndarray
    document: np.ndarray
    times: np.ndarray  # 0 where the name stands only inside longer names.
    first: np.ndarray  # The number of words before the first mention.


@dataclass(frozen=True)
class NameIndex:
    names: np.ndarray  # Sorted hashes.
    bearers: csr_array  # (names, documents)
    # By a hash's top bits: might these words begin a name, and might they be one? It spares most searches.
    sieve: np.ndarray

    @classmethod
    def of(cls, titles: Analysis) -> Self:
        words, starts = titles.sequences.words, titles.sequences.starts
        lengths = np.diff(starts)
        documents = np.flatnonzero((np.diff(titles.counts.indptr) > 0) & (lengths <= LONGEST_NAME))
        sieve = np.zeros(16 << len(words).bit_length(), np.uint8)
        hashes = np.zeros(len(lengths), np.uint64)
        for depth in range(LONGEST_NAME):
            going = documents[lengths[documents] > depth]
            if depth:
                sieve[_mesh(sieve, hashes[going])] |= _BEGINS
            hashes[going] = _extend(hashes[going], words[starts[going] + depth])
        names, name, namesakes = np.unique(hashes[documents], return_inverse=True, return_counts=True)
        sieve[_mesh(sieve, names)] |= _IS_WHOLE
        rare = namesakes[name] <= MOST_NAMESAKES
        bearers = sparse_cells(np.ones(rare.sum()), name[rare], documents[rare], (len(names), len(lengths)))
        return cls(names, bearers, sieve)

    def search(self, texts: Sequences) -> Found:
        batches = [self._search_batch(texts, first) for first in range(0, max(len(texts), 1), _BATCH)]
        return Found(*(joined(parts, np.int32) for parts in zip(*batches, strict=True)))

    def _search_batch(self, texts: Sequences, first_text: int) -> Found:
        starts = texts.starts[first_text : first_text + _BATCH + 1]
        words, starts = texts.words[starts[0] : starts[-1]], starts - starts[0]
        text_at = np.arange(len(starts) - 1).repeat(np.diff(starts))
        matches = list(self._matches(words, starts[1:][text_at]))
        start, end, name = (joined((match[part] for match in matches), np.int64) for part in range(3))
        order = np.argsort(start * (LONGEST_NAME + 1) - (end - start))
        start, end, name = start[order], end[order], name[order]
        stands_alone = end > np.maximum.accumulate(np.concatenate([[0], end]))[:-1]

        namesakes = self.bearers.indptr[name + 1] - self.bearers.indptr[name]
        document = self.bearers.indices[spans(self.bearers.indptr[name], namesakes)]
        start, stands_alone = start.repeat(namesakes), stands_alone.repeat(namesakes)
        text = text_at[start]
        _, first, pair = np.unique(text << 32 | document, return_index=True, return_inverse=True)
        times = np.bincount(pair, stands_alone, len(first))
        return Found(text[first] + first_text, document[first], times, (start - starts[text])[first])

    def _matches(self, words: np.ndarray, text_ends: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """The start, end and name of the matches of one word, then of two, and so on."""
        start, hashes = np.arange(len(words)), np.zeros(len(words), np.uint64)
        for length in range(1, LONGEST_NAME + 1):
            hashes = _extend(hashes, words.take(start + length - 1))
            flags = self.sieve.take(_mesh(self.sieve, hashes))
            likely = np.flatnonzero(flags >= _IS_WHOLE)
            name = find(self.names, hashes[likely])
            whole = start[likely[name >= 0]]
            yield whole, whole + length, name[name >= 0]
            going = np.flatnonzero((flags & _BEGINS).view(bool))
            going = going[start[going] + length < text_ends[start[going]]]
            if not len(going):
                return
            start, hashes = start[going], hashes[going]


def _extend(hashes: np.ndarray, words: np.ndarray) -> np.ndarray:
    return (hashes + words) * _MULTIPLIER


def _mesh(sieve: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(65 - len(sieve).bit_length())).view(np.int64)


@dataclass(frozen=True)
class Mentions:
    index: NameIndex
    times: csr_array  # (naming, named), as `Found.times`.
    first: np.ndarray  # As `Found.first`, for each cell of `times`.
    back: csr_array  # (named, naming): the `earliness` of the first mention.

    @classmethod
    def of(cls, titles: Analysis, texts: Sequences) -> Self:
        index = NameIndex.of(titles)
        found = index.search(texts)
        text, document, times, first = (part[found.text != found.document] for part in found)
        starts = offsets(np.bincount(text, minlength=len(texts)))
        counted = sparse_rows(times.astype(np.float32), document, starts, len(texts))
        return cls(index, counted, first, with_data(counted, earliness(first)).T.tocsr())
