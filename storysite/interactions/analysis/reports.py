"""Keeping dashboards' figures fresh, so that opening one reads a single row."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from storysite.interactions.analysis.history import histories
from storysite.interactions.analysis.summary import summarise
from storysite.interactions.models import Experiment, Impression, Report, Traffic
from storysite.jobs.models import Subject

OVERVIEW = timedelta(days=90)
SHORTEST_REST = timedelta(minutes=1)
REST_PER_WORK = 50  # So a report takes 2% of a worker's time, however large the log.
RETRY_AFTER = timedelta(hours=1)


def open_overviews() -> None:
    """Give each corpus and cast its dashboard."""
    overviews = Report.objects.filter(experiment=None, simulated=False)
    lacking = Subject.objects.exclude(key__in=overviews.values("subject")).values_list("key", flat=True)
    Report.objects.bulk_create([Report(subject=key) for key in lacking], ignore_conflicts=True)


def open_simulated(subject_key: str) -> list[Report]:
    """The dashboards that simulated visitors to a subject appear on."""
    running = Experiment.objects.running().filter(subject=subject_key)
    return [
        Report.objects.get_or_create(subject=subject_key, experiment=experiment, simulated=True)[0]
        for experiment in (None, *running)
    ]


def refresh_due() -> None:
    open_overviews()
    for report in Report.objects.filter(due_at__lte=timezone.now()).defer("figures"):
        unclaimed = Report.objects.filter(pk=report.pk, due_at=report.due_at)
        if unclaimed.update(due_at=timezone.now() + RETRY_AFTER):
            refresh(report)


def refresh(report: Report) -> None:
    began = report.computed_at = timezone.now()
    lists = _lists(report)
    shown = lists.filter(traffic=Traffic.SIMULATED if report.simulated else Traffic.HUMAN)
    figures = summarise(histories(shown), list(report.experiment.arms.all()) if report.experiment else ())
    figures["unknown"] = shown.filter(visitor=None).count()
    figures["flagged"] = 0 if report.simulated else lists.filter(traffic__in=Traffic.flagged()).count()
    ended = timezone.now()
    due_at = None if report.is_final else ended + max(SHORTEST_REST, REST_PER_WORK * (ended - began))
    Report.objects.filter(pk=report.pk).update(figures=figures, computed_at=began, due_at=due_at)


def hurry(reports: QuerySet[Report]) -> None:
    """Have the worker take these next, unless their figures are final."""
    reports.exclude(due_at=None).update(due_at=timezone.now())


def _lists(report: Report) -> QuerySet[Impression]:
    if report.experiment:
        return Impression.objects.filter(arm__in=report.experiment.arms.all())
    return Impression.objects.filter(subject=report.subject, created_at__gte=timezone.now() - OVERVIEW)
