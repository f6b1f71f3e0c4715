"""Rebuild the story engine's built-in weights: python -m benchmarks.story_weights --data DIR

They are fitted on Wikispeedia's `train` paths and on corpora derived from the Kyoto and Wikispeedia articles.
No `test` file is read.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from benchmarks.story_data import (
    Dataset,
    cut_references,
    excerpt,
    fit_documents,
    paragraph_order,
    reading_paths,
    records,
    wandering,
)
from stories.engine import Query, StoryModel
from stories.engine.bundle import flatten
from stories.engine.descent import Choice, descend, untrained
from stories.engine.evaluation import can_bridge
from stories.engine.features import Evidence, weigh_up
from stories.engine.learning import choices, readers_choices, sample_cases, with_trails
from stories.engine.linking import build_routes
from stories.engine.network import WEIGHTS, Network, Scorer
from stories.engine.ranking import frame_of
from stories.engine.story import story_of
from stories.engine.subgraph import gaps_of, grow
from stories.engine.transitions import Trail, trails_of
from stories.engine.waypoints import waypoint_features

DRIFT = 0.3
UNITS = 48
# No training corpus has dates. Closeness in time is a prior belief, which a corpus's own readers may correct.
ASSUMED = {"time_apart": -0.4}
NOTICE = (
    "Fitted on Wikispeedia (West and Leskovec 2012; West, Pineau and Precup 2009; "
    "Schools Wikipedia 2007, GFDL) and NICT's Japanese-English Bilingual Corpus "
    "of Wikipedia's Kyoto Articles (CC BY-SA 3.0)."
)

Lesson = tuple[StoryModel, list[Trail], int]  # With the number of cases to take.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    english = records(data / "wikispeedia/documents.jsonl.gz")
    game = Dataset(english, reading_paths(records(data / "wikispeedia/train.jsonl.gz"), english))
    kyoto = records(data / "kyoto/documents-14111.jsonl.gz")
    played = lesson(game, 30_000)
    ordered = [
        lesson(paragraph_order(kyoto, size, 50 + 10 * (seed % 4), seed), 2500)
        for seed, size in enumerate((100, 100, 300, 1000, 2500, 2500, 2500, 5000))
    ]
    ordered.append(lesson(paragraph_order(english, 2500, 200, 0), 2000))
    others = [lesson(cut_references(kyoto, size, size), 2500) for size in (500, 1000, 2000, 4000)]
    others += [lesson(excerpt(game, size, size), 1000) for size in (100, 400)]
    write(train(played, ordered, others), names(played))


def lesson(dataset: Dataset, cases: int) -> Lesson:
    model = fit_documents(dataset.documents)
    return (
        replace(model, scorer=replace(model.scorer, drift=DRIFT)),
        trails_of(dataset.paths, model.keys),
        cases,
    )


def names(played: Lesson) -> Evidence:
    model = with_trails(played[0], played[1][:10])
    return weigh_up(model, story_of(model, Query([0])), np.arange(1))


def train(played: Lesson, ordered: list[Lesson], others: list[Lesson]) -> Scorer:
    features = names(played)
    by_text = [
        choice._replace(table=choice.table.astype(np.float16, order="C"))
        for model, trails, count in tqdm([played, *ordered, *others], "Texts")
        for choice in choices(model, sample_cases(model, trails, count))
    ]
    assumed = np.array([ASSUMED.get(name, 0) for name in features.text])
    text = descend(untrained(by_text, UNITS, assumed), by_text, epochs=6, rate=0.01, decay=1e-4)
    del by_text

    scorer = Scorer(text, text, text, DRIFT)
    by_readers = list(
        _with_logs(scorer, played[0], played[1], (20, 200, 1000, 1000, 3000, 8000, 10**6, 10**6), 5000)
    )
    for model, trails, _ in ordered[1::2]:
        by_readers += _with_logs(
            scorer, model, wandering(trails, model.size), (10, model.size // 10, model.size), 400
        )
    verdict_alone = np.eye(len(features.text) + len(features.readers) + 1)[-1]
    readers = descend(
        untrained(by_readers, UNITS, verdict_alone), by_readers, epochs=5, rate=0.006, decay=3e-4
    )
    return Scorer(text, readers, train_waypoints(played, ordered), DRIFT)


def train_waypoints(played: Lesson, ordered: list[Lesson]) -> Network:
    lessons = [
        choice
        for logged, own in _folds(*played[:2], (0, 0, 1000, 5000, 10**6, 10**6, 10**6, 10**6))
        for choice in _waypoint_choices(logged, own[:1200])
    ]
    for model, trails, _ in ordered:
        runs = [trail._replace(rows=trail.rows[: 3 + trail.visitor % 8]) for trail in trails]
        lessons += _waypoint_choices(model, runs)
    start = untrained(lessons, UNITS // 2, np.zeros(lessons[0].table.shape[1]))
    return descend(start, lessons, epochs=5, rate=0.01, decay=5e-4)


def _waypoint_choices(model: StoryModel, trails: Sequence[Trail]) -> Iterator[Choice]:
    model = replace(model, routes=build_routes(model.graph, model.transitions))
    for trail in filter(can_bridge, trails):
        start, *middle, goal = model.keys[trail.rows].tolist()
        frame = frame_of(model, [start, *[None] * len(middle), goal])
        graph = grow(model, frame, 0)
        table = waypoint_features(model, graph, next(gaps_of(frame)))
        for chosen in np.flatnonzero(np.isin(graph.rows[graph.given :], trail.rows)):
            yield Choice(table, chosen, 3 / len(middle))


def _with_logs(
    scorer: Scorer, model: StoryModel, trails: list[Trail], log_sizes: tuple[int, ...], cases: int
) -> Iterator[Choice]:
    for logged, own in _folds(replace(model, scorer=scorer), trails, log_sizes):
        yield from readers_choices(logged, sample_cases(model, own, cases))


def _folds(
    model: StoryModel, trails: list[Trail], log_sizes: tuple[int, ...]
) -> Iterator[tuple[StoryModel, list[Trail]]]:
    """The model with a log of each size, and the trails of visitors who are not in that log."""
    for fold, size in enumerate(tqdm(log_sizes, "Logs", leave=False)):
        rest = [trail for trail in trails if trail.visitor % 12 != fold]
        logged = with_trails(model, random.Random(fold).sample(rest, min(size, len(rest))))
        yield logged, [trail for trail in trails if trail.visitor % 12 == fold]


def write(scorer: Scorer, features: Evidence) -> None:
    rounded = {name: np.asarray(value, float).round(5).tolist() for name, value in flatten(scorer).items()}
    stored = {"notice": NOTICE, "features": [*features.text, *features.readers], "scorer": rounded}
    WEIGHTS.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
