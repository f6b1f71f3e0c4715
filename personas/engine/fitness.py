"""How well a sentence answers "what do you think of this?", beyond being an opinion.

The classifier asks whether it is the writer's view. A reply must also be about the topic as a whole, and read
well with nothing before it.
"""

import re

from .analysis import Sentence, Topic

_LONG = 60
_SUBJECT = re.compile("(?:というの|というもの|と|に|の方)?は|って|なんて|ほど|くらい|ぐらい")
_POINTING = frozenset(
    ["其の", "其れ", "其処", "そう", "そんな", "彼", "彼女", "此れ", "此処", "こう", "こんな"]
)
_NARRATION = re.compile("(?:[^っ]た|[^かだ]った|たの(?:だ|である|です))[。．]?$")
_AFTERTHOUGHT = re.compile("(?:から|ため|わけ)(?:だ|である|です|であろう)?[。．]$")


def as_a_reply(sentence: Sentence, topic: Topic) -> float:
    """From 1 down: each doubt takes its share."""
    text, words = sentence.text, sentence.tree.words
    before = [word for word in words if word.end == topic.start]
    after = text[topic.end :]
    is_compound = any(word.start == topic.end and word.pos == "接尾辞" for word in words)
    doubts = (
        (0.5, is_compound and not after.startswith(("たち", "達", "好き", "嫌い"))),  # 東京風 is not 東京.
        (0.5, after.startswith("の") and not after.startswith(("の方", "のほう"))),  # 京都の肉 is about 肉.
        (0.75, any(word.surface == "の" or word.pos == "連体詞" or "連体形" in word.form for word in before)),
        (0.75, after.startswith("も")),
        (0.7, words[0].pos == "接続詞" or bool(_AFTERTHOUGHT.search(text))),
        (0.7, any(word.lemma in _POINTING for word in words)),
        (0.7, bool(_NARRATION.search(text))),
        (0.3, sentence.is_question or text[0] in "「『" or text.count("「") != text.count("」")),
    )
    fit = min(_LONG / len(text), 1)
    for share, applies in doubts:
        fit *= share if applies else 1
    return fit


def role(sentence: Sentence, topic: Topic) -> float:
    """For a mention: a whole sentence whose subject is the topic is best."""
    text = sentence.text
    marked = 1 if _SUBJECT.match(text, topic.end) else 0.7 if text.startswith("が", topic.end) else 0.4
    return marked * (0.5 if text[-1].isalnum() else 1) * min(len(text) / 15, 1)
