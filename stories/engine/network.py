"""What turns a candidate's features into its score."""

from dataclasses import dataclass

import numpy as np

from stories.engine.arrays import log_softmax


@dataclass(frozen=True)
class Network:
    """A linear score, plus one hidden layer of rectified units."""

    direct: np.ndarray  # (features,)
    hidden: np.ndarray  # (features, units)
    bias: np.ndarray  # (units,)
    output: np.ndarray  # (units,)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return features @ self.direct + np.maximum(features @ self.hidden + self.bias, 0) @ self.output


@dataclass(frozen=True)
class Scorer:
    text: Network
    drift: float  # Q/R.

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return log_softmax(self.text(features))


def built_in_scorer() -> Scorer:
    direct = np.array([0.52, 3.69, 2.76, 1.55, 0.11, 8], np.float32)
    return Scorer(Network(direct, np.zeros((len(direct), 0)), np.zeros(0), np.zeros(0)), 0.3)
