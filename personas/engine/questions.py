"""What a visitor's message asks for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from corpora.text.tokens import Morpheme, morphemes

from .analysis import analyse, is_japanese
from .analysis.dependency import FUNCTION_POS, NOMINAL_POS, SYMBOL_POS
from .model import Topics
from .remarks import key_of
from .vocabulary import ASPECTS, BROADER, FRAMING, KINDS, LIGHT, PARAPHRASES, REACTING, SYNONYMS

MOST_SUBJECTS = 4
_LONGEST_LONE_WORD = 8  # Up to this, letters may be a name in a Japanese mouth: iPhone.
_LONGEST_SPAN = 6  # In morphemes.


class Act(StrEnum):
    ASK = auto()  # About its subjects; with none, about the last topic again.
    WHY = auto()
    OTHER = auto()  # Something new, with no topic in it.
    CHOOSE = auto()  # Which of these, or of anything, do you like or dislike?
    HELLO = auto()
    THANKS = auto()
    GOODBYE = auto()
    WHO = auto()
    TOPICS = auto()


_COURTESIES = {
    Act.GOODBYE: "さよう?なら|またね|また[来き]ます|また今度|ばいばい|バイバイ|おやすみ(?:なさい)?|"
    r"じゃあね|失礼します|\b(?:good)?bye\b",
    Act.THANKS: r"ありがとう?|有り?難う|おおきに|サンキュー|\bthank(?:s| you)\b",
    Act.WHO: "自己紹介|(?:あなた|君|きみ|あんた)(?:は|って)(?:誰|だれ|どなた|何者|AI|人間|ロボット|本物)"
    r"(?=です|なの|でしょ|\W|$)|^(?:誰|だれ|どなた)(?=です|\W|$)|(?:^|あなたの|君の|お)名前[はを]|"
    r"^何者|^どんな[人方](?:です|なの|\?)|何歳|おいくつ|\bwho are you\b",
    Act.TOPICS: "(?:何|なに)(?:を|が|について|の話[をが]?)(?:話せ|聞け|聞いた|できる)|"
    "どんな話題?|話題を変え|[別他]の話題?",
    Act.HELLO: "こんにち[はわ]|こんばん[はわ]|おはよう?|お早う|(?:はじ|初)めまして|よろしく|^やあ|ハロー|"
    r"やっほ|ヤッホ|もしもし|^どうも|お?元気(?:ですか|\?)|調子は?どう|お(?:疲|つか)れ(?:様|さま)?|"
    r"ごきげんよう|\b(?:hello|hi|hey)\b",
}
_WHY = re.compile(
    "なぜ|何故|なんで(?!す|しょ|も)|何で(?!す|しょ|も)|どうして|理由|根拠|どこが|どのへん|どの辺|\\bwhy\\b"
)
_EITHER = re.compile("どっち|どちら|どれ|それとも")
_FAVOURITE = re.compile(
    "(?:好き|すき|嫌い|きらい|苦手|得意)な|(?:何|なに)が(?:一番|いちばん)?お?(?:好き|すき|嫌い|きらい|苦手)"
    "|おすすめ|オススメ|お勧め|[はハ]マって|はまって|(?:趣味|好物)(?!について|という|とは)|(?:何|なに)か.{0,3}(?:話|しゃべ|喋)"
)
_ASPECT = re.compile(f"(?<=[^あいうくこそたどなる])の(?:{'|'.join(sorted(ASPECTS))})(?![一-鿿])")
_DISLIKE = re.compile("嫌い|きらい|苦手")
_MARKS = (
    (
        re.compile(
            "(?:の[こ事]と?|の話|とか|ちゃん|さん)?(?:は|って|について|に関して|に対して|なんて|といえば|と言えば|なら)"
        ),
        3,
    ),
    (re.compile("の[こ事話]|[^\\w]|$|お?好き|すき|お?嫌い|苦手|どう|派"), 2.5),
    (re.compile("[がをもとや]"), 2),
    (re.compile("[にへ]"), 1.5),
    (re.compile("の"), 1),
)
_BEFORE_TTE = re.compile("[一-鿿]{2,8}(?=って)")  # 方言って is cut into 方 and 言って.
_KANA = re.compile("[ぁ-ゖァ-ヺー]+")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_GLUE = FUNCTION_POS | SYMBOL_POS


class Subject(NamedTuple):
    text: str  # As the visitor wrote it.
    keys: tuple[str, ...]  # The topics that it may mean, likeliest first.
    parts: tuple[str, ...] = ()  # Known topics within a compound that is not known itself.

    @property
    def broader(self) -> list[str]:
        """The keys of what it is only a kind of."""
        return _broader().get(key_of(self.text), [])


@dataclass(frozen=True)
class Message:
    act: Act
    subjects: Sequence[Subject] = ()  # The main one first.
    side: int = 1  # Whether a choice is of something liked or disliked.
    is_foreign: bool = False


def understand(text: str, topics: Topics | None, names: Sequence[str] = ()) -> Message:
    """`names` are those of the personas spoken to, which are no topic."""
    text = unicodedata.normalize("NFKC", text)
    courtesies = [act for act, words in _COURTESIES.items() if re.search(words, text, re.IGNORECASE)]
    addressing = [f"{re.escape(name)}(?:さん|ちゃん|くん|先生|様|は|、|,)" for name in names]
    rest = re.sub("|".join([*_COURTESIES.values(), *addressing]), "、", text, flags=re.IGNORECASE)
    subjects = _subjects(_ASPECT.sub("", rest), topics)
    side = -1 if _DISLIKE.search(text) else 1
    if _FAVOURITE.search(text) and not _WHY.search(text):
        kinds = [member for subject in subjects[:1] for member in KINDS.get(subject.text, ())]
        if kinds or not subjects:
            return Message(Act.CHOOSE, [Subject(member, (key_of(member),)) for member in kinds], side)
    if len(subjects) > 1 and _EITHER.search(text):
        return Message(Act.CHOOSE, subjects, side)
    if courtesies and not subjects:
        return Message(courtesies[0])
    is_foreign = not is_japanese(text) and sum(map(str.isalpha, text)) > _LONGEST_LONE_WORD
    act = Act.WHY if _WHY.search(text) else Act.ASK if subjects or _is_reaction(text) else Act.OTHER
    return Message(act, subjects, is_foreign=is_foreign)


def meanings(word: str) -> list[str]:
    """Its own key, then its synonyms', and then that of what it is a kind of."""
    key = key_of(word)
    return list(dict.fromkeys([key, *_synonyms().get(key, ()), *_broader().get(key, ())]))


