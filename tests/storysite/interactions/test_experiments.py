from collections import Counter
from dataclasses import replace
from uuid import UUID

import pytest
from django.core.exceptions import ValidationError

from corpora.models import Corpus
from stories.models import Recommender
from storysite.interactions import privacy
from storysite.interactions.assignment import assign, draw
from storysite.interactions.models import Arm, Experiment, Impression
from storysite.jobs.models import Subject

EXPERIMENTS = "/admin/interactions/experiment/"


@pytest.fixture
def create(client, researcher):
    """Begin an experiment in admin, and give the address of its page."""
    client.force_login(researcher)

    def create(subject):
        Subject.objects.get_or_create(key=subject)
        return client.post(f"{EXPERIMENTS}add/", {"name": "Study", "subject": subject})["Location"]

    return create


def form(*arms, **more):
    fields = {"name": "Study", "arms-TOTAL_FORMS": len(arms), "arms-INITIAL_FORMS": 0, **more}
    for number, arm in enumerate(arms):
        arm = {"name": f"arm {number}", "weight": 1, "list_length": 6, "exploration": 0.05, **arm}
        fields |= {f"arms-{number}-{name}": value for name, value in arm.items()}
    return fields


def test_assignment_is_weighted_and_unrelated_between_experiments():
    def arms(experiment_id):
        return [Arm(experiment_id=experiment_id, name=name, weight=w) for name, w in [("a", 3), ("b", 1)]]

    first, second = arms(1), arms(2)
    pairs = Counter(draw(first, UUID(int=n)).name + draw(second, UUID(int=n)).name for n in range(16_000))

    assert pairs == pytest.approx({"aa": 9000, "ab": 3000, "ba": 3000, "bb": 1000}, abs=180)


def test_a_visitor_keeps_their_arm_while_the_experiment_runs(draft, new_visitor):
    visitors = [new_visitor() for _ in range(60)]
    draft.arms.update(settings={"list_length": 3})

    def arms():
        return [assign("corpus:kyoto", visitor) for visitor in visitors]

    assert set(arms()) == {None}
    draft.launch()
    assert arms() == arms()
    assert set(arms()) == set(draft.arms.all())
    assert arms()[0].settings == {"list_length": 3}
    assert assign("corpus:nara", visitors[0]) is None
    draft.stop()
    assert set(arms()) == {None}


def test_strangers_and_those_who_opted_out_join_no_arm(experiment, new_visitor, visitor):
    privacy.choose(visitor.id, opted_out=True)

    stranger = new_visitor(returning=False, keeps_cookies=False)

    for caller in (visitor, stranger, new_visitor(privacy_control=True)):
        assert assign("corpus:kyoto", caller) is None


def test_a_newcomers_first_page_is_already_in_their_arm(experiment, visitor):
    newcomer = replace(visitor, returning=False)

    assert assign("corpus:kyoto", newcomer) == assign("corpus:kyoto", visitor) is not None


def test_a_page_reached_unprompted_counts_for_the_visitors_arm(experiment, show, visitor):
    show("a", kind=Impression.Kind.DIRECT)

    assert Impression.objects.get().arm == assign("corpus:kyoto", visitor) is not None


def test_one_experiment_runs_at_a_time(experiment):
    rival = Experiment.objects.create(subject=experiment.subject, name="Rival")
    with pytest.raises(ValidationError, match="two arms"):
        rival.launch()
    for name in "ab":
        rival.arms.create(name=name, method="paper")

    with pytest.raises(ValidationError, match="Another experiment"):
        rival.launch()
    experiment.stop()
    rival.launch()
    experiment.launch()

    assert list(Experiment.objects.running()) == [rival]


def test_a_researcher_launches_locks_and_stops(client, create):
    Recommender.objects.create(corpus=Corpus.objects.create(slug="kyoto"), list_length=17)
    page = create("corpus:kyoto")
    assert 'name="arms-0-list_length" value="17"' in client.get(page).text

    client.post(page, form({"method": "paper", "exploration": 0.3}, {"method": "none"}, _launch=1))

    experiment = Experiment.objects.running().get()
    arms = list(experiment.arms.values())
    assert arms[0]["settings"] == {"list_length": 6, "exploration": 0.3, "drift": None}
    assert "exploration = 0.3" in client.get(page).text

    edits = [{"id": arm["id"], "method": "random", "weight": 9, "DELETE": "on"} for arm in arms]
    client.post(page, form(*edits, {"method": "random"}, name="New", _stop=1) | {"arms-INITIAL_FORMS": 2})

    experiment.refresh_from_db()
    assert (experiment.name, list(experiment.arms.values())) == ("Study", arms)
    assert experiment.stopped_at
    assert client.post(page.replace("change", "delete"), {"post": "yes"}).status_code == 403


def test_a_drafts_arms_show_their_own_settings_and_can_be_changed(client, create):
    page = create("corpus:kyoto")
    client.post(page, form({"method": "paper", "list_length": 9}))
    assert 'name="arms-0-list_length" value="9"' in client.get(page).text

    client.post(page, form({"id": Arm.objects.get().pk, "method": "paper"}) | {"arms-INITIAL_FORMS": 1})

    assert Arm.objects.get().settings["list_length"] == 6


@pytest.mark.parametrize(
    ("subject", "arm"),
    [
        ("corpus:kyoto", {"method": "magic"}),
        ("corpus:kyoto", {"method": "paper", "exploration": 1.5}),
        ("corpus:kyoto", {"method": "paper", "list_length": 0}),
        ("corpus:kyoto", {"method": "paper", "weight": 0}),
        ("corpus:kyoto", {"method": "paper", "name": "arm 0"}),
        ("cast:town", {"method": "none"}),
    ],
    ids=str,
)
def test_a_wrong_arm_is_refused(client, create, subject, arm):
    response = client.post(create(subject), form({"method": "default"}, arm, _launch=1))

    assert "errorlist" in response.text
    assert not Arm.objects.exists()
    assert not Experiment.objects.running().exists()


def test_a_cast_compares_persona_models(client, create):
    client.post(create("cast:town"), form({"method": "default"}, {"method": "paper"}, _launch=1))

    arms = Experiment.objects.running().get().arms.values_list("method", "settings")
    assert list(arms) == [("default", {}), ("paper", {})]
