"""Judging methods on reading paths, through the code that serves them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from stories.engine.arrays import row
from stories.engine.model import StoryModel
from stories.engine.query import Query
from stories.engine.serving import bridge, next_pages
from stories.engine.tfidf import Vector, product
from stories.engine.transitions import ReadingPath, Trail, trails_of

CUTOFF = 10
BRIDGED_LENGTHS = range(3, 13)
LONGEST_PREFIX = 200
RESAMPLES = 1000

Progress = Callable[[str, int, int], None]  # Stage, done, total.


class Case(NamedTuple):
    visitor: int
    keys: Sequence[int]  # Shared by the cases of one trail.
    step: int
    weight: float

    @property
    def chain(self) -> Sequence[int]:
        return self.keys[max(self.step - LONGEST_PREFIX, 0) : self.step]

    @property
    def answer(self) -> int:
        return self.keys[self.step]


def evaluate(
    model: StoryModel,
    methods: Sequence[str],
    paths: Sequence[ReadingPath],
    finished: Sequence[ReadingPath],
    progress: Progress,
) -> dict[str, dict[str, Any]]:
    """By task and method. Bridges are judged on the `finished` paths. A task with no case is left out."""

    def counted(stage: str, items: Sequence[Any]) -> Iterator[Any]:
        for done, item in enumerate(items):
            progress(stage, done, len(items))
            yield item

    results = {}
    if cases := list(next_cases(model, trails_of(paths, model.keys))):
        results["next"] = {
            name: evaluate_next(model, name, counted(f"next page, {name}", cases)) for name in methods
        }
    if trails := list(filter(can_bridge, trails_of(finished, model.keys))):
        results["bridges"] = {
            name: evaluate_bridges(model, name, counted(f"bridges, {name}", trails)) for name in methods
        } | {"readers": evaluate_bridges(model, None, trails)}
    return results


def next_cases(model: StoryModel, trails: Iterable[Trail]) -> Iterator[Case]:
    """Every prefix of every trail, unless its answer is already in it."""
    for trail in trails:
        keys = model.keys[trail.rows].tolist()
        seen = {keys[0]}
        for step, weight in enumerate(trail.weights.tolist(), 1):
            if weight > 0 and keys[step] not in seen:
                yield Case(trail.visitor, keys, step, weight)
            seen.add(keys[step])


def evaluate_next(model: StoryModel, method: str, cases: Iterable[Case]) -> dict[str, Any]:
    """Recall and mean reciprocal rank in the first `CUTOFF`."""
    visitors, reciprocals = [], []
    for seed, case in enumerate(cases):
        visitors.append(case.visitor)
        reciprocals.append(1 / _rank(model, method, case, seed))
    hits = np.array(reciprocals) > 0
    return {
        "cases": len(visitors),
        "recall": estimate(hits, visitors),
        "mrr": estimate(reciprocals, visitors),
    }


def _rank(model: StoryModel, method: str, case: Case, seed: int) -> float:
    """Infinite past the cutoff. Ties count against."""
    pages = next_pages(model, method, Query(case.chain, seed=seed), CUTOFF + 1)
    for page in pages:
        if page.key == case.answer and (rank := sum(other.score >= page.score for other in pages)) <= CUTOFF:
            return rank
    return np.inf


def can_bridge(trail: Trail) -> bool:
    return len(trail.rows) in BRIDGED_LENGTHS and len(set(trail.rows.tolist())) == len(trail.rows)


def evaluate_bridges(model: StoryModel, method: str | None, trails: Iterable[Trail]) -> dict[str, Any]:
    """Given each trail's ends and length: the share of its middle that is found, and the lowest cosine
    between neighbours. With no method, the readers' own chains are measured."""
    visitors, recalls, weakest = [], [], []
    for seed, trail in enumerate(trails):
        start, *middle, goal = chain = model.keys[trail.rows].tolist()
        if method:
            chain = list(
                bridge(model, method, [start, *[None] * len(middle), goal], limit=1, seed=seed).chain
            )
        vectors = [_plain_vector(model, number) for number in model.rows(chain)]
        visitors.append(trail.visitor)
        recalls.append(len(set(middle) & set(chain)) / len(middle))
        weakest.append(min(product(*pair).weights.sum() for pair in pairwise(vectors)))
    return {
        "cases": len(visitors),
        "recall": estimate(recalls, visitors),
        "weakest_link": estimate(weakest, visitors),
    }


def _plain_vector(model: StoryModel, document: int) -> Vector:
    """Sublinear tf x (1 + idf) of all its single terms: the usual measure, which no method here optimises."""
    terms, counts = row(model.analysis.counts, document)
    is_single = ~model.analysis.vocabulary.is_compound[terms]
    return Vector(terms, (1 + np.log(counts)) * (1 + model.paper.idf[terms]) * is_single).unit()


def estimate(values: Sequence[float] | np.ndarray, visitors: Sequence[int]) -> dict[str, float]:
    """A mean with its 95% interval, from resampling whole visitors."""
    _, visitor = np.unique(visitors, return_inverse=True)
    totals, sizes = np.bincount(visitor, values), np.bincount(visitor)
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    low, high = np.quantile([totals[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975])
    return {"mean": float(totals.sum() / sizes.sum()), "low": float(low), "high": float(high)}
