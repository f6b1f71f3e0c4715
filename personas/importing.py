"""Storing utterance records. Commands and uploads both come here.

An utterance is known by its persona and its text as first imported. So importing again adds only what is
new, and what an editor reworded, excluded or deleted stays as they left it.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property

from django.db import models, transaction
from django.db.models import F

from corpora.models import Corpus, Document
from corpora.outcomes import Atomic, Change, Outcome, batches
from corpora.readers import records
from corpora.readers.files import checked
from corpora.readers.records import UtteranceRecord
from corpora.readers.refusals import Refusal, Unreadable, gettext_noop
from corpora.readers.source import Entries, Entry
from corpora.text.sentences import split_sentences
from personas.engine.analysis import OPINION_TYPES, analyse, is_japanese
from personas.engine.remarks import LONGEST_TOPIC, key_of
from personas.models import Analysis, Cast, Deletion, Persona, Remark, Source, Utterance
from personas.models.utterances import digest_of

LONGEST_LABELLED = 280  # A labelled record up to this long stays whole, as its label is about all of it.

_ASCII_SIGNS = str.maketrans({"−": "-", "ー": "-", "‐": "-", "–": "-", "―": "-", " ": None})


@dataclass(frozen=True)
class Passage:
    """A record, as the sentences that it gives."""

    record: UtteranceRecord
    is_labelled: bool = False  # With topics and an empty opinion type, it says "no opinion".
    document: Document | None = None

    @property
    def text(self) -> str:
        return self.record.text

    @cached_property
    def sentences(self) -> dict[int, str]:
        """By digest. Only what has labels can do without the analysis, and so without Japanese."""
        text, has_labels = self.text, bool(self.record.topics or self.record.opinion_type)
        found = [text] if has_labels and len(text) <= LONGEST_LABELLED else split_sentences(text)
        return {digest_of(one): one for one in found if self.record.topics or is_japanese(one)}

    def labels(self, sentence: str) -> dict[str, Remark]:
        """The remarks that the record itself gives one of its sentences, by topic."""
        topics, opinion_type = list(self.record.topics), self.record.opinion_type
        if opinion_type and not topics:
            found = sorted(analyse([sentence])[0].topics, key=lambda topic: topic.scores[0])
            topics = [topic.text[:LONGEST_TOPIC] for topic in found[:1]]
        status = Remark.Status.LABELLED if self.is_labelled else Remark.Status.NAMED
        given = {"status": status, "opinion_type": opinion_type, "is_imported": True}
        return {
            key_of(topic): Remark(topic=topic, key=key_of(topic), **given)
            for topic in topics
            if len(self.sentences) == 1 or topic in sentence
        }

    def source(self, persona: Persona) -> Source | None:
        record, document = self.record, self.document
        if document:
            identity = digest_of(f"document {document.pk}")
            return Source(
                persona=persona,
                identity=identity,
                title=record.title,
                document=document,
                document_digest=document.digest,
            )
        details = {"title": record.title, "url": record.url, "date": record.date, "credit": record.credit}
        if len(self.sentences) == 1 and not any(details.values()):
            return None
        name = (
            "\n".join(map(str, details.values())) if record.url or record.title else f"{details}{self.text}"
        )
        return Source(persona=persona, identity=digest_of(name), **details)


def passages(entries: Entries) -> Iterator[Passage | Refusal]:
    return checked(entries, _passage)


def corpus_passages(corpus: Corpus) -> Iterator[Passage]:
    """They stay tied to their documents, and are quoted only while those are public."""
    keys = list(corpus.documents.released().order_by("pk").values_list("pk", flat=True))
    for batch in batches(keys):
        for document in Document.objects.filter(pk__in=batch).order_by("pk"):
            if (passage := _from_document(document)).sentences:
                yield passage


def import_utterances(
    cast: Cast,
    persona: Persona | None,
    found: Iterable[Passage | Refusal],
    *,
    dry_run: bool = False,
    overwrite: bool = False,
    atomic: Atomic = transaction.atomic,
) -> Iterator[Outcome]:
    """Store in short transactions, and yield what became of each record. No persona means unattributed.

    An unsaved cast or persona is saved with its first utterance.
    """
    previewed: set[int] = set()
    for batch in batches(found):
        good = [passage for passage in batch if isinstance(passage, Passage)]
        with nullcontext() if dry_run else atomic():
            if good and not dry_run:
                _lock(cast, persona)
            merge = _Merge(cast, persona, good, previewed if dry_run else set(), overwrite)
            outcomes = [merge.add(one) if isinstance(one, Passage) else Outcome.refused(one) for one in batch]
            if not dry_run:
                merge.save()
        yield from outcomes


def follow_documents(cast: Cast) -> None:
    """Cut up again the documents that were edited since they were imported."""
    edited = Source.objects.filter(persona__cast=cast, document__in=Document.objects.released()).exclude(
        document_digest=F("document__digest")
    )
    for key in list(edited.values_list("pk", flat=True)):
        with transaction.atomic():
            for source in edited.filter(pk=key).select_related("persona", "document"):
                passage = _from_document(source.document)  # type: ignore[arg-type]
                # Not an editor's deletion: if the sentence returns to the document, it is welcome.
                models.QuerySet(Utterance).filter(source=source).exclude(
                    imported__in=passage.sentences
                ).delete()
                list(import_utterances(cast, source.persona, [passage]))
                source.document_digest = source.document.digest  # type: ignore[union-attr]
                source.save()


def _passage(entry: Entry) -> Passage | None:
    if (record := records.utterance(entry)) is None:
        return None
    opinion_type = unicodedata.normalize("NFKC", record.opinion_type).translate(_ASCII_SIGNS)
    opinion_type = opinion_type if opinion_type not in ("なし", "none") else ""
    if opinion_type and opinion_type not in OPINION_TYPES:
        message = gettext_noop("“%(type)s” is not an opinion type. Use one of %(types)s.")
        raise Unreadable(message, type=record.opinion_type, types=" ".join(OPINION_TYPES))
    if any(len(topic) > LONGEST_TOPIC for topic in record.topics):
        raise Unreadable(gettext_noop("A topic is longer than %(limit)s characters."), limit=LONGEST_TOPIC)
    passage = Passage(record._replace(opinion_type=opinion_type), "opinion_type" in entry.fields)
    if not passage.sentences:
        raise Unreadable(gettext_noop("Opinions are found in Japanese only, and this is not Japanese."))
    return passage


def _from_document(document: Document) -> Passage:
    text = records.own_words(document.text)
    return Passage(UtteranceRecord(document.external_id, None, text, title=document.title), document=document)


def _lock(cast: Cast, persona: Persona | None) -> None:
    """Two imports into one cast take turns, batch by batch."""
    if cast.pk is None:
        cast.save()
    if persona and persona.pk is None:
        persona.cast = cast
        persona.save()
    Cast.objects.select_for_update(no_key=True).get(pk=cast.pk)


class _Merge:
    """One batch, set against what is stored."""

    def __init__(
        self, cast: Cast, persona: Persona | None, batch: list[Passage], seen: set[int], overwrite: bool
    ) -> None:
        self.cast, self.persona, self.seen, self.overwrite = cast, persona, seen, overwrite
        digests = [digest for passage in batch for digest in passage.sentences]
        these = {"cast": cast.pk, "imported__in": digests if not persona or persona.pk else []}
        speaker = persona and persona.pk
        # The speaker is picked out here, so that the database has one index to choose from.
        stored = Utterance.objects.filter(**these).select_related("source").defer("source__credit")
        self.stored = {row.imported: row for row in stored if row.persona_id == speaker}
        self.deleted = {row.imported for row in Deletion.objects.filter(**these) if row.persona_id == speaker}
        relabelled = (
            self.stored.values() if any(one.record.topics or one.is_labelled for one in batch) else []
        )
        self.remarks = {
            (row.utterance_id, row.key): row for row in Remark.objects.filter(utterance__in=relabelled)
        }
        self.sources: dict[int, Source] = {}
        self.utterances: list[Utterance] = []
        self.labels: list[Remark] = []

    def add(self, passage: Passage) -> Outcome:
        source = passage.source(self.persona) if self.persona else None
        changes = {self._add(passage, source, digest, text) for digest, text in passage.sentences.items()}
        # Texts share short sentences by chance. That does not make one a new version of the other.
        is_revised = source and any(
            getattr(self.stored[digest].source, "identity", None) == source.identity
            for digest in self.stored.keys() & passage.sentences.keys()
        )
        change = min(changes, key=[Change.NEW, Change.CHANGED, Change.KEPT, Change.UNCHANGED].index)
        change = Change.CHANGED if change is Change.NEW and is_revised else change
        record = passage.record
        return Outcome(change, record.file, record.line, record.title or record.text[:60])

    def _add(self, passage: Passage, source: Source | None, digest: int, text: str) -> Change:
        if stored := self.stored.get(digest):
            return (
                Change.KEPT if stored.excluded or stored.digest != digest else self._relabel(stored, passage)
            )
        if digest in self.deleted and not self.overwrite:
            return Change.KEPT
        if digest in self.seen:
            return Change.UNCHANGED
        self.seen.add(digest)
        source = source and self.sources.setdefault(source.identity, source)
        utterance = Utterance(
            cast=self.cast, persona=self.persona, source=source, text=text, digest=digest, imported=digest
        )
        self.utterances.append(utterance)
        for label in passage.labels(text).values():
            label.utterance = utterance
            self.labels.append(label)
        return Change.NEW

    def _relabel(self, utterance: Utterance, passage: Passage) -> Change:
        change = Change.UNCHANGED
        for key, label in passage.labels(utterance.text).items():
            old = self.remarks.get((utterance.pk, key))
            if old and old.decided_at and not self.overwrite:
                change = Change.KEPT if change is Change.UNCHANGED else change
            elif not old or (old.status, old.opinion_type) != (label.status, label.opinion_type):
                label.pk, label.utterance = old.pk if old else None, utterance
                self.remarks[utterance.pk, key] = label
                self.labels.append(label)
                change = Change.CHANGED
        return change

    def save(self) -> None:
        known = Source.objects.filter(persona=self.persona and self.persona.pk, identity__in=self.sources)
        for identity, key in known.values_list("identity", "pk"):
            self.sources.pop(identity).pk = key
        Source.objects.bulk_create(self.sources.values())
        Utterance.objects.bulk_create(self.utterances)
        if self.labels:
            old = [label.utterance for label in self.labels if label.utterance.imported in self.stored]
            replaced = ["status", "opinion_type", "is_imported", "decided_at"]
            Remark.objects.bulk_create(
                self.labels, update_conflicts=True, unique_fields=["pk"], update_fields=replaced
            )
            Analysis.objects.filter(utterance__in=old).delete()
            self.cast.touch()
