"""Markdown as HTML that is safe to put in a page."""

import re
from contextlib import suppress
from functools import lru_cache, partial
from html import escape, unescape
from urllib.parse import urljoin

import comrak
import nh3

from corpora.text import complexity
from corpora.text.language import language_of

_TAGS = nh3.ALLOWED_TAGS - {"area", "article", "aside", "footer", "h1", "header", "img", "map", "nav"}
_ATTRIBUTES = {
    "*": {"lang"},
    "a": {"href"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}

# Past these, a text is shown as it was typed.
_MAX_TAGS = 60_000
_MAX_DEPTH = 200

_EXTENSIONS, _RENDERING = comrak.ExtensionOptions(), comrak.RenderOptions()
_EXTENSIONS.table = _EXTENSIONS.strikethrough = True
_EXTENSIONS.cjk_friendly_emphasis = True  # CommonMark alone leaves the stars in **「茶」**は.
_RENDERING.unsafe_ = True  # Raw HTML passes, and is sanitised with the rest.

_OPENING_HEADING = re.compile(r"<h[1-6]>([^<]*)</h[1-6]>")
_HEADING = re.compile(r"(</?h)([1-6])\b")
_IMAGE = re.compile(r'(<a [^<>]*>)?<img src="([^"<]*)" alt="([^"<]*)"[^<>]*>')
_BLOCK = re.compile(r"<(p|li|h[1-6]|td|th)>(?=(.{0,300}))")
_TAG = re.compile(r"<[^<>]*>?")
_JAPANESE = "[\u3001-\u9fff\uff01-\uff60]"
# A browser shows a line end as a space, which Japanese does not have.
_CODE_OR_WRAP = re.compile(rf"(<pre.*?(?:</pre>|\Z))|\n(?<={_JAPANESE}\n)(?={_JAPANESE})", re.DOTALL)


@lru_cache(maxsize=256)
def to_html(text: str, *, language: str, title: str = "", source: str = "", top_heading: int = 2) -> str:
    """`language` is that of the element around it, and `source` the address that its links start from."""
    html = _parse(text)
    if (opening := _OPENING_HEADING.match(html)) and unescape(opening[1]) == title:
        html = html[opening.end() :]  # The page shows the title already.
    html = _rank_headings(html, top_heading)
    html = _IMAGE.sub(_image_as_link, html)
    html = _CODE_OR_WRAP.sub(r"\1", html)
    html = _BLOCK.sub(partial(_with_language, language), html)
    # Last, so that safety rests on none of the patterns above.
    return nh3.clean(html, tags=_TAGS, attributes=_ATTRIBUTES, attribute_filter=partial(_resolve, source))


def _parse(text: str) -> str:
    text = re.sub("\r\n?", "\n", text)
    if _table_cells(text) <= _MAX_TAGS:
        html = comrak.render_markdown(text, _EXTENSIONS, render_options=_RENDERING)
        is_small = html.count("<") <= _MAX_TAGS
        if is_small and complexity.depth(html) <= _MAX_DEPTH and not complexity.has_crowded_tag(html):
            return complexity.unstyled(html)
    return f"<pre>{escape(text)}</pre>"


def _table_cells(text: str) -> int:
    """At most. Comrak fills out every short row, and aborts the process when memory runs out."""
    blocks = (block.split("\n") for block in re.split(r"\n[ \t]*+\n", text) if "|" in block)
    return sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks)


def _rank_headings(html: str, top: int) -> str:
    levels = sorted({level for _tag, level in _HEADING.findall(html)})
    return _HEADING.sub(lambda found: f"{found[1]}{min(top + levels.index(found[2]), 6)}", html)


def _image_as_link(found: re.Match[str]) -> str:
    """Pages load nothing from another host."""
    link_around, address, alternative = found.groups()
    label = alternative or address.rpartition("/")[2][:80]
    return link_around + label if link_around else f'<a href="{address}">{label}</a>'


def _with_language(around: str, block: re.Match[str]) -> str:
    own = language_of(_TAG.sub("", block[2]), around)
    return block[0] if own == around else f'<{block[1]} lang="{own}">'


def _resolve(source: str, _tag: str, attribute: str, value: str) -> str | None:
    """A link that is relative to a file which this site does not have leads nowhere, and is dropped."""
    if attribute != "href":
        return value
    with suppress(ValueError):
        address = urljoin(source, value)
        if address.lower().startswith(("http://", "https://", "mailto:", "/")):
            return address
    return None
