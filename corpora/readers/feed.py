"""RSS and Atom feeds."""

import html
import io
import re
from typing import Any

import feedparser

from corpora.readers import values
from corpora.readers.refusals import damaged, declares_entities, parsing
from corpora.readers.source import Entries, Entry, Markup, Source


def read(source: Source) -> Entries:
    """One entry for each link: a feed of changes lists a page again for every edit, the newest first."""
    text = values.tidy(source.text())
    if "<!ENTITY" in re.split(r"<[A-Za-z]", text, maxsplit=1)[0]:
        raise declares_entities()
    headers = {"content-type": "application/xml; charset=utf-8", "content-location": source.url}
    with parsing("RSS/Atom"):
        feed = feedparser.parse(
            io.BytesIO(text.lstrip().encode()), response_headers=headers, sanitize_html=False
        )
    if feed.bozo and not feed.entries:
        raise damaged("RSS/Atom", feed.bozo_exception)
    seen = set()
    for item in feed.entries:
        if not item.get("link") or item.link not in seen:
            seen.add(item.get("link"))
            yield _entry(source, item)


def _entry(source: Source, item: Any) -> Entry:
    body = item.content[0] if item.get("content") else item.get("summary_detail", {})
    title = item.get("title", "")
    if "html" in item.get("title_detail", {}).get("type", ""):
        title = html.unescape(re.sub(r"<[^<>]*>", "", title))
    url = item.link if values.is_web_address(item.get("link")) else ""
    is_dated = item.get("published_parsed") or dict.get(item, "updated_parsed")
    return source.entry(
        None,
        Markup.PLAIN if body.get("type") == "text/plain" else Markup.HTML,
        id="" if url else item.get("id"),
        title=title,
        text=body.get("value", ""),
        url=url,
        date=(item.get("published") or item.get("updated")) if is_dated else None,
        category=[tag.get("label") or tag.get("term") for tag in item.get("tags", [])],
        credit=item.get("author_detail", {}).get("name"),
        draft=item.get("app_draft"),
        is_summary=not item.get("content"),
    )
