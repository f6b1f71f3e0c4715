"""Keeping a cast's remarks in step with its texts and with the bundled weights."""

from collections import defaultdict

from django.db import transaction

from personas.engine import remarks
from personas.engine.analysis import WEIGHTS_VERSION
from personas.models import Analysis, Cast, Remark, Utterance
from storysite.jobs.runner import Progress

BATCH = 500
VERSION = f"{WEIGHTS_VERSION}.{remarks.VERSION}"


def analyse_cast(cast: Cast, progress: Progress) -> None:
    """Analyse what is new or reworded. Hidden personas too, so that they can be reviewed first."""
    keys = list(cast.utterances.unanalysed(VERSION).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(keys), BATCH):
        progress("analysing", start, len(keys))
        _analyse(keys[start : start + BATCH])


def _analyse(keys: list[int]) -> None:
    utterances = Utterance.objects.filter(pk__in=keys)
    rows = list(utterances.values_list("pk", "digest", "text"))
    before = _remarks(keys)
    named = [[old.topic for old in before[key] if old.status != Remark.Status.FOUND] for key, _, _ in rows]
    readings = remarks.read([text for _, _, text in rows], named)
    with transaction.atomic():
        # What was reworded or deleted meanwhile is left to the training that this has asked for.
        unchanged = set(utterances.select_for_update().values_list("pk", "digest"))
        stored = _remarks(keys)
        analyses, kept = [], []
        for (key, digest, _), reading in zip(rows, readings, strict=True):
            if (key, digest) in unchanged:
                features = {"paths": reading.paths, "phrasing": reading.phrasing}
                analyses.append(Analysis(utterance_id=key, digest=digest, version=VERSION, **features))
                kept += _merged(key, stored[key], reading.remarks)
        gone = {old.pk for olds in stored.values() for old in olds} - {remark.pk for remark in kept}
        Remark.objects.filter(pk__in=gone, status=Remark.Status.FOUND).delete()
        guessed = [name for name in remarks.Found._fields if name != "topic"]
        Remark.objects.bulk_create(kept, update_conflicts=True, unique_fields=["pk"], update_fields=guessed)
        Analysis.objects.bulk_create(
            analyses,
            update_conflicts=True,
            unique_fields=["utterance"],
            update_fields=["digest", "version", "paths", "phrasing"],
        )


def _remarks(utterances: list[int]) -> dict[int, list[Remark]]:
    found = defaultdict(list)
    for remark in Remark.objects.filter(utterance__in=utterances).only("utterance", "topic", "status"):
        found[remark.utterance_id].append(remark)
    return found


def _merged(utterance: int, stored: list[Remark], found: list[remarks.Found]) -> list[Remark]:
    """A remark keeps its id, by which the live model knows it. Imported topics are the only topics."""
    ids = {remarks.key_of(old.topic): old.pk for old in stored}
    if any(old.status in (Remark.Status.NAMED, Remark.Status.LABELLED) for old in stored):
        given = {remarks.key_of(old.topic) for old in stored if old.status != Remark.Status.FOUND}
        found = [new for new in found if new.key in given]
    return [Remark(pk=ids.get(new.key), utterance_id=utterance, **new._asdict()) for new in found]
