"""The pages that are in no other page's list. It takes a ranking for every page, so the worker finds them."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from stories import engine
from stories.engine import Query, StoryModel
from stories.models import Recommender
from stories.shelf import Shelf
from storysite.jobs import bundles, runner
from storysite.jobs.models import Job, ModelVersion

KIND = "coverage"
RANKED_IN_A_REQUEST = 500


@dataclass(frozen=True)
class Survey:
    """All that the answer depends on. It is kept among its model's files, and is pruned with them."""

    version: int
    method: str
    length: int
    drift: float | None

    def unoffered(self, model: StoryModel) -> np.ndarray:
        queries = (Query([key], drift=self.drift) for key in model.keys.tolist())
        offered = {
            page.key
            for query in queries
            for page in engine.next_pages(model, self.method, query, self.length)
        }
        return np.setdiff1d(model.keys, list(offered))

    def path_in(self, version: ModelVersion) -> Path:
        return version.path / f"unoffered-{self.method}-{self.length}-{self.drift}.npy"


def unoffered(shelf: Shelf) -> list[int] | None:
    """Keys that no visitor is offered at the page where they start. None while the worker is at it."""
    model, settings, subject = shelf.model, shelf.recommender, shelf.corpus.subject
    if not (model and shelf.version) or settings.method == Recommender.Method.RANDOM:
        return []
    survey = Survey(shelf.version, settings.method, settings.list_length, settings.drift)
    if model.size <= RANKED_IN_A_REQUEST:
        return survey.unoffered(model).tolist()
    if (path := survey.path_in(subject.versions.get(pk=survey.version))).exists():
        return np.load(path).tolist()
    earlier = Job.objects.filter(subject=subject, kind=KIND)
    if not earlier.open().exists():
        earlier.delete()
        runner.enqueue(KIND, subject.key, f"{__name__}.store", **asdict(survey))
    return None


def store(claim: runner.Claim, **arguments: Any) -> None:
    survey = Survey(**arguments)
    if version := ModelVersion.objects.filter(pk=survey.version).first():  # It may have been pruned since.
        draft = version.path / f"{uuid4().hex}.npy"
        np.save(draft, survey.unoffered(StoryModel.from_bundle(bundles.read(version.path))))
        draft.replace(survey.path_in(version))
