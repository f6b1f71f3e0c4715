"""Topic chunking by a CRF with B-T, I-T and O labels (the persona paper's section 3)."""

import threading
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import pycrfsuite

from corpora.text.tokens import Morpheme, morphemes

from .dependency import FUNCTION_POS, NOMINAL_POS, SYMBOL_POS, script

BEGIN, INSIDE, OUTSIDE = "B-T", "I-T", "O"
_REACH = 5  # Morphemes on either side.
WINDOW = range(-_REACH, _REACH + 1)
# Below a half, because a missed topic loses a reply, while a spare one is merely given no opinion.
MIN_TOPIC_PROBABILITY = 0.2

_LONGEST_TOPIC = 8  # In morphemes.
# Nouns to UniDic, but adverbs in use: 最近短歌が好きだ is about 短歌.
_ADVERBIAL = frozenset({
    "今", "今日", "昨日", "明日", "今朝", "今夜", "今年", "去年", "今度", "今回", "最近", "近頃", "頃",
    "此の頃", "従来", "先日", "毎日", "毎朝", "毎晩", "当時", "昔", "結局", "普通", "普段", "全て", "全部",
    "皆", "元来", "本来", "実際", "一番", "一体", "大体", "大抵", "正直", "絶対", "本当", "一方", "為", "時",
    "後", "以来", "場合", "ガチ", "無し",
})  # fmt: skip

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
            marginal = self._tagger.marginal
            chances = [1 - marginal(OUTSIDE, at) for at in range(len(words))]
            start = 0
            for end in range(1, len(words) + 1):
                # A topic runs on while that is likelier than not, however unlikely the topic itself is.
                if end < len(words) and (
                    _is_affixed(words[end - 1], words[end])
                    or marginal(INSIDE, end) > max(chances[end - 1 : end + 1]) / 2
                ):
                    continue
                if max(chances[start:end]) >= MIN_TOPIC_PROBABILITY and _is_nominal(words[end - 1]):
                    spans.append((start, end))
                start = end
        return spans


def topic_features(words: Sequence[Morpheme]) -> list[list[bytes]]:
    """Attributes of each morpheme and of the five on either side, and its place in a noun compound."""
    edge = [_attributes("", "", "", "", "")] * _REACH
    seen = [_attributes(word.base, word.pos, word.pos2, word.pos3, word.origin) for word in words]
    padded = edge + seen + edge
    rows = [[b"outside", *own[_REACH][:2]] for own in seen]  # These are O, whatever stands near.
    for start, end in compounds(words):
        marker = "".join(word.surface for word in words[end : end + 1])
        last = words[end - 1]
        whole = [f"marker {marker}".encode(), f"last {last.lemma}".encode(), f"last {last.pos3}".encode()]
        for at in range(start, end):
            rows[at] = row = [b"first" if at == start else b"inner", *whole]
            for place, neighbour in enumerate(padded[at : at + len(WINDOW)]):
                row += neighbour[place]
    return rows


def compounds(words: Sequence[Morpheme]) -> list[Span]:
    """Runs of nouns and their affixes: 自転車通勤, お茶, 暑さ, 甘いもの."""
    spans: list[Span] = []
    for at, word in enumerate(words):
        following = words[at + 1] if at + 1 < len(words) else word
        is_stem = word.pos in ("形容詞", "形状詞") and following.surface in ("さ", "み", "もの")
        if word.lemma in _ADVERBIAL or not (_is_nominal(word) or is_stem or word.pos == "接頭辞"):
            continue
        joins = spans and spans[-1][1] == at and words[at - 1].end == word.start
        spans.append((spans.pop()[0] if joins else at, at + 1))
    return spans


def _is_affixed(word: Morpheme, following: Morpheme) -> bool:
    """Never a topic's edge: 柔軟|剤, 暑|さ, お|茶, 二十|円."""
    if word.end != following.start or word.pos in FUNCTION_POS or word.pos in SYMBOL_POS:
        return False
    return _is_nominal(following) and (
        following.pos == "接尾辞" or word.pos == "接頭辞" or word.pos2 == "数詞"
    )


def _is_nominal(word: Morpheme) -> bool:
    return word.pos == "名詞" or word.pos2 == "名詞的"


@lru_cache(maxsize=20_000)
def _attributes(base: str, pos: str, pos2: str, pos3: str, origin: str) -> tuple[tuple[bytes, ...], ...]:
    """A morpheme's attributes as seen from each place in the window: fewer from further away.

    UniDic's third part of speech, word origin and script stand in for JUMAN's category and domain.
    """
    names = [f"p{pos}{pos2}{pos3}", f"w{base}", f"P{pos}", f"s{origin}{script(base[:1])}{script(base[-1:])}"]
    shown = {0: 4, 1: 3, 2: 2}
    return tuple(
        [tuple([f"{at}{name}".encode() for name in names[: shown.get(abs(at), 1)]]) for at in WINDOW]
    )


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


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
    """Where the sentence names `topic` in whole words, preferring that spelling, then a marked noun."""
    ranges = [
        (start, end) for end in range(1, len(words) + 1) for start in range(max(end - _LONGEST_TOPIC, 0), end)
    ]
    spelt = {span: text[words[span[0]].start : words[span[1] - 1].end] for span in ranges}
    found = [span for span in ranges if spelt[span] == topic]
    if not found:
        key = topic_key(topic)
        nominal = (
            span for span in ranges if all(word.pos in NOMINAL_POS for word in words[span[0] : span[1]])
        )
        found = [span for span in nominal if topic_key(spelt[span]) == key]
    return min(found, key=lambda span: span[1] == len(words) or words[span[1]].pos != "助詞", default=None)
