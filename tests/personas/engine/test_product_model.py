from itertools import islice, product

import numpy as np
import pytest

from personas.engine.counts import TYPES, Cells
from personas.engine.product_model import Observations, ProductModel, Settings, fit, steps


def random_cells(rng, topics=5, personas=3, opinions=200):
    columns = (rng.integers(size, size=opinions) for size in (topics, personas + 1, TYPES))
    return Cells.count(*columns, topics, personas)


def equation_1(model):
    """P(x, y, zx, zy, c), entry by entry."""
    joint = np.zeros((len(model.topic), TYPES, *model.opinion_class.shape[1:], len(model.persona)))
    for x, y, i, j, c in product(*map(range, joint.shape)):
        joint[x, y, i, j, c] = (
            model.topic[x, i]
            * model.opinion[y, j]
            * model.topic_class[c, i]
            * model.opinion_class[c, i, j]
            * model.persona[c]
        )
    return joint


@pytest.mark.parametrize(("beta", "weight"), [(1, 1), (0.9, 1), (0.6, 0.3), (0.9, 0)])
def test_a_step_equals_the_literal_equations(beta, weight):
    rng = np.random.default_rng(1)
    cells = random_cells(rng)
    model = ProductModel.random(5, 3, Settings(2, 3), rng)
    f = np.zeros((5, TYPES, 4))
    f[cells.topic, :, cells.speaker] = cells.counts
    tempered = equation_1(model) ** beta
    labelled = tempered / tempered.sum((2, 3), keepdims=True)  # Equation 3
    unlabelled = tempered / tempered.sum((2, 3, 4), keepdims=True)  # Equation 4
    n = (
        f[:, :, None, None, :3] * labelled + weight * f[:, :, None, None, 3:] * unlabelled
    )  # Equation 2's weights

    stepped = model.step(Observations.of(cells, weight), beta)

    np.testing.assert_allclose(stepped.topic, n.sum((1, 3, 4)) / n.sum((0, 1, 3, 4)))
    np.testing.assert_allclose(stepped.opinion, n.sum((0, 2, 4)) / n.sum((0, 1, 2, 4)))
    np.testing.assert_allclose(stepped.topic_class, (n.sum((0, 1, 3)) / n.sum((0, 1, 2, 3))).T)
    np.testing.assert_allclose(
        stepped.opinion_class, (n.sum((0, 1)) / n.sum((0, 1, 3))[:, None]).transpose(2, 0, 1)
    )
    np.testing.assert_allclose(stepped.persona, n.sum((0, 1, 2, 3)) / n.sum())
    equation_5 = equation_1(stepped).sum((2, 3))[cells.topic, :, cells.speaker % 3]
    np.testing.assert_allclose(
        stepped.predict(cells.topic, cells.speaker % 3), equation_5 / equation_5.sum(1, keepdims=True)
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_likelihood_never_falls_at_beta_1(seed):
    rng = np.random.default_rng(seed)
    rounds = steps(random_cells(rng, 20), Settings(beta=1, unlabelled_weight=rng.random()), rng)
    likelihoods = [likelihood for _, likelihood in islice(rounds, 40)]
    assert np.diff(likelihoods).min() > -1e-9
    assert likelihoods[-1] > likelihoods[0] + 1


def test_it_recovers_planted_classes_in_cells_that_it_never_saw():
    rng = np.random.default_rng(0)
    planted = np.array([[0, 3], [3, 0], [0, 10], [10, 3]])  # By persona and topic class.
    topic, speaker = rng.integers(40, size=8000), rng.integers(4, size=8000)
    opinion = np.where(rng.random(8000) < 0.85, planted[speaker, topic % 2], rng.integers(TYPES, size=8000))
    cells = Cells.count(topic, speaker, opinion, 40, 4)
    is_hidden = cells.speaker == cells.topic // 10
    hidden = cells[is_hidden]
    predicted = fit(cells[~is_hidden], Settings(2, 3), rng).predict(hidden.topic, hidden.speaker)
    assert np.mean(predicted.argmax(1) == planted[hidden.speaker, hidden.topic % 2]) > 0.9
