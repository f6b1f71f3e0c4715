import shutil
import time
from datetime import timedelta
from typing import Any

from celery import shared_task
from celery.signals import after_task_publish
from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from storysite.jobs import runner, training
from storysite.jobs.models import Heartbeat, Job, ModelVersion

KEEP_JOBS = timedelta(days=30)
LONGEST_WRITE_SECONDS = 3600


@shared_task
def run_job(job_id: int) -> None:
    runner.run(job_id)


@shared_task
def sweep() -> None:
    """Open the trainings that are due, and send out every job that no worker holds."""
    Heartbeat.beat(Heartbeat.WORKER)
    for key in training.due().values_list("key", flat=True):
        training.open_training(key)
    for job_id in Job.objects.claimable().order_by("pk").values_list("pk", flat=True):
        runner.dispatch(job_id)


@after_task_publish.connect(sender=sweep.name)
def note_that_the_scheduler_lives(**_details: Any) -> None:
    close_old_connections()
    Heartbeat.beat(Heartbeat.SCHEDULER)


@shared_task
def prune() -> None:
    """Remove old trainings' rows, and model files that a killed worker or a deleted subject left."""
    Job.objects.trainings().filter(finished_at__lt=timezone.now() - KEEP_JOBS).delete()
    known = {folder.hex for folder in ModelVersion.objects.values_list("folder", flat=True)}
    for path in settings.STORYSITE_MODELS.glob("[0-9a-f]" * 32):
        if path.name not in known and time.time() - path.stat().st_mtime > LONGEST_WRITE_SECONDS:
            shutil.rmtree(path, ignore_errors=True)
