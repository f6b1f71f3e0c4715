"""WordPress exports (WXR): posts and pages, without comments, attachments or menus."""

import html
import re
from typing import Any
from xml.etree.ElementTree import Element

from corpora.readers import values
from corpora.readers.fragments import with_paragraphs
from corpora.readers.source import Entries, Markup, Source
from corpora.readers.xml_stream import elements

_SHORTCODE = re.compile(r"\[/?(?:caption|wp_caption|gallery|audio|video|playlist|embed|wpvideo)\b[^\[\]]*\]")
_TITLE_TAG = re.compile(r"</?(?:a|b|br|code|em|i|small|span|strong|sub|sup)\b[^<>]*>")


def read(source: Source) -> Entries:
    authors = {}
    for line, element in elements(source, "wp:author", "author", "item"):
        if element.tag == "author":
            authors[element.findtext("author_login")] = element.findtext("author_display_name")
        elif element.findtext("post_type", "post") in ("post", "page"):
            credit = authors.get(element.findtext("creator"))
            yield source.entry(line, Markup.HTML, credit=credit, **_fields(element))


def _fields(item: Element) -> dict[str, Any]:
    def text(name: str) -> str:
        return item.findtext(name, "").strip()

    # The short link stays the same when a draft is published or renamed. Posts may share a guid.
    site = re.sub(r"^\w+://|[/?].*", "", text("link"))
    return {
        "id": f"{site}/?p={text('post_id')}" if text("post_id") else "",
        "title": html.unescape(_TITLE_TAG.sub("", text("title"))),
        "text": with_paragraphs(_SHORTCODE.sub("", text("encoded"))),
        "url": text("link") if values.is_web_address(text("link")) else "",
        "date": "" if text("post_date").startswith("0000") else text("post_date"),
        "category": html.unescape(text("category[@domain='category']")),
        "published": text("status") == "publish" and not item.findtext("post_password"),
    }
