"""The terms of a Markdown text: Japanese nouns and English stems, with width and case folded."""

import html
import re
import unicodedata
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from corpora.text.general_words import GENERAL_WORDS
from corpora.text.tokens import tag

MAX_WORD_LENGTH = 40

_MARKUP = re.compile(
    r"""
      \]\( [^()\s]{0,2000}+ (?:\([^()\s]{0,200}\)[^()\s]{0,200}+)* (?:\ "[^"\n]{0,300}")? \)  # A target.
    | \n\ {0,3}\[[^\]\n]{1,100}\]:\ *\S+  # A link's definition.
    | https?:// [!-~]+
    | </?[A-Za-z][^<>\n]{0,500}>
    | ```[\w+-]+
    """,
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])")
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿]")
_PLAIN_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^ \t]")
_TAGGED = r"%m\t%f[0]\t%f[1]\n"


class Role(StrEnum):
    """What a word does. One letter each, so that a regular expression can find compounds."""

    NOUN = "n"
    NAME = "c"  # A capitalised English word.
    WORD = "w"  # Any other English word that carries meaning.
    PREFIX = "p"
    SUFFIX = "s"
    COMPOUND = "x"
    GENERAL = "g"
    MARK = "m"


TERM_ROLES = frozenset({Role.NOUN, Role.NAME, Role.WORD, Role.COMPOUND})
_COMPOUND = re.compile("p?n[ns]+|pn|cc+")
_LONGEST_COMPOUND = 5


class Word(NamedTuple):
    key: str  # Shared by spellings and inflections: "templ".
    label: str  # As written: "Temples".
    role: Role


class Reading(NamedTuple):
    """A text as indices into `Lexicon.words`."""

    words: list[int]  # Every word, in order.
    terms: list[int]  # Holds each occurrence of a term, and words whose role is not in `TERM_ROLES`.


class Lexicon(dict[str, int]):
    """Numbers words as it meets them, so that each spelling is analysed once. For one thread."""

    def __init__(self, stop_words: tuple[str, ...] = (), compounds: tuple[str, ...] = ()) -> None:
        self.words: list[Word] = []
        self._roles: list[str] = []
        self._keys: list[str] = []
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._phrases, self._prefixes = _phrase_table(stop_words, compounds)

    def read(self, text: str) -> Reading:
        words = list(map(self.__getitem__, _tokens(text)))
        terms = self._apply_phrases(words) if self._phrases else words
        roles = "".join(map(self._roles.__getitem__, terms))
        runs = (match.span() for match in _COMPOUND.finditer(roles))
        compounds = [
            self._compound(terms[start:end]) for start, end in runs if end - start <= _LONGEST_COMPOUND
        ]
        return Reading(words, terms + compounds)

    def __missing__(self, token: str) -> int:
        return self._add(token, self._analyse(*token.split("\t")))

    def _add(self, token: str, word: Word) -> int:
        self[token] = index = len(self.words)
        self.words.append(word)
        self._roles.append(word.role.value)
        self._keys.append(word.key)
        return index

    def _analyse(self, surface: str, part: str = "", subpart: str = "") -> Word:
        key = surface.casefold()
        if not surface[:1].isalnum() and not _JAPANESE.match(surface):
            return Word(surface if surface in ("、", "。") else "", surface, Role.MARK)
        if key in GENERAL_WORDS or len(key) > MAX_WORD_LENGTH or key.isdigit():
            return Word(key, surface, Role.GENERAL)
        if _JAPANESE.search(surface) or surface[0] == "々":
            return Word(key, surface, _japanese_role(surface, part, subpart))
        if len(key) == 1:
            return Word(key, surface, Role.GENERAL)
        return Word(self._stemmer.stemWord(key), surface, Role.NAME if surface[0].isupper() else Role.WORD)

    def _compound(self, parts: list[int]) -> int:
        key = "".join(map(self._keys.__getitem__, parts))
        token = "\n" + key
        if token in self:
            return self[token]
        space = " " if self._roles[parts[0]] == Role.NAME else ""
        return self._add(
            token, Word(key, space.join(self.words[part].label for part in parts), Role.COMPOUND)
        )

    def _apply_phrases(self, words: list[int]) -> list[int]:
        """Put one word in the place of each of the corpus's own stop words and compound terms."""
        keys = list(map(self._keys.__getitem__, words))
        replaced: list[int] = []
        done = 0
        for start in [index for index, key in enumerate(keys) if key in self._prefixes]:
            if start >= done and (matches := list(self._phrases_at(keys, start))):
                end, word = matches[-1]
                token = "\n\n" + word.key
                replaced += [*words[done:start], self[token] if token in self else self._add(token, word)]
                done = end
        return replaced + words[done:]

    def _phrases_at(self, keys: list[str], start: int) -> Iterator[tuple[int, Word]]:
        joined = ""
        for end in range(start, min(len(keys), start + MAX_WORD_LENGTH)):
            joined += keys[end]
            if joined not in self._prefixes:
                return
            if keys[end] and joined in self._phrases:
                yield end + 1, self._phrases[joined]


@lru_cache(maxsize=32)
def _phrase_table(
    stop_words: tuple[str, ...], compounds: tuple[str, ...]
) -> tuple[dict[str, Word], frozenset[str]]:
    """Each phrase by its words' joined keys, which hold however MeCab cuts it, and those keys' prefixes."""
    phrases = {}
    for texts, role in ((compounds, Role.WORD), (stop_words, Role.GENERAL)):
        for text in texts:
            plain = Lexicon()
            if key := "".join(plain.words[index].key for index in plain.read(text).words):
                phrases[key] = Word(key, text.strip(), role)
    return phrases, frozenset(key[:end] for key in phrases for end in range(1, len(key) + 1))


def _japanese_role(surface: str, part: str, subpart: str) -> Role:
    if part == "名詞" and subpart in ("普通名詞", "固有名詞"):
        return Role.GENERAL if len(surface) == 1 and surface <= "ヿ" else Role.NOUN
    if part == "接頭辞":
        return Role.PREFIX
    return Role.SUFFIX if (part, subpart) == ("接尾辞", "名詞的") else Role.GENERAL


def _tokens(markdown: str) -> list[str]:
    text = html.unescape(_ESCAPE.sub("", _MARKUP.sub(" ", markdown)))
    text = unicodedata.normalize("NFKC", text)
    if _JAPANESE.search(text):
        # MeCab skips line ends, which would join a heading's last noun to the next line's first.
        return "".join(tag(text.replace("\n", "。"), _TAGGED, _TAGGED)).split("\n")
    return _PLAIN_TOKEN.findall(text)
