"""A cast's own adjustment of the bundled classifier, learned from its editors' decisions.

It takes the bundled scores as features and adds to their logits, so with no decisions it changes nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from .analysis import CLASSES, SIGNS, softmax
from .remarks import SCORE_TYPE, class_numbers

PENALTY = 1.0
_SIGNS = np.append(0, SIGNS)  # Of each of CLASSES.
_SAME_SIDE = np.equal.outer(_SIGNS, _SIGNS) & (np.arange(len(CLASSES)) > 0)


class Guesses(NamedTuple):
    scores: np.ndarray  # (remarks, classes)
    opinion: np.ndarray  # A position in CLASSES.
    quotable: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """From stored (scores, predicted, quotable)."""
        scores = np.frombuffer(b"".join(row[0] for row in rows), SCORE_TYPE).reshape(-1, len(CLASSES))
        return cls(scores, class_numbers(row[1] for row in rows), np.array([row[2] for row in rows], float))

    def features(self) -> np.ndarray:
        """Editors see the likeliest views, so these fade for remarks unlike any that they have seen."""
        return np.column_stack([np.ones(len(self.opinion)), self.scores]) * np.sqrt(self.quotable)[:, None]

    def type_logits(self) -> np.ndarray:
        return np.log(self.scores[:, 1:].astype(float) + 1e-4)

    def quotable_logits(self) -> np.ndarray:
        return np.log(np.column_stack([1 - self.quotable, self.quotable]).clip(1e-9))


@dataclass(frozen=True)
class Correction:
    types: np.ndarray  # (features, types)
    quotable: np.ndarray  # (features, 2)

    @classmethod
    def fit(cls, guesses: Guesses, decided: np.ndarray) -> Self:
        """`decided` is the class that an editor gave each remark, or 0 for one that was rejected."""
        features, is_view = guesses.features(), decided > 0
        was_right = _SAME_SIDE[guesses.opinion, decided] & (guesses.opinion > 0)
        return cls(
            _regress(features[is_view], guesses.type_logits()[is_view], decided[is_view] - 1),
            _regress(features, guesses.quotable_logits(), was_right.astype(int)),
        )

    def apply(self, guesses: Guesses) -> Guesses:
        """A type may change within its polarity. A doubted polarity only stops being quoted."""
        features = guesses.features()
        logits = guesses.type_logits() + features @ self.types
        best = np.where(_SAME_SIDE[guesses.opinion, 1:], logits, -np.inf).argmax(1) + 1
        quotable = softmax(guesses.quotable_logits() + features @ self.quotable)[:, 1]
        return Guesses(guesses.scores, np.where(guesses.opinion > 0, best, 0), quotable)


def _regress(features: np.ndarray, offsets: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Multinomial logistic regression on top of fixed logits, shrunk towards zero."""
    from scipy.optimize import minimize

    shape = features.shape[1], offsets.shape[1]
    truth = np.eye(shape[1])[targets]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        predicted = softmax(offsets + features @ flat.reshape(shape))
        value = PENALTY * flat @ flat / 2 - (truth * np.log(predicted)).sum()
        return value, PENALTY * flat + (features.T @ (predicted - truth)).ravel()

    return minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)
