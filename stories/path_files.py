"""Reading paths from a file: a record for each whole path, or a row for each page view."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.utils import timezone
from django.utils.crypto import salted_hmac
from xxhash import xxh3_128_hexdigest

from corpora.models import Corpus
from corpora.readers import values
from corpora.readers.columns import Columns
from corpora.readers.dates import parse_datetime
from corpora.readers.files import checked, read_path
from corpora.readers.refusals import Refusal, Unreadable
from corpora.readers.source import Entry
from stories.models import ReadingPath

FIELDS = {
    "visitor": "visitor_id user user_id client_id user_pseudo_id session session_id "
    "訪問者 訪問者id ユーザー ユーザ ユーザーid ユーザid 利用者 セッションid",
    "documents": "document document_id doc doc_id item item_id page_id 文書 文書id 記事id "
    "url page page_url page_location page_path path ページ ページurl 記事 id",
    "time": "timestamp datetime event_time viewed_at created_at 日時 時刻 閲覧日時 アクセス日時 時間",
    "day": "date 日付",
    "reached_goal": "",
}
PAUSE = timedelta(minutes=30)  # A longer one between two page views ends a path.
BATCH = 1000


class Walk(NamedTuple):
    visitor: str  # A keyed hash of the file's name for them.
    documents: list[str]  # Ids.
    reached_goal: bool = True


class _View(NamedTuple):
    visitor: str
    time: datetime | None
    page: str


@dataclass
class PathFile:
    """A path is cut at each page that the corpus does not have."""

    walks: list[Walk] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)


def read_paths(corpus: Corpus, file: Path) -> PathFile:
    found = PathFile()
    walks: list[Walk] = []
    views = defaultdict(list)
    for record in checked(read_path(file, Columns(fields=FIELDS, required="documents")), _record):
        if isinstance(record, Refusal):
            found.refusals.append(record)
        elif isinstance(record, Walk):
            walks.append(record)
        else:
            views[record.visitor].append(record)
    walks += [walk for own in views.values() for walk in _visits(own)]

    ids = _ids_of({page for walk in walks for page in walk.documents}, corpus)
    for walk in walks:
        found.unknown.update(page for page in walk.documents if page not in ids)
        visitor = salted_hmac("reading-path", walk.visitor, algorithm="sha256").hexdigest()[:32]
        for is_known, pages in groupby(walk.documents, ids.__contains__):
            if is_known and len(documents := [each for each, _ in groupby(map(ids.__getitem__, pages))]) > 1:
                found.walks.append(Walk(visitor, documents, walk.reached_goal))
    return found


def store_paths(corpus: Corpus, walks: Iterable[Walk]) -> int:
    """Returns how many were new."""
    stored = set(corpus.reading_paths.values_list("digest", flat=True))
    by_digest = {
        xxh3_128_hexdigest("\0".join([walk.visitor, *walk.documents]).encode()): walk for walk in walks
    }
    new = [
        ReadingPath(corpus=corpus, visitor=walk.visitor, documents=walk.documents, digest=digest)
        for digest, walk in by_digest.items()
        if digest not in stored
    ]
    for start in range(0, len(new), BATCH):  # Short transactions, so that visitors' writes do not wait.
        ReadingPath.objects.bulk_create(new[start : start + BATCH], ignore_conflicts=True)
    return len(new)


def _record(entry: Entry) -> Walk | _View:
    fields = entry.fields
    visitor, pages = values.line(fields, "visitor"), values.strings(fields, "documents")
    if not pages:
        raise Unreadable("No document is named.")
    if isinstance(fields["documents"], list):
        return Walk(visitor or "\0".join(pages), pages, fields.get("reached_goal") is not False)
    if not visitor:
        raise Unreadable("A page view needs a “visitor”.")
    day, clock = values.line(fields, "day"), values.line(fields, "time")
    # Some tables have the day and the time of day in two columns, and Excel gives a day a midnight.
    when = f"{day.removesuffix(' 00:00:00')} {clock}" if len(clock) < len("2024/1/5 9") else clock
    time = parse_datetime(when.strip()) if when.strip() else None
    return _View(visitor, timezone.make_aware(time) if time and timezone.is_naive(time) else time, pages[0])


def _visits(views: list[_View]) -> Iterator[Walk]:
    """One visitor's views in order of time, or in the file's order if any has none."""
    if all(view.time for view in views):
        views = sorted(views, key=lambda view: view.time or 0)
    pages = [views[0].page]
    for before, view in pairwise(views):
        if before.time and view.time and view.time - before.time > PAUSE:
            yield Walk(view.visitor, pages)
            pages = []
        pages.append(view.page)
    yield Walk(views[0].visitor, pages)


def _ids_of(pages: set[str], corpus: Corpus) -> dict[str, str]:
    """The document that each page names, by its id or its source URL, with or without the host."""
    ids, at_address = {}, defaultdict(set)
    for external_id, url in corpus.documents.values_list("external_id", "url").iterator():
        if external_id in pages:
            ids[external_id] = external_id
        if url:
            host, path, query = _address(url)
            at_address[host, path, query].add(external_id)
            at_address["", path, query].add(external_id)
    for page in pages - ids.keys():
        host, path, query = _address(page)
        if (
            len(matches := at_address.get((host, path, query)) or at_address.get((host, path, ""), set()))
            == 1
        ):
            [ids[page]] = matches
    return ids


def _address(url: str) -> tuple[str, str, str]:
    """Without what differs between two links to one page."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", url, ""
    query = "&".join(sorted(pair for pair in parts.query.split("&") if not pair.startswith("utm_")))
    path = unquote(parts.path).removesuffix("index.html").rstrip("/")
    return parts.netloc.lower().removeprefix("www."), path, query
