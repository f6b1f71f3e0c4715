"""Finding the titles that a text names. Words are compared by key, so "temples" names "Temple"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from stories.engine.analysis import Analysis, Sequences
from stories.engine.arrays import distinct, find, joined, offsets, spans, sparse_cells, sparse_rows, with_data

LONGEST_NAME = 24  # Words.
MOST_NAMESAKES = 8  # A title that more documents share names none of them.

_QUALIFIER = re.compile(r"(?<=\S)\s*[(（][^()（）]*[)）]\s*$")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIEVE = 1 << 20
_BATCH = 2000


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
    prefixes: np.ndarray  # The sorted hashes of every name's first word, first two words, and so on.
    bearers: csr_array  # (prefixes, documents): whose whole name the prefix is.
    sieve: np.ndarray  # By a word's low bits: could it begin a name?

    @classmethod
    def of(cls, titles: Analysis) -> Self:
        names, lengths = titles.sequences, np.diff(titles.sequences.starts)
        has_terms = np.diff(titles.counts.indptr) > 0
        documents = np.flatnonzero(has_terms & (lengths <= LONGEST_NAME))
        sieve = np.zeros(_SIEVE, bool)
        sieve[names.words[names.starts[documents]] % _SIEVE] = True
        hashes, prefixes = np.zeros(len(names), np.uint64), []
        for depth in range(LONGEST_NAME):
            going = documents[lengths[documents] > depth]
            hashes[going] = _extend(hashes[going], names.words[names.starts[going] + depth])
            prefixes.append(hashes[going])
        ordered = distinct(joined(prefixes, np.uint64))
        whole = find(ordered, hashes[documents])
        rare = np.bincount(whole)[whole] <= MOST_NAMESAKES
        bearers = sparse_cells(np.ones(rare.sum()), whole[rare], documents[rare], (len(ordered), len(names)))
        return cls(ordered, bearers, sieve)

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
        start = np.flatnonzero(self.sieve[words % _SIEVE])
        hashes = np.zeros(len(start), np.uint64)
        for length in range(1, LONGEST_NAME + 1):
            hashes = _extend(hashes, words[start + length - 1])
            prefix = find(self.prefixes, hashes)
            start, hashes, prefix = start[prefix >= 0], hashes[prefix >= 0], prefix[prefix >= 0]
            whole = self.bearers.indptr[prefix + 1] > self.bearers.indptr[prefix]
            yield start[whole], start[whole] + length, prefix[whole]
            going = start + length < text_ends[start]
            if not going.any():
                return
            start, hashes = start[going], hashes[going]


def _extend(hashes: np.ndarray, words: np.ndarray) -> np.ndarray:
    return hashes * _MULTIPLIER + words + np.uint64(1)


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
