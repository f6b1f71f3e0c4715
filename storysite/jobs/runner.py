"""Running jobs under a lease.

A worker claims a job with a conditional UPDATE and renews its lease while it works. So a task that is
delivered twice runs once, and a killed worker's job is taken up again.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string
from kombu.exceptions import KombuError

from storysite.celery import app
from storysite.jobs.models import Heartbeat, Job, JobQuerySet

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
RENEW_SECONDS = 2
MAX_ATTEMPTS = 3

Progress = Callable[[str, int, int], None]  # Stage, done, total.


class JobError(Exception):
    """A failure whose message is all that an editor needs."""


class ClaimLost(Exception):
    """The job was cancelled, or another worker took it over."""


class Claim:
    """A worker's hold on a job. A handler is called as `handler(claim, **arguments)`."""

    def __init__(self, job: Job, observer: Progress | None = None) -> None:
        self.job = job
        self._observer = observer

    def progress(self, stage: str, done: int, total: int) -> None:
        """Cheap enough to call for every record: it is stored with the next renewal."""
        self.job.stage, self.job.done, self.job.total = stage, done, total
        if self._observer:
            self._observer(stage, done, total)

    @contextmanager
    def held(self) -> Iterator[None]:
        """A transaction that happens only while the job is still ours."""
        with transaction.atomic():
            if not self._renew():
                raise ClaimLost
            yield

    def _row(self) -> JobQuerySet:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    def _renew(self, **changes: Any) -> bool:
        job = self.job
        progress = {"stage": job.stage[:100], "done": job.done, "total": job.total}
        return bool(self._row().update(lease_until=timezone.now() + LEASE, **progress, **changes))

    def _finish(self, state: Job.State, error: str = "") -> None:
        storable = error.replace("\0", "").encode(errors="replace").decode()
        self._renew(state=state, error=storable, finished_at=timezone.now())

    @contextmanager
    def _kept_alive(self) -> Iterator[None]:
        finished = threading.Event()

        def renew_until_finished() -> None:
            while not finished.wait(RENEW_SECONDS):
                try:
                    self._renew()
                    if not self._observer:  # A job that someone watches runs in their terminal.
                        Heartbeat.beat(Heartbeat.WORKER)
                except DatabaseError:
                    connection.close()
            connection.close()

        threading.Thread(target=renew_until_finished, daemon=True).start()
        try:
            yield
        finally:
            finished.set()


def enqueue(kind: str, subject_key: str, handler: str, /, **arguments: Any) -> Job:
    """Open a job that calls the function named `handler`, which must be safe to run again."""
    job = Job.objects.create(kind=kind, subject_id=subject_key, handler=handler, arguments=arguments)
    transaction.on_commit(partial(dispatch, job.pk))
    return job


def dispatch(job_id: int) -> None:
    try:
        app.send_task("storysite.jobs.tasks.run_job", [job_id])
    except KombuError as error:
        logger.warning("Job %s waits for the next sweep, as the broker is down: %s", job_id, error)


def run(job_id: int, observer: Progress | None = None) -> None:
    """Do the job, unless another worker has it or it is over."""
    claim = _claim(job_id, observer)
    if claim is None:
        return
    job = claim.job
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise JobError(f"Its worker died or lost the database {MAX_ATTEMPTS} times. Is memory short?")
        with claim._kept_alive():
            import_string(job.handler)(claim, **job.arguments)
    except ClaimLost:
        logger.info("%s was cancelled or taken over", job)
    except (KeyboardInterrupt, SystemExit):
        claim._renew(state=Job.State.QUEUED)
        raise
    except JobError as error:
        logger.warning("%s failed: %s", job, error)
        claim._finish(Job.State.FAILED, str(error))
    except Exception as error:
        logger.exception("%s failed", job)
        if isinstance(error, OperationalError | InterfaceError) and not connection.is_usable():
            connection.close()  # The lease runs out, and the job is taken up again.
        else:
            claim._finish(Job.State.FAILED, f"{type(error).__name__}: {error}")
    else:
        claim._finish(Job.State.DONE)
        if not observer:
            logger.info("%s took %s", job, job.duration)


@transaction.atomic
def _claim(job_id: int, observer: Progress | None) -> Claim | None:
    now = timezone.now()
    job = Job.objects.filter(pk=job_id)
    won = job.claimable().update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, started_at=now, lease_until=now + LEASE
    )
    return Claim(job.get(), observer) if won else None
