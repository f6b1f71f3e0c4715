"""The terms of a Markdown text: Japanese nouns and English stems, with width and case folded."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import Stemmer
import unidic_lite

from corpora.text import markup
from corpora.text.general_words import GENERAL_WORDS
from corpora.text.tokens import tag

MAX_WORD_LENGTH = 40
MAX_COMPOUND_WORDS = 5

_ADDRESS = re.compile("https?://[!-~]+")
_JAPANESE = re.compile("[々ぁ-ヿ㐀-鿿\U00020000-\U0003ffff]")
_KANA = re.compile("[々ぁ-ヿ]")
_PLAIN_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^ \t]")
_TAGGED = r"%m\t%phl\n"  # The left context id tells the part of speech, and spares MeCab parsing features.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Role(IntEnum):
    MARK = 0
    GENERAL = auto()
    PREFIX = auto()
    SUFFIX = auto()
    # These are terms.
    NOUN = auto()
    NAME = auto()  # A capitalised English word.
    WORD = auto()  # Any other English word that carries meaning, or one of the corpus's own compounds.
    COMPOUND = auto()


_JOINS = np.zeros((len(Role), len(Role)), bool)
_JOINS[Role.PREFIX, Role.NOUN] = _JOINS[Role.NOUN, Role.NOUN] = _JOINS[Role.NOUN, Role.SUFFIX] = True
_JOINS[Role.NAME, Role.NAME] = True
_ROLE_OF_PART = {
    "名詞,普通名詞": Role.NOUN,
    "名詞,固有名詞": Role.NOUN,
    "接頭辞,*": Role.PREFIX,
    "接尾辞,名詞的": Role.SUFFIX,
}


class Word(NamedTuple):
    key: str  # Shared by spellings and inflections: "templ". Empty for most marks.
    label: str  # As written: "Temples".
    role: Role


class Occurrences(NamedTuple):
    words: np.ndarray  # Indices into the lexicon's lists.
    texts: np.ndarray  # The text that each stands in.


class Lexicon:
    """Numbers words as it meets them, so that each spelling is analysed once. For one thread."""

    def __init__(self, stop_words: tuple[str, ...] = (), compounds: tuple[str, ...] = ()) -> None:
        self.keys: list[str] = []
        self.labels: list[str] = []
        self.roles = bytearray()
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._phrases, self._prefixes = _phrase_table(stop_words, compounds)
        self._token_number = _Memo(lambda token: self._add(*self._analyse(*token.split("\t"))))
        self._phrase_number = _Memo(lambda key: self._add(*self._phrases[key]))
        self._compound_number: dict[int, int] = {}

    def read(self, texts: Sequence[str]) -> tuple[Occurrences, Occurrences]:
        """Every word of the texts in order, and every occurrence of a term."""
        tokens = list(map(_tokens, texts))  # All first, as MeCab's tables would push ours out of the cache.
        numbers = [list(map(self._token_number.__getitem__, each)) for each in tokens]
        words = _occurrences(numbers)
        found, where = _occurrences(list(map(self._apply_phrases, numbers))) if self._phrases else words
        roles = np.frombuffer(bytes(self.roles), np.uint8).take(found)
        # Each text ends in a mark, so no run crosses into the next.
        edges = np.flatnonzero(np.diff(_JOINS[roles[:-1], roles[1:]], prepend=False, append=False))
        starts, lengths = edges[::2], edges[1::2] - edges[::2] + 1
        starts, lengths = starts[lengths <= MAX_COMPOUND_WORDS], lengths[lengths <= MAX_COMPOUND_WORDS]
        singles = np.flatnonzero(roles >= Role.NOUN)
        terms = np.concatenate([found[singles], self._compounds(found, starts, lengths)])
        return words, Occurrences(terms, where[np.concatenate([singles, starts])])

    def _add(self, key: str, label: str, role: Role) -> int:
        self.keys.append(key)
        self.labels.append(label)
        self.roles.append(role)
        return len(self.keys) - 1

    def _analyse(self, surface: str, context: str = "") -> Word:
        key = surface.casefold()
        if not surface[:1].isalnum():
            return Word(surface if surface in ("、", "。") else "", "", Role.MARK)
        if key in GENERAL_WORDS or len(key) > MAX_WORD_LENGTH or key.isdigit():
            return Word(key, surface, Role.GENERAL)
        if _JAPANESE.search(surface):
            role = _roles_by_context()[context]
            return Word(key, surface, Role.GENERAL if role is Role.NOUN and _KANA.fullmatch(key) else role)
        if len(key) == 1:
            return Word(key, surface, Role.GENERAL)
        return Word(self._stemmer.stemWord(key), surface, Role.NAME if surface[0].isupper() else Role.WORD)

    def _compounds(self, words: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The number of the compound that each run of words makes."""
        hashes = np.ones(len(starts), np.uint64)
        for depth in range(lengths.max(initial=0)):
            going = lengths > depth
            hashes[going] = (hashes[going] + words[starts[going] + depth].astype(np.uint64)) * _MULTIPLIER
        distinct, first, inverse = np.unique(hashes, return_index=True, return_inverse=True)
        known, keys, labels = self._compound_number, self.keys, self.labels
        for run, start, length in zip(
            distinct.tolist(), starts[first].tolist(), lengths[first].tolist(), strict=True
        ):
            if run not in known:
                parts = words[start : start + length].tolist()
                space = " " if self.roles[parts[0]] == Role.NAME else ""
                key, label = "".join([keys[at] for at in parts]), space.join([labels[at] for at in parts])
                known[run] = self._add(key, label, Role.COMPOUND)
        return np.array([known[run] for run in distinct.tolist()], np.int32)[inverse]

    def _apply_phrases(self, words: list[int]) -> list[int]:
        """Put one word in the place of each of the corpus's own stop words and compound terms."""
        keys = list(map(self.keys.__getitem__, words))
        replaced: list[int] = []
        done = 0
        for start in [index for index, key in enumerate(keys) if key in self._prefixes]:
            if start >= done and (matches := list(self._phrases_at(keys, start))):
                end, key = matches[-1]
                replaced += [*words[done:start], self._phrase_number[key]]
                done = end
        return replaced + words[done:]

    def _phrases_at(self, keys: list[str], start: int) -> Iterator[tuple[int, str]]:
        joined = ""
        for end in range(start, min(len(keys), start + MAX_WORD_LENGTH)):
            joined += keys[end]
            if joined not in self._prefixes:
                return
            if keys[end] and joined in self._phrases:
                yield end + 1, joined


