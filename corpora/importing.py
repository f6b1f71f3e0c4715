"""Storing document records, and writing them out again. Commands, uploads and refreshes all come here.

A document remembers a hash of each field as it was last imported. So a new import knows which side changed
a field: what an editor changed is kept and reported, and the rest follows the source.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from statistics import mode
from typing import Any, Self

import xxhash
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpora import search
from corpora.models import Corpus, Deletion, Document
from corpora.outcomes import Atomic, Change, Outcome, batches
from corpora.readers.records import DocumentRecord
from corpora.readers.refusals import Refusal, Unreadable, gettext_noop, place
from corpora.readers.values import tidy
from corpora.text.language import language_of

FIELDS = ("title", "text", "url", "date", "category", "credit", "published", "publish_at")


def import_documents(
    corpus: Corpus,
    records: Iterable[DocumentRecord | Refusal],
    *,
    dry_run: bool = False,
    overwrite: bool = False,
    atomic: Atomic = transaction.atomic,
) -> Iterator[Outcome]:
    """Store `records` in short transactions, and yield what became of each.

    A corpus takes the language of its first documents, and an unsaved one is saved with them.
    """
    plans = (_Plan(corpus, batch, overwrite) for batch in batches(_once_each(records)))
    for plan in plans if dry_run else _prepared(plans):
        if plan.documents and not dry_run:
            with atomic():
                _lock(corpus, plan.documents)
                if not plan.still_holds():
                    plan = _Plan(corpus, plan.batch, overwrite)
                search.expect_many()
                plan.store()
        yield from plan.outcomes
    if not dry_run:
        search.settle()


def export_documents(corpus: Corpus) -> Iterator[str]:
    """A line of JSON for each document, drafts too."""
    for row in corpus.documents.order_by("pk").values("external_id", *FIELDS).iterator(200):
        record = {"id": row.pop("external_id"), **row}
        yield json.dumps(record, ensure_ascii=False, default=lambda moment: moment.isoformat())


class _Plan:
    """What a batch does to a corpus: an outcome for each record, and the documents to write."""

    def __init__(self, corpus: Corpus, batch: list[DocumentRecord | Refusal], overwrite: bool) -> None:
        self._corpus, self.batch, self._overwrite = corpus, batch, overwrite
        self._ids = [record.id for record in batch if isinstance(record, DocumentRecord)]
        self._stored = {document.external_id: document for document in self._rows(Document)}
        self._deleted = set(self._rows(Deletion).values_list("external_id", flat=True))
        self.documents: list[Document] = []
        self.outcomes = list(map(self._decide, batch))

    def prepare(self) -> Self:
        """The slow part of storing, which needs no transaction."""
        for document in self.documents:
            document.search_entries()
        return self

    def still_holds(self) -> bool:
        """Locks the batch's documents, and checks that nobody has written them since they were read."""
        now = self._rows(Document).select_for_update().values_list("pk", "updated_at")
        return set(now) == {(document.pk, document.updated_at) for document in self._stored.values()}

    def store(self) -> None:
        written = [*FIELDS, "imported", "withdrawn", "digest", "updated_at"]
        Document.objects.bulk_create(
            self.documents, update_conflicts=True, update_fields=written, unique_fields=["pk"]
        )

    def _rows(self, model: type[Document | Deletion]) -> QuerySet:
        return model.objects.filter(corpus_id=self._corpus.pk, external_id__in=self._ids)

    def _decide(self, record: DocumentRecord | Refusal) -> Outcome:
        if isinstance(record, Refusal):
            return Outcome.refused(record)
        return (
            self._merge(self._stored[record.id], record) if record.id in self._stored else self._add(record)
        )

    def _add(self, record: DocumentRecord) -> Outcome:
        given = _values(record)
        document = Document(corpus=self._corpus, external_id=record.id, imported=_hashes(given), **given)
        self.documents.append(document)
        note = None
        if record.id in self._deleted and record.published and not self._overwrite:
            document.published, document.withdrawn = False, True
            note = Unreadable(gettext_noop("An editor deleted this, so it comes back as a draft."))
        return _outcome(Change.NEW, record, document.published, note)

    def _merge(self, document: Document, record: DocumentRecord) -> Outcome:
        given = _values(record)
        theirs, base = _hashes(given), document.imported
        ours = _hashes({name: getattr(document, name) for name in FIELDS})

        def is_editors(name: str) -> bool:
            was_edited = ours[name] != base.get(name)
            if name != "published":
                return was_edited and not self._overwrite
            # Only an editor undoes an editor's withdrawal. The source's own counts when it is news.
            return theirs[name] == base.get(name) if document.published else was_edited or document.withdrawn

        differing = [name for name in FIELDS if theirs[name] != ours[name]]
        kept = list(filter(is_editors, differing))
        taken = [name for name in differing if name not in kept]
        for name in taken:
            setattr(document, name, given[name])
        document.withdrawn &= "published" not in taken
        document.imported = base | {name: theirs[name] for name in FIELDS if name not in kept}
        if taken or document.imported != base:
            self.documents.append(document)

        message = gettext_noop("An editor's change was kept: %(fields)s.")
        note = Unreadable(message, fields=", ".join(kept)) if kept else None
        change = Change.CHANGED if taken else Change.KEPT if kept else Change.UNCHANGED
        return _outcome(change, record, document.published, note)


