"""Shuffling a share of lists, so that other methods can be judged on the log.

Editors' pins keep their places. With probability `share`, the other places get a uniform draw without
replacement from the K best of the rest; otherwise they get the best, in order. So one of those K items
stands at a given open position with probability

    share / K + (1 - share) [that position is its own rank]
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

CANDIDATES_PER_PLACE = 3


@dataclass(frozen=True)
class Arrangement:
    ranks: list[int]  # For each position, the index in the pool of the item that stands there.
    propensities: list[float]  # The probability that this item stands at this position.
    reach: int  # The first `reach` items of the pool could have been shown, and no others.


def pool_needed(length: int) -> int:
    """How many ranked items a list of this length can draw on."""
    return CANDIDATES_PER_PLACE * length


def arrange(pins: int, pool_size: int, length: int, share: float, rng: Random) -> Arrangement:
    """Lay out a list from a ranked pool of `pool_size` items, of which the first `pins` are pinned."""
    length = min(length, pool_size)
    if pins >= length or share == 0:
        return Arrangement(list(range(length)), [1.0] * length, length)
    reach = min(pool_size, pool_needed(length))
    ranks = list(range(length))
    if rng.random() < share:
        ranks[pins:] = rng.sample(range(pins, reach), length - pins)
    return Arrangement(ranks, propensities(ranks, pins, reach, share), reach)


def propensities(ranks: Sequence[int], pins: int, reach: int, share: float) -> list[float]:
    """For a list that keeps the pins in place, the probability of each of its items at its position."""
    return [
        1.0 if place < pins else share / (reach - pins) + (1 - share) * (rank == place)
        for place, rank in enumerate(ranks)
    ]
