"""The paper's two ten-fold experiments (sections 4 and 6), beside their baselines."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import comb

from . import prior, product_model, ranker
from .analysis import SIGNS
from .counts import SIDES, Cells, clear_polarity
from .prior import Prior
from .ranker import Sample
from .remarks import Remarks
from .stance import CONFIDENT, Evidence, stances

FOLDS = 10
RANKS = 5

Scores = dict[str, Any]


def common_cells(cells: Cells) -> Cells:
    """Those of the topics on which every persona has an opinion, or failing that, the most personas."""
    voices = cells.voices()
    return cells[voices[cells.topic] == max(voices.max(initial=0), 2)]


def stance_folds(cells: Cells, rng: np.random.Generator) -> Iterator[tuple[Cells, Cells]]:
    """(known, held out). Each attributed cell is held out once, and a fold takes one persona per topic."""
    shuffled = cells[np.lexsort((rng.random(len(cells)), rng.permutation(cells.topics)[cells.topic]))]
    fold = np.where(shuffled.attributed, np.cumsum(shuffled.attributed) % FOLDS, -1)
    for number in np.unique(fold[fold >= 0]):
        yield shuffled[fold != number], shuffled[fold == number]


def stance_accuracy(counts: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Section 4.1's top-1 and weighted accuracy of each cell. Tied types share their ranks' credit."""
    own = counts[np.arange(len(counts)), predicted][:, None]
    above, tied = (counts > own).sum(1), (counts == own).sum(1)
    credit = np.cumsum([0, *(1 / rank if rank <= RANKS else 0 for rank in range(1, counts.shape[1] + 1))])
    return (above == 0) / tied, (own[:, 0] > 0) * (credit[above + tied] - credit[above]) / tied


def evaluate_stance(
    cells: Cells,
    settings: product_model.Settings,
    fit_prior: Callable[[Cells, np.random.Generator], Prior] = prior.fit,
) -> Scores:
    """Hide one persona's opinions on a common topic, and predict its commonest type (section 4)."""
    rng = np.random.default_rng(0)
    cells = common_cells(cells)
    guesses, truths = defaultdict(list), []
    for known, held in stance_folds(cells, rng):
        asked = held.topic, held.speaker
        winners = known.counts == known.counts.max(1, keepdims=True)
        commonest = (winners / winners.sum(1, keepdims=True))[known.attributed].sum(0)
        guesses["default"].append(fit_prior(known, rng).predict(known, *asked))
        guesses["paper"].append(product_model.fit(known, settings, rng).predict(*asked))
        guesses["majority"].append(np.tile(commonest, (len(held), 1)))
        truths.append(held.counts)
    if not truths:
        return {"cells": 0}
    counts = np.concatenate(truths)
    predicted = {name: np.concatenate(parts) for name, parts in guesses.items()}
    scores = {name: _mean_accuracy(counts, rows.argmax(1)) for name, rows in predicted.items()}
    every_type = np.arange(counts.shape[1])
    scores["chance"] = _mean_accuracy(np.repeat(counts, len(every_type), 0), np.tile(every_type, len(counts)))
    return {
        "cells": len(counts),
        "topics": len(np.unique(cells.topic)),
        "voices": int(cells.voices().max()),
        "methods": scores,
        "inferred": _inference(counts, predicted["default"]),
    }


def stance_report(cells: Cells, chosen: Prior, settings: product_model.Settings) -> Scores:
    """A quicker run for each training: on a sample of topics, and with the prior's settings as chosen."""

    def refit(known: Cells, rng: np.random.Generator) -> Prior:
        return replace(Prior.by_em(known, chosen.classes.shape[1], rng), echo=chosen.echo)

    scores = evaluate_stance(prior.most_shared(cells, 3000), settings, refit)
    top_1 = {name: round(row["top_1"], 3) for name, row in scores.get("methods", {}).items()}
    return {"held-out cells": scores["cells"], "held-out stance": top_1}


