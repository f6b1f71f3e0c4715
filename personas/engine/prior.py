"""What a persona is likely to think of a topic, judging by what the others say of it.

Topics fall into hidden classes, learned by EM. A class has a side for each speaker, so that rivals can be
told from allies, and a mix of types within each side. Several runs of EM are averaged.
Axes: r run, k class, c speaker, y opinion type.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .analysis import softmax
from .counts import SIDES, TYPES, Cells, normalised, sum_by

CLASS_CHOICES = (1, 2, 4, 8)
ECHO_CHOICES = (0.0, 0.05, 0.15, 0.4, 1.0)
ALPHA_CHOICES = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
RUNS = 4
STEPS = 20
FOLDS = 4
MOST_CELLS = 20_000  # A few hundred parameters need no more.
SMOOTHING = 2.0  # Imaginary cells that pull a class towards the whole cast.


@dataclass(frozen=True)
class Prior:
    classes: np.ndarray  # P(k): (r, k)
    opinions: np.ndarray  # P(y | k, c): (r, k, c, y)
    leaning: np.ndarray  # P(y | c) / P(y): (c, y)
    echo: float = 0.0  # The weight of the others' own types, beside the classes' prediction.
    alpha: float = 1.0  # How many of a persona's own opinions the prior is worth.

    def predict(self, known: Cells, topic: np.ndarray, persona: np.ndarray) -> np.ndarray:
        """P(y | x, c) from the `known` cells of those topics, which leave out the one asked: (cases, y)."""
        votes = _votes(known)
        belief = self._belief(known, votes)[topic]
        by_class = np.einsum("nrk,rkny->ny", belief, self.opinions[:, :, persona]) / len(self.classes)
        echoed = sum_by(known.topic, votes, known.topics)[topic]
        leant = normalised(echoed * self.leaning[persona]) * echoed.sum(1, keepdims=True)
        return normalised(by_class + self.echo * leant)

    def _belief(self, cells: Cells, votes: np.ndarray) -> np.ndarray:
        """The E-step, P(k | the topic's cells): (topics, r, k)."""
        fits = np.empty((len(cells), self.classes.size))
        logs = np.log(self.opinions).reshape(self.classes.size, -1, TYPES)
        for speaker in np.unique(cells.speaker):
            own = cells.speaker == speaker
            fits[own] = votes[own] @ logs[:, speaker].T
        evidence = sum_by(cells.topic, fits, cells.topics).reshape(-1, *self.classes.shape)
        return softmax(evidence + np.log(self.classes))

    @classmethod
    def by_em(cls, cells: Cells, classes: int, rng: np.random.Generator) -> Self:
        votes = _votes(cells)
        own = [cells.speaker == speaker for speaker in range(cells.personas + 1)]
        overall = normalised(votes.sum(0) + 0.5)
        habits = normalised(sum_by(cells.speaker, votes, len(own)) + TYPES * overall)
        belief = rng.dirichlet(np.full(classes, 0.5), (cells.topics, RUNS))
        for _ in range(STEPS):
            seen = np.stack([np.tensordot(belief[cells.topic[mine]], votes[mine], (0, 0)) for mine in own], 2)
            pooled = normalised(seen.sum(2, keepdims=True) + SMOOTHING * overall)
            expected = normalised(pooled * habits / overall)
            sides = normalised((seen + SMOOTHING * normalised(habits + expected)) @ SIDES)
            types = seen + TYPES * SMOOTHING * expected
            opinions = types * (sides / (types @ SIDES)).dot(SIDES.T)
            model = cls(normalised(belief[np.unique(cells.topic)].sum(0) + 1), opinions, habits / overall)
            belief = model._belief(cells, votes)
        return model


def fit(cells: Cells, rng: np.random.Generator) -> Prior:
    """Chooses the number of classes, the echo and α by the likelihood of held-out cells."""
    cells = most_shared(cells, MOST_CELLS)
    shared = np.flatnonzero(cells.attributed & (np.bincount(cells.topic)[cells.topic] > 1))
    if len(shared) < 2 * FOLDS:
        return replace(Prior.by_em(cells, 1, rng), echo=ECHO_CHOICES[2])
    folds = np.array_split(rng.permutation(shared), FOLDS)
    held = cells[np.concatenate(folds)]
    guesses: dict[tuple[int, float], list[np.ndarray]] = {}
    for fold in folds:
        known = cells[np.setdiff1d(np.arange(len(cells)), fold)]
        for classes in CLASS_CHOICES:
            model = Prior.by_em(known, classes, rng)
            for echo in ECHO_CHOICES:
                guess = replace(model, echo=echo).predict(known, cells.topic[fold], cells.speaker[fold])
                guesses.setdefault((classes, echo), []).append(guess)
    predicted = {choice: np.concatenate(parts) for choice, parts in guesses.items()}
    classes, echo = max(predicted, key=lambda at: (normalised(held.counts) * np.log(predicted[at])).sum())
    alpha = max(ALPHA_CHOICES, key=lambda at: _leave_one_out(held.counts, predicted[classes, echo], at))
    return replace(Prior.by_em(cells, classes, rng), echo=echo, alpha=alpha)


def _votes(cells: Cells) -> np.ndarray:
    """Opinions within a cell repeat each other, so n of them weigh as much as √n."""
    return cells.counts / np.sqrt(np.maximum(cells.counts.sum(1, keepdims=True), 1))


def most_shared(cells: Cells, count: int) -> Cells:
    """The cells of the topics with the most speakers, with those topics numbered afresh."""
    speakers = np.bincount(cells.topic)[cells.topic]
    kept = cells[np.lexsort((cells.topic, -speakers))[:count]]
    topics, numbers = np.unique(kept.topic, return_inverse=True)
    return replace(kept, topic=numbers, topics=len(topics))


def _leave_one_out(counts: np.ndarray, prior: np.ndarray, alpha: float) -> float:
    """The log-likelihood of each opinion, given the rest of its cell and the prior."""
    rest = np.maximum(counts - 1, 0) + alpha * prior
    return float((counts * np.log(rest / (counts.sum(1, keepdims=True) - 1 + alpha))).sum())
