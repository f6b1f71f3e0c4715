from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.http import HttpResponse

from storysite.interactions import privacy
from storysite.interactions.callers import page_caller, remember_visitors
from storysite.interactions.models import Impression, Reaction
from storysite.interactions.recording import generator_for, record_reaction

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"


@pytest.fixture
def react(api):
    def react(impression, headers=None, **fields):
        fields = {"impression": str(impression), "item": "a", "kind": "click", **fields}
        return api.post("/api/v1/reactions/", fields, headers=headers).status_code

    return react


@pytest.fixture
def visit(rf, db, django_user_model):
    """A page request's caller and response."""

    def visit(is_staff=False, **headers):
        request = rf.get("/", headers={"User-Agent": FIREFOX, **headers})
        request.user = django_user_model(is_staff=is_staff)
        caller = page_caller(request)
        return caller, remember_visitors(lambda _request: HttpResponse())(request)

    return visit


def test_a_reload_is_the_same_impression_with_the_same_luck(show, visitor, new_visitor):
    first = show("a", "b", key="step 1")

    assert show("a", "b", key="step 1") == first
    others = [show("a", "b", key="step 2"), show("b", "a", key="step 1"), show("a", "b"), show("a", "b")]
    others.append(show("a", "b", key="step 1", to=new_visitor()))
    assert Impression.objects.count() == len({first, *others}) == 6
    draws = [generator_for(visitor, key).random() for key in ("step 1", "step 1", "step 2", "", "")]
    assert draws[0] == draws[1]
    assert len(set(draws)) == 4


def test_a_retried_reaction_counts_once(show, react):
    impression = show("a", "b")

    statuses = [react(impression, key="k"), react(impression, key="k")]
    statuses += [react(impression, kind="like"), react(impression, kind="like", key="")]

    assert statuses == [204] * 4
    assert sorted(Reaction.objects.values_list("kind", flat=True)) == ["click", "like"]


def test_reading_time_sent_again_keeps_the_longest(show, react):
    impression = show("a")

    for seconds in (5, 40, 12):
        react(impression, kind="read", value=seconds)

    assert Reaction.objects.get().value == 40


@pytest.mark.parametrize(
    "fields",
    [{"item": "b"}, {"item": ""}, {"kind": "wink"}, {"value": -1}, {"value": "nan"}, {"key": "\0"}],
    ids=str,
)
def test_a_bad_reaction_is_refused(show, react, fields):
    assert react(show("a"), **fields) == 400
    assert not Reaction.objects.exists()


def test_a_reaction_needs_its_impression_but_not_always_an_item(show, react):
    assert react(uuid4()) == 404
    assert react(show("a"), kind="seen", item="") == 204


def test_opting_out_stops_reactions_to_lists_shown_before(show, react, visitor):
    impression = show("a")

    assert react(impression, headers={"Sec-GPC": "1"}) == 204
    privacy.choose(visitor.id, opted_out=True)
    assert react(impression) == 204
    assert not Reaction.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_on_a_full_disk_reading_goes_on_but_no_reaction_is_acknowledged(show, caplog):
    def refuse_inserts(execute, sql, *arguments):
        if sql.startswith("INSERT"):
            raise OperationalError("database or disk is full")
        return execute(sql, *arguments)

    earlier = show("a")

    with connection.execute_wrapper(refuse_inserts):
        assert show("a") is show("a", key="step 1") is None
        with pytest.raises(OperationalError):
            record_reaction(earlier, "a", "click")
    assert "disk is full" in caplog.text


def test_a_cookie_brings_the_same_visitor_back_and_an_altered_one_does_not(visit):
    first, response = visit()
    cookie = response.cookies["visitor"].value

    again, altered = visit(Cookie=f"visitor={cookie}")[0], visit(Cookie=f"visitor={cookie}x")[0]

    assert (again.id, again.returning) == (first.id, True)
    assert altered.id != first.id
    assert not altered.returning
    assert "private" in response["Cache-Control"]


def test_bots_and_staff_are_flagged(visit):
    callers = [visit(), visit(**{"User-Agent": "Googlebot/2.1"}), visit(is_staff=True)]

    assert [caller.traffic for caller, _response in callers] == ["human", "bot", "staff"]


@pytest.mark.parametrize("headers", [{"Sec-Purpose": "prefetch;prerender"}, {"Purpose": "prefetch"}])
def test_a_prefetch_is_neither_logged_nor_kept(visit, show, headers):
    caller, response = visit(**headers)

    assert show("a", to=caller) is None
    assert not Impression.objects.exists()
    assert "no-store" in response["Cache-Control"]
