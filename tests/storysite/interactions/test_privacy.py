from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from corpora.models import Corpus
from stories.models import Story
from storysite.interactions import privacy, tasks
from storysite.interactions.models import Impression, Reaction, Replay, Visitor
from storysite.interactions.recording import record_reaction
from storysite.jobs.models import ModelVersion, Subject


@pytest.fixture
def browser_of_visitor(client, visitor, db):
    client.cookies["visitor"] = visitor.token
    return client


@pytest.fixture
def corpus(db):
    return Corpus.objects.create(slug="kyoto", name="Kyoto")


def finish_training(corpus):
    Subject.objects.update(
        live=ModelVersion.objects.create(subject=corpus.subject, revision=1), stale_since=None
    )


def test_the_notice_gives_the_retention_and_heeds_privacy_control(client, db, settings):
    settings.STORYSITE_RETENTION_DAYS = 45

    assert "deleted after 45 days" in client.get("/privacy/").text
    assert "Global Privacy Control" not in client.get("/privacy/").text
    assert "Global Privacy Control" in client.get("/privacy/", headers={"Sec-GPC": "1"}).text
    assert "45日" in client.get("/privacy/", headers={"Accept-Language": "ja"}).text


def test_a_visitor_opts_out_and_back_in(browser_of_visitor, visitor, show, new_visitor):
    page = browser_of_visitor.post("/privacy/", {"opted_out": "on"}, follow=True)

    assert 'name="opted_out" checked' in page.text
    assert show("a") is None
    assert show("a", to=new_visitor(privacy_control=True)) is None
    assert not Impression.objects.exists()

    browser_of_visitor.post("/privacy/")
    assert not Visitor.objects.exists()


def test_erasure_takes_one_visitors_log_and_stories(browser_of_visitor, visitor, new_visitor, show, corpus):
    other = new_visitor()
    for caller in (visitor, other):
        impression = show("a", to=caller, text="words")
        record_reaction(impression, "a", "click")
        Replay.objects.create(impression_id=impression, agreements={})
        Story.objects.create(corpus=corpus, visitor=caller.id)
    privacy.choose(visitor.id, opted_out=True, shares_texts=True)

    page = browser_of_visitor.post("/privacy/erase/", follow=True)

    assert "has been erased" in page.text
    assert Impression.objects.get().visitor == Story.objects.get().visitor == other.id
    assert Reaction.objects.count() == Replay.objects.count() == 1
    assert list(Visitor.objects.values_list("opted_out", "shares_texts")) == [(True, False)]


def test_words_that_nobody_could_erase_are_not_kept(show, new_visitor):
    show("a", text="words", to=new_visitor(returning=False, keeps_cookies=False))

    assert Impression.objects.get().text == ""


def test_erasure_retrains_only_a_model_that_could_have_learned(show, visitor, new_visitor, corpus):
    record_reaction(show("a"), "a", "click")
    finish_training(corpus)
    latecomer = new_visitor()
    record_reaction(show("a", to=latecomer), "a", "click")

    privacy.erase(latecomer.id)
    assert not Subject.objects.stale().exists()
    privacy.erase(visitor.id)
    assert Subject.objects.stale().exists()


def test_new_reactions_of_real_visitors_make_an_hour_old_model_stale(show, new_visitor, corpus):
    finish_training(corpus)
    ModelVersion.objects.update(created_at=timezone.now() - timedelta(hours=2))

    for traffic, stale in [("simulated", False), ("bot", False), ("human", True)]:
        record_reaction(show("a", to=new_visitor(traffic=traffic)), "a", "click")
        tasks.notice_reactions()
        assert Subject.objects.stale().exists() == stale


def test_the_forms_need_their_csrf_token(visitor, db):
    client = Client(enforce_csrf_checks=True)
    client.cookies["visitor"] = visitor.token

    assert [client.post(path).status_code for path in ("/privacy/", "/privacy/erase/")] == [403, 403]


@pytest.mark.parametrize(("days", "left"), [(30, 1), (0, 4)])
def test_retention_deletes_what_is_older(show, corpus, settings, monkeypatch, days, left):
    settings.STORYSITE_RETENTION_DAYS = days
    monkeypatch.setattr(privacy, "DELETE_AT_ONCE", 2)
    for age in (29, 31, 32, 400):
        then = timezone.now() - timedelta(days=age)
        record_reaction(impression := show("a"), "a", "click")
        Impression.objects.filter(id=impression).update(created_at=then)
        Story.objects.create(corpus=corpus, created_at=then)

    tasks.apply_retention()

    assert Impression.objects.count() == Reaction.objects.count() == Story.objects.count() == left
    assert tasks.apply_retention.name in settings.CELERY_BEAT_SCHEDULE


def test_the_api_changes_only_the_choices_that_it_is_given(api, visitor):
    api.post("/api/v1/privacy/", {"visitor": visitor.token, "shares_texts": True})
    api.post("/api/v1/privacy/", {"visitor": visitor.token, "opted_out": True})

    answer = api.post("/api/v1/privacy/", {"visitor": visitor.token}).json()

    assert answer == {"visitor": visitor.token, "opted_out": True, "shares_texts": True}


def test_the_api_erases_only_on_a_signed_token(api, visitor, show):
    show("a")

    for fields in ({}, {"visitor": visitor.id.hex}, {"visitor": ""}):
        assert api.post("/api/v1/privacy/erase/", fields).status_code == 400
    assert Impression.objects.exists()
    assert api.post("/api/v1/privacy/erase/", {"visitor": visitor.token}).status_code == 204
    assert not Impression.objects.exists()
