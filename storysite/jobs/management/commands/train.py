import time
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from storysite.commands import SiteCommand
from storysite.jobs import runner, training
from storysite.jobs.models import Job, Subject
from storysite.progress import progress_bar


class Command(SiteCommand):
    help = "Retrain every corpus and cast whose model is stale, in the foreground."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--all", action="store_true", help="also those whose model is current")

    def handle(self, **options: Any) -> None:
        if options["all"]:
            Subject.objects.touch()
        subjects = list(Subject.objects.stale().order_by("key"))
        if not subjects:
            self.stdout.write("Every model is current.")
        failures = []
        for subject in subjects:
            job = self.bring_up_to_date(subject)
            if job.state == Job.State.FAILED:
                failures.append(f"{subject}: {job.error}")
            else:
                seconds = job.duration.total_seconds() if job.duration else 0
                self.stdout.write(f"{subject}: {job.state} in {seconds:.1f} s")
        if failures:
            raise CommandError("\n".join(failures))

    def bring_up_to_date(self, subject: Subject) -> Job:
        """A worker may be training it already, perhaps from before the last edit."""
        while True:
            job = training.open_training(subject.key)
            with progress_bar(subject.key) as progress:
                runner.run(job.pk, progress)
                while Job.objects.open().filter(pk=job.pk).exists():
                    time.sleep(0.5)
                    runner.run(job.pk, progress)
            job.refresh_from_db()
            if job.state != Job.State.DONE or subject.versions.filter(revision__gte=subject.revision):
                return job
