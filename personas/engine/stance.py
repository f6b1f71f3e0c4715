"""A persona's stance on a topic: its own evidence over the prior."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from .analysis import OPINION_TYPES, SIGNS, polarity
from .counts import SIDES, TYPES, Cells, clear_polarity, normalised
from .prior import Prior

QUOTABLE = 0.25  # An opinion that no editor has seen is quoted from this score up. See `fitness`.
CONFIDENT = 0.65  # A stance is inferred aloud when its polarity is at least this likely.
_FAINTEST = 0.01  # Even an opinion that cannot be quoted counts for something.
_SIDE_FIRST = (1, 1, 0.49)  # 当為 and 要望 go with either side, so a side comes first.


class Opinion(NamedTuple):
    opinion_type: str
    quotable: float
    is_approved: bool


@dataclass(frozen=True)
class Evidence:
    """One cell's opinions. Each array has an entry per type."""

    counts: np.ndarray
    weights: np.ndarray  # The same total, shared out by how quotable each opinion is.
    firm: np.ndarray  # The weight of those that may be quoted.
    best: np.ndarray  # The score of the best of those.

    @classmethod
    def of(cls, opinions: Iterable[Opinion], fainter: np.ndarray | float = 0.0) -> Self:
        """`fainter` counts opinions that are not listed. An approved opinion silences all guessed ones."""
        opinions = list(opinions)
        approved = [opinion for opinion in opinions if opinion.is_approved]
        counts = np.zeros(TYPES) + (fainter if opinions and not approved else 0)
        weights, firm, best = counts * _FAINTEST, np.zeros(TYPES), np.zeros(TYPES)
        for name, quotable, _ in approved or opinions:
            at = OPINION_TYPES.index(name)
            counts[at] += 1
            weight = quotable**2  # One sure view outweighs a few doubtful ones.
            weights[at] += max(weight, _FAINTEST)
            if quotable >= QUOTABLE:
                firm[at] += weight
                best[at] = max(best[at], quotable)
        return cls(counts, normalised(weights) * counts.sum(), firm, best)

    def admitted(self) -> np.ndarray:
        """The types that the persona's own words leave open, whatever the prior says."""
        clear = clear_polarity(self.counts)
        firm = self.firm * (clear * SIGNS >= 0)
        if not firm.any():
            return clear == SIGNS if clear else np.ones(TYPES, bool)
        best = self.best * SIDES[:, (firm @ SIDES * _SIDE_FIRST).argmax()]
        return best == best.max()  # A reply is of the stance's type, so a weaker view must not set it.


@dataclass(frozen=True)
class Stance:
    opinion_type: str
    confidence: float  # The probability of its polarity.

    @property
    def polarity(self) -> int:
        return polarity(self.opinion_type)

    @property
    def percent(self) -> int:
        return round(100 * self.confidence)

    @classmethod
    def likeliest(cls, probabilities: np.ndarray, admitted: np.ndarray | bool = True) -> Self:
        best = (probabilities * admitted).argmax()
        return cls(OPINION_TYPES[best], float(probabilities[SIGNS[best] == SIGNS].sum()))


def stances(evidence: Sequence[Evidence], prior: Prior) -> list[Stance]:
    """Each persona's stance on a topic: P(y | x, c) ∝ n(x, y, c) + α prior(y | x, c).

    `evidence` has an entry for each persona and, last, one for unattributed utterances.
    """
    counts = np.array([cell.counts for cell in evidence])
    everyone = np.arange(len(evidence) - 1)
    # Each persona gets a copy of the topic that lacks its own cell.
    copy, speaker = np.nonzero((everyone[:, None] != np.arange(len(evidence))) & counts.any(1))
    others = Cells(copy, speaker, counts[speaker], len(everyone), len(everyone))
    return [
        Stance.likeliest(normalised(own.weights + prior.alpha * expected), own.admitted())
        for own, expected in zip(evidence[:-1], prior.predict(others, everyone, everyone), strict=True)
    ]
