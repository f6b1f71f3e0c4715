"""The life of an upload: preview, confirm, import and refresh, each but the confirming as a job."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from corpora.models import Upload
from corpora.outcomes import Change, Outcome
from corpora.readers.columns import Columns
from corpora.readers.files import read_source
from corpora.readers.refusals import Refusal, Unreadable
from corpora.readers.source import Entries, Entry, Markup, Source
from storysite.jobs import runner
from storysite.jobs.models import Job

KEEP_FILES = timedelta(days=7)
LISTED_RECORDS = 100  # Of each kind of change.
LISTED_CAUSES = 5000


@transaction.atomic
def start(upload: Upload) -> None:
    """Open the job that previews `upload`, or imports it once confirmed. An earlier job is cancelled."""
    cancel(upload)
    kind = "import" if upload.confirmed_at else "preview"
    arguments = {"model": upload._meta.label, "pk": upload.pk}
    upload.job = runner.enqueue(kind, upload.subject_key, f"{__name__}.{work.__name__}", **arguments)
    upload.save()


def restart(upload: Upload) -> None:
    """Like `start`, but a site is fetched afresh."""
    if upload.address:
        upload.file = ""
    start(upload)


@transaction.atomic
def confirm(upload: Upload, *, make_public: bool) -> None:
    upload.confirmed_at = timezone.now()
    if make_public:
        upload.target.is_public = True
        upload.target.save(update_fields=["is_public"])
    start(upload)


def cancel(upload: Upload) -> None:
    if upload.job_id:
        Job.objects.filter(pk=upload.job_id).cancel()


def work(claim: runner.Claim, model: str, pk: int) -> None:
    row = apps.get_model(model).objects.filter(pk=pk, job=claim.job)
    upload: Upload | None = row.first()
    if upload is None:
        return
    columns = Columns(upload.columns)
    is_preview = not upload.confirmed_at
    with _entries(claim, upload, columns) as entries:
        outcomes = upload.store(entries, dry_run=is_preview, atomic=claim.held)
        report = _report(claim, outcomes, expected=upload.report.get("total", 0))
    with claim.held():
        row.update(report=report | {"columns": list(columns.seen.items())})
        if not is_preview:  # An archive may hold private things that were not imported.
            row.update(file="", overwrite=False)
            transaction.on_commit(lambda: upload.file.delete(save=False))


def tend() -> None:
    """Start the refreshes that are due, and remove files that nobody confirmed or whose upload is gone."""
    for model in apps.get_models():
        if issubclass(model, Upload):
            uploads = model._default_manager.defer("report")
            with transaction.atomic():
                for upload in uploads.select_for_update().filter(refresh_hours__gt=0):
                    if upload.is_due:
                        restart(upload)
            with_file = uploads.exclude(file="")
            with_file.filter(job__finished_at__lt=timezone.now() - KEEP_FILES).update(file="")
            _remove_orphans(str(model._meta.model_name), set(with_file.values_list("file", flat=True)))


def _remove_orphans(folder: str, wanted: set[str]) -> None:
    names = default_storage.listdir(folder)[1] if default_storage.exists(folder) else []
    for path in {f"{folder}/{name}" for name in names} - wanted:
        if timezone.now() - default_storage.get_modified_time(path) > timedelta(hours=1):
            default_storage.delete(path)


@contextmanager
def _entries(claim: runner.Claim, upload: Upload, columns: Columns) -> Iterator[Entries]:
    if upload.address and not upload.file:
        _keep_site(claim, upload, columns)
    if not upload.file or not default_storage.exists(str(upload.file.name)):
        raise runner.JobError(gettext_noop("The file is no longer here. Upload it again."))
    with upload.file.open("rb") as stream:
        if upload.address:
            yield map(_thawed, stream)
        else:
            yield read_source(Source(upload.name, stream.file, columns))


def _keep_site(claim: runner.Claim, upload: Upload, columns: Columns) -> None:
    """A site is fetched once, so that what is imported is what was previewed."""
    from corpora.crawling import read_site

    with tempfile.TemporaryFile() as copy:
        for count, entry in enumerate(read_site(upload.address, columns), 1):
            copy.write(_frozen(entry))
            with claim.held():  # Ends the crawl when the editor stops it.
                claim.progress("fetching", count, 0)
        upload.file.save("site", File(copy), save=False)
    with claim.held():
        upload.save(update_fields=["file"])


def _frozen(entry: Entry | Refusal) -> bytes:
    data: list[Any]
    if isinstance(entry, Refusal):
        data = [entry.file, entry.line, entry.cause.template, entry.cause.values]
    else:
        data = [entry.file, entry.line, entry.fields, entry.markup.name, entry.is_whole_file]
    return json.dumps(data, default=str).encode() + b"\n"


def _thawed(line: bytes) -> Entry | Refusal:
    file, number, *rest = json.loads(line)
    if isinstance(rest[0], str):
        return Refusal(file, number, Unreadable(rest[0], **rest[1]))
    return Entry(file, number, rest[0], Markup[rest[1]], rest[2])


def _report(claim: runner.Claim, outcomes: Iterable[Outcome], expected: int) -> dict[str, Any]:
    """Counts of everything, the first records of each kind, and the causes, still untranslated."""
    counts: Counter[str] = Counter()
    rows: dict[str, list[dict[str, Any]]] = {change.value: [] for change in Change}
    drafts = 0
    for done, outcome in enumerate(outcomes, 1):
        claim.progress("records", done, expected if done <= expected else 0)
        counts[outcome.change.value] += 1
        drafts += outcome.is_draft
        if len(rows[outcome.change]) < (LISTED_CAUSES if outcome.cause else LISTED_RECORDS):
            cause = outcome.cause and [outcome.cause.template, outcome.cause.values]
            row = {"place": outcome.place, "title": outcome.title[:200], "is_draft": outcome.is_draft}
            rows[outcome.change].append(row | {"cause": cause})
    return {"total": counts.total(), "counts": counts, "drafts": drafts, "rows": rows}
