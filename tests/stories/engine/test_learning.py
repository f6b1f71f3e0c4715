import random
from dataclasses import replace

import numpy as np
import pytest

from stories.engine import Query, ReasonKind, learning, next_pages
from stories.engine.descent import Choice, descend, surprise, untrained
from stories.engine.evaluation import estimate, evaluate
from stories.engine.network import built_in_scorer
from stories.engine.transitions import ReadingPath, trails_of


@pytest.fixture(scope="module")
def jumpers(ring):
    """Readers with a habit that no text suggests: they go on to the opposite topic."""
    generator = random.Random(0)
    paths = []
    for visitor in range(200):
        keys = [generator.choice(list(ring))]
        for _ in range(3):
            keys.append((keys[-1] // 100 + 4) % 8 * 100 + generator.randrange(3))
        paths.append(ReadingPath(f"{visitor}", keys))
    return paths


@pytest.fixture(scope="module")
def fitted(build, ring, jumpers):
    return build(ring, paths=jumpers)


def test_weights_are_fitted_where_held_out_visitors_agree(fitted):
    report = fitted.report["learning"]
    assert report["weights"] == "fitted"
    assert report["log_loss"]["fitted"] < report["log_loss"]["built-in"]
    recall = {method: scores["recall"]["mean"] for method, scores in report["held_out"].items()}
    assert recall["default"] > 0.8 > 0.2 > recall["paper"]
    first = next_pages(fitted, "default", Query([1]))[0]
    assert (first.key // 100, first.reason.kind) == (4, ReasonKind.READERS)


def test_worse_weights_are_not_kept(build, ring, jumpers, monkeypatch):
    monkeypatch.setattr(learning, "descend", lambda start, *_, **__: replace(start, direct=-start.direct))
    monkeypatch.setattr(learning, "METHODS", [])
    model = build(ring, paths=jumpers)
    assert model.report["learning"]["weights"] == "built-in"
    np.testing.assert_array_equal(model.scorer.readers.direct, built_in_scorer().readers.direct)


def test_an_edit_does_not_fit_the_weights_again(build, ring, jumpers, fitted):
    edited = build(ring | {0: ("Edited", "words")}, paths=jumpers, previous=fitted)
    assert edited.report["learning"]["carried_over"]
    np.testing.assert_array_equal(edited.scorer.readers.hidden, fitted.scorer.readers.hidden)


def test_readers_who_wander_off_get_a_shorter_memory_than_readers_who_stay(model):
    generator = random.Random(0)

    def drift(walk):
        trails = trails_of([ReadingPath(f"{number}", walk()) for number in range(40)], model.keys)
        return learning.best_drift(model, learning.sample_cases(model, trails, 200))

    assert drift(lambda: generator.sample(range(6), 6)) < drift(
        lambda: list(range(generator.randrange(12), 800, 100))
    )


def test_one_imported_visitor_has_one_vote_for_a_page(build, ring):
    paths = [ReadingPath("keen", [key, 711]) for key in list(ring)[:50]] * 3
    model = build(ring, paths=paths)
    assert model.transitions.arrivals[model.row(711)] == pytest.approx(1)
    assert 711 not in [page.key for page in next_pages(model, "default", Query([201]))]


def test_a_lone_visitor_changes_no_list(build, ring, model):
    read = build(ring, paths=[ReadingPath("keen", [301, 210])] * 100)
    before, after = (
        [page.key for page in next_pages(each, "default", Query([301]), 20)] for each in (model, read)
    )
    assert after == before


def test_descent_learns_what_no_linear_score_can():
    generator = np.random.default_rng(0)
    tables = generator.normal(size=(600, 8, 3)).astype(np.float32)
    choices = [Choice(table, int(np.argmin(abs(table[:, 0])))) for table in tables]
    start = untrained(choices[:500], 8, np.zeros(3))
    assert surprise(start, choices[500:]) == pytest.approx(np.log(8))
    assert surprise(descend(start, choices[:500], 20, 0.05, 0), choices[500:]) < 1


def test_evaluation_skips_returns_and_counts_ties_against(build, ring):
    model = build(
        ring, paths=[ReadingPath(name, [0, key]) for name, key in zip("abc", (5, 5, 6), strict=True)]
    )
    paths = [ReadingPath("x", [0, 5, 0]), ReadingPath("y", [0, 6]), ReadingPath("z", [0, 711])]
    results = evaluate(model, ["counts"], paths, [], lambda *_: None)["next"]["counts"]
    assert results["cases"] == 3
    assert results["recall"]["mean"] == pytest.approx(2 / 3)
    assert results["mrr"]["mean"] == pytest.approx((1 + 1 / 2) / 3)


def test_intervals_treat_the_visitor_as_the_unit():
    values = [0] * 50 + [1] * 50
    by_many, by_few = estimate(values, range(100)), estimate(values, np.arange(100) // 25)
    assert (by_many["low"], by_many["high"]) == pytest.approx((0.4, 0.6), abs=0.02)
    assert by_few["low"] < 0.3
