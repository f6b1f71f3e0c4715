"""Fitting a network to the choices that readers made. For training only."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stories.engine.arrays import log_softmax, offsets
from stories.engine.network import Network

BATCH = 32


class Choice(NamedTuple):
    table: np.ndarray  # (candidates, features)
    chosen: int
    weight: float = 1.0


def untrained(choices: Sequence[Choice], units: int, direct: np.ndarray) -> Network:
    """A network that scores by `direct` alone. A feature that never varies gets no other weight."""
    sample = _sample(choices)
    varies = np.ptp(sample, axis=0) > 0
    hidden = np.random.default_rng(0).normal(size=(len(direct), units)) / np.sqrt(len(direct))
    hidden *= (varies / _scale(sample))[:, None]
    low, high = (
        np.where(varies, edge, limit) for edge, limit in ((sample.min(0), -100), (sample.max(0), 100))
    )
    parts = low, high, direct, hidden, -sample.mean(axis=0) @ hidden, np.zeros(units)
    return Network(*(part.astype(np.float32) for part in parts))


def descend(start: Network, choices: Sequence[Choice], epochs: int, rate: float, decay: float) -> Network:
    """Adam on the log likelihood, over standardised features. `decay` pulls back towards `start`."""
    sample = _sample(choices).clip(start.low, start.high)
    mean, scale = sample.mean(axis=0), _scale(sample)
    origin = [
        start.direct * scale,
        start.hidden * scale[:, None],
        start.bias + mean @ start.hidden,
        start.output,
    ]
    weights = [part.copy() for part in origin]
    speed, energy = [0 * part for part in origin], [0 * part for part in origin]
    generator = np.random.default_rng(0)
    order = np.concatenate([generator.permutation(len(choices)) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // BATCH, 1))
    for step, batch in enumerate(batches, 1):
        taken = [choices[index] for index in batch]
        table = np.concatenate([choice.table for choice in taken], dtype=np.float32)
        np.clip(table, start.low, start.high, out=table)
        table -= mean
        table /= scale
        for part, slope in enumerate(_gradient(weights, table, taken)):
            slope += decay * (weights[part] - origin[part])
            speed[part] += 0.1 * (slope - speed[part])
            energy[part] += 0.01 * (slope**2 - energy[part])
            stride = rate * (1 - (step - 1) / len(batches))
            weights[part] -= stride * speed[part] / (np.sqrt(energy[part] / (1 - 0.99**step)) + 1e-6)
    direct, hidden = weights[0] / scale, weights[1] / scale[:, None]
    return Network(start.low, start.high, direct, hidden, weights[2] - mean @ hidden, weights[3])


def surprise(network: Network, choices: Sequence[Choice]) -> float:
    """The mean negative log likelihood."""
    losses = [-log_softmax(network(choice.table))[choice.chosen] for choice in choices]
    return float(np.average(losses, weights=[choice.weight for choice in choices]))


def _gradient(
    weights: Sequence[np.ndarray], table: np.ndarray, choices: Sequence[Choice]
) -> list[np.ndarray]:
    direct, hidden, bias, output = weights
    sizes = [len(choice.table) for choice in choices]
    starts = offsets(sizes)[:-1]
    units = np.maximum(table @ hidden + bias, 0)
    scores = table @ direct + units @ output
    error = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
    error /= np.add.reduceat(error, starts).repeat(sizes)
    error[starts + [choice.chosen for choice in choices]] -= 1
    error *= np.repeat([choice.weight / len(choices) for choice in choices], sizes)
    active = (units > 0) * error[:, None]
    return [error @ table, table.T @ active * output, active.sum(axis=0) * output, error @ units]


def _sample(choices: Sequence[Choice]) -> np.ndarray:
    return np.concatenate([choice.table for choice in choices[:: len(choices) // 2000 + 1]], dtype=np.float32)


def _scale(sample: np.ndarray) -> np.ndarray:
    deviation = sample.std(axis=0, dtype=np.float64)
    return np.where(deviation > 1e-4, np.maximum(deviation, 0.03), 1).astype(np.float32)
