"""Method `default` for a bridge: all the slots are decoded together."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from stories.engine.arrays import best, log_softmax
from stories.engine.baselines import stepwise
from stories.engine.graph import DUPLICATE_COSINE
from stories.engine.kalman import mixtures
from stories.engine.model import StoryModel
from stories.engine.query import Reason
from stories.engine.ranking import Filling, Frame, Ranking
from stories.engine.reasons import link_reason
from stories.engine.recommender import rank
from stories.engine.story import VAGUE_PRIOR, Page
from stories.engine.subgraph import Gap, Subgraph, gaps_of, grow
from stories.engine.waypoints import step_weights, waypoint_features

# A chain's score is the log weight of its steps, and these parts.
WAYPOINT = 40.0  # Times each page's chance of lying on a reader's way...
COHERENCE = 1.0  # ...or times each link's log cosine. The first takes over as a corpus gains readers.
EMISSION = 0.5  # Times the log cosine between each page and its slot's smoothed state.
FAINT_COST = 3.0  # Times the log of how far a link's cosine falls short of...
FAINT = 0.7  # ...this share of the strongest weakest link to be had.
PICK_BONUS = 8.0
COPY_COST = 20.0
FORBIDDEN = -1e5
BEAM = 24
BRIDGE_DRIFT = 10.0  # The given pages are meant, not noisy.
NEARLY_AS_STRONG = 0.75


def fill(model: StoryModel, frame: Frame, limit: int) -> dict[int, Filling]:
    if not any(frame.pages):
        return stepwise(rank)(model, frame, limit)
    if not frame.slots or model.size == len(frame.closed):
        return {}
    graph = grow(model, frame, limit)
    steps = np.log(step_weights(graph)) + _rules(graph, frame)
    # Readers' ways run through hubs, which make a dull story unless this corpus's readers do like them.
    trust = (model.transitions.total + 0.1 * model.size) / (model.transitions.total + model.size)
    steps += (1 - trust) * COHERENCE * np.log(0.005 + graph.cosines.clip(max=0.25))
    places = _emissions(graph, frame)
    strongest_weakest = 1.0
    for gap in gaps_of(frame):
        shares = np.exp(log_softmax(model.scorer.waypoints(waypoint_features(model, graph, gap))))
        places[gap.positions, graph.given :] += trust * WAYPOINT * -np.expm1(-shares * len(gap.positions))
        strongest_weakest = min(strongest_weakest, _weakest_links(graph, gap)[-1])
    steps -= FAINT_COST * np.log((FAINT * strongest_weakest + 0.005) / (graph.cosines + 0.005)).clip(min=0)
    chain = _beam_search(steps, places)
    pages = [page or Page(model, graph.rows[node]) for page, node in zip(frame.pages, chain, strict=True)]
    fillings = {}
    for position in frame.slots:
        scores = _swaps(steps, places, chain, position)
        nodes = best(scores, min(limit, int((scores > FORBIDDEN / 2).sum())))
        if scores[chain[position]] > FORBIDDEN / 2:
            nodes = np.append(chain[position], nodes[nodes != chain[position]])
            explain = partial(_explain, model, frame, pages, position)
            ranking = Ranking(graph.rows[nodes], np.exp(log_softmax(scores)[nodes]), explain)
            fillings[position] = Filling(ranking.rows[0], ranking)
    return fillings


def shortest_strong_length(model: StoryModel, frame: Frame) -> int:
    """The fewest bridges between a frame's ends whose weakest link is nearly the best to be had."""
    graph = grow(model, frame, 0)
    weakest = _weakest_links(graph, next(gaps_of(frame)))[: len(graph.rows) - graph.given]
    return 1 + int(np.argmax(weakest >= NEARLY_AS_STRONG * weakest.max()))


def _weakest_links(graph: Subgraph, gap: Gap) -> np.ndarray:
    """The strongest weakest link across a gap with up to one bridge, up to two, and so on."""
    between = (graph.cosines * (graph.cosines < DUPLICATE_COSINE))[graph.given :]
    reach = between[:, gap.start]
    weakest = []
    for _ in gap.positions:
        weakest.append(np.minimum(reach, between[:, gap.goal]).max())
        reach = np.maximum(reach, np.minimum(reach, between[:, graph.given :]).max(axis=1))
    return np.array(weakest)


def _explain(model: StoryModel, frame: Frame, pages: Sequence[Page], position: int, document: int) -> Reason:
    page = Page(model, document)
    source, target = (pages[position - 1], page) if position else (page, pages[min(1, len(pages) - 1)])
    return link_reason(model, source, target, frame.picked)


def _rules(graph: Subgraph, frame: Frame) -> np.ndarray:
    """What editors and near-duplicates add to each step. Nothing is asked of a step between given pages."""
    rules = -COPY_COST * (graph.cosines >= DUPLICATE_COSINE)
    rules[:, graph.given :] += rules[: graph.given, graph.given :].min(axis=0, initial=0)
    for edges, value in ((frame.picked, PICK_BONUS), (frame.blocked, FORBIDDEN)):
        for source, target in edges[np.isin(edges, graph.rows).all(axis=1)]:
            rules[np.ix_(graph.rows == source, graph.rows == target)] = value
    np.fill_diagonal(rules, FORBIDDEN)
    rules[: graph.given, : graph.given] = 0
    return rules


def _emissions(graph: Subgraph, frame: Frame) -> np.ndarray:
    """(positions, nodes): how near each node is to the smoothed state (14), with open slots unobserved."""
    observed = tuple(page is not None for page in frame.pages)
    given = np.flatnonzero(observed)
    weights = mixtures(observed, BRIDGE_DRIFT, VAGUE_PRIOR).smoothed[:, given]
    places = EMISSION * np.log(0.01 + weights @ graph.cosines[: graph.given])
    places[:, : graph.given] = places[given] = FORBIDDEN
    places[given, np.arange(graph.given)] = 0
    return places


def _beam_search(steps: np.ndarray, places: np.ndarray) -> list[int]:
    """A best chain without repeats, guided by what the rest would score if it could repeat."""
    ahead = np.zeros_like(places)
    for position in reversed(range(len(places) - 1)):
        ahead[position] = (steps + places[position + 1] + ahead[position + 1]).max(axis=1)
    chains, scores = np.empty((1, 0), np.intp), np.zeros(1)
    for position, place in enumerate(places):
        longer = scores[:, None] + place + (steps[chains[:, -1]] if position else 0)
        np.put_along_axis(longer, chains, 2 * FORBIDDEN * len(places), axis=1)
        kept = best((longer + ahead[position]).ravel(), BEAM)
        parents, nodes = np.divmod(kept, len(place))
        chains, scores = np.column_stack([chains[parents], nodes]), longer.ravel()[kept]
    chain = chains[0].tolist()
    for _ in range(2):  # The beam may have dropped a chain that differs in one place.
        for position in range(len(chain)):
            chain[position] = int(_swaps(steps, places, chain, position).argmax())
    return chain


def _swaps(steps: np.ndarray, places: np.ndarray, chain: Sequence[int], position: int) -> np.ndarray:
    """What each node would score at `position`, with the rest of the chain as it is."""
    scores = places[position].copy()
    if position > 0:
        scores += steps[chain[position - 1]]
    if position + 1 < len(chain):
        scores += steps[:, chain[position + 1]]
    scores[[*chain[:position], *chain[position + 1 :]]] += 4 * FORBIDDEN
    return scores
