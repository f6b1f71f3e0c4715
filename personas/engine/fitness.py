"""How well a sentence answers "what do you think of this?", beyond being an opinion.

The classifier asks whether it is the writer's view. A reply must also be about the topic as a whole, and read
well with nothing before it.
"""

import math
import re

from .analysis import Sentence, Topic

_LONG = 60
# What may come between a topic and its particle and leave it the same topic: 猫たちは, 猫の方が, 猫や犬は.
_SAME_TOPIC = (
    "[」』]?(?:たち|達|そのもの)?(?:(?:や|だの)[一-鿿ァ-ー]{1,8})?(?:など|なぞ|なんか)?(?:の方|のほう)?"
)
# After these it is the whole kind, whatever particle follows: 猫というものが, 猫などゝいう奴を.
_AS_A_KIND = "(?:[とゝ][いゝ云言]+う|と称する|なる)(?:もの|物|の|こと|やつ|奴)"
_THEME = re.compile(
    f"{_SAME_TOPIC}(?:(?:と|に|だけ|ばかり|に至って)?は|って|なんて|なんか、|こそ|ほど|[くぐ]らい"
    f"|{_AS_A_KIND}(?:に?は|[がをも、]))"
)
_ARGUMENT = re.compile(_SAME_TOPIC + "([がをも])")
_LIKING = re.compile(
    _ARGUMENT.pattern + "?、?(?:大|だい|一番|いちばん)?(?:好[きくかまみむん]|すき|嫌|きら|キラ|愛|憎|苦手)"
)
_NOT_NARROWING = frozenset({"いわゆる", "所謂", "あらゆる"})
_POINTING = frozenset({
    "其の", "其れ", "其処", "そう", "そんな", "彼", "彼女", "彼の", "あんな",
    "此の", "此れ", "此処", "こう", "こんな",
})  # fmt: skip
_NARRATION = re.compile("(?:[^っ]た|[^かだ]った|たの(?:だ|である|です))[。．]?$")
# A reason for the sentence before, or a conclusion from it.
_AFTERTHOUGHT = re.compile(
    "^(?:なぜなら|何故なら|だから|ですから)|(?:から|ため|わけ)(?:だ|である|です|であろう)?[。．]$"
)


# These only tie a sentence to the one before. ただし and もっとも say that it is a proviso, so they stay.
_ALWAYS_A_LINK = (
    "(?:しかし|然し|併し)(?:ながら)?|けれども?|ところ[がで]|そう?して|しかも|したがって|従って|すなわち"
    "|即ち|要するに|だが|だから|ですから|つまり"
)
_LINK_BEFORE_COMMA = "さて|それゆえ|それ故|ゆえに|故に|また|又|でも|が|そこで|それで|なお|尚"
# Hiragana may be the same word going on: そうしておけば.
_LINK = re.compile(
    f"(?:[＊・]|(?:{_ALWAYS_A_LINK}|{_LINK_BEFORE_COMMA})[、，]|(?:{_ALWAYS_A_LINK})(?=[一-鿿ァ-ヺ]))+(?=.{{5}})"
)


def without_link(text: str) -> str:
    """The sentence from where it can be quoted: after しかし or a list's bullet."""
    link = _LINK.match(text)
    return text[link.end() :] if link else text


def as_a_reply(sentence: Sentence, topic: Topic) -> float:
    """From 1 down: each doubt takes its share."""
    return _is_about(sentence, topic) * _stands_alone(sentence, topic) * min(_LONG / len(sentence.text), 1)


def role(sentence: Sentence, topic: Topic) -> float:
    """For a mention: a whole sentence whose subject is the topic is best."""
    text = sentence.text
    marked = 1 if _THEME.match(text, topic.end) else 0.7 if text.startswith("が", topic.end) else 0.4
    return marked * (0.5 if text[-1].isalnum() else 1) * min(len(text) / 15, 1)


def _is_about(sentence: Sentence, topic: Topic) -> float:
    """Whether it judges the whole topic, and not one case of it or something else."""
    before = [word for word in sentence.tree.words if word.end <= topic.start]
    return _marking(sentence.text[topic.end :]) * _remainder(
        (0.2, _is_narrowed(sentence, topic)),
        (0.75, any(word.pos in ("動詞", "形容詞") for word in before)),  # An earlier clause sets a scene.
        (0.7, any(other.key != topic.key and other.quotable > topic.quotable for other in sentence.topics)),
        (0.5, (topic.opinion_type or "").startswith("出来事")),  # One event is no view of its kind.
    )


def _marking(after: str) -> float:
    """猫は and 猫が好き speak of cats, 猫が often of one cat, and 猫の目 and 猫に of something else."""
    if _THEME.match(after) or _LIKING.match(after):
        return 1
    argument = _ARGUMENT.match(after)
    return 0.6 if argument and argument[1] != "が" else 0.4 if argument else 0.3


def _is_narrowed(sentence: Sentence, topic: Topic) -> bool:
    """養殖の鰻, まずい米, 江戸前寿司."""
    return any(
        word.surface in ("の", "あの")  # UniDic takes あの for a filler.
        or word.pos in ("連体詞", "接頭辞")
        or (word.pos in ("名詞", "接尾辞") and word.pos3 != "副詞可能")
        or word.form.startswith(("連体", "終止"))
        for word in sentence.tree.words
        if word.end == topic.start and word.surface not in _NOT_NARROWING
    )


def _stands_alone(sentence: Sentence, topic: Topic) -> float:
    text, words = sentence.text, sentence.tree.words
    pointing = [word.start for word in words if word.lemma in _POINTING]
    is_speech = text[0] in "「『" and text[1:].removeprefix(topic.text)[:1] not in "」』"
    return _remainder(
        (0.8, words[0].pos == "接続詞"),
        (0.6, bool(_AFTERTHOUGHT.search(text))),
        (0.8, bool(pointing)),
        (0.7, any(start < topic.start for start in pointing)),  # Later ones often point at the topic.
        (0.45, bool(_NARRATION.search(text))),
        (0.3, sentence.is_question or is_speech or text.count("「") != text.count("」")),
    )


def _remainder(*doubts: tuple[float, bool]) -> float:
    return math.prod(share for share, applies in doubts if applies)
