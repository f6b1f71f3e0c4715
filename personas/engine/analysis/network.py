"""The one kind of classifier used here: named features into a linear model plus one hidden layer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

Features = Sequence[str]

_UNKNOWN = 0  # The table's first row is all zeros.


def encode(rows: Sequence[Features], index: dict[str, int]) -> sparse.csr_array:
    """Feature counts, (rows, 1 + features)."""
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(map(index.get, chain.from_iterable(rows), repeat(_UNKNOWN)), np.int32, ends[-1])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), len(index) + 1))


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Network:
    index: dict[str, int]  # A feature's row in the table.
    table: np.ndarray  # (1 + features, units)
    output: np.ndarray  # (units, outcomes)
    floor: np.ndarray  # (units,): 0 for a rectified unit, -inf for a linear one.

    def logits(self, rows: Sequence[Features]) -> np.ndarray:
        return np.maximum(encode(rows, self.index) @ self.table, self.floor) @ self.output

    def logits_of_one(self, row: Features) -> np.ndarray:
        """Spares a lone row the cost of a sparse matrix."""
        units = self.table[[self.index.get(name, _UNKNOWN) for name in row]].sum(axis=0)
        return np.maximum(units, self.floor) @ self.output

    def save(self, path: Path) -> None:
        """The table is nearly all of the size, so each of its weights is rounded to a byte."""
        step = np.maximum(np.abs(self.table).max(axis=0), 1e-6) / 127
        np.savez_compressed(
            path,
            names=np.frombuffer(json.dumps(list(self.index), ensure_ascii=False).encode(), np.uint8),
            table=np.round(self.table / step).astype(np.int8),
            step=step,
            output=self.output,
            floor=self.floor,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as saved:
            index = {name: row for row, name in enumerate(json.loads(saved["names"].tobytes()), 1)}
            return cls(index, saved["table"] * saved["step"], saved["output"], saved["floor"])
