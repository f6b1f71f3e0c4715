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
_LAST_EVERYDAY = 0x9FFF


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
    """A number for each character, pair and stem. Stems, and pairs with a rare character, may share one."""
    codes = _codes(" ".join(held.runs))
    is_character = codes != _SPACE
    pairs = _pair_numbers(codes)[is_character[:-1] & is_character[1:]]
    stems = np.array(list(map(_stem_number, held.stems)), codes.dtype)
    every = np.sort(np.concatenate([pairs, codes[is_character], stems]))
    return every[:1].tolist() + every[1:][every[1:] != every[:-1]].tolist()  # `np.unique` takes longer.


def required_numbers(query: Keywords) -> list[int]:
    """What the `numbers` of a match hold."""
    pairs = [number for run in query.runs for number in _pair_numbers(_codes(run)).tolist()]
    return pairs + [ord(run) for run in query.runs if len(run) == 1] + list(map(_stem_number, query.stems))


def unproven(query: Keywords) -> Keywords:
    """The part of `query` that a text may lack although it has the `required_numbers`."""
    runs = [run for run in query.runs if len(run) > 2 or ord(max(run)) > _LAST_EVERYDAY]
    return Keywords(runs, query.words)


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


def _pair_numbers(codes: np.ndarray) -> np.ndarray:
    """Kana and everyday kanji all differ in their last 15 bits. Rarer characters share the gap they leave."""
    short = np.where(codes <= _LAST_EVERYDAY, codes & 0x7FFF, codes & 0xFFF | 0x2000)
    return ~(short[:-1] << 15 | short[1:])


def _stem_number(stem: str) -> int:
    return crc32(stem.encode()) >> 2 | 1 << 30  # Above every character.


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), "<i4")
