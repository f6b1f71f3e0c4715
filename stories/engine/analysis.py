"""Texts as term counts and word sequences: the costly part of training, which the next one reuses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack
from xxhash import xxh3_64_intdigest

from corpora.text.terms import Lexicon, Role
from stories.engine.arrays import Strings, best, joined, offsets, sparse_rows

BATCH_CHARACTERS = 500_000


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
    sequences, lengths, cells, frequencies = [], [], [], []
    size = 0
    for batch in _batches(texts):
        words, terms = lexicon.read(batch)
        sequences.append(words.words)
        lengths.append(np.bincount(words.texts))
        found, times = np.unique(
            (terms.texts.astype(np.int64) + size) << 32 | terms.words, return_counts=True
        )
        cells.append(found)
        frequencies.append(times.astype(np.float32))
        size += len(batch)
    found = joined(cells, np.int64)
    starts = found.searchsorted(np.arange(size + 1) << 32)
    by_spelling = sparse_rows(joined(frequencies, np.float32), found, starts, len(lexicon.keys))

    hashes = fingerprints(lexicon.keys)
    spellings = Vocabulary(hashes, Strings.of(lexicon.labels), np.array(lexicon.roles) == Role.COMPOUND)
    uses = np.bincount(by_spelling.indices, by_spelling.data, len(hashes))
    vocabulary, counts = _merge_spellings(spellings, by_spelling, best(uses, int(np.count_nonzero(uses))))

    is_word = np.array(list(map(bool, lexicon.keys)), bool)
    short_hashes = hashes.astype(np.uint32)
    for index, sequence in enumerate(sequences):
        kept = is_word.take(sequence)
        sequences[index] = short_hashes.take(sequence[kept])
        lengths[index] = np.add.reduceat(kept, offsets(lengths[index])[:-1], dtype=np.int64)
    return Analysis(
        vocabulary, counts, Sequences(joined(sequences, np.uint32), offsets(joined(lengths, np.int64)))
    )


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        if (characters := characters + len(text)) > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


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
    spellings: Vocabulary, counts: csr_array, used: np.ndarray
) -> tuple[Vocabulary, csr_array]:
    """One column for each hash among the `used` spellings, labelled by the first of them."""
    hashes, first, term = np.unique(spellings.hashes[used], return_index=True, return_inverse=True)
    is_compound = np.bincount(term, ~spellings.is_compound[used], len(hashes)) == 0
    column = np.full(counts.shape[1], -1, np.int32)
    column[used] = term
    merged = sparse_rows(counts.data, column.take(counts.indices), counts.indptr, len(hashes))
    merged.sum_duplicates()
    return Vocabulary(hashes, spellings.labels.take(used[first]), is_compound), merged
