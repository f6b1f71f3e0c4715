"""Japanese opinion analysis: topics, opinion types and dependency paths, from bundled weights."""

from .analyser import (
    WEIGHTS,
    NotJapanese,
    Sentence,
    Topic,
    analyse,
    analyse_text,
    is_japanese,
    score_pairs,
)
from .network import softmax
from .opinion_types import CLASSES, OPINION_TYPES, SIGNS, polarity
from .targets import Target
from .topics import topic_key

WEIGHTS_VERSION = (WEIGHTS / "VERSION").read_text().strip()  # Changes whenever the weights are rebuilt.

__all__ = [
    "CLASSES",
    "OPINION_TYPES",
    "SIGNS",
    "WEIGHTS_VERSION",
    "NotJapanese",
    "Sentence",
    "Target",
    "Topic",
    "analyse",
    "analyse_text",
    "is_japanese",
    "polarity",
    "score_pairs",
    "softmax",
    "topic_key",
]
