"""Keywords in the forms that a database can index. Japanese is indexed by character and by adjacent pair.

What these functions return is stored, and SQLite needs the same tokens again to delete an entry: a change
here needs a migration that builds the indexes anew.
"""

from itertools import pairwise
from zlib import crc32

import numpy as np

from corpora.text.keywords import Keywords, title_key

_BREAK = "・"  # Follows each run, so that 東京、都 does not hold 京都. No run or stem holds it.
_AS_WRITTEN = "…"
_OPENING = "→"
_OPENING_LENGTH = 2
_SPACE = ord(" ")

# Pairs share numbers, or Postgres would take three times as long to index them. Those with hiragana, which
# are half of a text and little of what is searched for, share more, and only among themselves.
_PAIR_NUMBERS = 2**13
_HIRAGANA_PAIR_NUMBERS = 2**11


def body(held: Keywords) -> str:
    """The stems, each between two spaces of its own, and then a line of the runs."""
    return f" {'  '.join(held.stems)} \n{_BREAK.join(held.runs)}{_BREAK}"


def needles(query: Keywords) -> list[str]:
    """What the `body` of a match holds."""
    return query.runs + [f" {stem} " for stem in query.stems]


def tokens(body: str) -> str:
    """The stems, the pairs in their order, and the characters, with spaces around each."""
    stems, _, runs = body.partition("\n")
    codes = _codes(runs)
    pairs = np.full((len(codes) - 1, 3), _SPACE, codes.dtype)
    pairs[:, 0], pairs[:, 1] = codes[:-1], codes[1:]
    pairs[(pairs[:, 0] == ord(_BREAK)) | (pairs[:, 1] == ord(_BREAK)), :2] = ord(_BREAK)
    characters = np.full((len(codes), 2), _SPACE, codes.dtype)
    characters[:, 0] = codes
    return stems + (pairs.tobytes() + characters.tobytes()).decode("utf-32-le")


def phrases(query: Keywords) -> list[str]:
    """What the `tokens` of a match hold."""
    return [" ".join(map("".join, pairwise(run))) or run for run in query.runs] + query.stems


def numbers(held: Keywords) -> list[int]:
    """A number for each character, pair and stem. A match has all of a query's, and so do a few others."""
    codes = _codes(" ".join(held.runs))
    is_character = codes != _SPACE
    is_hiragana = (codes >= ord("ぁ")) & (codes <= ord("ゞ"))
    hashes = ((codes[:-1] * 0x9E3779B1 + codes[1:]) * 0x85EBCA6B >> 16).astype(np.int32)
    pairs = np.where(
        is_hiragana[:-1] | is_hiragana[1:], hashes % _HIRAGANA_PAIR_NUMBERS, ~(hashes % _PAIR_NUMBERS)
    )[is_character[:-1] & is_character[1:]]
    stems = np.array([crc32(stem.encode()) >> 1 for stem in held.stems], np.int32)
    every = np.sort(np.concatenate([pairs, codes[is_character].astype(np.int32), stems]))
    return every[:1].tolist() + every[1:][every[1:] != every[:-1]].tolist()  # `np.unique` takes longer.


def title_tokens(title: str) -> str:
    """With more, to find a title by the start of a word or by its own."""
    held, key = Keywords.of(title), title_key(title)
    openings = [opening(key[: length + 1]) for length in range(_OPENING_LENGTH)]
    return tokens(body(held)) + " ".join([*prefixes(held), *openings, ""])


def prefixes(query: Keywords) -> list[str]:
    """How some `title_tokens` of a match begin."""
    return [_AS_WRITTEN + word for word in query.words]


def opening(key: str) -> str:
    """A token of every title that starts with `key`."""
    return _OPENING + key[:_OPENING_LENGTH].encode().hex()


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")
