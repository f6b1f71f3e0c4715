import numpy as np
import pytest
from pykalman import KalmanFilter

from stories.engine.kalman import Gaussian, System, mixtures, observe, run_filter, smooth


def covariance(generator, size):
    root = generator.normal(size=(size, size))
    return root @ root.T + 0.5 * np.eye(size)


@pytest.mark.parametrize("seed", range(20))
def test_filter_and_smoother_agree_with_pykalman(seed):
    generator = np.random.default_rng(seed)
    n, m, inputs, steps = generator.integers(2, 6, size=4) + np.array([0, 0, -1, 3])
    A, B, C = (generator.normal(size=shape) / 2 for shape in ((n, n), (n, inputs), (m, n)))
    system = System(A, B, C, covariance(generator, n), covariance(generator, m))
    prior = Gaussian(generator.normal(size=n), covariance(generator, n))
    y, u = generator.normal(size=(steps, m)), generator.normal(size=(steps, inputs))
    missing = generator.random(steps) < 0.3

    observations = [None if gone else each for each, gone in zip(y, missing, strict=True)]
    predicted, filtered = run_filter(system, prior, observations, list(u))

    oracle = KalmanFilter(A, C, system.Q, system.R, (u @ B.T)[:-1], np.zeros(m), *prior)
    masked = np.ma.array(y, mask=np.repeat(missing[:, None], m, axis=1))
    smoothed = smooth(system, predicted, filtered)
    for states, (means, covariances) in (
        (filtered, oracle.filter(masked)),
        (smoothed, oracle.smooth(masked)),
    ):
        np.testing.assert_allclose([state.mean for state in states], means, rtol=0, atol=1e-8)
        np.testing.assert_allclose([state.covariance for state in states], covariances, rtol=0, atol=1e-8)

    mean, spread = filtered[-1]
    following = observe(system, predicted[-1])
    np.testing.assert_allclose(following.mean, C @ (A @ mean + B @ u[-1]))
    np.testing.assert_allclose(following.covariance, system.R + C @ (system.Q + A @ spread @ A.T) @ C.T)


@pytest.mark.parametrize("drift", [0.1, 1.0, 5.0])
def test_weights_on_documents_give_the_full_filters_means(drift):
    observed = (True, False, True, True, False)
    *documents, u = vectors = np.random.default_rng(0).normal(size=(len(observed) + 1, 7))
    eye = np.eye(7)
    system = System(eye, eye, eye, drift * eye, eye)
    observations = [y if seen else None for y, seen in zip(documents, observed, strict=True)]
    predicted, filtered = run_filter(system, Gaussian(np.zeros(7), 2 * eye), observations, [None] * 4 + [u])

    weights = mixtures(observed, drift, 2.0)
    np.testing.assert_allclose(weights.predicted @ vectors, predicted[-1].mean)
    np.testing.assert_allclose(
        weights.smoothed @ vectors, [each.mean for each in smooth(system, predicted, filtered)]
    )
