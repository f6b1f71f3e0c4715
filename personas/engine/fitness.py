"""How well a sentence answers "what do you think of this?", beyond being an opinion.

The classifier asks whether it is the writer's view. A reply must also be about the topic as a whole, and read
well with nothing before it.
"""

import math
import re

from .analysis import Sentence, Topic

_LONG = 60
# What may come between a topic and its particle and leave it the same topic: 猫というものは, 猫の方が.
_AS_A_KIND = "(?:たち|達)?(?:など|なぞ|なんか)?(?:と[いゝ云言]+う(?:もの|の|やつ|奴))?(?:の方|のほう)?"
_THEME = re.compile(_AS_A_KIND + "(?:(?:と|に|だけ|ばかり)?は|って|なんて|こそ|ほど|くらい|ぐらい)")
_ARGUMENT = re.compile(_AS_A_KIND + "[がをも]")
_LIKING = re.compile(
    _ARGUMENT.pattern + "?、?(?:大|だい|一番|いちばん)?(?:好[きくかみむん]|すき|嫌|きら|キラ|愛|憎|苦手)"
)
_POINTING = frozenset({
    "其の", "其れ", "其処", "そう", "そんな", "彼", "彼女", "彼の", "あんな",
    "此の", "此れ", "此処", "こう", "こんな",
})  # fmt: skip
_NARRATION = re.compile("(?:[^っ]た|[^かだ]った|たの(?:だ|である|です))[。．]?$")
# A reason for the sentence before, or a conclusion from it.
_AFTERTHOUGHT = re.compile(
    "^(?:なぜなら|何故なら|だから|ですから)|(?:から|ため|わけ)(?:だ|である|です|であろう)?[。．]$"
)


def as_a_reply(sentence: Sentence, topic: Topic) -> float:
    """From 1 down: each doubt takes its share."""
    return _is_about(sentence, topic) * _stands_alone(sentence) * min(_LONG / len(sentence.text), 1)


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
    return 0.6 if _ARGUMENT.match(after) else 0.3


def _is_narrowed(sentence: Sentence, topic: Topic) -> bool:
    """養殖の鰻, まずい米, 江戸前寿司."""
    return any(
        word.surface in ("の", "あの")  # UniDic takes あの for a filler.
        or word.pos in ("連体詞", "接頭辞")
        or (word.pos in ("名詞", "接尾辞") and word.pos3 != "副詞可能")
        or word.form.startswith(("連体", "終止"))
        for word in sentence.tree.words
        if word.end == topic.start
    )


def _stands_alone(sentence: Sentence) -> float:
    text, words = sentence.text, sentence.tree.words
    return _remainder(
        (0.8, words[0].pos == "接続詞"),
        (0.6, bool(_AFTERTHOUGHT.search(text))),
        (0.6, any(word.lemma in _POINTING for word in words)),
        (0.6, bool(_NARRATION.search(text))),
        (0.3, sentence.is_question or text[0] in "「『" or text.count("「") != text.count("」")),
    )


def _remainder(*doubts: tuple[float, bool]) -> float:
    return math.prod(share for share, applies in doubts if applies)
