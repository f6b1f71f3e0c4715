from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from stories.engine.exploration import arrange


@pytest.mark.parametrize(
    ("pins", "pool_size", "length", "share"), [(0, 50, 3, 0.3), (2, 7, 4, 0.5), (1, 3, 6, 0.2), (0, 4, 2, 1)]
)
def test_propensities_match_how_often_each_item_stands_at_each_position(pins, pool_size, length, share):
    rng, draws = Random(0), 10_000
    lists = [arrange(pins, pool_size, length, share, rng) for _ in range(draws)]
    seen = Counter(cell for a in lists for cell in enumerate(zip(a.ranks, a.propensities, strict=True)))

    for (_position, (_rank, propensity)), count in seen.items():
        assert binomtest(count, draws, propensity).pvalue > 1e-4
    assert sum(propensity for _, (_, propensity) in seen) == pytest.approx(min(length, pool_size))


@given(st.integers(0, 8), st.integers(0, 40), st.integers(0, 10), st.floats(0, 1), st.integers(0, 99))
def test_pins_stay_first_and_nothing_repeats(pins, others, length, share, seed):
    arranged = arrange(pins, pins + others, length, share, Random(seed))

    assert len(set(arranged.ranks)) == len(arranged.ranks) == min(length, pins + others)
    assert arranged.ranks[:pins] == list(range(min(pins, length)))
    assert all(rank < arranged.reach <= pins + others for rank in arranged.ranks)
    assert all(0 < propensity <= 1 for propensity in arranged.propensities)


def test_without_exploration_the_ranking_is_certain():
    arranged = arrange(0, 50, 3, 0, Random(0))

    assert (arranged.ranks, arranged.propensities) == ([0, 1, 2], [1, 1, 1])
