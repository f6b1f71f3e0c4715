"""The whole analysis of a batch of sentences."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Self

from corpora.text.sentences import split_sentences
from corpora.text.tokens import morphemes

from .dependency import SYMBOL_POS, Parser, Tree
from .features import SentenceFeatures
from .lexicon import Lexicon
from .network import Network
from .opinion_types import OPINION_TYPES
from .opinions import Judgement, judge
from .targets import Target, likely_targets
from .topics import Span, TopicChunker, find_topic, topic_key

WEIGHTS = Path(__file__).with_name("weights")

_BATCH = 128  # Sentences. Bounds the memory that features take.
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_KANJI = re.compile("[一-鿿々]")
_LONGEST_WITHOUT_KANA = 12


class NotJapanese(ValueError):
    def __init__(self) -> None:
        super().__init__("Opinion analysis reads Japanese only, and this text does not look Japanese.")


def is_japanese(text: str) -> bool:
    """It has kana, or it is a few kanji (猫, 自転車通勤) that are all in Japanese use."""
    text = unicodedata.normalize("NFKC", text)
    if _KANA.search(text):
        return True
    kanji = "".join(_KANJI.findall(text))
    return 0 < len(kanji) <= _LONGEST_WITHOUT_KANA and len(kanji.encode("cp932", "ignore")) == 2 * len(kanji)


@dataclass(frozen=True, slots=True)
class Topic:
    """A topic, and what the sentence says of it. The last four fields are as in `Judgement`."""

    text: str
    start: int  # Character offsets in the sentence.
    end: int
    key: str
    opinion_type: str | None
    confidence: float
    quotable: float
    scores: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    topics: tuple[Topic, ...] = ()
    opinion_type: str | None = None
    confidence: float = 1.0
    stands_alone: float = 0.0
    scores: tuple[float, ...] = (1.0, *[0.0] * len(OPINION_TYPES))
    is_question: bool = False
    tree: Tree = field(default=Tree((), ()), repr=False)
    targets: Sequence[Target] = ()  # If asked for: the noun compounds that it is likely to judge, best first.

    @property
    def lemmas(self) -> list[str]:
        """Base forms as the writer spelt them, without punctuation."""
        return [word.base for word in self.tree.words if word.pos not in SYMBOL_POS]


@dataclass(frozen=True)
class Reader:
    """Everything that comes before the opinion classifier."""

    parser: Parser
    lexicon: Lexicon

    def read(self, texts: Sequence[str]) -> list[SentenceFeatures]:
        trees = self.parser.parse([morphemes(text) for text in texts])
        return [
            SentenceFeatures(text, tree, self.lexicon.cues(text, tree.words))
            for text, tree in zip(texts, trees, strict=True)
        ]


@dataclass(frozen=True)
class Analyser:
    reader: Reader
    chunker: TopicChunker
    classifier: Network
    target_scorer: Network

    def analyse(
        self, texts: Sequence[str], topics: Sequence[Sequence[str]] | None = None, with_targets: bool = False
    ) -> list[Sentence]:
        found = [Sentence(text) for text in texts]
        japanese = (at for at, text in enumerate(texts) if is_japanese(text))
        while batch := list(islice(japanese, _BATCH)):
            readings = self.reader.read([texts[at] for at in batch])
            spans = [
                self.chunker.spans(reading.tree.words) if topics is None else _locate(reading, topics[at])
                for at, reading in zip(batch, readings, strict=True)
            ]
            sentences = self.judge(readings, spans)
            if with_targets:
                targets = likely_targets(self.target_scorer, self.classifier, readings, spans)
                sentences = [replace(one, targets=own) for one, own in zip(sentences, targets, strict=True)]
            for at, sentence in zip(batch, sentences, strict=True):
                found[at] = sentence
        return found

    def judge(self, readings: Sequence[SentenceFeatures], spans: Sequence[Sequence[Span]]) -> list[Sentence]:
        rows = []
        for reading, own in zip(readings, spans, strict=True):
            rows += [*map(reading.of_topic, own), reading.of_sentence()]
        judgements = iter(judge(self.classifier, rows))
        sentences = []
        for reading, own in zip(readings, spans, strict=True):
            topics = tuple(_topic(reading, span, next(judgements)) for span in own)
            whole = next(judgements)
            # A sentence that gives a view of one of its topics is never said to have none.
            views: list[Judgement | Topic] = [whole, *reversed(topics)]
            view = next((one for one in views if one.opinion_type), whole)
            verdict = view.opinion_type, view.confidence, whole.stands_alone, whole.scores
            sentences.append(Sentence(reading.text, topics, *verdict, reading.is_question, reading.tree))
        return sentences

    def save(self, folder: Path) -> None:
        parser, lexicon = self.reader.parser, self.reader.lexicon
        parser.chunker.save(folder / "bunsetsu.npz")
        parser.attacher.save(folder / "arcs.npz")
        lexicon.word_model.save(folder / "words.npz")
        self.classifier.save(folder / "opinions.npz")
        self.target_scorer.save(folder / "targets.npz")
        entries = json.dumps(lexicon.entries, ensure_ascii=False, indent=0, sort_keys=True)
        (folder / "lexicon.json").write_text(entries + "\n", encoding="utf-8")
        (folder / "topics.crfsuite").write_bytes(self.chunker.model)

    @classmethod
    def load(cls, folder: Path) -> Self:
        parser = Parser(Network.load(folder / "bunsetsu.npz"), Network.load(folder / "arcs.npz"))
        lexicon = Lexicon(
            json.loads((folder / "lexicon.json").read_bytes()), Network.load(folder / "words.npz")
        )
        chunker = TopicChunker((folder / "topics.crfsuite").read_bytes())
        classifier, target_scorer = (
            Network.load(folder / "opinions.npz"),
            Network.load(folder / "targets.npz"),
        )
        return cls(Reader(parser, lexicon), chunker, classifier, target_scorer)


@cache
def bundled() -> Analyser:
    return Analyser.load(WEIGHTS)


def analyse(sentences: Iterable[str], *, with_targets: bool = False) -> list[Sentence]:
    """One result for each sentence. One that is not Japanese has no topics and no opinion."""
    return bundled().analyse(list(sentences), with_targets=with_targets)


def analyse_text(text: str) -> list[Sentence]:
    """Splits `text` into sentences and analyses them, with targets. Raises `NotJapanese` if none is."""
    sentences = split_sentences(text)
    if not any(map(is_japanese, sentences)):
        raise NotJapanese
    return analyse(sentences, with_targets=True)


def score_pairs(pairs: Iterable[tuple[str, str]]) -> list[Topic | None]:
    """What each sentence says of the topic given with it, in any spelling; None where it does not occur."""
    pairs = list(pairs)
    sentences = bundled().analyse([text for text, _ in pairs], [[topic] for _, topic in pairs])
    return [sentence.topics[0] if sentence.topics else None for sentence in sentences]


def _locate(reading: SentenceFeatures, topics: Sequence[str]) -> list[Span]:
    return [span for topic in topics if (span := find_topic(reading.text, reading.tree.words, topic))]


def _topic(reading: SentenceFeatures, span: Span, judgement: Judgement) -> Topic:
    start, end = reading.tree.words[span[0]].start, reading.tree.words[span[1] - 1].end
    text = reading.text[start:end]
    verdict = judgement.opinion_type, judgement.confidence, judgement.quotable, judgement.scores
    return Topic(text, start, end, topic_key(text), *verdict)
