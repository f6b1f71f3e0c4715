"""The target of an opinion: the noun compound that it judges, which need not be a topic."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from .features import SentenceFeatures
from .network import Features, Network, softmax
from .opinions import judge
from .topics import Span, compounds

# Few compounds are targets and few of those are sure, so a half would miss nearly all.
MIN_TARGET_SCORE = 0.25
_OPINION_SHARE = 1 / 3  # The opinion classifier's weight in the geometric mean.


@dataclass(frozen=True, slots=True)
class Target:
    text: str
    start: int  # Character offsets in the sentence.
    end: int
    score: float  # From MIN_TARGET_SCORE to 1.


def candidates(reading: SentenceFeatures, topics: Container[Span]) -> dict[Span, Features]:
    """Each noun compound's features, by its character offsets. `topics` are ranges of words."""
    words = reading.tree.words
    spans = compounds(words)
    return {
        (words[start].start, words[end - 1].end): [
            *reading.of_topic((start, end)),
            *[f"is topic {(start, end) in topics}"] * 2,  # Twice, so that it is learnt sooner.
            f"compounds {min(len(spans), 6)}",
            f"compounds after {min(len(spans) - place, 3)}",
        ]
        for place, (start, end) in enumerate(spans, 1)
    }


def likely_targets(
    scorer: Network,
    classifier: Network,
    readings: Sequence[SentenceFeatures],
    topics: Sequence[Container[Span]],
) -> list[list[Target]]:
    """Best first. The scorer knows where targets stand, and the classifier what an opinion is."""
    sentences = list(map(candidates, readings, topics))
    rows = [row for found in sentences for row in found.values()]
    blended = softmax(scorer.logits(rows))[:, 1] ** (1 - _OPINION_SHARE)
    possible = np.flatnonzero(blended >= MIN_TARGET_SCORE)  # The classifier can only lower a score.
    is_judged = np.array([sum(one.scores[1:]) for one in judge(classifier, [rows[at] for at in possible])])
    blended[possible] *= is_judged**_OPINION_SHARE
    scores = iter(blended.tolist())
    return [
        _best([Target(reading.text[start:end], start, end, next(scores)) for start, end in found])
        for reading, found in zip(readings, sentences, strict=True)
    ]


def _best(targets: Sequence[Target]) -> list[Target]:
    return sorted((one for one in targets if one.score >= MIN_TARGET_SCORE), key=lambda one: -one.score)
