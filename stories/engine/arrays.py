"""Small operations on sorted and ragged arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array


def find(haystack: np.ndarray, needles: np.ndarray) -> np.ndarray:
    """The index of each needle in the sorted `haystack`, or -1."""
    if not len(haystack):
        return np.full(len(needles), -1)
    at = haystack.searchsorted(needles)
    return np.where(haystack.take(at, mode="clip") == needles, at, -1)


def distinct(values: np.ndarray) -> np.ndarray:
    """Sorted and without repeats. Several times quicker than `np.unique`, which hashes first."""
    values = np.sort(values)
    keep = np.ones(len(values), bool)
    keep[1:] = values[1:] != values[:-1]
    return values[keep]


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The indices of the `count` highest scores, highest first."""
    if len(scores) <= max(count, 500):
        return (-scores).argsort(kind="stable")[:count]
    chosen = np.sort(np.argpartition(-scores, count)[:count])
    return chosen[np.argsort(-scores[chosen], kind="stable")]


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(initial=-1e30)
    return shifted - np.log(np.exp(shifted).sum() or 1)


def offsets(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def joined(parts: Iterable[np.ndarray], dtype: type) -> np.ndarray:
    """`np.concatenate` that also takes no parts."""
    return np.concatenate([np.empty(0, dtype), *parts], dtype=dtype, casting="unsafe")


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The indices of all the ranges, one after another."""
    ends = lengths.cumsum()
    return np.arange(ends[-1] if len(ends) else 0) + (starts - ends + lengths).repeat(lengths)


def sparse_rows(data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, width: int) -> csr_array:
    arrays = data, indices.astype(np.int32, copy=False), indptr.astype(np.int32, copy=False)
    return csr_array(arrays, shape=(len(indptr) - 1, width))


def sparse_cells(
    data: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """A matrix with sorted rows, in which repeated cells are summed."""
    return csr_array(
        (data.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape=shape
    )


def with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    return sparse_rows(data.astype(np.float32, copy=False), matrix.indices, matrix.indptr, matrix.shape[1])


def row_of_each(matrix: csr_array) -> np.ndarray:
    """The row number of each stored cell."""
    return np.arange(matrix.shape[0], dtype=np.int32).repeat(np.diff(matrix.indptr))


def row(matrix: csr_array, index: int) -> tuple[np.ndarray, np.ndarray]:
    """One row's columns and values, without the cost of building a matrix."""
    cells = slice(matrix.indptr[index], matrix.indptr[index + 1])
    return matrix.indices[cells], matrix.data[cells]


def values_at(matrix: csr_array, index: int, columns: np.ndarray) -> np.ndarray:
    """One row's values at `columns`, however long the row is. Its own columns must be sorted."""
    return look_up(*row(matrix, index), columns)


def look_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The value of each wanted key among the sorted `keys`, or 0."""
    if not len(keys):
        return np.zeros(len(wanted), np.float32)
    at = keys.searchsorted(wanted)
    return values.take(at, mode="clip") * (keys.take(at, mode="clip") == wanted)


def gather(
    matrix: csr_array, rows: np.ndarray, weights: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """The columns and weighted values of the first `width` cells of each row."""
    starts = matrix.indptr[rows]
    lengths = np.minimum(matrix.indptr[rows + 1] - starts, width)
    cells = spans(starts, lengths)
    return matrix.indices[cells], matrix.data[cells] * weights.repeat(lengths)


def summed(columns: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column once, in order, with the sum of its values."""
    unique, inverse = np.unique(columns, return_inverse=True)
    return unique, np.bincount(inverse, values, len(unique)).astype(np.float32)


def strongest(matrix: csr_array, width: int) -> csr_array:
    """The `width` largest cells of each row, largest first. No value may be negative."""
    # Positive floats order as their bits do, so one integer sort orders by row and then by value.
    order = np.argsort(row_of_each(matrix).astype(np.int64) << 32 | ~matrix.data.view(np.uint32))
    return leading(
        sparse_rows(matrix.data[order], matrix.indices[order], matrix.indptr, matrix.shape[1]), width
    )


def leading(matrix: csr_array, width: int) -> csr_array:
    """The first `width` cells of each row."""
    lengths = np.minimum(np.diff(matrix.indptr), width)
    cells = spans(matrix.indptr[:-1], lengths)
    return sparse_rows(matrix.data[cells], matrix.indices[cells], offsets(lengths), matrix.shape[1])


def unit_rows(matrix: csr_array, power: int = 2) -> csr_array:
    """Rows of length 1, or with `power` 1, rows that sum to 1. Empty rows stay empty."""
    lengths = (with_data(matrix, matrix.data**power) @ np.ones(matrix.shape[1], np.float32)) ** (1 / power)
    return with_data(matrix, matrix.data / np.maximum(lengths, 1e-30).repeat(np.diff(matrix.indptr)))


@dataclass(frozen=True)
class Strings:
    """A list of strings that can be memory-mapped."""

    utf8: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode() for string in strings]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets([len(each) for each in encoded]))

    def pick(self, indices: Iterable[int]) -> list[str]:
        utf8, starts = self.utf8.data, self.starts.data
        return [str(utf8[starts[index] : starts[index + 1]], "utf-8") for index in indices]

    def __add__(self, other: Self) -> Self:
        starts = np.concatenate([self.starts[:-1], other.starts + len(self.utf8)])
        return type(self)(np.concatenate([self.utf8, other.utf8]), starts)

    def take(self, indices: np.ndarray) -> Self:
        lengths = np.diff(self.starts)[indices]
        return type(self)(self.utf8[spans(self.starts[indices], lengths)], offsets(lengths))
