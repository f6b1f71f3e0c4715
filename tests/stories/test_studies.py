"""Replay and simulated visitors, through the code that serves real ones."""

import io
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command

from corpora.models import Corpus, Document
from stories.models import Recommender
from stories.paths import training_paths
from stories.pool import rank
from stories.reading import Reading
from stories.recommend import next_pages
from stories.replay import replay, within_pool
from stories.shelf import Shelf
from storysite.interactions import tasks
from storysite.interactions.analysis.replays import replay_pending
from storysite.interactions.callers import Caller
from storysite.interactions.models import Experiment, Impression, Reaction, Replay, Report
from storysite.interactions.recording import record_reaction
from storysite.jobs.models import ModelVersion

WORDS = ["tea", "bowl", "clay", "kiln", "fire", "lava", "spring", "bath", "inn", "road", "shrine", "garden"]


@pytest.fixture
def corpus(db, train):
    corpus = Corpus.objects.create(slug="walk", name="Walk", language="en", is_public=True)
    for at, word in enumerate(WORDS):
        text = " ".join(WORDS[max(at - 2, 0) : at + 3])
        corpus.documents.create(external_id=word, title=word, text=text, category=str(at // 4))
    Recommender.objects.create(corpus=corpus, list_length=2, exploration=0.5)
    return train(corpus)


def page(word):
    return Document.objects.get(external_id=word)


def serve(*chain):
    listed = next_pages(Shelf.public("walk"), Reading(chain), Caller(uuid4(), returning=True))
    return Impression.objects.get(id=listed.impression)


def test_a_method_lists_its_best_of_the_pool_after_the_pins():
    pool = ["pin", "a", "b", "c", "d"]

    listed = within_pool(["far", "c", "pin", "b"], pool, pins=1, length=4, share=0.2)

    assert listed.items == ["pin", "c", "b", "a"]
    assert listed.propensities == pytest.approx([1, 0.05, 0.85, 0.05])
    assert listed.within_reach == 3


def test_replaying_the_logging_method_gives_its_unshuffled_list(corpus):
    impression = serve(page("tea"), page("clay"))

    [(_, others)] = replay(corpus.subject.live, [impression])

    assert others["default"].items == impression.context["pool"][:2]
    assert others["default"].propensities == pytest.approx([0.5 + 0.5 / 6] * 2)


def test_a_list_is_never_replayed_with_a_model_that_learned_from_it(corpus, train):
    def counts_first():
        return rank(Shelf.public("walk"), Reading([page("clay")]), "counts", 1)[0].document.external_id

    Recommender.objects.update(list_length=8, exploration=1)
    untaught, lists = counts_first(), [serve(page("clay")) for _ in range(30)]
    favourite = next(shown.item for shown in lists[0].shown if shown.item != untaught)
    for each in lists:
        if favourite in (shown.item for shown in each.shown):
            record_reaction(each.id, favourite, "click")
    train(corpus)
    assert counts_first() == favourite

    replay_pending(seconds=600)

    for each in lists:
        assert (1 in each.replay.agreements["counts"][0]) == (each.shown[0].item == untaught)


def test_lists_that_cannot_be_replayed_are_counted_and_not_used(corpus, train):
    serve(page("tea"))
    ModelVersion.objects.filter(pk=corpus.subject.live_id).delete()
    train(corpus)
    serve(page("tea"))
    serve(page("tea"), "my own words about clay")
    serve(page("road"))
    Document.objects.filter(external_id="road").delete()
    Recommender.objects.update(exploration=0)
    serve(page("tea"))

    tasks.replay_lists()
    tasks.refresh_reports()

    lists = Report.objects.get().figures["other_methods"]["lists"]
    assert lists == {"passed_over": 1, "replayed": 1, "not_replayable": 2, "unexplored": 1}


def test_simulated_visitors_fill_their_own_dashboard_and_nothing_else(corpus, admin_client):
    experiment = Experiment.objects.create(subject=corpus.subject_id, name="Rehearsal")
    for method in ("default", "none"):
        experiment.arms.create(name=method, method=method)
    experiment.launch()

    call_command("simulate_visitors", "walk", "--visitors", 40, stdout=(out := io.StringIO()))
    tasks.refresh_reports()

    assert set(Impression.objects.values_list("traffic", flat=True)) == {"simulated"}
    assert Reaction.objects.filter(kind="click").exists()
    assert Replay.objects.exists()
    assert training_paths(corpus, dict(Document.objects.values_list("external_id", "pk"))) == []
    assert {(r.simulated, r.figures["visitors"]) for r in Report.objects.all()} == {(True, 40), (False, 0)}
    assert "These visitors are simulated" in admin_client.get(out.getvalue().split()[-1]).text


def test_simulating_needs_a_trained_corpus(db):
    Corpus.objects.create(slug="new")

    for slug, message in [("typo", "no corpus typo"), ("new", "Run `train` first")]:
        with pytest.raises(CommandError, match=message):
            call_command("simulate_visitors", slug)
