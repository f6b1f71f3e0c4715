"""Checked records: what an entry of any format becomes as a document or as an utterance."""

import datetime as dt
import hashlib
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from corpora.readers import limits, values
from corpora.readers.refusals import Unreadable, missing
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entry, Markup
from corpora.text import markup

_NOT_OWN_WORDS = re.compile(r"^(?:>|#{1,6} ).*|^```(?s:.*?)(?:^```|\Z)", re.MULTILINE)


class DocumentRecord(NamedTuple):
    file: str
    line: int | None
    id: str
    title: str
    text: str  # Markdown
    url: str = ""
    date: dt.date | None = None
    category: str = ""
    credit: str = ""
    published: bool = True
    publish_at: dt.datetime | None = None  # Naive when the file gives no zone.


class UtteranceRecord(NamedTuple):
    file: str
    line: int | None
    text: str  # Plain, and perhaps many sentences.
    url: str = ""
    date: dt.date | None = None
    credit: str = ""
    topics: tuple[str, ...] = ()
    opinion_type: str = ""
    title: str = ""


def document(entry: Entry) -> DocumentRecord:
    fields = entry.fields
    text = markup.escape(_text(entry)) if entry.markup is Markup.PLAIN else _text(entry)
    title = values.line(fields, "title")
    if not (title or text.strip() or fields.get("id")):
        raise Unreadable(_("There is neither a title nor a text."))
    if entry.is_whole_file:
        title = title or PurePosixPath(entry.file).stem
        text = _without_heading(text, title)
    url, date = values.url(fields), values.day(fields)
    made_id = url or (entry.file if entry.is_whole_file else f"{title or _digest(text)} {date or ''}".strip())
    return DocumentRecord(
        entry.file,
        entry.line,
        id=values.line(fields, "id") or _shortened(made_id),
        title=title or markup.opening(text),
        text=text,
        url=url,
        date=date,
        category=next(iter(values.strings(fields, "category")), ""),
        credit=", ".join(values.strings(fields, "credit")),
        published=_is_published(entry),
        publish_at=values.moment(fields, "publish_at"),
    )


def utterance(entry: Entry) -> UtteranceRecord | None:
    """None for what is not the owner's own public words: drafts, scheduled posts, retweets, quotations."""
    fields = entry.fields
    publish_at = values.moment(fields, "publish_at")
    if not _is_published(entry) or (publish_at and _is_future(publish_at)):
        return None
    text = _text(entry)
    text = own_words(text) if entry.markup in (Markup.MARKDOWN, Markup.HTML) else text.strip()
    if not text or text.startswith("RT @"):
        return None
    topics = (
        topic.strip() for cell in values.strings(fields, "topics") for topic in re.split("[,、，;；|]", cell)
    )
    return UtteranceRecord(
        entry.file,
        entry.line,
        text=text,
        url=values.url(fields),
        date=values.day(fields),
        credit=", ".join(values.strings(fields, "credit")),
        topics=tuple(filter(None, topics)),
        opinion_type=values.line(fields, "opinion_type"),
        title=values.line(fields, "title"),
    )


def own_words(markdown: str) -> str:
    """A document's prose, without its block quotations, headings and code."""
    return markup.plain(_NOT_OWN_WORDS.sub("", markdown)).strip()


def _is_published(entry: Entry) -> bool:
    """To blog software, a post dated in the future is a scheduled one. A record has `publish_at` for that."""
    date = values.moment(entry.fields, "date")
    is_scheduled = entry.markup is not Markup.AS_GIVEN and date and _is_future(date)
    return values.is_published(entry.fields) and not is_scheduled


def _is_future(moment: dt.datetime) -> bool:
    return moment > dt.datetime.now(moment.tzinfo)


def _text(entry: Entry) -> str:
    if entry.fields.get("text") is None:
        raise missing("text")
    text = values.string(entry.fields, "text")
    if entry.markup is Markup.HTML:
        from corpora.readers.fragments import to_markdown

        return values.tidy(to_markdown(text, values.url(entry.fields)))
    return text


def _without_heading(text: str, title: str) -> str:
    """The page shows the title already."""
    first, _newline, rest = text.strip("\n").partition("\n")
    is_title = rest.strip() and markup.plain(first).strip() == title
    return (re.sub(r"\A[=-]+\n", "", rest) if is_title else text).strip("\n").rstrip()


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _shortened(made_id: str) -> str:
    limit = limits.FIELD_CHARACTERS["id"]
    return made_id if len(made_id) <= limit else made_id[: limit - 16] + _digest(made_id)
