"""What is kept of an utterance's analysis: a remark for each topic, and the rankers' features."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from . import fitness, style
from .analysis import CLASSES, OPINION_TYPES, Sentence, Topic, analyse, score_pairs, topic_key
from .counts import SIDES
from .stance import Opinion

VERSION = 5  # Raise it when `read` changes, and every utterance is analysed again.
LONGEST_TOPIC = 30
# A guess counts towards a stance from this probability of an opinion up. Many faint ones add up to a
# leaning, though none of them would be quoted.
COUNTED = 0.25
SCORE_TYPE = np.dtype("<f2")


class Found(NamedTuple):
    """What the bundled models make of one topic of one utterance."""

    topic: str
    key: str
    predicted: str = ""
    quotable: float = 0.0
    prominence: float = 0.0
    scores: bytes = np.eye(len(CLASSES), dtype=SCORE_TYPE)[0].tobytes()


class Reading(NamedTuple):
    remarks: list[Found]
    paths: bytes
    phrasing: bytes


def read(texts: Sequence[str], named: Sequence[Sequence[str]]) -> list[Reading]:
    """Each text's topics: those that the chunker finds, and those that someone `named` for it."""
    sentences = analyse(texts)
    found = [
        {topic.key: _found(sentence, topic) for topic in sorted(sentence.topics, key=lambda at: at.quotable)}
        for sentence in sentences
    ]
    missed = [(at, name) for at, names in enumerate(named) for name in names if key_of(name) not in found[at]]
    for (at, name), topic in zip(missed, score_pairs((texts[at], name) for at, name in missed), strict=True):
        remark = _found(sentences[at], topic) if topic else Found(name, "")
        found[at][key_of(name)] = remark._replace(key=key_of(name))
    return [
        Reading(
            [remark for remark in remarks.values() if max(map(len, remark[:2])) <= LONGEST_TOPIC],
            style.path_features(sentence).tobytes(),
            style.phrasing_features(sentence).tobytes(),
        )
        for sentence, remarks in zip(sentences, found, strict=True)
    ]


def class_numbers(opinion_types: Iterable[str]) -> np.ndarray:
    """Positions in `CLASSES`. An empty name is no opinion."""
    return np.array([CLASSES.index(name or None) for name in opinion_types], int)


def key_of(topic: str) -> str:
    return topic_key(topic)[:LONGEST_TOPIC]


def _found(sentence: Sentence, topic: Topic) -> Found:
    scores = np.array(topic.scores, SCORE_TYPE).tobytes()
    fit = fitness.as_a_reply(sentence, topic)
    prominence = fit * sentence.stands_alone * fitness.role(sentence, topic)
    return Found(topic.text, topic.key, _guess(topic), fit * topic.quotable, prominence, scores)


def _guess(topic: Topic) -> str:
    if topic.opinion_type or 1 - topic.scores[0] < COUNTED:
        return topic.opinion_type or ""
    types = np.array(topic.scores[1:])
    return OPINION_TYPES[(types * SIDES[:, (types @ SIDES).argmax()]).argmax()]


@dataclass(frozen=True)
class Remarks:
    """A cast's remarks as columns. Types are positions in `CLASSES`, where 0 is no opinion."""

    id: np.ndarray
    utterance: np.ndarray
    speaker: np.ndarray
    topic: np.ndarray
    opinion: np.ndarray
    is_approved: np.ndarray
    quotable: np.ndarray
    prominence: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        nothing = [np.empty(0, bool if column.name == "is_approved" else np.int8) for column in fields(cls)]
        return cls(*map(np.concatenate, zip(nothing, *(vars(part).values() for part in parts), strict=True)))

    def opinions(self) -> list[Opinion]:
        rows = zip(self.opinion, self.quotable.tolist(), self.is_approved.tolist(), strict=True)
        return [Opinion(name, *rest) for number, *rest in rows if (name := CLASSES[number])]

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, which: np.ndarray) -> Self:
        return type(self)(*(getattr(self, column.name)[which] for column in fields(self)))
