from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from personas.engine import evaluation, prior
from personas.engine.analysis import OPINION_TYPES, polarity
from personas.engine.counts import TYPES, Cells, clear_polarity
from personas.engine.product_model import Settings
from personas.engine.stance import Evidence, Opinion, stances


def rivals():
    """Personas 0 and 1 agree on everything, and 2 takes the other side."""
    topic, speaker = np.divmod(np.arange(90), 3)
    return Cells.count(topic, speaker, (topic + (speaker == 2)) % 2, 30, 3)


PRIOR = prior.fit(rivals(), np.random.default_rng(0))
LIKES, NOTHING = Evidence.of([Opinion("感情+", 1, True)]), Evidence.of([])


def test_the_prior_tells_allies_from_rivals():
    _, ally, rival = stances([LIKES, NOTHING, NOTHING, NOTHING], PRIOR)
    assert (ally.opinion_type, rival.opinion_type) == ("感情+", "感情-")


@given(
    st.lists(
        st.builds(Opinion, st.sampled_from(OPINION_TYPES[:4]), st.floats(0, 1), st.just(False)), min_size=5
    )
)
def test_a_stance_never_goes_against_a_clear_polarity(opinions):
    own = Evidence.of(opinions)
    assert stances([own, LIKES, NOTHING, NOTHING], PRIOR)[0].polarity != -clear_polarity(own.counts)


@pytest.mark.parametrize("name", OPINION_TYPES)
def test_one_approved_view_outweighs_guesses_and_the_prior(name):
    own = Evidence.of([Opinion(name, 1, True), *[Opinion("感情+", 0.9, False)] * 9])
    assert stances([own, LIKES, NOTHING, NOTHING], PRIOR)[0].polarity == polarity(name)


def test_a_clear_polarity_does_not_silence_an_unsigned_view():
    own = Evidence.of([Opinion("当為", 0.8, False), *[Opinion("批評-", 0.05, False)] * 9])
    assert stances([own, LIKES, NOTHING, NOTHING], PRIOR)[0].opinion_type == "当為"


def test_the_best_view_sets_the_type_of_its_side():
    own = Evidence.of([Opinion("批評+", 0.6, False), *[Opinion("感情+", 0.4, False)] * 4])
    assert stances([own, LIKES, NOTHING, NOTHING], PRIOR)[0].opinion_type == "批評+"


def test_folds_hold_out_each_cell_once_and_one_persona_of_a_topic():
    folds = list(evaluation.stance_folds(rivals(), np.random.default_rng(0)))
    assert len(folds) == 10
    assert all(len(set(held.topic)) == len(held) == 90 - len(known) for known, held in folds)
    assert len({cell for _, held in folds for cell in zip(held.topic, held.speaker, strict=True)}) == 90


def test_nothing_beats_the_majority_on_noise():
    rng = np.random.default_rng(0)
    topic, speaker = np.divmod(np.arange(600), 3)
    cells = Cells.count(topic, speaker, rng.integers(2, size=600), 200, 3)
    scores = evaluation.evaluate_stance(
        cells, Settings(), lambda known, rng: prior.Prior.by_em(known, 4, rng)
    )
    assert scores["methods"]["default"]["top_1"] < 0.58


def test_the_stance_measures_are_the_papers():
    counts = np.tile([6.0, 5, 4, 3, 2, 1, *[0] * (TYPES - 6)], (7, 1))
    top_1, weighted = evaluation.stance_accuracy(counts, np.arange(7))
    assert top_1.tolist() == [1, 0, 0, 0, 0, 0, 0]
    assert weighted == pytest.approx([1, 1 / 2, 1 / 3, 1 / 4, 1 / 5, 0, 0])
    tied = evaluation.stance_accuracy(np.array([[1.0, 1, 0]]), np.array([1]))
    assert np.ravel(tied) == pytest.approx([0.5, 0.75])


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=5))
def test_the_ranking_measures_average_over_every_order_of_ties(rows):
    rows = [*rows, (1, True)]
    orders = (sorted(order, key=lambda row: -row[0]) for order in permutations(rows))
    ranks = np.array([1 + [is_own for _, is_own in order].index(True) for order in orders])
    expected = np.mean(ranks == 1), np.mean((ranks <= 5) / ranks), np.mean(ranks <= 5)
    assert evaluation.ranking_accuracy(*map(np.array, zip(*rows, strict=True))) == pytest.approx(expected)
