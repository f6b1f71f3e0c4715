"""Texts as term counts and word sequences: the costly part of training, which the next one reuses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack
from xxhash import xxh3_64_intdigest

from corpora.text.terms import TERM_ROLES, Lexicon, Role
from stories.engine.arrays import Strings, joined, offsets, sparse_rows


def fingerprints(strings: Iterable[str]) -> np.ndarray:
    return np.fromiter((xxh3_64_intdigest(each.encode(errors="replace")) for each in strings), np.uint64)


@dataclass(frozen=True)
class Vocabulary:
    hashes: np.ndarray  # Sorted. A term's number is its index here.
    labels: Strings  # Each term's commonest spelling.
    is_compound: np.ndarray  # A run of nouns or of capitalised words, whose parts are terms as well.


@dataclass(frozen=True)
class Sequences:
    """The words of each text in order, as 32-bit hashes."""

    words: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, parts: Sequence[np.ndarray]) -> Self:
        return cls(joined(parts, np.uint32), offsets([len(part) for part in parts]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.words[self.starts[index] : self.starts[index + 1]]


@dataclass(frozen=True)
class Analysis:
    vocabulary: Vocabulary
    counts: csr_array  # (texts, terms)
    sequences: Sequences


def analyse(texts: Iterable[str], lexicon: Lexicon) -> Analysis:
    sequences, found, frequencies = [], [], []
    for text in texts:
        reading = lexicon.read(text)
        sequences.append(np.array(reading.words, np.int32))
        words, times = np.unique(np.array(reading.terms, np.int32), return_counts=True)
        found.append(words)
        frequencies.append(times.astype(np.float32))
    starts = offsets([len(words) for words in found])
    by_spelling = sparse_rows(
        joined(frequencies, np.float32), joined(found, np.int32), starts, len(lexicon.words)
    )

    hashes = fingerprints(word.key for word in lexicon.words)
    is_term = np.array([word.role in TERM_ROLES for word in lexicon.words], bool)
    is_compound = np.array([word.role is Role.COMPOUND for word in lexicon.words], bool)
    commonest_first = np.argsort(-by_spelling.sum(axis=0), kind="stable")
    spellings = Vocabulary(hashes, Strings.of(word.label for word in lexicon.words), is_compound)
    vocabulary, counts = _merge_spellings(spellings, by_spelling, commonest_first[is_term[commonest_first]])

    is_word = np.array([bool(word.key) for word in lexicon.words], bool)
    short_hashes = hashes.astype(np.uint32)
    for index, sequence in enumerate(sequences):
        sequences[index] = short_hashes[sequence[is_word[sequence]]]
    return Analysis(vocabulary, counts, Sequences.of(sequences))


def combine(old: Analysis, new: Analysis, order: np.ndarray) -> Analysis:
    """The texts numbered by `order`, in which `new`'s follow `old`'s. Terms that none uses are dropped."""
    first, second = old.vocabulary, new.vocabulary
    both = Vocabulary(
        np.concatenate([first.hashes, second.hashes]),
        first.labels + second.labels,
        np.concatenate([first.is_compound, second.is_compound]),
    )
    shifted = ((old.counts, 0), (new.counts, len(first.hashes)))
    blocks = [
        sparse_rows(each.data, each.indices + by, each.indptr, len(both.hashes)) for each, by in shifted
    ]
    stacked = vstack(blocks, format="csr")[order]
    vocabulary, counts = _merge_spellings(both, stacked, np.flatnonzero(stacked.sum(axis=0)))
    kept = len(old.sequences)
    sequences = [old.sequences[at] if at < kept else new.sequences[at - kept] for at in order.tolist()]
    return Analysis(vocabulary, counts, Sequences.of(sequences))


def _merge_spellings(
    spellings: Vocabulary, counts: csr_array, kept: np.ndarray
) -> tuple[Vocabulary, csr_array]:
    """One column for each hash among the `kept` spellings, labelled by the first of them."""
    hashes, first, term = np.unique(spellings.hashes[kept], return_index=True, return_inverse=True)
    is_compound = np.bincount(term, ~spellings.is_compound[kept], len(hashes)) == 0
    column = np.full(counts.shape[1], -1, np.int32)
    column[kept] = term
    columns = column[counts.indices]
    wanted = columns >= 0
    merged = sparse_rows(counts.data[wanted], columns[wanted], offsets(wanted)[counts.indptr], len(hashes))
    merged.sum_duplicates()
    return Vocabulary(hashes, spellings.labels.take(kept[first]), is_compound), merged
