"""The Kalman filter and smoother. Equation numbers are those of Sato, Akaishi and Hori (2012).

A mean has shape (n,), or (n, k) for k systems that share their matrices, and so their covariances.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np


class System(NamedTuple):
    """x[t+1] = A x[t] + B u[t] + w and y[t] = C x[t] + v, with w ~ N(0, Q) and v ~ N(0, R): (5)-(7)."""

    A: np.ndarray  # (n, n)
    B: np.ndarray  # (n, inputs)
    C: np.ndarray  # (m, n)
    Q: np.ndarray  # (n, n)
    R: np.ndarray  # (m, m)


class Gaussian(NamedTuple):
    mean: np.ndarray
    covariance: np.ndarray


def predict(system: System, state: Gaussian, u: np.ndarray | None = None) -> Gaussian:
    """The next state before it is observed: (9) and (10)."""
    mean = system.A @ state.mean
    if u is not None:
        mean = mean + system.B @ u
    return Gaussian(mean, system.Q + system.A @ state.covariance @ system.A.T)


def observe(system: System, state: Gaussian) -> Gaussian:
    """The distribution of a state's observation. Of a predicted state, this is (16)."""
    return Gaussian(system.C @ state.mean, system.R + system.C @ state.covariance @ system.C.T)


def update(system: System, predicted: Gaussian, y: np.ndarray | None) -> Gaussian:
    """The state once `y` is seen: (11)-(13). A missing observation changes nothing."""
    if y is None:
        return predicted
    expected = observe(system, predicted)
    gain = np.linalg.solve(expected.covariance, system.C @ predicted.covariance).T
    return Gaussian(
        predicted.mean + gain @ (y - expected.mean),
        predicted.covariance - gain @ system.C @ predicted.covariance,
    )


def run_filter(
    system: System,
    prior: Gaussian,
    observations: Sequence[np.ndarray | None],
    inputs: Sequence[np.ndarray | None] | None = None,
) -> tuple[list[Gaussian], list[Gaussian]]:
    """T + 1 predicted states, of which the first is `prior`, and T filtered ones. inputs[t] follows y[t]."""
    predicted, filtered = [prior], []
    for y, u in zip(observations, inputs or [None] * len(observations), strict=True):
        filtered.append(update(system, predicted[-1], y))
        predicted.append(predict(system, filtered[-1], u))
    return predicted, filtered


def smooth(system: System, predicted: Sequence[Gaussian], filtered: Sequence[Gaussian]) -> list[Gaussian]:
    """Each state given every observation: (14) and (15). The paper's J lacks the transpose of A."""
    smoothed = list(filtered)
    for t in reversed(range(len(filtered) - 1)):
        now, ahead, later = filtered[t], predicted[t + 1], smoothed[t + 1]
        gain = np.linalg.solve(ahead.covariance, system.A @ now.covariance).T
        smoothed[t] = Gaussian(
            now.mean + gain @ (later.mean - ahead.mean),
            now.covariance + gain @ (later.covariance - ahead.covariance) @ gain.T,
        )
    return smoothed


class Mixtures(NamedTuple):
    """Means as weights on a chain's T documents and, in the last column, on an input u after the last."""

    predicted: np.ndarray  # (T + 1,): the next document.
    filtered: np.ndarray  # (T, T + 1)
    smoothed: np.ndarray  # (T, T + 1)


@lru_cache(maxsize=1024)
def mixtures(observed: tuple[bool, ...], drift: float, prior_variance: float) -> Mixtures:
    """Filter and smooth a chain under A = B = C = R = I and Q = drift * I.

    Every covariance is then a multiple of I and every mean a weighted sum of the documents, so the filter
    runs on those weights with a 1 x 1 covariance, whatever the size of the vocabulary.
    """
    one = np.ones((1, 1))
    system = System(A=one, B=one, C=one, Q=drift * one, R=one)
    *documents, u = np.eye(len(observed) + 1)[:, None, :]
    observations = [y if seen else None for y, seen in zip(documents, observed, strict=True)]
    predicted, filtered = run_filter(system, Gaussian(0 * u, prior_variance * one), observations)
    smoothed = smooth(system, predicted, filtered)
    following = observe(system, predict(system, (filtered or predicted)[-1], u))
    means = (np.reshape([state.mean for state in states], (-1, u.size)) for states in (filtered, smoothed))
    return Mixtures(following.mean[0], *means)
