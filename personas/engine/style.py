"""The features that tell one speaker's sentences from another's, as 32-bit hashes."""

import zlib
from collections.abc import Iterable

import numpy as np

from .analysis import Sentence

HASH_TYPE = np.dtype("<u4")

_CONTENT_POS = frozenset({"名詞", "動詞", "形容詞", "形状詞"})
_MULTIPLIER = np.uint32(0x9E3779B1)


def path_features(sentence: Sentence) -> np.ndarray:
    """Section 6.1: base forms, and contiguous and non-contiguous 2-grams on dependency paths."""
    contiguous, apart = sentence.tree.path_bigrams()
    return _hashed([*sentence.lemmas, *map(" ".join, contiguous), *map("\t".join, apart)])


def phrasing_features(sentence: Sentence) -> np.ndarray:
    """Base forms, and runs of two to four words in which content words are only parts of speech."""
    frame = [
        word.pos + word.form if word.pos in _CONTENT_POS else word.surface for word in sentence.tree.words
    ]
    frame = ["^", *frame]
    runs = (" ".join(frame[at : at + size]) for size in (2, 3, 4) for at in range(len(frame) - size + 1))
    return _hashed([*sentence.lemmas, *runs])


def character_features(text: str) -> np.ndarray:
    """Runs of one to three characters."""
    codes = np.frombuffer(f"\2{text}\3".encode("utf-32-le"), HASH_TYPE)
    ones = codes * _MULTIPLIER
    twos = (ones[:-1] ^ codes[1:]) * _MULTIPLIER
    return np.concatenate([ones, twos, (twos[:-1] ^ codes[2:]) * _MULTIPLIER])


def _hashed(features: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, map(str.encode, dict.fromkeys(features))), HASH_TYPE)
