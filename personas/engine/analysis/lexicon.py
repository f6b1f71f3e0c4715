"""What each word says in its context: set phrases, evaluative words, and the reach of negation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import xxhash

from corpora.text.tokens import Morpheme, morphemes

from .dependency import FUNCTION_POS, SYMBOL_POS, script
from .network import Features, Network, softmax

NOT = "ない"
SIGNS = (-1, 0, 1)  # The word model's outcomes.
CONTENT_POS = frozenset({"名詞", "動詞", "形容詞", "形状詞", "副詞", "接尾辞", "連体詞", "感動詞"})

_NOT = "(?:な(?:い|かった|かろう|く|し)|ありません|ございません|あるまい|無(?:い|かった|かろう))"
_CANNOT = "(?:な(?:い|かった|かろう|く)|ぬ|ん|ません|まい|ず)"
_WONT_DO = f"(?:(?:な[らり]|いけ){_CANNOT}|いかん)"
# Grammar that spans several morphemes. Most of it looks like negation and is not.
_SET_PHRASES = {
    "must": f"(?:なければ|なくては|なくちゃ|なきゃ|ねば|ないと)(?:{_WONT_DO}|だめ|ダメ|駄目)"
    "|(?:なきゃ|なくちゃ)(?=[ねな]?[。！!]*$)|必要があ[るり]",
    "must_not": f"(?:[てで]は|ちゃ|じゃ){_WONT_DO}|べからず",
    "had_better": "(?:ほう|方)が(?:いい|よい|良い|よろしい)",
    "compelled": f"ざるを[得え]{_CANNOT}|ずには[いお][らか]れ{_CANNOT}",
    "maybe": f"かも[し知]れ{_CANNOT}",
    "surely": f"に(?:違い|ちがい|相違){_NOT}|に[ほ他]かな[らり]{_CANNOT}|間違いなく",
    "merely": f"に(?:すぎ|過ぎ){_CANNOT}",
    "only": f"(?:しか(?:言え|いえ|思え|し|言いようが)?|(?:より)?(?:ほか|他|外)は?){_NOT}",
    "not_only": "(?:だけ|ばかり|のみ)(?:では?なく|じゃなく|ならず)",
    "very": f"(?<=[てで])(?:な[らり]{_CANNOT}|たま[らり]{_CANNOT}|(?:仕方|しかた|しょう|しよう)が?{_NOT})"
    f"|(?:こと)?(?:この上|極まり|きわまり){_NOT}",
    "is_it_not": "(?:では|じゃ)(?:ない|なかろう|あるまい|ありません)(?:の?だろう|でしょう|です)?"
    "か(?![らもぎ])|(?<=ん)じゃない(?=の?[？?])|じゃん(?!け)",
    "wish": "(?<=[てで])(?:ほし|欲し|もらいた|貰いた|いただきた|頂きた)(?:い|かった)|ますように"
    "|(?:ば|たら|と)(?:いい|よい|良い)(?:のに|な[あぁ]?(?=[。！!]*$))",
    "please": "(?<=[てで])(?:(?:くれ|もらえ|いただけ)(?:ない|ません|ます|る)(?:か(?!ら)|(?=[？?]))"
    "|ください|下さい|くれ(?=よ?[。！!]*$))",
    "why_not": "(?:たら|(?<!つい|とっ|関し|対し)ては)(?:どう|いかが)"
    "(?:だろう|でしょう|です)?(?:か|(?=[？?]))",
    "hearsay": "(?<=[るたいだ])(?<!かわい)そう(?:だ|です|である)"
    "|とのこと|と(?:言|い|云)われ|という(?:話|噂)|によ(?:ると|れば)",
}
_SET_PHRASE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SET_PHRASES.items()))
# 猫ほど可愛いものはない praises cats.
_SUPERLATIVE = re.compile(
    "(?:ほど|くらい|ぐらい|より|以上に)[^、。]{1,13}?[いなるた]"
    f"(?P<most>(?:もの|こと|の|ところ|[一-鿿]{{1,3}})[はも]{_NOT})"
)
_MODALS = {
    **dict.fromkeys(["must", "must_not", "had_better", "let_us", "why_not", "べし"], "当為"),
    **dict.fromkeys(["wish", "please"], "要望"),
}
_SYNONYMS = {"無い": NOT, "無くなる": NOT, "ず": NOT, "まい": NOT, "です": "だ"}
_SKIPPED_IN_PHRASES = frozenset({"", "は", "も", "が", "の", "ます"})  # 役にも立ちません is 役に立たない.
# Negation reaches back through these: 面白いとは思えない, 好きなわけではない.
_TRANSPARENT = frozenset({
    NOT, "有る", "居る", "為る", "成る", "出来る", "思う", "言う", "感ずる", "感じる", "考える", "見える",
    "来る", "行く", "呉れる", "得る", "御座る", "限る", "覚える", "事", "物", "訳", "筈", "程", "様",
    "そう-様態", "気", "所", "的", "さ", "性", "感", "余り", "全く", "全然", "一", "少し", "何", "積もり",
    "本当", "非常", "実", "為",
})  # fmt: skip
_CLAUSE_ENDS = frozenset({"が", "けれど", "から", "し", "ば", "と", "ながら"})
_LONGEST_PHRASE = 6


@dataclass(slots=True)
class Cue:
    grammar: str  # A lemma, the name of a set phrase, or "" inside one.
    term: str  # The same, but a phrase of the lexicon is one term too.
    evaluation: str = ""  # The opinion type that the lexicon gives it, before negation.
    leaning: int = 0  # From -3 to 3: the word model's polarity, before negation.
    negated: bool = False

    @property
    def stated(self) -> str:
        return self.term + "¬" if self.negated else self.term

    @property
    def is_evaluative(self) -> bool:
        return bool(self.evaluation) or abs(self.leaning) > 1


class Lexicon:
    def __init__(self, entries: dict[str, str], word_model: Network) -> None:
        self.entries = entries  # From `phrase_key` to an opinion type.
        self.word_model = word_model
        self._prefixes = {key.rsplit(" ", cut)[0] for key in entries for cut in range(_LONGEST_PHRASE)}
        self._leaning = lru_cache(maxsize=50_000)(self._guess_leaning)

    def cues(self, text: str, words: Sequence[Morpheme]) -> list[Cue]:
        """One cue for each of `words`."""
        cues = [Cue(term, term, _MODALS.get(term, "")) for term in _terms(text, words)]
        for at, (word, cue) in enumerate(zip(words, cues, strict=True)):
            if cue.term in self._prefixes:
                self._mark_entry(cues, at)
            if word.pos in CONTENT_POS and not (
                cue.evaluation or cue.term in _TRANSPARENT or cue.term.isascii()
            ):
                cue.leaning = self._leaning(cue.term)
        _mark_negation(words, cues)
        return cues

    def _mark_entry(self, cues: Sequence[Cue], start: int) -> None:
        key, longest = cues[start].term, None
        for at in range(start, len(cues)):
            if at > start:
                if cues[at].term in _SKIPPED_IN_PHRASES:
                    continue
                key += " " + cues[at].term
            if key not in self._prefixes:
                break
            if key in self.entries:
                longest = key, at
        if longest:
            key, last = longest
            for cue in cues[start:last]:
                cue.term = cue.evaluation = ""
            cues[last].term, cues[last].evaluation = key, self.entries[key]

    def _guess_leaning(self, term: str) -> int:
        return round(3 * float(softmax(self.word_model.logits_of_one(word_features(term))) @ SIGNS))


def term_of(word: Morpheme) -> str:
    """The lemma, with one name for every negation, and potential verbs kept apart: 使える is not 使う."""
    if word.pos2 == "固有名詞":
        return word.surface
    if word.form == "意志推量形" and word.pos == "助動詞":
        return "let_us" if word.lemma == "ます" else "probably"
    if word.pos == "動詞" and word.conjugation.startswith("下一段"):
        return word.lemma if word.reading[-2:-1] in "エケゲセゼテデネヘベメレ" else word.lemma + "+"
    return _SYNONYMS.get(word.lemma) or word.lemma or word.surface


def phrase_key(phrase: str) -> str:
    first, *rest = _terms(phrase, morphemes(phrase))
    terms = [first, *(term for term in rest if term not in _SKIPPED_IN_PHRASES)]
    if len(terms) > 1 and terms[-1] in ("だ", "為る"):
        terms.pop()
    return " ".join(terms)


def word_features(term: str) -> Features:
    """The word's kanji speak for words never seen. The word itself is hashed, so the weights hold no list."""
    kanji = [character for character in term if script(character) == "漢"]
    word = f"w{xxhash.xxh32_intdigest(term.encode()) >> 8:x}"
    return ["bias", word, word, word, *kanji, f"^{term[:1]}", f"${term[-2:] if not kanji else term[-1:]}"]


