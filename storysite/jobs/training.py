"""Training stale subjects, and switching their live models.

`settings.STORYSITE_TRAINERS` names a function for each kind of subject. It is called as
`trainer(subject, previous, progress)`, where `previous` is the live model's bundle or None, reads
public content only, and returns a `Trained`.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.module_loading import import_string

from storysite.jobs import bundles, live, runner
from storysite.jobs.bundles import Bundle, DamagedBundle
from storysite.jobs.models import Job, ModelVersion, Subject, SubjectQuerySet

SETTLE = timedelta(seconds=3)
LONGEST_WAIT = timedelta(minutes=5)
PAUSE_AFTER_FAILURE = timedelta(minutes=15)
KEPT_VERSIONS = 5


@dataclass(frozen=True)
class Trained:
    bundle: Bundle
    load: Callable[[Bundle], object]  # How serving loads it; tried before it goes live.
    report: dict[str, Any] = field(default_factory=dict)


def due() -> SubjectQuerySet:
    """Stale subjects whose edits have settled, or have gone on for too long."""
    now = timezone.now()
    just_failed = Job.objects.trainings().filter(
        subject=OuterRef("pk"),
        state=Job.State.FAILED,
        started_at__gt=OuterRef("changed_at"),
        finished_at__gt=now - PAUSE_AFTER_FAILURE,
    )
    settled = Q(changed_at__lte=now - SETTLE) | Q(stale_since__lte=now - LONGEST_WAIT)
    return Subject.objects.stale().filter(settled, ~Exists(just_failed))


def open_training(subject_key: str) -> Job:
    """The subject's one open training."""
    job, _created = Job.objects.open().get_or_create(
        subject_id=subject_key, kind=Job.TRAINING, defaults={"handler": f"{__name__}.train"}
    )
    return job


def retrain(subject_key: str) -> Job:
    """What an editor's Retrain does. The next sweep hands the job to a worker."""
    Subject.objects.filter(key=subject_key).touch()
    return open_training(subject_key)


@transaction.atomic
def roll_back(version: ModelVersion) -> None:
    """Serve `version` until the next edit or Retrain."""
    Job.objects.trainings().filter(subject=version.subject_id).cancel()
    Subject.objects.filter(key=version.subject_id).update(live=version, stale_since=None, rolled_back=True)


def train(claim: runner.Claim) -> None:
    subject = Subject.objects.select_related("live").get(key=claim.job.subject_id)
    version = ModelVersion(subject=subject, revision=subject.revision)
    trainer = import_string(settings.STORYSITE_TRAINERS[subject.kind])
    trained: Trained = trainer(subject, _previous(subject), claim.progress)
    version.report = trained.report
    try:
        bundles.write(trained.bundle, version.path)
        trained.load(bundles.read(version.path))
    except Exception:
        shutil.rmtree(version.path, ignore_errors=True)
        raise
    with claim.held():
        _publish(version)
    _drop_old_versions(subject)


def _previous(subject: Subject) -> Bundle | None:
    if subject.live is None:
        return None
    try:
        return bundles.read(subject.live.path)
    except DamagedBundle:
        live.retire(subject.live)
        return None


def _publish(version: ModelVersion) -> None:
    """A subject has one open training and we hold it, so nothing newer can be live."""
    subject = Subject.objects.select_for_update().get(key=version.subject_id)
    version.save()
    subject.live = version
    subject.stale_since = None if subject.revision == version.revision else version.created_at
    subject.save(update_fields=["live", "stale_since"])


def _drop_old_versions(subject: Subject) -> None:
    # A process that still maps their files goes on reading them.
    for version in subject.versions.all()[KEPT_VERSIONS:]:
        version.delete()
        shutil.rmtree(version.path, ignore_errors=True)
