"""Trains each model of the analysis."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import pycrfsuite

from corpora.text.tokens import morphemes

from ..analyser import Reader
from ..dependency import Parser, Tree, attachments, boundary_features, chunked
from ..features import SentenceFeatures
from ..lexicon import CONTENT_POS, SIGNS, Lexicon, phrase_key, term_of, word_features
from ..network import Features, Network
from ..opinion_types import CLASSES, polarity
from ..opinions import OUTCOMES
from ..topics import BEGIN, INSIDE, OUTSIDE, TopicChunker, covering, topic_features
from .data import Example, Label
from .descent import Settings, fit

CHUNKER = Settings(hidden=24, epochs=8, rate=0.1, dropout=0.1)
ATTACHER = Settings(hidden=24, epochs=8, members=2)
WORDS = Settings(hidden=0, epochs=12, rate=0.3, min_count=1, damping=0.01)
OPINIONS = Settings(hidden=16, epochs=6, members=2, rate=0.03, dropout=0.3)


def train_parser(treebank: Sequence[Example]) -> Parser:
    boundaries: list[tuple[Features, bool]] = []
    arcs: list[tuple[Features, bool]] = []
    for example in treebank:
        if not example.record["heads"]:
            continue
        words = morphemes("".join(example.record["bunsetsu"]))
        offsets = set(accumulate(map(len, example.record["bunsetsu"])))
        boundaries += zip(
            boundary_features(words), [word.start in offsets for word in words[1:]], strict=True
        )
        tree = chunked(words, [at for at, word in enumerate(words) if word.start in offsets])
        if len(tree.bunsetsu) == len(example.record["heads"]):  # Else a morpheme straddles two bunsetsu.
            arcs += _decisions(tree, example.record["heads"])
    return Parser(_fit_binary(boundaries, CHUNKER), _fit_binary(arcs, ATTACHER))


def _decisions(tree: Tree, heads: Sequence[int]) -> Iterator[tuple[Features, bool]]:
    parse, answer = attachments(tree), None
    while True:
        try:
            dependent, candidate, features = parse.send(answer)
        except StopIteration:
            return
        answer = heads[dependent] == candidate
        yield features, answer


def _fit_binary(cases: Sequence[tuple[Features, bool]], settings: Settings) -> Network:
    return fit([row for row, _ in cases], np.array([(not yes, yes) for _, yes in cases]), settings)


def train_topics(examples: Iterable[Example]) -> TopicChunker:
    """From sentences in which every topic is marked."""
    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.3, "max_iterations": 100}, verbose=False)
    for example in examples:
        words = morphemes(example.text)
        tags = [OUTSIDE] * len(words)
        for label in example.labels:
            if label.span and (span := covering(words, *label.span)):
                tags[span[0] : span[1]] = [BEGIN] + [INSIDE] * (span[1] - span[0] - 1)
        trainer.append(topic_features(words), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        return TopicChunker(Path(folder, "model").read_bytes())


def train_lexicon(
    own: dict[str, str], dictionary: Iterable[tuple[str, int]], texts: Iterable[str]
) -> Lexicon:
    """The word model learns from both lists. Common words of `texts` that are in neither count as neutral."""
    entries = {key: name for phrase, name in own.items() if (key := phrase_key(phrase))}
    common = Counter(term_of(word) for text in texts for word in morphemes(text) if word.pos in CONTENT_POS)
    signs = {term: 0 for term, count in common.items() if count > 1}
    signs |= {phrase_key(phrase): sign for phrase, sign in dictionary}
    signs |= {key: polarity(name) for key, name in entries.items()}
    signs = {term: sign for term, sign in signs.items() if " " not in term}
    allowed = np.equal.outer(list(signs.values()), SIGNS)
    return Lexicon(entries, fit([word_features(term) for term in signs], allowed, WORDS))


def train_opinions(reader: Reader, chunker: TopicChunker, examples: Sequence[Example]) -> Network:
    readings = reader.read([example.text for example in examples])
    cases = [case for pair in zip(examples, readings, strict=True) for case in _cases(*pair, chunker)]
    allowed = np.array([_allowed(label) for _, label in cases])
    return fit([row for row, _ in cases], allowed, OPINIONS, parts=_parts())


def _cases(
    example: Example, reading: SentenceFeatures, chunker: TopicChunker
) -> Iterator[tuple[Features, Label]]:
    words = reading.tree.words
    for label in example.labels:
        if not label.span:
            yield reading.of_sentence(), label
        elif span := covering(words, *label.span):
            yield reading.of_topic(span), label
    if example.source == "knbc":  # KNBC marks every target, so its other topics have no opinion.
        targets = [covering(words, *label.span) for label in example.labels if label.span]
        for start, end in chunker.spans(words):
            if not any(target and start < target[1] and target[0] < end for target in targets):
                yield reading.of_topic((start, end)), Label(None, None)


def _allowed(label: Label) -> list[bool]:
    if label.only_unquotable:
        return [not (name and alone) for name, alone in OUTCOMES]
    return [name == label.opinion_type and label.stands_alone in (None, alone) for name, alone in OUTCOMES]


def _parts() -> np.ndarray:
    """What outcomes have in common: being an opinion, standing alone, a polarity, a kind."""
    kinds = dict.fromkeys(name.rstrip("+-") for name in CLASSES if name)
    columns = [
        [
            bool(name),
            alone,
            bool(name) and alone,
            polarity(name),
            *((name or "").startswith(kind) for kind in kinds),
        ]
        for name, alone in OUTCOMES
    ]
    return np.array(columns, np.float32).T
