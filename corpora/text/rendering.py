"""Markdown as HTML that is safe to put in a page."""

import re
from contextlib import suppress
from functools import lru_cache, partial
from html import escape
from typing import Any
from urllib.parse import urljoin

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.text.language import language_of

_TAGS = nh3.ALLOWED_TAGS - {"area", "article", "aside", "footer", "h1", "header", "img", "map", "nav"}
_ATTRIBUTES = {
    "*": {"lang"},
    "a": {"href"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_JAPANESE_PAIR = re.compile("[\u3001-\u9fff\uff01-\uff60]{2}")


def _image_as_link(_renderer: Any, tokens: list[Token], at: int, *_rest: Any) -> str:
    """Pages load nothing from another host."""
    address = str(tokens[at].attrs["src"])
    label = escape(tokens[at].content or address.rpartition("/")[2][:80])
    is_linked = at and tokens[at - 1].type == "link_open"
    return label if is_linked else f'<a href="{escape(address)}">{label}</a>'


def _line_end(_renderer: Any, tokens: list[Token], at: int, *_rest: Any) -> str:
    """A browser shows it as a space, which Japanese does not have."""
    around = tokens[at - 1].content[-1:] + "".join(token.content[:1] for token in tokens[at + 1 : at + 2])
    return "" if _JAPANESE_PAIR.match(around) else "\n"


_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_markdown.add_render_rule("image", _image_as_link)
_markdown.add_render_rule("softbreak", _line_end)


@lru_cache(maxsize=256)
def to_html(text: str, *, language: str, title: str = "", source: str = "", top_heading: int = 2) -> str:
    """`language` is that of the element around it, and `source` the address that its links start from."""
    tokens = _markdown.parse(text)
    if tokens and tokens[0].type == "heading_open" and tokens[1].content == title:
        del tokens[:3]  # The page shows the title already.
    _rank_headings(tokens, top_heading)
    _mark_languages(tokens, language)
    html = _markdown.renderer.render(tokens, _markdown.options, {})
    return nh3.clean(html, tags=_TAGS, attributes=_ATTRIBUTES, attribute_filter=partial(_resolve, source))


def _rank_headings(tokens: list[Token], top: int) -> None:
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    levels = sorted({heading.tag for heading in headings})
    for heading in headings:
        heading.tag = f"h{min(top + levels.index(heading.tag), 6)}"


def _mark_languages(tokens: list[Token], around: str) -> None:
    for at, token in enumerate(tokens):
        if token.type == "inline" and (own := language_of(token.content, around)) != around:
            # A tight list's paragraph is not rendered, so its item takes the mark.
            tokens[at - 2 if tokens[at - 1].hidden else at - 1].attrSet("lang", own)


def _resolve(source: str, _tag: str, attribute: str, value: str) -> str | None:
    """A link that is relative to a file which this site does not have leads nowhere, and is dropped."""
    if attribute != "href":
        return value
    with suppress(ValueError):
        address = urljoin(source, value)
        if address.lower().startswith(("http://", "https://", "mailto:", "/")):
            return address
    return None
