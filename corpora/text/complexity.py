"""The shapes of HTML over which parsers take quadratic time, found in linear time."""

import re
from collections import Counter

MOST_ATTRIBUTES = 5000

_NESTING_TAG = re.compile(
    r"<(/?)(article|aside|b|blockquote|center|details|div|em|figure|i|section|span|strong|table|[duo]l)[\s>]",
    re.IGNORECASE,
)
_LONG_TAG = re.compile(rf"<[a-zA-Z][^<>]{{{2 * MOST_ATTRIBUTES},}}")
_QUOTED = re.compile("\"[^\"]*\"|'[^']*'")
_STYLED_TAG = re.compile(
    r"<(b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/][^>]*>?", re.IGNORECASE
)


def depth(html: str) -> int:
    unclosed: Counter[str] = Counter()
    deepest = now = 0
    for tag in _NESTING_TAG.finditer(html):
        name = tag[2].lower()
        step = -min(unclosed[name], 1) if tag[1] else 1
        unclosed[name] += step
        now += step
        deepest = max(deepest, now)
    return deepest


def has_crowded_tag(html: str) -> bool:
    return any(len(_QUOTED.sub(" ", tag).split()) > MOST_ATTRIBUTES for tag in _LONG_TAG.findall(html))


def unstyled(html: str) -> str:
    """A parser opens each unclosed `<font …>` again in every later paragraph, but only three of a kind."""
    return _STYLED_TAG.sub(r"<\1>", html)
