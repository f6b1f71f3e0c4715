"""The candidates for a story's next page, and what speaks for each."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from stories.engine.arrays import distinct, gather, joined, row, values_at
from stories.engine.graph import TRAITS, TRAITS_OF_LAST
from stories.engine.mentions import earliness
from stories.engine.model import StoryModel
from stories.engine.story import Page, Story, context_weights
from stories.engine.tfidf import Basis, Vector

SLOW_DRIFT = 0.02  # A second filter, which remembers the whole story.
WIDEST_ROW = 1000

Columns = dict[str, np.ndarray | float]


class Evidence(NamedTuple):
    """Features by name, each a number or an array with one for each candidate."""

    text: Columns
    readers: Columns  # Empty until there are reading paths.
    overlap: Callable[[int], Vector]  # By row: what each of its terms adds to its cosine with the context.

    def table(self, candidates: int) -> np.ndarray:
        """(candidates, features)"""
        return tabulate(self.text | self.readers, candidates)


def tabulate(columns: Columns, length: int) -> np.ndarray:
    table = np.empty((len(columns), length), np.float32)
    for index, column in enumerate(columns.values()):
        table[index] = column
    return table.T


def candidates(model: StoryModel, story: Story, *extra: np.ndarray) -> np.ndarray:
    """A few hundred open rows, sorted. No single visitor can add one."""
    *earlier, last = story.pages
    readers = model.transitions
    parts = [last.neighbours[0], last.links[0], model.graph.hubs[:20], readers.favourites, *extra]
    parts += [page.neighbours[0][:25] for page in earlier[-3:]]
    if last.row >= 0:
        parts.append(readers.followers(last.row)[:100])
    rows = distinct(joined(parts, np.int32))
    return rows[story.open(rows)]


def weigh_up(model: StoryModel, story: Story, rows: np.ndarray) -> Evidence:
    spread = _Spread(model, rows)
    text, overlap = _similarity(model, story, rows, spread)
    text |= _mentions(model, story, rows, spread) | _circumstances(model, story, rows)
    return Evidence(text, _readers(model, story, rows, spread) if model.transitions.total else {}, overlap)


class _Spread:
    """Lays values that are listed by document over the candidates."""

    def __init__(self, model: StoryModel, rows: np.ndarray) -> None:
        self.slot = np.zeros(model.size, np.int16)  # Slot 0 takes the documents that are no candidates.
        self.slot[rows] = np.arange(1, len(rows) + 1)
        self.slots = len(rows) + 1

    def __call__(self, documents: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.slot.take(documents), values, self.slots)[1:]

    def row(self, matrix: csr_array, page: Page) -> np.ndarray | float:
        if page.row < 0:
            return 0.0
        documents, values = row(matrix, page.row)
        return self(documents[:WIDEST_ROW], values[:WIDEST_ROW])


def _similarity(
    model: StoryModel, story: Story, rows: np.ndarray, spread: _Spread
) -> tuple[Columns, Callable[[int], Vector]]:
    """Cosines with the last pages and with the filter's predictions, directly and by way of neighbours."""
    pages, profiles = story.pages, model.profiles
    count, last = len(pages), pages[-1]
    title = Vector(profiles.title_terms[last.row], profiles.title_weights[last.row] * (last.row >= 0))
    basis = Basis(model.space, [*(page.vector for page in pages), title])
    probes = basis.dense @ _mixtures(count, story.drift)
    to_last, to_context, to_slow, to_title, to_previous = basis.dots(rows, probes).T
    last_probe, context_probe, _, _, previous_probe = probes.T.copy()

    title_weights = profiles.title_weights.take(rows, axis=0)
    title_slots = basis.slot.take(profiles.title_terms.take(rows, axis=0))
    in_last, in_context = last_probe.take(title_slots), context_probe.take(title_slots)
    recent = list(zip(pages, context_weights(count, story.drift), strict=True))[-3:]
    near = joined((page.near[0] for page, _ in recent), np.int32)
    chances = joined((page.near[1] * weight for page, weight in recent), np.float32)
    columns = {
        "last": np.log(0.005 + to_last),
        "last_linear": to_last,
        "previous": np.log(0.005 + to_previous),
        "context": np.log(0.005 + to_context),
        "context_relative": to_context / (to_context.max(initial=0) + 1e-9),
        "slow_context": np.log(0.005 + to_slow),
        "two_steps_near": np.log(1e-3 + spread(*gather(model.graph.near, near, chances, 20))),
        "has_last_title": np.sqrt(to_title),
        "title_covered": np.einsum("ij,ij->i", in_last > 0, title_weights),
        "title_in_last": np.sqrt(np.einsum("ij,ij->i", in_last, title_weights)),
        "title_in_context": np.sqrt(np.einsum("ij,ij->i", in_context, title_weights)),
        "last_stride": np.log(0.005 + last_probe @ previous_probe),
    }
    return columns, partial(basis.product, context_probe)


