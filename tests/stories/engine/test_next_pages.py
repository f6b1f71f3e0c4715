import json
import math
from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stories.engine import METHODS, Query, ReasonKind, next_pages
from stories.engine.features import weigh_up
from stories.engine.network import WEIGHTS
from stories.engine.story import story_of
from stories.engine.transitions import ReadingPath

KEYS = st.sampled_from([0, 1, 5, 11, 103, 207, 311, 500, 711, 9999])
TEXTS = st.sampled_from(["", "\0\ud800", "茶の湯", "bolab comab", "the"]) | st.text(max_size=20)
QUERIES = st.builds(
    Query,
    chain=st.lists(KEYS | TEXTS, max_size=14),
    words=st.lists(st.tuples(TEXTS, st.sampled_from([-1.0, 0.0, 1.0])), max_size=3),
    category=st.sampled_from(["", "topic 2", "unknown"]),
    theme=st.sets(KEYS),
    goal=st.none() | KEYS,
    liked=st.sets(KEYS),
    disliked=st.sets(KEYS),
    excluded=st.sets(KEYS),
    drift=st.sampled_from([None, 0.0, 100.0]),
)


def keys(model, query, method="default", limit=10):
    return [page.key for page in next_pages(model, method, query, limit)]


def topics(model, query, method="default", limit=6):
    return [key // 100 for key in keys(model, query, method, limit)]


@pytest.fixture(scope="module")
def models(build, ring, model):
    read = build(ring, paths=[ReadingPath(name, [0, 1, 103, 207]) for name in "abc"])
    return [model, read, build({}), build({0: ("Tea", "tea")}), build(dict.fromkeys((0, 1, 5), ("", "")))]


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(query=QUERIES, limit=st.sampled_from([1, 10, 200]))
def test_every_method_fills_the_list_with_open_pages_in_order(models, method, query, limit):
    for model in models:
        pages = next_pages(model, method, query, limit)
        allowed = set(model.keys.tolist()) - {*query.chain, *query.disliked, *query.excluded}
        assert len({page.key for page in pages} & allowed) == len(pages) == min(limit, len(allowed))
        scores = [page.score for page in pages]
        assert all(map(math.isfinite, scores))
        assert scores == sorted(scores, reverse=True)
        assert all(page.reason.kind in ReasonKind for page in pages[:10])


@pytest.mark.parametrize("method", ["default", "paper", "similar"])
def test_suggestions_stay_on_the_subject_and_say_which_words_they_share(model, ring, method):
    assert set(topics(model, Query([301]), method)) <= {2, 3}
    first = next_pages(model, method, Query([301]))[0]
    assert first.reason.kind is ReasonKind.TERMS
    assert set() < set(first.reason.terms) <= set(ring[301][1].split()) & set(ring[first.key][1].split())


def test_the_story_so_far_matters_and_not_only_its_last_page(model):
    assert np.mean(topics(model, Query([300, 301, 308]))) < np.mean(topics(model, Query([402, 401, 308])))


def test_a_visitors_own_text_is_a_step(model, words_of):
    assert set(topics(model, Query([words_of(5)]))) <= {4, 5}


@pytest.mark.parametrize("method", ["default", "paper", "similar"])
def test_two_inputs_lead_two_ways(model, words_of, method):
    assert 6 in topics(model, Query([301], words=[(words_of(6), 1)]), method)
    assert 0 in topics(model, Query([301], category="topic 0"), method)
    assert 1 in topics(model, Query([301], theme=[100, 101, 102]), method)


def test_light_words_steer_without_leaving_the_story(model, words_of):
    assert 6 not in topics(model, Query([301], words=[(words_of(6), 0.2)]))
    towards = [topics(model, Query([304], words=[(words_of(topic), 0.4)])) for topic in (2, 4)]
    assert np.mean(towards[0]) < np.mean(towards[1])


def test_the_reason_names_the_input_that_pulled(model):
    def kinds(**steering):
        return {page.reason.kind for page in next_pages(model, "default", Query([301], **steering))}

    assert ReasonKind.THEME in kinds(category="topic 6")
    assert kinds(liked=[601]) - {ReasonKind.TERMS} == {ReasonKind.LIKED}


def test_not_this_sinks_similar_pages(model):
    assert topics(model, Query([304], disliked=[210, 211])).count(2) < topics(
        model, Query([304], excluded=[210, 211])
    ).count(2)


def test_following_the_first_suggestion_walks_to_the_goal(model):
    chain = [0]
    while chain[-1] != 300 and len(chain) < 20:
        chain += keys(model, Query(chain, goal=300), limit=1)
    assert chain[-1] == 300
    assert len(chain) > 3


def test_a_named_page_is_suggested_for_that_reason(build, ring):
    model = build(
        ring | {1: ("Notes", ring[1][1] + " Compare the Iron Kettles."), 9000: ("Iron kettle", "rust")}
    )
    reasons = {page.key: page.reason.kind for page in next_pages(model, "default", Query([1]), 10)}
    assert reasons[9000] is ReasonKind.MENTION


def test_a_new_page_is_suggested_before_anyone_has_read_it(build, ring):
    paths = [ReadingPath(f"{number}", [301, 300 + number % 9]) for number in range(36)]
    half = " ".join(ring[301][1].split()[:20])
    assert 9000 in keys(build(ring | {9000: ("New", f"{half} fresh words")}, paths=paths), Query([301]))


def test_near_duplicates_do_not_fill_a_list(build, ring):
    copies = {9000 + number: (f"Copy {number}", ring[302][1]) for number in range(30)}
    model = build(ring | copies)
    assert len({302, *copies} & set(keys(model, Query([301], theme=[302])))) == 1
    assert not copies.keys() & keys(model, Query([302]))


def test_of_two_equal_pages_the_one_nearer_in_time_comes_first(build, ring):
    dated = {key: (*fields, date(2000 + key // 100, 1, 1 + key % 100)) for key, fields in ring.items()}
    for near, far in ((9000, 9001), (9001, 9000)):
        twins = {near: ("", ring[302][1], "", dated[301][3]), far: ("", ring[302][1], "", date(1990, 1, 1))}
        listed = keys(build(dated | twins), Query([301]), limit=200)
        assert listed.index(near) < listed.index(far)


def test_the_built_in_weights_are_for_todays_features(models):
    evidence = weigh_up(models[1], story_of(models[1], Query([0])), np.arange(1))
    assert [*evidence.text, *evidence.readers] == json.loads(WEIGHTS.read_bytes())["features"]
