"""Text as search tokens, with width, case and accents folded.

Japanese has no spaces, so each character is a token and a word is a phrase of them: any word is found,
however short, and however a dictionary would cut it. Other words are tokens as their English stems.
"""

import re
import unicodedata
from bisect import bisect_left
from itertools import groupby
from typing import NamedTuple

import Stemmer

_JAPANESE = "々〆〇ぁ-ゖゝゞァ-ヺー-ヾ\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_RUN = re.compile(f"[{_JAPANESE}]+")
_WORD = re.compile(rf"[^\W_{_JAPANESE}]{{1,40}}")
_ACCENT = re.compile("[\u0300-\u036f]")
_BETWEEN_RUNS = "・"  # A token of its own, so that 東京、都 does not hold 京都.
_CLUSTER = re.compile(".[\u0300-\u036f\u3099\u309aﾞﾟ]*", re.DOTALL)

LONGEST_QUERY = 200
_SNIPPET_LENGTH = 120
_SNIPPET_LEAD = 30


class Piece(NamedTuple):
    text: str
    is_match: bool


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def title_key(title: str) -> str:
    return " ".join(fold(title[:LONGEST_QUERY]).replace("\0", "").split()).encode(errors="ignore").decode()


def tokens(text: str, *, unstemmed_too: bool = False) -> str:
    """The tokens of `text`, with a space before and after each."""
    folded = fold(text)
    words = _words(folded)
    stems = _stems(words) + (words if unstemmed_too else [])
    return " ".join(["", *stems, " ".join(_BETWEEN_RUNS.join(_RUN.findall(folded))), ""])


class Query(NamedTuple):
    """What a text must hold to match: all of these."""

    runs: list[str]
    words: list[str]

    @classmethod
    def parse(cls, text: str) -> "Query":
        folded = fold(text[:LONGEST_QUERY])[:LONGEST_QUERY]
        return cls(list(dict.fromkeys(_RUN.findall(folded))), list(dict.fromkeys(_words(folded))))

    def phrases(self) -> list[str]:
        return [" ".join(run) for run in self.runs] + _stems(self.words)

    def highlight(self, text: str) -> list[Piece]:
        """All of `text`, as written, in pieces that do or do not match."""
        clusters = _CLUSTER.findall(text)
        folded = [fold(cluster) for cluster in clusters]
        owners = [index for index, characters in enumerate(folded) for _ in characters]
        marked = {
            owners[offset] for start, end in self._spans("".join(folded)) for offset in range(start, end)
        }
        groups = groupby(enumerate(clusters), key=lambda pair: pair[0] in marked)
        return [Piece("".join(cluster for _, cluster in group), is_match) for is_match, group in groups]

    def snippet(self, text: str) -> list[Piece]:
        """The passage around the first match, or else the opening."""
        text = " ".join(text.split())
        first = min(self._spans(fold(text)), default=(0, 0))[0]
        # Folding changes lengths, so the match's place in the text as written is found by bisection.
        found = bisect_left(range(len(text)), first, key=lambda end: len(fold(text[:end]))) if first else 0
        scale = 1 if _RUN.search(text, found, found + _SNIPPET_LENGTH) else 2  # Latin letters are narrow.
        start = max(0, found - scale * _SNIPPET_LEAD)
        end = start + scale * _SNIPPET_LENGTH
        return self.highlight("…" * (start > 0) + text[start:end] + "…" * (end < len(text)))

    def _spans(self, folded: str) -> list[tuple[int, int]]:
        spans = [match.span() for run in self.runs for match in re.finditer(run, folded)]
        if self.words:
            wanted = set(_stems(self.words))
            stems = zip(_WORD.finditer(folded), _stems(_words(folded)), strict=False)
            spans += [match.span() for match, stem in stems if stem in wanted]
        return spans


def _words(folded: str) -> list[str]:
    return [word if word.isascii() else _unaccented(word) for word in _WORD.findall(folded)]


def _unaccented(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word))


def _stems(words: list[str]) -> list[str]:
    return Stemmer.Stemmer("english", 0).stemWords(words)  # A stemmer cannot be shared between threads.
