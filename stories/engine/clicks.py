"""Reading paths from clicks on lists, which say as much about the lists as about the readers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from stories.engine.query import Edge
from stories.engine.transitions import ReadingPath

FEWEST_VISITORS = 2


class Click(NamedTuple):
    visitor: str
    chain: tuple[int, ...]  # The story as the caller gave it. Only its last page is taken on trust.
    shown: Sequence[int]  # The list, from the top.
    chosen: int


def paths_from_clicks(clicks: Iterable[Click]) -> list[ReadingPath]:
    """Clicks, oldest first, join into a path only where one's story is what an earlier one made."""
    clicks = list(clicks)
    weight = _weights(clicks)
    paths: list[tuple[str, list[Edge]]] = []
    open_ends: dict[tuple[str, tuple[int, ...]], list[Edge]] = {}
    for visitor, chain, _, chosen in clicks:
        if (edges := open_ends.pop((visitor, chain), None)) is None:
            paths.append((visitor, edges := []))
        edges.append((chain[-1], chosen))
        open_ends[visitor, (*chain, chosen)] = edges
    return [
        ReadingPath(
            visitor, [edges[0][0], *(target for _, target in edges)], [weight[edge] for edge in edges]
        )
        for visitor, edges in paths
    ]


def _weights(clicks: Sequence[Click]) -> dict[Edge, float]:
    """The share of a transition's visitors that its places in the lists do not explain.

    It is the clicks beyond those that any page would have had there, less one standard deviation.
    """
    first_clicks = {(click.visitor, click.chain[-1], click.chosen): click for click in reversed(clicks)}
    rate = _click_rates(list(first_clicks.values()))
    observed = Counter((source, chosen) for _, source, chosen in first_clicks)
    # A visitor who clicks much has no more say in what is expected than one who clicks once.
    clicks_from = Counter((visitor, source) for visitor, source, _ in first_clicks)
    expected: dict[Edge, float] = defaultdict(float)
    variance: dict[Edge, float] = defaultdict(float)
    for (visitor, source, _), click in first_clicks.items():
        for key, chance in zip(click.shown, rate, strict=False):
            if (source, key) in observed:
                expected[source, key] += chance / clicks_from[visitor, source]
                variance[source, key] += chance * (1 - chance) / clicks_from[visitor, source]
    return {
        edge: max(count - expected[edge] - sqrt(variance[edge]), 0) / count if count >= FEWEST_VISITORS else 0
        for edge, count in observed.items()
    }


def _click_rates(clicks: Sequence[Click]) -> list[float]:
    """The chance that a list's click falls on each position. A lower place is never seen more."""
    if not clicks:
        return []
    clicks_by = Counter(click.visitor for click in clicks)
    voice = [1 / clicks_by[click.visitor] for click in clicks]
    offered = np.bincount([len(click.shown) - 1 for click in clicks], voice)[::-1].cumsum()[::-1]
    taken = np.bincount([click.shown.index(click.chosen) for click in clicks], voice, len(offered))
    return isotonic_regression(taken / offered, weights=offered, increasing=False).x.clip(0, 1).tolist()
