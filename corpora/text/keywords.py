"""Texts and queries as they are compared, with width, case and accents folded.

Japanese has no spaces, so a Japanese word matches wherever its characters stand in a row: however short it
is, and however a dictionary would cut it. Other words match by their English stems.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

import Stemmer

_JAPANESE = "々〆〇ぁ-ゖゝゞァ-ヺー-ヾ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_RUN = re.compile(f"[{_JAPANESE}]+")
_WORD = re.compile(rf"[^\W_{_JAPANESE}]{{1,40}}")
_ACCENT = re.compile("[\u0300-\u036f]")
_CLUSTER = re.compile(".[\u0300-\u036f\u3099\u309aﾞﾟ]*", re.DOTALL)
_PASSAGE = re.compile(r".{1,300}[^ 。]*", re.DOTALL)  # It ends between words.

LONGEST_QUERY = 200
_SNIPPET_LENGTH = 120
_SNIPPET_LEAD = 30


class Piece(NamedTuple):
    text: str
    is_match: bool


def fold(text: str) -> str:
    # By sentence, since most are normal already, which is ten times quicker to confirm than to bring about.
    return "。".join([unicodedata.normalize("NFKC", part) for part in text.split("。")]).casefold()


def title_key(title: str) -> str:
    return " ".join(fold(title[:LONGEST_QUERY]).replace("\0", "").split()).encode(errors="ignore").decode()


class Keywords(NamedTuple):
    """What a text holds, or what a query asks for."""

    runs: list[str]  # Of Japanese characters.
    words: list[str]

    @classmethod
    def of(cls, text: str) -> "Keywords":
        folded = fold(text)
        return cls(_RUN.findall(folded), _words(folded))

    @classmethod
    def typed(cls, query: str) -> "Keywords":
        runs, words = cls.of(fold(query[:LONGEST_QUERY])[:LONGEST_QUERY])
        return cls(list(dict.fromkeys(runs)), list(dict.fromkeys(words)))

    def __bool__(self) -> bool:
        return bool(self.runs or self.words)

    @property
    def stems(self) -> list[str]:
        return _stems(self.words)

    def highlight(self, text: str) -> list[Piece]:
        """All of `text`, as written, in pieces that do or do not match."""
        clusters = _CLUSTER.findall(text)
        folded = list(map(_fold_cluster, clusters))
        ends, marks = list(accumulate(map(len, folded))), [False] * len(clusters)
        for start, end in self._spans("".join(folded)):
            for index in range(bisect_right(ends, start), bisect_left(ends, end) + 1):
                marks[index] = True
        groups = groupby(zip(marks, clusters, strict=True), key=lambda pair: pair[0])
        return [Piece("".join([cluster for _, cluster in group]), is_match) for is_match, group in groups]

    def snippet(self, text: str) -> list[Piece]:
        """The passage around an early match, or else the opening."""
        text = " ".join(text.split())
        found = self._early_match(text)
        scale = 1 if _RUN.search(text, found, found + _SNIPPET_LENGTH) else 2  # Latin letters are narrow.
        start = max(0, found - scale * _SNIPPET_LEAD)
        end = start + scale * _SNIPPET_LENGTH
        return self.highlight("…" * (start > 0) + text[start:end] + "…" * (end < len(text)))

    def _early_match(self, text: str) -> int:
        if as_typed := [place for place in map(text.find, self.runs) if place >= 0]:
            return min(as_typed)  # Most often, and then nothing needs folding.
        for passage in _PASSAGE.finditer(text):
            if spans := self._spans(fold(passage[0])):
                return passage.start() + _before_folding(passage[0], min(spans)[0])
        return 0

    def _spans(self, folded: str) -> list[tuple[int, int]]:
        spans = [match.span() for run in self.runs for match in re.finditer(run, folded)]
        if self.words:
            wanted = set(self.stems)
            stems = zip(_WORD.finditer(folded), _stems(_words(folded)), strict=True)
            spans += [match.span() for match, stem in stems if stem in wanted]
        return spans


_fold_cluster = lru_cache(maxsize=8192)(fold)


def _before_folding(text: str, offset: int) -> int:
    """Folding changes lengths, so a place in the text as written is found by bisection."""
    return bisect_left(range(len(text)), offset, key=lambda end: len(fold(text[:end])))


def _words(folded: str) -> list[str]:
    return [word if word.isascii() else _unaccented(word) for word in _WORD.findall(folded)]


def _unaccented(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word))


def _stems(words: list[str]) -> list[str]:
    return Stemmer.Stemmer("english", 0).stemWords(words)  # A stemmer cannot be shared between threads.
