"""What each bunsetsu of a parsed sentence contributes to an opinion."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpora.text.tokens import Morpheme

from .dependency import SYMBOL_POS, Bunsetsu, Tree
from .lexicon import Cue
from .opinion_types import opposite, polarity

_PREDICATE_POS = frozenset({"動詞", "形容詞", "形状詞", "助動詞"})
_FIRST_PERSON = frozenset(
    {"私", "私-代名詞", "僕", "僕-代名詞", "俺", "我々", "自分", "儂", "我", "小生", "筆者"}
)
_PEOPLE = frozenset({
    "父", "母", "兄", "姉", "弟", "妹", "夫", "妻", "息子", "娘", "祖父", "祖母", "親", "両親", "孫", "叔父",
    "叔母", "伯父", "伯母", "子", "子供", "家族", "主人", "旦那", "嫁", "家内", "彼", "彼女", "彼氏", "貴方",
    "君", "君-代名詞", "皆", "誰", "奴", "友達", "友人", "同僚", "上司", "部下", "先輩", "後輩", "先生", "客",
    "学生", "生徒", "若者", "世間", "男", "女", "人", "人々", "者", "家", "員", "長", "氏", "さん", "ちゃん",
    "達", "等", "連中",
})  # fmt: skip
# How a clause hangs on what follows it, by its last particle.
_LINKS = {
    **dict.fromkeys(["が", "けれど", "ながら", "のに", "ものの", "ても", "とも"], "though"),
    **dict.fromkeys(["ば", "と", "たら", "なら", "だら"], "if"),
    **dict.fromkeys(["から", "ので", "んで"], "because"),
    **dict.fromkeys(["て", "し", "で", "たり"], "and"),
}


@dataclass(slots=True)
class Verdict:
    """An evaluative word, after negation."""

    at: int  # Its morpheme.
    name: str  # An opinion type from the lexicon, or the word model's guess.
    sign: str
    listed: bool


@dataclass(slots=True)
class Phrase:
    start: int
    end: int
    head: int
    word: str  # Its content word.
    ending: str  # The function words after that.
    role: str  # "final", "argument", "attribute", "adverb", "quoted", or one of _LINKS' values.
    is_predicate: bool
    person: str  # "me", "other" or "".
    verdicts: list[Verdict]


def phrases(tree: Tree, cues: Sequence[Cue]) -> list[Phrase]:
    return [_phrase(tree.words, cues, chunk) for chunk in tree.bunsetsu]


def _phrase(words: Sequence[Morpheme], cues: Sequence[Cue], chunk: Bunsetsu) -> Phrase:
    own = [word for word in words[chunk.start : chunk.end] if word.pos not in SYMBOL_POS] or [
        words[chunk.start]
    ]
    is_predicate = any(word.pos in _PREDICATE_POS for word in own)
    content = words[chunk.content]
    is_other = content.lemma in _PEOPLE or content.pos3 == "人名"
    return Phrase(
        chunk.start,
        chunk.end,
        chunk.head,
        cues[chunk.content].stated,
        ending(words, cues, chunk.content + 1, chunk.end),
        "final" if chunk.head < 0 else _role(own, is_predicate, words[chunk.end - 1].pos2 == "読点"),
        is_predicate or chunk.head < 0,
        "me" if own[0].lemma in _FIRST_PERSON else "other" if is_other else "",
        [_verdict(at, words[at], cues[at]) for at in range(chunk.start, chunk.end) if cues[at].is_evaluative],
    )


def ending(words: Sequence[Morpheme], cues: Sequence[Cue], start: int, end: int) -> str:
    return "".join([cues[at].grammar for at in range(start, end) if words[at].pos not in SYMBOL_POS][:4])


def _role(own: Sequence[Morpheme], is_predicate: bool, has_comma: bool) -> str:
    last = own[-1]
    if last.pos == "連体詞" or last.surface == "の" or last.form.startswith(("連体", "終止")):
        return "attribute"
    if not is_predicate:
        return "adverb" if last.pos == "副詞" else "argument"
    if last.pos2 == "格助詞" and last.surface == "と":
        return "quoted"
    if len(own) > 1 and (link := _LINKS.get(own[-2].surface + last.surface)):
        return link
    if last.pos2 == "接続助詞" or last.pos == "助動詞":
        return _LINKS.get(last.surface) or _LINKS.get(last.lemma) or ("and" if has_comma else "adverb")
    if last.pos == "助詞":
        return "argument"
    return "and" if has_comma or last.pos == "動詞" else "adverb"


def _verdict(at: int, word: Morpheme, cue: Cue) -> Verdict:
    if cue.evaluation:
        name = opposite(cue.evaluation) if cue.negated else cue.evaluation
        return Verdict(at, name, name[-1] if polarity(name) else "!", listed=True)
    sign = "+" if (cue.leaning > 0) != cue.negated else "-"
    return Verdict(at, f"{word.pos[0]}{abs(cue.leaning)}{sign}", f"guess{sign}", listed=False)
