"""Trains the opinion classifier on sources that each know only part of the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..analyser import Reader
from ..features import VERDICT, SentenceFeatures
from ..network import Features, Network
from ..opinion_types import CLASSES, polarity
from ..opinions import OUTCOMES
from ..topics import TopicChunker, covering, overlaps
from .data import Example, Label
from .descent import Settings, fit

SETTINGS = Settings(hidden=16, epochs=4, members=3, rate=0.02)
# What the lexicon says carries over to unseen words, so it should explain a label before a word does.
VERDICT_EMPHASIS = 2.0
SOURCE_WEIGHTS = {"written": 2.0, "knbc": 0.6}  # KNBC counts many plain facts as opinions.
TEMPERATURE = 1.3  # Calibrates the probabilities. Chosen on held-out authors and sentences.


def train_opinions(reader: Reader, chunker: TopicChunker, examples: Sequence[Example]) -> Network:
    rows, allowed, weights = [], [], []
    for example, reading in zip(examples, reader.read([example.text for example in examples]), strict=True):
        for row, label in _cases(example, reading, chunker):
            rows.append(row)
            allowed.append(_allowed(replace(label, span=None)))
            weights.append(SOURCE_WEIGHTS.get(example.source, 1.0))
    network = fit(rows, np.array(allowed), SETTINGS, np.array(weights), _parts(), _emphasis)
    return replace(network, output=network.output / TEMPERATURE)


def _emphasis(feature: str) -> float:
    return VERDICT_EMPHASIS if feature.startswith(VERDICT) else 1.0


def _cases(
    example: Example, reading: SentenceFeatures, chunker: TopicChunker
) -> Iterator[tuple[Features, Label]]:
    words = reading.tree.words
    for label in example.labels:
        if not label.span:
            yield reading.of_sentence(), label
        elif span := covering(words, *label.span):
            yield reading.of_topic(span), label
    if example.source in ("knbc", "written"):
        # These mark every opinion, so other topics have none. KNBC does not say of those inside an opinion.
        taken = [label.span for label in example.labels if label.span]
        taken += [opinion["span"] for opinion in example.record.get("opinions", ()) if opinion["span"]]
        for start, end in chunker.spans(words):
            if not overlaps((words[start].start, words[end - 1].end), taken):
                yield reading.of_topic((start, end)), Label(None, None)


@cache
def _allowed(label: Label) -> np.ndarray:
    if label.only_unquotable:
        return np.array([not (name and alone) for name, alone in OUTCOMES])
    return np.array(
        [name == label.opinion_type and label.stands_alone in (None, alone) for name, alone in OUTCOMES]
    )


def _parts() -> np.ndarray:
    """What outcomes have in common: being an opinion, standing alone, both, a polarity, and a kind."""
    kinds = dict.fromkeys(name.rstrip("+-") for name in CLASSES if name)
    columns = []
    for name, alone in OUTCOMES:
        own_kind = [bool(name and name.startswith(kind)) for kind in kinds]
        # The two signs lie on either side of zero, so a step in polarity is shortened to match the others.
        columns.append([bool(name), alone, bool(name) and alone, 0.7 * polarity(name), *own_kind])
    return np.array(columns, np.float32).T
