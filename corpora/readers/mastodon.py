"""`outbox.json` from a Mastodon archive."""

from typing import Any

from corpora.readers.source import Entries, Markup, Source

_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def read_activities(source: Source, activities: list[Any]) -> Entries:
    """Public posts only. Unlisted ones name everyone in `cc`, not `to`, and a boost is an Announce."""
    for activity in activities:
        match activity:
            case {"type": "Create", "object": {"to": list(audience), "content": str(content)} as note}:
                if content and any(name in _EVERYONE for name in audience):
                    url = note.get("url") or note.get("id")
                    yield source.entry(None, Markup.HTML, url=url, date=note.get("published"), text=content)
