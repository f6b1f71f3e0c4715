"""A live site as entries: one page, the pages of a feed, or the pages of a sitemap."""

import io
import mimetypes
import re
import time
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from corpora.fetching import Fetcher, Page
from corpora.readers import archives, sitemap
from corpora.readers.columns import Columns
from corpora.readers.files import read_source
from corpora.readers.formats import BY_SUFFIX, reader_for
from corpora.readers.refusals import Refusal, Unreadable, printable
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Entry, Source

MOST_PAGES = 20_000
LONGEST_CRAWL_MINUTES = 60


def read_site(url: str, columns: Columns) -> Entries:
    fetcher = Fetcher()
    deadline = time.monotonic() + 60 * LONGEST_CRAWL_MINUTES
    waiting: deque[tuple[str, Entry | None]] = deque([(url, None)])
    listed = {url}
    fetched: set[str] = set()
    while waiting:
        if len(fetched) >= MOST_PAGES or time.monotonic() > deadline:
            message = _(
                "Stopped at %(pages)s pages or %(minutes)s minutes. Import the rest by smaller sitemaps."
            )
            yield Refusal(
                printable(url), None, Unreadable(message, pages=MOST_PAGES, minutes=LONGEST_CRAWL_MINUTES)
            )
            return
        address, summary = waiting.popleft()
        try:
            page = fetcher.get(address)
            if page.url in fetched:
                continue
            fetched.add(page.url)
            for found in _contents(page, columns):
                if isinstance(found, str):
                    if found not in listed and len(listed) <= 2 * MOST_PAGES:
                        listed.add(found)
                        waiting.append((found, None))
                elif summary and isinstance(found, Entry):
                    # The feed knows the post's title, date and category better than its page does.
                    known = {
                        name: value for name, value in summary.fields.items() if value and name != "text"
                    }
                    yield found._replace(fields={**found.fields, **known})
                elif isinstance(found, Entry) and found.fields.get("is_summary") and found.fields["url"]:
                    waiting.append((found.fields["url"], found))
                else:
                    yield found
        except Unreadable as cause:
            yield Refusal(printable(address), cause.line, cause)


def _contents(page: Page, columns: Columns) -> Iterator[Entry | Refusal | str]:
    """A sitemap's addresses, or anything else's entries."""
    source = Source(printable(page.url), io.BytesIO(page.body), columns, url=page.url, suffix=_suffix(page))
    budget = archives.Budget(len(page.body))
    with archives.gunzipped(source, budget) if source.suffix == ".gz" else nullcontext(source) as source:
        if source.suffix != ".zip" and reader_for(source) is sitemap.read:
            yield from sitemap.addresses(source)
        else:
            yield from read_source(source)


def _suffix(page: Page) -> str:
    """The format, as a file's suffix would give it. ".txt" leaves it to the content."""
    if page.body.startswith(b"\x1f\x8b"):
        return ".gz"
    if b"<html" not in page.body[:4096].lower() and re.search(
        rb"<(?:rss|feed|urlset|sitemapindex)\b", page.body[:4096]
    ):
        return ".xml"  # Scripts often send these as text/html.
    suffixes = [
        mimetypes.guess_extension(page.media_type),
        PurePosixPath(urlsplit(page.url).path).suffix.lower(),
    ]
    return next((suffix for suffix in suffixes if suffix and suffix in (*BY_SUFFIX, ".zip")), ".txt")
