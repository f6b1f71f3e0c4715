"""What speaks for a document lying on the way between two others."""

import numpy as np

from stories.engine.features import Columns, tabulate
from stories.engine.graph import TRAITS, TRAITS_OF_LAST
from stories.engine.model import StoryModel
from stories.engine.subgraph import Gap, Subgraph

STRAY = 1e-4  # Times the cosine: the chance of a step that no route takes.


def step_weights(graph: Subgraph) -> np.ndarray:
    """(nodes, nodes). The root evens out chances that rest on few readers."""
    weights = np.sqrt(1e-9 + graph.chances + STRAY * graph.cosines, dtype=float)
    np.fill_diagonal(weights, 1e-12)
    return weights


def waypoint_features(model: StoryModel, graph: Subgraph, gap: Gap) -> np.ndarray:
    """(free nodes, features)"""
    start, goal, chances = gap.start, gap.goal, graph.chances
    free = slice(graph.given, None)
    rows, ends = graph.rows[free], graph.rows[[start, goal]]
    posteriors = _posteriors(step_weights(graph), graph.given, gap)
    readers = model.transitions
    by_chance = {
        "anywhere": posteriors.sum(axis=0),
        "first": posteriors[0],
        "last": posteriors[-1],
        "from_start": chances[start, free],
        "from_start_in_two": chances[start] @ chances[:, free],
        "to_goal": chances[free, goal],
        "to_goal_in_two": chances[free] @ chances[:, goal],
        "share_of_ways_in": chances[free, goal] / (chances[:, goal].sum() + 1e-9),
        "from_goal": chances[goal, free],
        "to_start": chances[free, start],
    }
    columns: Columns = {name: np.log(1e-4 + chance) for name, chance in by_chance.items()}
    columns |= {
        "like_start": np.log(0.005 + graph.cosines[start, free]),
        "like_goal": np.log(0.005 + graph.cosines[goal, free]),
        "ends_alike": np.log(0.005 + graph.cosines[start, goal]),
        "slots": np.log(len(gap.positions)),
        "arrivals": np.log1p(readers.arrivals[rows]),
        "left_start": np.log1p(readers.departures[ends[0]] * (ends[0] >= 0)),
        "reached_goal": np.log1p(readers.arrivals[ends[1]] * (ends[1] >= 0)),
    }
    columns |= dict(zip(TRAITS, model.profiles.traits[rows, :TRAITS_OF_LAST].T, strict=False))
    return tabulate(columns, len(rows))


def _posteriors(weights: np.ndarray, given: int, gap: Gap) -> np.ndarray:
    """(slots, free nodes): forward times backward messages, over all chains across the gap."""
    among = weights[given:, given:]
    forward, backward = [weights[gap.start, given:]], [weights[given:, gap.goal]]
    for _ in gap.positions[1:]:
        forward.append(forward[-1] / forward[-1].sum() @ among)
        backward.append(among @ (backward[-1] / backward[-1].sum()))
    both = np.array(forward) * backward[::-1]
    return both / both.sum(axis=1, keepdims=True)
