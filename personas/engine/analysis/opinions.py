"""The opinion classifier: one distribution over (class, stands alone) for a sentence or a topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .network import Features, Network, softmax
from .opinion_types import CLASSES, SIGNS

OUTCOMES = [(name, alone) for name in CLASSES for alone in (False, True)]
# Below a half, because a missed opinion is lost, while a doubtful one still carries its low confidence.
MIN_POLARITY_PROBABILITY = 1 / 3

_SAME_POLARITY = np.equal.outer(SIGNS, SIGNS).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Judgement:
    opinion_type: str | None
    confidence: float  # The probability that `opinion_type` is right, None included.
    quotable: float  # The probability that it stands alone as the writer's view, with that polarity.
    stands_alone: float  # The probability that it can be read out of context, whether a view or not.
    scores: tuple[float, ...]  # The probability of each of CLASSES.


def judge(network: Network, rows: Sequence[Features]) -> list[Judgement]:
    """Decides on a polarity first and then on a type, so that near types pool their votes."""
    joint = softmax(network.logits(rows)).reshape(len(rows), len(CLASSES), 2)
    scores = joint.sum(axis=2)
    polarities = scores[:, 1:] @ _SAME_POLARITY
    likeliest = np.where(
        polarities >= polarities.max(axis=1, keepdims=True) - 1e-6, scores[:, 1:], -1
    ).argmax(1)
    quotable = (joint[:, 1:, 1] * _SAME_POLARITY[likeliest]).sum(axis=1)
    chosen = np.where(polarities.max(axis=1) >= MIN_POLARITY_PROBABILITY, likeliest + 1, 0)
    columns = chosen.tolist(), quotable.tolist(), joint[:, :, 1].sum(axis=1).tolist(), scores.tolist()
    return [
        Judgement(CLASSES[choice], row[choice], view, alone, tuple(row))
        for choice, view, alone, row in zip(*columns, strict=True)
    ]
