"""Topic chunking by a CRF with B-T, I-T and O labels (the persona paper's section 3)."""

import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import pycrfsuite

from corpora.text.tokens import Morpheme, morphemes

from .dependency import SYMBOL_POS, script

BEGIN, INSIDE, OUTSIDE = "B-T", "I-T", "O"
WINDOW = range(-5, 6)
# Below a half, because a missed topic loses a reply, while a spare one is merely given no opinion.
MIN_TOPIC_PROBABILITY = 0.3

_LONGEST_TOPIC = 8  # In morphemes.
_NOMINAL_POS = frozenset({"名詞", "接頭辞", "接尾辞"})

Span = tuple[int, int]


class TopicChunker:
    def __init__(self, model: bytes) -> None:
        self.model = model  # CRFsuite reads these bytes in place and keeps no reference to them.
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(model)
        self._lock = threading.Lock()  # The tagger holds the current sentence.

    def spans(self, words: Sequence[Morpheme]) -> list[Span]:
        """Each topic as a range of `words`."""
        features = topic_features(words)
        spans: list[Span] = []
        with self._lock:
            self._tagger.set(features)
            for at in range(len(words)):
                inside = 1 - self._tagger.marginal(OUTSIDE, at)
                if inside < MIN_TOPIC_PROBABILITY:
                    continue
                continues = spans and spans[-1][1] == at and self._tagger.marginal(INSIDE, at) > inside / 2
                spans.append((spans.pop()[0] if continues else at, at + 1))
        return spans


def topic_features(words: Sequence[Morpheme]) -> list[list[bytes]]:
    """Attributes of each morpheme and of the five on either side."""
    edge = [_attributes("", "", "", "", "")] * WINDOW[-1]
    padded = (
        edge + [_attributes(word.base, word.pos, word.pos2, word.pos3, word.origin) for word in words] + edge
    )
    columns = [[seen[place] for seen in padded[place : place + len(words)]] for place in range(len(WINDOW))]
    return [list(chain(*window)) for window in zip(*columns, strict=True)]


@lru_cache(maxsize=20_000)
def _attributes(base: str, pos: str, pos2: str, pos3: str, origin: str) -> list[list[bytes]]:
    """A morpheme's attributes as seen from each place in the window: fewer from further away.

    UniDic's third part of speech, word origin and script stand in for JUMAN's category and domain.
    """
    names = [f"p{pos}{pos2}{pos3}", f"w{base}", f"P{pos}", f"s{origin}{script(base[:1])}{script(base[-1:])}"]
    shown = {0: 4, 1: 3, 2: 2}
    return [[f"{shift}{name}".encode() for name in names[: shown.get(abs(shift), 1)]] for shift in WINDOW]


def covering(words: Sequence[Morpheme], start: int, end: int) -> Span | None:
    """The range of `words` that overlaps these character offsets."""
    inside = [at for at, word in enumerate(words) if word.start < end and word.end > start]
    return (inside[0], inside[-1] + 1) if inside else None


@lru_cache(maxsize=50_000)
def topic_key(topic: str) -> str:
    """One spelling for all of a topic's spellings: 猫 for ネコ and ねこ, 茶 for お茶, 子供 for 子どもたち.

    It goes by UniDic's lemmas, not by readings, so 雨 and 飴 stay apart.
    """
    text = unicodedata.normalize("NFKC", topic).strip()
    # On its own, a word in kana is often read as a verb. A particle after it makes it a noun.
    words = morphemes(text + "が")[:-1]
    if not words or words[-1].end != len(text):
        words = morphemes(text)
    if len(words) > 1 and words[0].lemma == "御":
        words = words[1:]
    if len(words) > 1 and words[-1].lemma == "達":
        words = words[:-1]
    return ("".join(map(_spelling, words)) or text).casefold()


def _spelling(word: Morpheme) -> str:
    if word.pos2 in ("括弧開", "括弧閉") or word.surface == "・":
        return ""
    if word.pos2 == "固有名詞" or word.form or word.pos in SYMBOL_POS or word.surface.isascii():
        return word.surface  # A name's lemma is its reading, and an inflected word's loses the inflection.
    return word.lemma.partition("-")[0] or word.surface


def find_topic(text: str, words: Sequence[Morpheme], topic: str) -> Span | None:
    """Where the sentence names `topic` in whole words: as spelt if it can, and before a particle if it can."""
    ranges = [
        (start, end) for end in range(1, len(words) + 1) for start in range(max(end - _LONGEST_TOPIC, 0), end)
    ]
    spelt = {span: text[words[span[0]].start : words[span[1] - 1].end] for span in ranges}
    found = [span for span in ranges if spelt[span] == topic]
    if not found:
        key = topic_key(topic)
        nominal = (
            span for span in ranges if all(word.pos in _NOMINAL_POS for word in words[span[0] : span[1]])
        )
        found = [span for span in nominal if topic_key(spelt[span]) == key]
    return min(found, key=lambda span: span[1] == len(words) or words[span[1]].pos != "助詞", default=None)
