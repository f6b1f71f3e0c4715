"""Fits a `Network` by AdaGrad, from labels that may allow several outcomes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from ..network import Features, Network, encode, softmax

_BATCH = 128


@dataclass(frozen=True)
class Settings:
    hidden: int  # Rectified units of each member.
    epochs: int
    members: int = 1  # Networks trained from different seeds, then averaged.
    rate: float = 0.05
    dropout: float = 0.2  # The share of features hidden at each step.
    min_count: int = 2
    damping: float = 0.1  # AdaGrad's starting sum. It keeps rare features from taking long first steps.


def fit(
    rows: Sequence[Features],
    allowed: np.ndarray,
    settings: Settings,
    weights: np.ndarray | None = None,
    parts: np.ndarray | None = None,
    emphasis: Callable[[str], float] = lambda name: 1,
) -> Network:
    """Maximises the weighted log probability of each row's `allowed` outcomes, (rows, outcomes).

    An outcome's logit is the sum of its `parts`, (parts, outcomes), through which outcomes share evidence.
    A feature's `emphasis` scales its value, so that it learns sooner than others.
    """
    counts = Counter(chain.from_iterable(rows))
    names = sorted(name for name, count in counts.items() if count >= settings.min_count)
    index = {name: row for row, name in enumerate(names, 1)}
    matrix = encode(rows, index)
    scales = np.array([0, *map(emphasis, names)], np.float32)
    matrix.data *= scales[matrix.indices]
    weights = np.ones(len(rows), np.float32) if weights is None else weights.astype(np.float32)
    parts = np.eye(allowed.shape[1], dtype=np.float32) if parts is None else parts
    members = [_descend(matrix, allowed, weights, parts, settings, seed) for seed in range(settings.members)]
    # Averaging the members' logits is the same as one wider network.
    linear = np.mean([table[:, : len(parts)] for table, _ in members], axis=0)
    table = np.hstack([linear, *(table[:, len(parts) :] for table, _ in members)])
    output = np.vstack([parts, *(output @ parts / len(members) for _, output in members)])
    floor = np.where(np.arange(len(output)) < len(parts), -np.inf, 0).astype(np.float32)
    return Network(index, table * scales[:, None], output, floor)


def _descend(
    matrix: sparse.csr_array,
    allowed: np.ndarray,
    weights: np.ndarray,
    parts: np.ndarray,
    settings: Settings,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(seed)
    linear = len(parts)
    table = np.zeros((matrix.shape[1], linear + settings.hidden), np.float32)
    table[1:, linear:] = random.normal(0, 0.01, table[1:, linear:].shape)
    output = random.normal(0, 0.3, (settings.hidden, linear)).astype(np.float32)
    table_sums = np.full(len(table), settings.damping, np.float32)  # One step size for each feature.
    output_sums = np.ones_like(output)
    for _ in range(settings.epochs):
        for batch in np.array_split(random.permutation(len(allowed)), len(allowed) // _BATCH + 1):
            rows = matrix[batch]
            used, columns = np.unique(rows.indices, return_inverse=True)
            kept = rows.data * _dropout(random, rows.data.shape, settings.dropout)
            inputs = sparse.csr_array((kept, columns, rows.indptr), (len(batch), len(used)))
            units = inputs @ table[used]
            gate = (units[:, linear:] > 0) * _dropout(random, (len(batch), settings.hidden), settings.dropout)
            hidden = units[:, linear:] * gate
            logits = (units[:, :linear] + hidden @ output) @ parts
            wanted = softmax(np.where(allowed[batch], logits, -np.inf))
            error = ((softmax(logits) - wanted) * weights[batch, None]) @ parts.T
            table_slope = inputs.T @ np.hstack([error, error @ output.T * gate])
            output_slope = hidden.T @ error
            table_sums[used] += np.einsum("ij,ij->i", table_slope, table_slope) / table.shape[1]
            output_sums += output_slope**2
            table[used] -= table_slope * (settings.rate / np.sqrt(table_sums[used]))[:, None]
            output -= settings.rate * output_slope / np.sqrt(output_sums)
    return table, output


def _dropout(random: np.random.Generator, shape: tuple[int, ...], share: float) -> np.ndarray:
    return (random.random(shape, np.float32) >= share) / np.float32(1 - share)
