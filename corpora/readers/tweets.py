"""`tweets.js` from an X archive."""

import html
import re

from corpora.readers import json_records, limits
from corpora.readers.refusals import Unreadable, missing
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Markup, Source

# The archive's other scripts hold direct messages, likes, deleted posts and posts to a circle.
_ASSIGNMENT = re.compile(r"\s*window\.YTD\.tweets?\.part\d+\s*=")


def read(source: Source) -> Entries:
    script = source.text(limits.WHOLE_FILE_BYTES)
    assignment = _ASSIGNMENT.match(script)
    items = json_records.parse(script[assignment.end() :]) if assignment else None
    if not isinstance(items, list):
        raise Unreadable(_("Of an X archive, only tweets.js is read."))
    for item in items:
        match item:
            case {"tweet": {"id_str": str(), "full_text": str()} as tweet} | (
                {"id_str": str(), "full_text": str()} as tweet
            ):
                if text := own_text(html.unescape(tweet["full_text"])):
                    url = f"https://x.com/i/status/{tweet['id_str']}"
                    yield source.entry(None, Markup.PLAIN, url=url, date=tweet.get("created_at"), text=text)
            case _:
                yield source.refuse(None, missing("full_text"))


def own_text(post: str) -> str:
    """A post without whom it answers, its shortened links, or what it repeats after "RT @name"."""
    post = re.split(r"(?<![A-Za-z])[RQ]T @\w", post, maxsplit=1)[0]
    return re.sub(r"\A(?:@[\w.@-]+\s+)+|https?://t\.co/\w+", "", post, flags=re.ASCII).strip()
