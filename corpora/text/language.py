"""Whether a text is Japanese or English, for the `lang` that picks its fonts, line breaks and voice."""

import re

_JAPANESE = re.compile("[\u3041-\u30ff\u3400-\u9fff\uff66-\uff9f]+")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_SAMPLE = 300


def language_of(text: str, default: str = "ja") -> str:
    """A text with no letters of either kind gets `default`."""
    characters = sum(map(len, _JAPANESE.findall(text, 0, _SAMPLE)))
    words = len(_LATIN_WORD.findall(text, 0, _SAMPLE))
    if not characters and not words:
        return default
    return "ja" if characters >= words else "en"