def _terms(text: str, words: Sequence[Morpheme]) -> list[str]:
    """Each word's term, with a set phrase's name in place of its words."""
    terms = [term_of(word) for word in words]
    for match in (*_SUPERLATIVE.finditer(text), *_SET_PHRASE.finditer(text)):
        name = str(match.lastgroup)
        start, end = match.span(name)
        for at, word in enumerate(words):
            if start <= word.start < end:
                terms[at], name = name, ""
    return terms


def _mark_negation(words: Sequence[Morpheme], cues: Sequence[Cue]) -> None:
    """Walks back from the end, carrying each negation to the word that it denies. Two cancel."""
    negated = by_copula = False
    for word, cue in zip(reversed(words), reversed(cues), strict=True):
        if not cue.term:
            continue
        cue.negated = negated
        if cue.term == NOT:
            negated, by_copula = not negated, False
        elif cue.evaluation or cue.term.isascii() or word.pos in SYMBOL_POS:
            negated = False
        elif word.pos in FUNCTION_POS:
            by_copula |= cue.term in ("だ", "で")
            negated &= not (word.pos2 == "接続助詞" and cue.term in _CLAUSE_ENDS)
        elif not (by_copula and word.pos in ("名詞", "接尾辞")):  # 賢い方法ではない denies 賢い.
            negated &= word.pos == "副詞" or cue.term.rstrip("+") in _TRANSPARENT
