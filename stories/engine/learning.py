"""Fitting Q/R and the readers' network to a corpus's own reading paths. For training only."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stories.engine.arrays import find
from stories.engine.descent import Choice, descend, surprise
from stories.engine.evaluation import Case, Progress, evaluate_next, next_cases
from stories.engine.features import candidates, weigh_up
from stories.engine.methods import METHODS
from stories.engine.model import StoryModel
from stories.engine.network import Scorer, with_verdict
from stories.engine.query import Query
from stories.engine.story import context_weights, story_of
from stories.engine.tfidf import Basis
from stories.engine.transitions import Trail, Transitions

FOLDS = 8
FEWEST_VISITORS = 40
FEWEST_CASES = 50  # Held out.
CASES_TO_FIT = 8000
CASES_TO_JUDGE = 1000
DRIFTS = (0.03, 0.1, 0.3, 1.0, 3.0)


def learn(model: StoryModel, trails: Sequence[Trail], progress: Progress) -> tuple[Scorer, dict[str, Any]]:
    """The better of the model's scorer and a fitted one, and a report, on visitors that neither has seen."""
    held_out = [trail for trail in trails if trail.visitor % FOLDS == 0]
    rest = [trail for trail in trails if trail.visitor % FOLDS]
    tests = sample_cases(model, held_out, CASES_TO_JUDGE)
    if len(tests) < FEWEST_CASES or model.transitions.visitors < FEWEST_VISITORS:
        return model.scorer, {"weights": "built-in"}

    tuned = replace(
        model, scorer=replace(model.scorer, drift=best_drift(model, sample_cases(model, rest, 1000)))
    )
    lessons: list[Choice] = []
    for fold in range(1, FOLDS):
        progress("Learning from readers", fold - 1, FOLDS)
        # A choice must not be among the counts that are asked to predict it.
        counted = with_trails(tuned, [trail for trail in rest if trail.visitor % FOLDS != fold])
        own = [trail for trail in rest if trail.visitor % FOLDS == fold]
        lessons += readers_choices(counted, sample_cases(model, own, CASES_TO_FIT // (FOLDS - 1)))

    progress("Learning from readers", FOLDS - 1, FOLDS)
    judged = with_trails(model, rest)
    before = readers_choices(judged, tests)
    report: dict[str, Any] = {"weights": "built-in"}
    if lessons and before:
        network = descend(model.scorer.readers, lessons, epochs=3, rate=0.004, decay=20 / len(lessons))
        fitted = replace(judged, scorer=replace(tuned.scorer, readers=network))
        losses = surprise(model.scorer.readers, before), surprise(network, readers_choices(fitted, tests))
        report["log_loss"] = dict(zip(("built-in", "fitted"), losses, strict=True))
        if losses[1] < losses[0]:
            judged, report["weights"] = fitted, "fitted"
    report["held_out"] = {method: evaluate_next(judged, method, tests) for method in METHODS}
    return judged.scorer, report


def with_trails(model: StoryModel, trails: Sequence[Trail]) -> StoryModel:
    return replace(model, transitions=Transitions.of(trails, model.size))


def sample_cases(model: StoryModel, trails: Sequence[Trail], count: int) -> list[Case]:
    """Up to `count` cases, of which no visitor has more than a small share while others have any left."""
    by_visitor: dict[int, list[Case]] = {}
    generator = random.Random(0)
    for case in next_cases(model, trails):
        by_visitor.setdefault(case.visitor, []).append(case)
    most = max(20, count // 50)
    cases = [case for own in by_visitor.values() for case in generator.sample(own, min(len(own), most))]
    return generator.sample(cases, min(len(cases), count))


def choices(model: StoryModel, cases: Sequence[Case]) -> Iterator[Choice]:
    """The features behind each case whose answer is among the candidates."""
    for case in cases:
        story = story_of(model, Query(case.chain))
        rows = candidates(model, story)
        if (chosen := int(find(rows, model.rows([case.answer]))[0])) >= 0:
            yield Choice(weigh_up(model, story, rows).table(len(rows)), chosen, case.weight)


def readers_choices(model: StoryModel, cases: Sequence[Case]) -> list[Choice]:
    """As the readers' network sees them, at half precision to spare memory."""
    return [
        choice._replace(
            table=with_verdict(choice.table, model.scorer.by_text(choice.table)).astype(np.float16, order="C")
        )
        for choice in choices(model, cases if model.transitions.total else [])
    ]


def best_drift(model: StoryModel, cases: Sequence[Case]) -> float:
    """The Q/R whose predictions, (16), point most nearly at the pages that came next."""
    agreement = np.zeros(len(DRIFTS))
    for case in cases:
        if len(case.chain) > 1:
            pages = story_of(model, Query([*case.chain, case.answer])).pages
            vectors = Basis(model.space, [page.vector for page in pages]).dense
            predictions = vectors[:, :-1] @ np.column_stack(
                [context_weights(len(pages) - 1, q) for q in DRIFTS]
            )
            agreement += (
                case.weight * vectors[:, -1] @ predictions / (np.linalg.norm(predictions, axis=0) + 1e-9)
            )
    return DRIFTS[agreement.argmax()] if agreement.any() else model.scorer.drift