def _prepared(plans: Iterable[_Plan]) -> Iterator[_Plan]:
    """While Postgres indexes one batch, a thread prepares the next."""
    if connection.vendor == "sqlite":  # Visitors' writes need that pause between two batches.
        yield from map(_Plan.prepare, plans)
        return
    with ThreadPoolExecutor(1) as thread:
        started = (thread.submit(plan.prepare) for plan in plans)
        current = next(started, None)
        while current:
            following = next(started, None)
            yield current.result()
            current = following


def _lock(corpus: Corpus, documents: list[Document]) -> None:
    """Two imports into one corpus take turns, batch by batch."""
    if corpus.pk is None or not corpus.documents.exists():
        corpus.language = mode(language_of(document.text, corpus.language) for document in documents)
        corpus.save(update_fields=["language"] if corpus.pk else None)
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)


def _outcome(
    change: Change, record: DocumentRecord, is_published: bool, note: Unreadable | None = None
) -> Outcome:
    return Outcome(change, record.file, record.line, record.title, note, is_draft=not is_published)


def _values(record: DocumentRecord) -> dict[str, Any]:
    given = {name: getattr(record, name) for name in FIELDS}
    if record.publish_at and timezone.is_naive(record.publish_at):
        given["publish_at"] = timezone.make_aware(record.publish_at)
    return given


def _hashes(fields: dict[str, Any]) -> dict[str, str]:
    return {name: xxhash.xxh3_64_hexdigest(_comparable(value).encode()) for name, value in fields.items()}


def _comparable(value: object) -> str:
    """The same after a trip through the admin's form, which trims text, sends CRLF and drops microseconds."""
    if isinstance(value, datetime):
        return str(int(value.timestamp()))
    return tidy(str(value)).strip()


def _once_each(records: Iterable[DocumentRecord | Refusal]) -> Iterator[DocumentRecord | Refusal]:
    """Refuses a second record with the same id. The ids seen are kept on disk, so that memory stays flat."""
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE places (id TEXT PRIMARY KEY, place TEXT) WITHOUT ROWID")
        for record in records:
            if isinstance(record, Refusal):
                yield record
            elif first := seen.execute("SELECT place FROM places WHERE id = ?", [record.id]).fetchone():
                message = gettext_noop(
                    "The id “%(id)s” was used already, at %(place)s. Give each record its own."
                )
                yield Refusal(record.file, record.line, Unreadable(message, id=record.id, place=first[0]))
            else:
                seen.execute("INSERT INTO places VALUES (?, ?)", [record.id, place(record.file, record.line)])
                yield record
