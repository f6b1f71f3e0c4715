"""Who said how much of what: the paper's frequencies f(x, y, c), kept sparse."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .analysis import OPINION_TYPES, SIGNS

TYPES = len(OPINION_TYPES)
SIDES = np.equal.outer(SIGNS, [1, -1, 0]).astype(float)  # (types, 3): for, against, unsigned.

CLEAR_OPINIONS = 5
CLEAR_SHARE = 0.75


@dataclass(frozen=True)
class Cells:
    """A cell is one speaker and one topic. Speaker number `personas` stands for unattributed utterances."""

    topic: np.ndarray  # (cells,)
    speaker: np.ndarray  # (cells,)
    counts: np.ndarray  # (cells, types)
    topics: int
    personas: int

    @classmethod
    def count(
        cls, topic: np.ndarray, speaker: np.ndarray, opinion: np.ndarray, topics: int, personas: int
    ) -> Self:
        """From one row per opinion."""
        codes, cell = np.unique(topic.astype(np.int64) * (personas + 1) + speaker, return_inverse=True)
        counts = np.bincount(cell * TYPES + opinion, minlength=len(codes) * TYPES).reshape(-1, TYPES)
        return cls(codes // (personas + 1), codes % (personas + 1), counts.astype(float), topics, personas)

    def __len__(self) -> int:
        return len(self.topic)

    def __getitem__(self, which: np.ndarray) -> Self:
        return type(self)(
            self.topic[which], self.speaker[which], self.counts[which], self.topics, self.personas
        )

    @property
    def attributed(self) -> np.ndarray:
        return self.speaker < self.personas

    def voices(self) -> np.ndarray:
        """(topics,): how many personas have an opinion on each."""
        return np.bincount(self.topic[self.attributed], minlength=self.topics)


def clear_polarity(counts: np.ndarray) -> np.ndarray:
    """1 or -1 where there are five or more signed opinions, three quarters of them on that side; else 0."""
    positive, negative, _unsigned = np.moveaxis(counts @ SIDES, -1, 0)
    signed = positive + negative
    is_clear = (signed >= CLEAR_OPINIONS) & (np.maximum(positive, negative) >= CLEAR_SHARE * signed)
    return np.where(is_clear, np.sign(positive - negative), 0).astype(int)


def sum_by(group: np.ndarray, rows: np.ndarray, groups: int) -> np.ndarray:
    """(groups, columns): the sum of each group's rows."""
    return np.stack([np.bincount(group, column, groups) for column in rows.T], axis=1).astype(float)


def normalised(weights: np.ndarray, axis: int = -1) -> np.ndarray:
    """Scaled to sum to 1 along `axis`. All zeros become uniform."""
    weights = weights + 1e-100
    return weights / weights.sum(axis, keepdims=True)


def rank_within(group: np.ndarray) -> np.ndarray:
    """Each element's place within its run of a sorted array, from 0."""
    return np.arange(len(group)) - np.searchsorted(group, group)
