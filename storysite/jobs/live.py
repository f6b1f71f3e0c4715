"""The model that serves a subject now."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import transaction

from storysite.jobs import bundles
from storysite.jobs.bundles import Bundle, DamagedBundle
from storysite.jobs.models import ModelVersion, Subject

logger = logging.getLogger(__name__)

Model = TypeVar("Model")


@dataclass(frozen=True)
class Live(Generic[Model]):
    model: Model
    version: int
    folder: UUID


_loaded: dict[str, Live[Any]] = {}


def live_model(subject: Subject, load: Callable[[Bundle], Model]) -> Live[Model] | None:
    """The subject's live model, loaded once per process; None until there is one.

    It costs no query when the subject was fetched with `select_related("live")`.
    """
    version = subject.live
    while version:
        known = _loaded.get(subject.key)
        if known and known.folder == version.folder:
            return known
        try:
            _loaded[subject.key] = live = Live(load(bundles.read(version.path)), version.pk, version.folder)
        except (DamagedBundle, KeyError) as error:  # A part is missing if another release wrote it.
            logger.error("%s cannot be loaded and will be trained again: %r", version, error)
            version = retire(version)
        else:
            return live
    return None


@transaction.atomic
def retire(damaged: ModelVersion) -> ModelVersion | None:
    """Put the newest sound version in a damaged one's place, and ask for a new one."""
    versions = ModelVersion.objects.filter(subject=damaged.subject_id)
    versions.filter(pk=damaged.pk).update(damaged=True)
    stand_in = versions.filter(damaged=False).first()
    subject = Subject.objects.filter(live=damaged)
    subject.touch()
    subject.update(live=stand_in)
    return stand_in
