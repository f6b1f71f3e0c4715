"""Trains each model of the analysis."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import pycrfsuite

from corpora.text.tokens import Morpheme, morphemes

from ..analyser import Analyser, Reader
from ..dependency import Parser, Tree, attachments, boundary_features, chunked
from ..lexicon import CONTENT_POS, SIGNS, Lexicon, phrase_key, term_of, word_features
from ..network import Features, Network
from ..opinion_types import polarity
from ..targets import candidates
from ..topics import BEGIN, INSIDE, OUTSIDE, Span, TopicChunker, covering, overlaps, topic_features
from .data import Example, Label, lexicon
from .descent import Settings, fit
from .opinions import train_opinions

CHUNKER = Settings(hidden=24, epochs=8, rate=0.1, dropout=0.1)
ATTACHER = Settings(hidden=24, epochs=8, members=2)
TARGETS = Settings(hidden=0, epochs=5, rate=0.03)
WORDS = Settings(hidden=0, epochs=12, rate=0.3, min_count=1, damping=0.01)


def train(examples: Sequence[Example], dictionary: dict[str, int]) -> Analyser:
    blogs = [example for example in examples if example.source == "knbc"]
    parser = train_parser(blogs)
    reader = Reader(parser, train_lexicon(lexicon(), dictionary, (example.text for example in examples)))
    chunker = train_topics(
        [example for example in examples if example.source == "written"],
        [example for example in examples if example.source != "written"],
    )
    return Analyser(
        reader, chunker, train_opinions(reader, chunker, examples), train_targets(reader, chunker, blogs)
    )


def train_targets(reader: Reader, chunker: TopicChunker, blogs: Sequence[Example]) -> Network:
    cases = [
        (row, any(label.span == span for label in example.labels))
        for example, reading in zip(blogs, reader.read([example.text for example in blogs]), strict=True)
        for span, row in candidates(reading, chunker.spans(reading.tree.words)).items()
    ]
    return _fit_binary(cases, TARGETS)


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


def train_topics(marked: Sequence[Example], partly_marked: Sequence[Example]) -> TopicChunker:
    """`marked` has every topic labelled. In `partly_marked`, a first model adds those that are not."""
    cases = [(words := morphemes(example.text), _spans(words, example.topic_labels)) for example in marked]
    first = _fit_chunker(cases)
    for example in partly_marked:
        words = morphemes(example.text)
        known = _spans(words, [label for label in example.topic_labels if label.opinion_type])
        if known:
            cases.append(
                (words, [*known, *(span for span in first.spans(words) if not overlaps(span, known))])
            )
    return _fit_chunker(cases)


def _spans(words: Sequence[Morpheme], labels: Iterable[Label]) -> list[Span]:
    return [span for label in labels if label.span and (span := covering(words, *label.span))]


def _fit_chunker(cases: Iterable[tuple[Sequence[Morpheme], Sequence[Span]]]) -> TopicChunker:
    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 1.0, "max_iterations": 80}, verbose=False)
    for words, spans in cases:
        tags = [OUTSIDE] * len(words)
        for start, end in spans:
            tags[start:end] = [BEGIN] + [INSIDE] * (end - start - 1)
        trainer.append(topic_features(words), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        return TopicChunker(Path(folder, "model").read_bytes())


def train_lexicon(own: dict[str, str], dictionary: dict[str, int], texts: Iterable[str]) -> Lexicon:
    """The word model learns from both lists. Common words of `texts` that are in neither count as neutral."""
    entries = {key: name for phrase, name in own.items() if (key := phrase_key(phrase))}
    common = Counter(term_of(word) for text in texts for word in morphemes(text) if word.pos in CONTENT_POS)
    signs = {term: 0 for term, count in common.items() if count > 1}
    signs |= {phrase_key(phrase): sign for phrase, sign in dictionary.items()}
    signs |= {key: polarity(name) for key, name in entries.items()}
    signs = {term: sign for term, sign in signs.items() if " " not in term}
    allowed = np.equal.outer(list(signs.values()), SIGNS)
    return Lexicon(entries, fit([word_features(term) for term in signs], allowed, WORDS))