class _Memo(dict[str, int]):
    """Quicker than `functools.cache` by the margin that ten million look-ups notice."""

    def __init__(self, compute: Callable[[str], int]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> int:
        self[key] = value = self._compute(key)
        return value


def _occurrences(texts: Sequence[list[int]]) -> Occurrences:
    lengths = [len(words) for words in texts]
    words = np.fromiter(chain.from_iterable(texts), np.int32, sum(lengths))
    return Occurrences(words, np.arange(len(texts), dtype=np.int32).repeat(lengths))


@lru_cache(maxsize=32)
def _phrase_table(
    stop_words: tuple[str, ...], compounds: tuple[str, ...]
) -> tuple[dict[str, Word], frozenset[str]]:
    """Each phrase by its words' joined keys, which hold however MeCab cuts it, and those keys' prefixes."""
    phrases = {}
    for texts, role in ((compounds, Role.WORD), (stop_words, Role.GENERAL)):
        for text in texts:
            plain = Lexicon()
            if key := "".join(plain.keys[number] for number in plain.read([text])[0].words):
                phrases[key] = Word(key, text.strip(), role)
    return phrases, frozenset(key[:end] for key in phrases for end in range(1, len(key) + 1))


@cache
def _roles_by_context() -> dict[str, Role]:
    lines = Path(unidic_lite.DICDIR, "left-id.def").read_text(encoding="utf-8").splitlines()
    contexts = (line.split(" ", 1) for line in lines)
    return {
        number: _ROLE_OF_PART.get(",".join(features.split(",")[:2]), Role.GENERAL)
        for number, features in contexts
    }


def _tokens(markdown: str) -> list[str]:
    """Ends in an empty token."""
    text = _ADDRESS.sub(" ", markup.plain(markdown.replace("![", "[")))  # An image's description counts.
    # NFKC passes over a line that is normal already, as most are once their brackets are narrow.
    lines = text.replace("（", "(").replace("）", ")").split("\n")
    lines = [unicodedata.normalize("NFKC", line) for line in lines if line]
    if any(map(_JAPANESE.search, lines)):
        # MeCab skips line ends, which would join a heading's last noun to the next line's first.
        return "".join(tag("。".join(line.removesuffix("。") for line in lines), _TAGGED, _TAGGED)).split(
            "\n"
        )
    return [*_PLAIN_TOKEN.findall(".".join(lines)), ""]
