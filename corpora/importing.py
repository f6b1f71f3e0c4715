"""Storing document records, and writing them out again. Commands, uploads and refreshes all come here.

A document remembers a hash of each field as it was last imported. So a new import knows which side changed
a field: what an editor changed is kept and reported, and the rest follows the source.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from datetime import datetime
from typing import Any

import xxhash
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from corpora.models import Corpus, Deletion, Document
from corpora.outcomes import Atomic, Change, Outcome, batches
from corpora.readers.records import DocumentRecord
from corpora.readers.refusals import Refusal, Unreadable, gettext_noop, place
from corpora.readers.values import tidy
from corpora.text.keywords import is_japanese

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
    for batch in batches(_once_each(records)):
        with nullcontext() if dry_run else atomic():
            outcomes = _import_batch(corpus, batch, dry_run, overwrite)
        yield from outcomes


def export_documents(corpus: Corpus) -> Iterator[str]:
    """A line of JSON for each document, drafts too."""
    for row in corpus.documents.order_by("pk").values("external_id", *FIELDS).iterator(200):
        record = {"id": row.pop("external_id"), **row}
        yield json.dumps(record, ensure_ascii=False, default=lambda moment: moment.isoformat())


def _import_batch(
    corpus: Corpus, batch: list[DocumentRecord | Refusal], dry_run: bool, overwrite: bool
) -> list[Outcome]:
    good = [record for record in batch if isinstance(record, DocumentRecord)]
    if good and not dry_run:
        _lock(corpus, good)
    these = Q(corpus_id=corpus.pk, external_id__in=[record.id for record in good])
    known = Document.objects.filter(these)
    deleted = (
        set() if overwrite else set(Deletion.objects.filter(these).values_list("external_id", flat=True))
    )
    stored = {
        document.external_id: document for document in (known if dry_run else known.select_for_update())
    }
    outcomes, new = [], []
    for record in batch:
        if isinstance(record, Refusal):
            outcomes.append(Outcome.refused(record))
        elif document := stored.get(record.id):
            outcomes.append(_update(document, record, dry_run, overwrite))
        else:
            given = _values(record)
            document = Document(corpus=corpus, external_id=record.id, imported=_hashes(given), **given)
            note = None
            if record.id in deleted and record.published:
                document.published, document.withdrawn = False, True
                note = Unreadable(gettext_noop("An editor deleted this, so it comes back as a draft."))
            new.append(document)
            outcomes.append(_outcome(Change.NEW, record, document.published, note))
    if new and not dry_run:
        Document.objects.bulk_create(new)
    return outcomes


def _lock(corpus: Corpus, records: list[DocumentRecord]) -> None:
    """Two imports into one corpus take turns, batch by batch."""
    if corpus.pk is None or not corpus.documents.exists():
        corpus.language = "ja" if any(is_japanese(record.text) for record in records) else "en"
        corpus.save(update_fields=["language"] if corpus.pk else None)
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)


def _update(document: Document, record: DocumentRecord, dry_run: bool, overwrite: bool) -> Outcome:
    given = _values(record)
    theirs, base = _hashes(given), document.imported
    ours = _hashes({name: getattr(document, name) for name in FIELDS})
    differing = [name for name in FIELDS if theirs[name] != ours[name]]

    def is_editors(name: str) -> bool:
        was_edited = ours[name] != base.get(name)
        if name == "published":  # Only an editor undoes an editor's withdrawal, and the source's is news.
            return theirs[name] == base.get(name) if document.published else was_edited or document.withdrawn
        return was_edited and not overwrite

    kept = list(filter(is_editors, differing))
    changes = {name: given[name] for name in differing if name not in kept}
    remembered = base | {name: theirs[name] for name in FIELDS if name not in kept}
    if "published" in changes:
        changes["withdrawn"] = False
    if not dry_run and (changes or remembered != base):
        Document.objects.filter(pk=document.pk).update(**changes, imported=remembered)

    message = gettext_noop("An editor's change was kept: %(fields)s.")
    note = Unreadable(message, fields=", ".join(kept)) if kept else None
    change = Change.CHANGED if changes else Change.KEPT if kept else Change.UNCHANGED
    return _outcome(change, record, changes.get("published", document.published), note)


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
