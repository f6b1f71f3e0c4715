"""Cutting text into sentences."""

import re
from collections.abc import Iterator

MAX_SENTENCE_LENGTH = 1000

_SENTENCE = re.compile(
    r"""
    (?=\S)
    (?: 「[^「」\n]{0,300}」 | 『[^『』\n]{0,300}』 | （[^（）\n]{0,300}）  # A quotation ends no sentence.
      | [^。｡．！？!?.\n] | \.(?!\s|$) | (?<=\d)．(?=\d)
    )*+
    (?: [。｡．！？!?.]++ [」』）)"”’]*+ )?
    """,
    re.VERBOSE,
)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Start and end offsets of each sentence. An endless one is cut at `MAX_SENTENCE_LENGTH`."""
    for match in _SENTENCE.finditer(text):
        end = match.start() + len(match[0].rstrip())
        for start in range(match.start(), end, MAX_SENTENCE_LENGTH):
            yield start, min(start + MAX_SENTENCE_LENGTH, end)


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