def headword(key: str) -> str:
    """One key for all of a topic's synonyms."""
    return _synonyms().get(key, [key])[0]


def in_katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = [[key_of(word) for word in group] for group in SYNONYMS]
    return {key: group for group in groups for key in group}


@cache
def _broader() -> dict[str, list[str]]:
    return {key_of(word): [key_of(kind)] for word, kind in BROADER.items()}


def _is_reaction(text: str) -> bool:
    return all(word.lemma in REACTING for word in morphemes(text) if word.pos in ("動詞", "形容詞", "形状詞"))


def _subjects(text: str, topics: Topics | None) -> list[Subject]:
    """The longest topics that the cast knows, and other noun compounds, by how the sentence marks them."""
    words = morphemes(text)
    found: dict[tuple[int, int], Subject] = {}
    taken: set[int] = set()

    def take(start: int, end: int, name: str, keys: Sequence[str], parts: Iterable[str] = ()) -> None:
        if keys and taken.isdisjoint(range(start, end)):
            found[start, end] = Subject(name, tuple(keys), tuple(parts))
            taken.update(range(start, end))

    for pattern, name in PARAPHRASES.items():
        if match := re.search(pattern, text):
            take(*match.span(), name, meanings(name))
    for start, end in sorted(_spans(text, words), key=lambda span: span[0] - span[1]):
        if topics and taken.isdisjoint(range(start, end)):
            take(start, end, text[start:end], _known(text[start:end], topics))
    for start, end in _compounds(words):
        inside = (word.surface for word in words if start <= word.start < end)
        parts = [key for word in inside for key in _known(word, topics)] if topics else []
        take(start, end, text[start:end], meanings(text[start:end]), parts)
    chunked = {at for topic in analyse([text])[0].topics for at in range(topic.start, topic.end)}

    def weight(span: tuple[int, int]) -> float:
        mark = next((value for pattern, value in _MARKS if pattern.match(text, span[1])), 0.5)
        is_in_last_sentence = not re.search(r"[。!?]+\w", text[span[1] :])
        return mark + 0.6 * (span[0] in chunked) + 0.8 * is_in_last_sentence + span[0] / 1e4

    return [found[span] for span in sorted(found, key=weight, reverse=True)[:MOST_SUBJECTS]]


def _known(word: str, topics: Topics) -> list[str]:
    keys = [key for key in meanings(word) if topics.number(key) is not None]
    if not keys and len(word) > 1 and _KANA.fullmatch(word):
        return topics.sounding_like(in_katakana(word))
    return keys


def _spans(text: str, words: Sequence[Morpheme]) -> Iterator[tuple[int, int]]:
    """Stretches that could be a topic. 宇宙 in 宇宙エレベーター is not one; 温泉 in 温泉巡り is."""
    yield from (match.span() for match in _BEFORE_TTE.finditer(text))
    for first, opening in enumerate(words):
        if opening.pos in _GLUE or opening.pos == "代名詞" or _splits_a_name(words, first):
            continue
        for last, closing in enumerate(words[first : first + _LONGEST_SPAN], first):
            span = text[opening.start : closing.end]
            if closing.pos in SYMBOL_POS or closing.base in ("好き", "嫌い"):
                break
            is_suffix = first == last and span in LIGHT and _follows_noun(words, first)
            # Out of context, and above all in kana, a noun is easily taken for something else.
            is_used_as_noun = len(span) > 1 and (
                _MARKS[0][0].match(text, closing.end)
                or span == text.strip("?。 ")
                or (opening.pos == "接頭辞" and last > first)
            )
            is_whole = not (is_suffix or span in FRAMING or _splits_a_name(words, last + 1))
            if is_whole and (_names(closing) or is_used_as_noun):
                yield opening.start, closing.end


def _splits_a_name(words: Sequence[Morpheme], at: int) -> bool:
    """Whether a cut before this word would."""
    is_joined = at < len(words) and _names(words[at]) and _follows_noun(words, at)
    return is_joined and LIGHT.isdisjoint((words[at - 1].surface, words[at].surface))


def _follows_noun(words: Sequence[Morpheme], at: int) -> bool:
    return at > 0 and _names(words[at - 1]) and words[at - 1].end == words[at].start


def _compounds(words: Sequence[Morpheme]) -> Iterator[tuple[int, int]]:
    start = 0
    for at, word in enumerate(words):
        if _names(word):
            start = start if _follows_noun(words, at) else at
            is_last = at + 1 == len(words) or not (_names(words[at + 1]) and _follows_noun(words, at + 1))
            if is_last and any(part.pos == "名詞" and part.pos2 != "数詞" for part in words[start : at + 1]):
                yield words[start].start, word.end


def _names(word: Morpheme) -> bool:
    return word.pos in NOMINAL_POS and word.surface not in FRAMING
