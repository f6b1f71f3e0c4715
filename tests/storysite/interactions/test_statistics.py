"""Small, seeded runs of `benchmarks.calibration`, and the formulas against SciPy's."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.calibration import World, experiment, off_policy, rates
from storysite.interactions.analysis.history import Agreement, History
from storysite.interactions.analysis.statistics import Ratio, difference, split_p_value
from storysite.interactions.analysis.summary import summarise


def ratio(ys, x=1):
    total = Ratio()
    for y in ys:
        total.add(y * x, x)
    return total


def test_with_equal_lists_per_visitor_the_interval_is_students_over_visitors():
    means = np.random.default_rng(0).random(30)
    low, high = stats.ttest_1samp(means, 0).confidence_interval()

    assert ratio(means, x=50).estimate()["margin"] == pytest.approx((high - low) / 2)


def test_no_interval_is_given_for_few_or_identical_visitors():
    assert ratio(range(19)).estimate()["margin"] is None
    assert ratio([0.1] * 99).estimate()["margin"] is None
    assert Ratio().estimate() is None


def test_more_arms_widen_a_difference():
    two, four = (difference(ratio(range(40)), ratio(range(50)), arms - 1)["margin"] for arms in (2, 4))

    assert four / two == pytest.approx(stats.t.ppf(1 - 0.025 / 3, 39) / stats.t.ppf(0.975, 39))


def test_the_split_is_tested_against_the_weights():
    assert split_p_value([70, 20, 10], [2, 1, 1]) == pytest.approx(
        stats.chisquare([70, 20, 10], [50, 25, 25])[1]
    )


def test_identical_arms_differ_in_about_one_run_in_twenty():
    found = rates(lambda seed: experiment(seed, ("fair", "fair"), 70), 200)

    assert 0.02 <= found["differs"] <= 0.08
    assert found["differs, taking lists as independent"] > 0.12


def test_a_planted_effect_is_found():
    assert rates(lambda seed: experiment(seed, ("poor", "keen"), 600), 5)["differs"] == 1


def test_off_policy_intervals_cover_the_truth_that_the_logged_rate_misses():
    found = rates(lambda seed: off_policy(seed, 300, 0.6), 80)  # The mean ratio is then good to 0.02.

    for method in ("keen", "poor"):
        for estimator in ("ips", "self_normalised"):
            assert found[f"{method}: {estimator} covers"] >= 0.85
            assert found[f"{method}: {estimator} / truth"] == pytest.approx(1, abs=0.07)
    assert found["keen: logged covers"] < 0.2


def test_a_log_with_hardly_any_shuffling_gives_no_estimates():
    world = World(0)

    figures = summarise(History(None, world.visit("fair", 0.001, ["poor"])) for _ in range(200))

    assert [row["problem"] for row in figures["other_methods"]["methods"]] == ["too_few"]
    assert all(row["as_shown"] and not row["shuffled"] for row in figures["positions"])


def test_a_method_whose_choices_were_never_shown_gets_no_estimate():
    world = World(0)
    histories = [History(None, world.visit("fair", 0.5)) for _ in range(200)]
    for entry in (entry for history in histories for entry in history.entries):
        entry.agreements = {"stranger": Agreement([1, 2, 3, 4], within_reach=1, inverse_propensities=8)}

    [row] = summarise(histories)["other_methods"]["methods"]

    assert (row["problem"], row["reach"], "ips" in row) == ("out_of_reach", 0.25, False)


def test_position_bias_is_told_apart_from_good_pages_standing_first():
    world = World(0)

    positions = summarise(History(None, world.visit("keen", 0.5)) for _ in range(2000))["positions"]

    for row in positions:
        truth = world.appeals.mean() / 2 / row["position"]
        assert row["shuffled"]["value"] == pytest.approx(truth, abs=1.5 * row["shuffled"]["margin"])
        assert row["as_shown"]["value"] - row["as_shown"]["margin"] > truth
