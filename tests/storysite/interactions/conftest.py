from uuid import uuid4

import pytest

from storysite.interactions.callers import Caller
from storysite.interactions.models import Experiment, Impression, Shown
from storysite.interactions.recording import record_impression
from storysite.jobs.models import Subject
from tests import roles


@pytest.fixture
def new_visitor():
    return lambda **traits: Caller(uuid4(), **{"returning": True, **traits})


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()


@pytest.fixture
def show(db, visitor):
    """Log a list of the given ids, and give its impression's id."""

    def show(*ids, to=visitor, subject="corpus:kyoto", kind=Impression.Kind.NEXT, **details):
        items = [Shown(item, position, -0.5, 0.25) for position, item in enumerate(ids, 1)]
        return record_impression(to, subject, kind, items, **{"method": "default", **details})

    return show


@pytest.fixture
def draft(db):
    Subject.objects.get_or_create(key="corpus:kyoto")
    experiment = Experiment.objects.create(subject="corpus:kyoto", name="Kalman or nothing")
    experiment.arms.create(name="control", method="default", weight=3)
    experiment.arms.create(name="nothing", method="none", weight=1)
    return experiment


@pytest.fixture
def experiment(draft):
    draft.launch()
    return draft


@pytest.fixture
def researcher(db):
    return roles.researcher()


@pytest.fixture
def editor(db):
    return roles.editor_of()
