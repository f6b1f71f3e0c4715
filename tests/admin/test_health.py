from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from stories import coverage
from stories.models import ReadingPath, Recommender
from storysite.interactions.models import Impression, Shown
from storysite.jobs.models import Heartbeat, Job, Subject


@pytest.fixture
def health(editor, corpus):
    address = f"/admin/corpora/corpus/{corpus.pk}/health/"
    return lambda **posted: editor.post(address, posted, follow=True) if posted else editor.get(address)


def visit(corpus, *chain, minutes_ago=120, visitor=None, traffic="human", offered=()):
    visitor = visitor or uuid4()
    for step in range(len(chain)):
        Impression.objects.create(
            visitor=visitor,
            subject=corpus.subject_id,
            kind="next",
            traffic=traffic,
            chain=chain[: step + 1],
            items=[Shown(name, 1, 0) for name in offered],
            created_at=timezone.now() - timedelta(minutes=minutes_ago - step),
        )
    return visitor


def test_the_state_follows_edits_retraining_and_rollback(health, corpus, pages, run_jobs):
    assert "No model yet" in health().text
    health(retrain="")
    run_jobs()
    assert "Model is current" in health().text
    pages["tea"].delete()
    assert "Waiting to retrain" in health().text
    health(retrain="")
    run_jobs()
    _new, old = health().context["versions"]
    assert ("documents", ["4", "5"]) in health().context["figures"]
    assert "Rolled back" in health(version=old.pk).text
    assert Subject.objects.get().live == old


def test_versions_show_each_methods_hit_rate_once_there_are_readers(health, corpus, train):
    train(corpus)
    ReadingPath.objects.bulk_create(
        ReadingPath(corpus=corpus, visitor=n, digest=n, documents=["miso", "salt", "sake", "tea"])
        for n in range(250)
    )
    train(corpus)
    figures = dict(health().context["figures"])
    assert figures["visitors learned from"] == ["250", "0"]
    assert figures["Next page foreseen (counts)"] == ["100% (100%–100%)", ""]


def test_only_a_sound_version_of_this_corpus_can_be_rolled_back_to(health, corpus, train):
    live = train(corpus).subject.live
    damaged = corpus.subject.versions.create(revision=0, damaged=True)
    foreign = Subject.objects.create(key="corpus:other").versions.create(revision=0)
    for version in (damaged.pk, foreign.pk, "x"):
        assert "no longer kept" in health(version=version).text
    assert Subject.objects.get(key=corpus.subject_id).live == live


def test_a_failed_training_shows_its_error(health, run_jobs, settings):
    settings.STORYSITE_TRAINERS = {"corpus": "stories.train.missing"}
    health(retrain="")
    run_jobs()
    assert "Training failed" in health().text
    assert "ImportError" in health().text


def test_a_silent_worker_or_scheduler_is_shown(health):
    assert health().text.count("Not answering") == 2
    Heartbeat.beat(Heartbeat.WORKER)
    Heartbeat.objects.create(role=Heartbeat.SCHEDULER, at=timezone.now() - timedelta(minutes=5))
    assert (health().text.count("Alive"), health().text.count("Not answering")) == (1, 1)


def test_a_copy_is_a_near_duplicate_until_it_is_withdrawn(health, corpus, pages, train):
    copy = corpus.documents.create(external_id="copy", title="緑茶", text=pages["tea"].text)
    train(corpus)
    assert [pair[:2] for pair in health().context["twin_documents"]] == [(pages["tea"], copy)]
    corpus.documents.filter(pk=copy.pk).update(published=False)
    assert health().context["twins"].paginator.count == 0


@pytest.mark.parametrize("by_worker", [False, True])
def test_never_recommended_are_the_pages_in_no_visitors_list(
    health, corpus, pages, train, api, run_jobs, monkeypatch, by_worker
):
    Recommender.objects.create(corpus=train(corpus), list_length=1)
    if by_worker:
        monkeypatch.setattr(coverage, "RANKED_IN_A_REQUEST", 0)
        assert all(health().context["is_surveying"] for _twice in range(2))
        assert Job.objects.open().count() == 1
        run_jobs()
    lists = (
        api.post("/api/v1/corpora/kitchen/next/", {"chain": [name], "limit": 1}).json() for name in pages
    )
    offered = {each["results"][0]["id"] for each in lists}
    assert (
        {each.external_id for each in health().context["lonely_documents"]} == pages.keys() - offered != set()
    )
    Recommender.objects.update(list_length=4)
    health()
    run_jobs()
    assert "Never recommended (0)" in health().text


def test_a_page_that_is_pinned_or_was_offered_is_not_never_recommended(health, corpus, pages, train):
    Recommender.objects.create(corpus=train(corpus), list_length=1)
    assert pages["tea"] in health().context["lonely_documents"]
    pin = pages["miso"].rules.create(target=pages["tea"], kind="pin")
    assert pages["tea"] not in health().context["lonely_documents"]
    pin.delete()
    visit(corpus, "miso", offered=["tea"])
    assert pages["tea"] not in health().context["lonely_documents"]


def test_readers_stop_where_a_visit_ends_and_each_counts_once(health, corpus):
    regular = visit(corpus, "miso", "salt", minutes_ago=600)
    visit(corpus, "sake", "salt", visitor=regular)
    visit(corpus, "salt")
    visit(corpus, "salt", "miso")
    visit(corpus, "tea", None)  # They went on, with a text of their own.
    visit(corpus, "deleted")
    visit(corpus, "tea", traffic="staff")
    visit(corpus, "salt", minutes_ago=5)  # Still reading.
    stops = [(stop.document.external_id, stop.readers, stop.stopped) for stop in health().context["stops"]]
    assert stops == [("salt", 3, 2), ("miso", 2, 1)]