def evaluate_consistency(remarks: Remarks, cells: Cells, settings: product_model.Settings) -> Scores:
    """With nothing held out: how often a stance goes against the persona's own clear polarity."""
    rng = np.random.default_rng(0)
    clear = cells[cells.attributed & (clear_polarity(cells.counts) != 0)]
    if not len(clear):
        return {"cells": 0}
    chosen, opinions = prior.fit(cells, rng), remarks[remarks.opinion > 0]
    default = []
    for topic in np.unique(clear.topic):
        said = opinions[opinions.topic == topic]
        evidence = [Evidence.of(said[said.speaker == at].opinions()) for at in range(cells.personas + 1)]
        found = stances(evidence, chosen)
        default += [found[speaker].polarity for speaker in clear.speaker[clear.topic == topic]]
    sides = {
        "default": np.array(default),
        "paper": SIGNS[product_model.fit(cells, settings, rng).predict(clear.topic, clear.speaker).argmax(1)],
        "majority": SIGNS[cells.counts.sum(0).argmax()],
    }
    against = {name: float(np.mean(side == -clear_polarity(clear.counts))) for name, side in sides.items()}
    return {"cells": len(clear), "methods": {name: {"against": share} for name, share in against.items()}}


def evaluate_style(sample: Sample, source: np.ndarray) -> Scores:
    """For each persona and common topic, rank everyone's utterances on it (section 6).

    The folds are by `source`, since sentences of one essay give each other away.
    """
    rng = np.random.default_rng(0)
    sources, number = np.unique(source, return_inverse=True)
    fold = (rng.permutation(len(sources)) % FOLDS)[number]
    common = sample.shared_topics()
    outcomes = defaultdict(list)
    for held_out in np.unique(fold):
        known, held = (
            sample[fold != held_out],
            sample[(fold == held_out) & (sample.speaker < sample.personas)],
        )
        scores = {
            "default": ranker.fit_default(known).scores(held.rich),
            "paper": ranker.fit_paper(known, rng, common).scores(held.paths),
            "chance": np.zeros((len(held.speaker), sample.personas)),
        }
        for persona, candidates in _queries(held, common):
            for name, score in scores.items():
                outcomes[name].append(
                    ranking_accuracy(score[candidates, persona], held.speaker[candidates] == persona)
                )
    means = {name: np.mean(rows, 0).tolist() for name, rows in outcomes.items()}
    return {
        "queries": len(outcomes["chance"]),
        "topics": len(common),
        "methods": {
            name: dict(zip(("top_1", "mrr", "top_5"), row, strict=True)) for name, row in means.items()
        },
    }


def ranking_accuracy(scores: np.ndarray, is_own: np.ndarray) -> tuple[float, float, float]:
    """Section 6.1's top-1, MRR and top-5 of one query, as expected when ties fall at random."""
    best = scores[is_own].max()
    above, tied, own = (scores > best).sum(), (scores == best).sum(), (scores[is_own] == best).sum()
    ranks = np.arange(1, RANKS + 1)
    place = ranks - above
    first_at = np.where(place > 0, comb(tied - place, own - 1) / comb(tied, own), 0)
    return first_at[0], (first_at / ranks).sum(), first_at.sum()


def _queries(held: Sample, topics: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """A topic is asked in a fold where every persona speaks of it, so that none wins unopposed."""
    about = held.topics[:, topics].tocsc()
    candidates = np.split(about.indices, about.indptr[1:-1])
    speakers = [np.unique(held.speaker[rows]) for rows in candidates]
    needed = max([2, *map(len, speakers)])
    for rows, present in zip(candidates, speakers, strict=True):
        if len(present) == needed:
            yield from ((persona, rows) for persona in present)


def _mean_accuracy(counts: np.ndarray, predicted: np.ndarray) -> Scores:
    top_1, weighted = stance_accuracy(counts, predicted)
    return {"top_1": float(top_1.mean()), "weighted": float(weighted.mean())}


def _inference(counts: np.ndarray, predicted: np.ndarray) -> Scores:
    """How often a persona would speak up, and how often it would then be on its true side."""
    side = SIDES[predicted.argmax(1)]
    is_confident = (predicted @ SIDES * side).sum(1) >= CONFIDENT
    true_side = (counts @ SIDES).argmax(1)
    is_right = (side.argmax(1) == true_side)[is_confident]
    return {
        "threshold": CONFIDENT,
        "cells": int(is_confident.sum()),
        "right_polarity": float(is_right.mean()) if is_right.size else None,
        "commonest_polarity": float(np.bincount(true_side).max() / len(counts)),
    }
