"""What turns the candidates' features into their chances of being read next: a conditional logit."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from stories.engine.arrays import log_softmax
from stories.engine.bundle import restore

WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class Network:
    """A linear score plus one hidden layer of rectified units."""

    low: np.ndarray  # Features are held to the range that training saw.
    high: np.ndarray
    direct: np.ndarray  # (features,)
    hidden: np.ndarray  # (features, units)
    bias: np.ndarray  # (units,)
    output: np.ndarray  # (units,)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        features = np.minimum(np.maximum(features, self.low), self.high)
        return features @ self.direct + np.maximum(features @ self.hidden + self.bias, 0) @ self.output


@dataclass(frozen=True)
class Scorer:
    text: Network  # Judges by the texts alone.
    readers: Network  # Judges again, by every feature and by the first network's verdict.
    waypoints: Network  # Judges the documents that might lie between two others.
    drift: float  # Q/R.

    def by_text(self, table: np.ndarray) -> np.ndarray:
        """Log chances."""
        return log_softmax(self.text(table[:, : len(self.text.direct)]))

    def by_readers(self, table: np.ndarray, by_text: np.ndarray) -> np.ndarray:
        """Log chances."""
        return log_softmax(self.readers(with_verdict(table, by_text)))


def with_verdict(table: np.ndarray, by_text: np.ndarray) -> np.ndarray:
    return np.column_stack([table, by_text])


@cache
def built_in_scorer() -> Scorer:
    """`python -m benchmarks.story_weights` makes the file."""
    stored = json.loads(WEIGHTS.read_bytes())["scorer"]
    arrays = {name: np.array(value, np.float32) for name, value in stored.items() if isinstance(value, list)}
    return restore(Scorer, stored | arrays)