@lru_cache(maxsize=256)
def _mixtures(steps: int, drift: float) -> np.ndarray:
    """Of the steps and the last title: the last step, both contexts, that title, and the step before."""
    each = np.eye(steps + 1, dtype=np.float32)
    contexts = (context_weights(steps, rate) @ each[:steps] for rate in (drift, SLOW_DRIFT))
    return np.column_stack([each[-2], *contexts, each[-1], each[max(steps - 2, 0)]]).astype(np.float32)


def _mentions(model: StoryModel, story: Story, rows: np.ndarray, spread: _Spread) -> Columns:
    last = story.pages[-1]
    previous = story.pages[-2] if len(story.pages) > 1 else None
    named, times, first = last.mentions
    early, repeated = spread(named, earliness(first)), spread(named, times)
    back = values_at(model.mentions.back, last.row, rows) if last.row >= 0 else 0.0
    before = spread(previous.mentions[0], earliness(previous.mentions[2])) if previous else 0.0
    return {
        "mentioned": early > 0,
        "mentioned_alone": repeated > 0,
        "mentioned_times": np.log1p(repeated),
        "mentioned_early": early,
        "mentioned_high": spread(named, 1 - first / (last.length + 1)),
        "mentions_last": back > 0,
        "mentions_last_early": back,
        "mentioned_before": before > 0,
        "mentioned_before_early": before,
        "mentions_previous": values_at(model.mentions.back, previous.row, rows)
        if previous and previous.row >= 0
        else 0.0,
        "mentioned_nearby": np.sqrt(spread(*gather(model.graph.links, *last.near, 50))),
    }


def _circumstances(model: StoryModel, story: Story, rows: np.ndarray) -> Columns:
    """The traits of the candidate and of the last page, and how their dates and categories compare."""
    traits, order, category = model.profiles.traits, model.profiles.date_order, model.categories.of_document
    last = story.pages[-1].stand_in
    previous = story.pages[max(len(story.pages) - 2, 0)].stand_in
    columns: Columns = dict(zip(TRAITS, traits.take(rows, axis=0).T, strict=True))
    columns |= {
        f"last_{name}": trait for name, trait in zip(TRAITS[:TRAITS_OF_LAST], traits[last], strict=False)
    }
    columns |= {"previous_share": traits[previous, 0], "steps": np.log(len(story.pages))}
    columns |= {"same_category": 0.0, "time_apart": 0.0, "older": 0.0}
    if story.pages[-1].row >= 0 and category[last] >= 0:
        columns["same_category"] = category.take(rows) == category[last]
    if story.pages[-1].row >= 0 and not np.isnan(order[last]):
        between = order[last] - order.take(rows)
        columns["time_apart"] = np.nan_to_num(np.log((3 + abs(between)) / (3 + model.size / 4)))
        columns["older"] = between > 0
    return columns


def _readers(model: StoryModel, story: Story, rows: np.ndarray, spread: _Spread) -> Columns:
    readers = model.transitions
    *earlier, last = story.pages
    went, later = spread.row(readers.steps, last), spread.row(readers.later, last)
    left = readers.departures[last.row] if last.row >= 0 else 0.0
    known = [
        (page.row, weight)
        for page, weight in zip(earlier, context_weights(len(earlier), story.drift), strict=True)
        if page.row >= 0
    ][-4:]
    sources, weights = np.array([at for at, _ in known], np.int32), np.array([weight for _, weight in known])
    bound_for = gather(readers.later, sources, weights / (readers.departures[sources] + 3), WIDEST_ROW)
    near, chances = last.near
    from_nearby = gather(readers.steps, near, chances / (readers.departures[near] + 3), 50)
    arrivals, departures = readers.arrivals.take(rows), readers.departures.take(rows)
    usual = readers.total / model.size
    return {
        "went_share": went / (left + 3),
        "went": np.log1p(went),
        "went_at_all": np.minimum(went, 1),
        "went_log_share": np.log(1e-3 + went / (left + 3)),
        "came": np.log1p(spread.row(readers.steps_back, last)),
        "later": np.log1p(later),
        "later_share": np.log(1e-3 + later / (left + 3)),
        "went_from_previous": np.log1p(spread.row(readers.steps, earlier[-1])) if earlier else 0.0,
        "later_from_previous": np.log1p(spread.row(readers.later, earlier[-1])) if earlier else 0.0,
        "later_from_context": np.log(3e-3 + spread(*bound_for)),
        "went_from_nearby": np.log(1e-3 + spread(*from_nearby)),
        "arrivals": np.log1p(arrivals),
        "popularity": np.log((arrivals + 0.5) / (usual + 0.5)),
        "leads_on": (departures + 1) / (arrivals + departures + 2),
        "left_last": np.log1p(left),
        "left_previous": np.log1p(readers.departures[sources[-1]]) if len(sources) else 0.0,
        "paths_per_document": np.log(usual + 0.01),
    }
