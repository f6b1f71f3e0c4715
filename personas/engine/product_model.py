"""The persona paper's class-conditioned product model, trained by tempered EM (equations 1-5).

Axes: x topic, y opinion type, c persona, and the hidden classes i of topics and j of opinions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from .counts import TYPES, Cells, normalised, sum_by

MAX_STEPS = 100
TOLERANCE = 1e-6  # Of the change in log-likelihood, relative to its size.


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's best (section 4.2)."""

    topic_classes: int = 4
    opinion_classes: int = 4
    beta: float = 0.9
    unlabelled_weight: float = 1.0  # λ


@dataclass(frozen=True)
class Observations:
    """The labelled data (x, y, c, f), and the unlabelled, for which c is the number of personas."""

    x: np.ndarray
    y: np.ndarray
    c: np.ndarray
    f: np.ndarray  # Already weighted by λ where unlabelled.

    @classmethod
    def of(cls, cells: Cells, unlabelled_weight: float) -> Self:
        cell, y = np.nonzero(cells.counts)
        weight = np.where(cells.attributed[cell], 1, unlabelled_weight)
        return cls(cells.topic[cell], y, cells.speaker[cell], cells.counts[cell, y] * weight)


@dataclass(frozen=True)
class ProductModel:
    topic: np.ndarray  # P(x | i): (x, i)
    opinion: np.ndarray  # P(y | j): (y, j)
    topic_class: np.ndarray  # P(i | c): (c, i)
    opinion_class: np.ndarray  # P(j | i, c): (c, i, j)
    persona: np.ndarray  # P(c): (c,)

    @classmethod
    def random(cls, topics: int, personas: int, settings: Settings, rng: np.random.Generator) -> Self:
        i, j = settings.topic_classes, settings.opinion_classes
        return cls(
            normalised(rng.random((topics, i)), 0),
            normalised(rng.random((TYPES, j)), 0),
            normalised(rng.random((personas, i))),
            normalised(rng.random((personas, i, j))),
            normalised(np.ones(personas)),
        )

    def joint(self) -> np.ndarray:
        """Equation 1 without its factor P(x | i), the only one that is large: (c, y, i, j)."""
        return np.einsum(
            "yj,ci,cij,c->cyij", self.opinion, self.topic_class, self.opinion_class, self.persona
        )

    def predict(self, topic: np.ndarray, persona: np.ndarray) -> np.ndarray:
        """P(y | x, c), whose argmax is equation 5: (cases, y)."""
        return normalised(np.einsum("ni,nyi->ny", self.topic[topic], self.joint().sum(3)[persona]))

    def log_likelihood(self, data: Observations) -> float:
        """What raising equation 2 raises: the labelled log-likelihood plus λ times the unlabelled."""
        rest = _with_anyone(self.joint().sum(3))
        return float(data.f @ np.log((self.topic[data.x] * rest[data.c, data.y]).sum(1) + 1e-300))

    def step(self, data: Observations, beta: float) -> Self:
        """One round: the posteriors of equations 3 and 4, then the parameters that maximise equation 2.

        Given i, the topic says nothing more of j or of an unknown c. So each observation is shared among
        the topic classes alone, and those totals are shared among j and c afterwards.
        """
        tempered = self.joint() ** beta
        rest = _with_anyone(tempered.sum(3))
        expected = normalised((self.topic**beta)[data.x] * rest[data.c, data.y]) * data.f[:, None]
        totals = sum_by(data.c * TYPES + data.y, expected, len(rest) * TYPES).reshape(rest.shape)
        share = totals / (rest + 1e-300)
        counts = tempered * (share[:-1] + share[-1])[..., None]
        return type(self)(
            normalised(sum_by(data.x, expected, len(self.topic)), 0),
            normalised(counts.sum((0, 2)), 0),
            normalised(counts.sum((1, 3))),
            normalised(counts.sum(1)),
            normalised(counts.sum((1, 2, 3))),
        )


def steps(cells: Cells, settings: Settings, rng: np.random.Generator) -> Iterator[tuple[ProductModel, float]]:
    """The model after each round of EM, and its log-likelihood."""
    data = Observations.of(cells, settings.unlabelled_weight)
    model = ProductModel.random(cells.topics, cells.personas, settings, rng)
    while True:
        model = model.step(data, settings.beta)
        yield model, model.log_likelihood(data)


def fit(cells: Cells, settings: Settings, rng: np.random.Generator) -> ProductModel:
    before = -np.inf
    for model, likelihood in islice(steps(cells, settings, rng), MAX_STEPS):  # noqa: B007
        if abs(likelihood - before) <= TOLERANCE * abs(likelihood):
            break
        before = likelihood
    return model


def _with_anyone(by_persona: np.ndarray) -> np.ndarray:
    """Adds the sum over personas as one more, for the unlabelled data."""
    return np.concatenate([by_persona, by_persona.sum(0, keepdims=True)])
