"""A piece of HTML, such as a blog post's body, as Markdown."""

import re
from typing import Any
from urllib.parse import quote, urljoin

import nh3
from markdownify import MarkdownConverter

from corpora.readers import limits
from corpora.readers.refusals import Unreadable, parsing
from corpora.readers.refusals import gettext_noop as _
from corpora.text import complexity

_DROPPED_WITH_CONTENT = {"script", "style", "template", "noscript", "iframe", "title", "rt", "rp"}
_KEPT = nh3.ALLOWED_TAGS - _DROPPED_WITH_CONTENT - {"img"}
_BLOCK = re.compile(r"\s*</?(?:p|div|h\d|[uod]l|li|d[dt]|t(?:able|head|body|[rdh])|blockquote|figure|hr)\b")


class _Converter(MarkdownConverter):
    def __init__(self, base_url: str) -> None:
        super().__init__(bs4_options="lxml", heading_style="atx", bullets="-", escape_misc=True)
        self.base_url = base_url

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        target = urljoin(self.base_url, el.get("href", "#")) if _is_link(el) else ""
        if not target.startswith(("http://", "https://", "mailto:")):
            return text
        el["href"] = re.sub(r"[\s()<>]", lambda character: quote(character[0]), target)
        return super().convert_a(el, text, parent_tags)  # type: ignore[misc]


def _is_link(anchor: Any) -> bool:
    """Hatena links every word in its dictionary, and that is not the author's doing."""
    is_keyword = {"keyword", "okeyword"} & set(anchor.get("class", []))
    return not is_keyword and not re.match(r"#|[^/]*//[^/]*[\[\]]", anchor.get("href", "#"))


def to_markdown(html: str, base_url: str = "") -> str:
    """Keeps headings, lists, tables and links. A relative link with no `base_url` becomes its text."""
    check_complexity(html)
    with parsing("HTML"):
        attributes = {"a": {"href", "class"}, "ol": {"start"}}
        safe = nh3.clean(
            complexity.unstyled(html),
            tags=_KEPT,
            clean_content_tags=_DROPPED_WITH_CONTENT,
            attributes=attributes,
        )
        return _Converter(base_url).convert(safe).strip("\n ")


def with_paragraphs(html: str) -> str:
    """Blog software stores a post's line breaks bare, and turns them into tags when it shows the post."""
    pieces = re.split(r"(<pre\b.*?(?:</pre>|\Z)|<!--.*?(?:-->|\Z))", html, flags=re.DOTALL)
    pieces[::2] = [_break_lines(piece) for piece in pieces[::2]]
    return "".join(pieces)


def _break_lines(html: str) -> str:
    def tag(gap: re.Match[str]) -> str:
        if not gap[1]:
            return gap[0]
        if _BLOCK.match(html, gap.end()) or html.endswith(("<br>", "<br/>", "<br />"), 0, gap.start()):
            return "\n"
        return "<p>" if gap[0].count("\n") > 1 else "<br>"

    return re.sub(r"<[^<>]*>|(\n[\n ]*)", tag, html)


def check_complexity(html: str) -> None:
    if complexity.depth(html) > limits.HTML_DEPTH:
        raise Unreadable(_("The HTML is nested more than %(limit)s deep."), limit=limits.HTML_DEPTH)
    if complexity.has_crowded_tag(html):
        message = _("An HTML tag has more than %(limit)s attributes.")
        raise Unreadable(message, limit=f"{complexity.MOST_ATTRIBUTES:,}")
    if html.count("<") > limits.HTML_TAGS:
        raise Unreadable(_("The HTML has more than %(limit)s tags."), limit=f"{limits.HTML_TAGS:,}")
