"""From a cast's remarks to its model."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from corpora.text.tokens import morphemes

from . import prior, product_model, ranker
from .analysis import SIGNS
from .correction import Correction
from .counts import Cells, rank_within
from .model import METHODS, CastModel, Topics
from .ranker import Line, Sample
from .remarks import Remarks
from .stance import QUOTABLE

SHORTLIST = 12  # For each cell, of each of: for, against, unsigned, and no opinion.
FAVOURITES = 40  # Likes, and as many dislikes.
STYLE_SAMPLE = 100_000  # Utterances, shared equally among the speakers.
_BATCH = 20_000

ReadLines = Callable[[np.ndarray], list[Line]]  # From utterances' ids.
Progress = Callable[[str, int, int], None]


def fit(
    remarks: Remarks,
    keys: np.ndarray,
    personas: list[int],
    correction: Correction,
    settings: product_model.Settings,
    read_lines: ReadLines,
    progress: Progress,
) -> CastModel:
    rng = np.random.default_rng(0)
    progress("learning stances", 0, 1)
    cells = cells_of(remarks, len(keys), len(personas))
    listed, place, unlisted = _shortlist(remarks)
    return CastModel(
        personas,
        index_topics(remarks, keys, len(personas)),
        listed,
        place,
        prior=prior.fit(cells, rng),
        product=product_model.fit(cells, settings, rng),
        fainter=cells_of(unlisted, len(keys), len(personas)),
        style=_style(remarks, listed, len(personas), read_lines, progress, rng),
        correction=correction,
    )


def cells_of(remarks: Remarks, topics: int, personas: int) -> Cells:
    opinions = remarks[remarks.opinion > 0]
    return Cells.count(opinions.topic, opinions.speaker, opinions.opinion - 1, topics, personas)


def style_sample(
    remarks: Remarks, personas: int, read_lines: ReadLines, rng: np.random.Generator
) -> tuple[np.ndarray, Sample]:
    """The utterances that the rankers learn from, and their ids."""
    ids, first, row = np.unique(remarks.utterance, return_index=True, return_inverse=True)
    speaker = remarks.speaker[first]
    topics = sparse.csr_array(
        (np.ones(len(row), bool), (row, remarks.topic)), (len(ids), remarks.topic.max(initial=0) + 1)
    )
    shuffled = np.lexsort((rng.random(len(ids)), speaker))
    share = STYLE_SAMPLE // max(len(np.unique(speaker)), 1)
    chosen = np.sort(shuffled[rank_within(speaker[shuffled]) < share])
    lines = read_lines(ids[chosen])
    kept = ranker.unshared(lines, speaker[chosen])
    chosen, lines = chosen[kept], [line for line, keep in zip(lines, kept, strict=True) if keep]
    return ids[chosen], Sample.of(lines, topics[chosen], speaker[chosen], personas)


def _shortlist(remarks: Remarks) -> tuple[Remarks, np.ndarray, Remarks]:
    side = np.append(3, SIGNS + 1)[remarks.opinion]
    group = (
        remarks.topic.astype(np.int64) * (remarks.speaker.max(initial=0) + 1) + remarks.speaker
    ) * 4 + side
    merit = np.where(remarks.opinion > 0, remarks.quotable, remarks.prominence) + remarks.is_approved
    order = np.lexsort((-merit, group))
    place = rank_within(group[order])
    is_listed = place < SHORTLIST
    return remarks[order[is_listed]], place[is_listed].astype(np.int8), remarks[order[~is_listed]]


def index_topics(remarks: Remarks, keys: np.ndarray, personas: int) -> Topics:
    readings = np.array(
        ["".join(word.reading or word.surface for word in morphemes(key)) for key in keys.tolist()], str
    )
    mentions = np.bincount(remarks.topic, minlength=len(keys))
    by_reading = np.lexsort((-mentions, readings))

    views = cells_of(
        remarks[(remarks.quotable >= QUOTABLE) & (remarks.speaker < personas)], len(keys), personas
    )
    voices, strength = views.voices(), views.counts.sum(1)
    leaning = np.bincount(views.topic, np.sign(views.counts @ SIGNS), len(keys))
    featured = np.lexsort((-mentions, np.abs(leaning), -voices))[: np.count_nonzero(voices)]
    favourites = np.full((personas, 2, FAVOURITES), -1)
    # What a persona has much to say about, and the others little, comes first.
    views = views[np.lexsort((voices[views.topic], -strength))]
    for persona, is_against in np.ndindex(personas, 2):
        best = views.topic[(views.speaker == persona) & ((views.counts @ SIGNS < 0) == is_against)][
            :FAVOURITES
        ]
        favourites[persona, is_against, : len(best)] = best
    return Topics(keys, readings[by_reading], by_reading, featured, favourites)


def _style(
    remarks: Remarks,
    listed: Remarks,
    personas: int,
    read_lines: ReadLines,
    progress: Progress,
    rng: np.random.Generator,
) -> np.ndarray:
    progress("learning styles", 0, 1)
    _ids, sample = style_sample(remarks, personas, read_lines, rng)
    default, paper = ranker.fit_default(sample), ranker.fit_paper(sample, rng, sample.shared_topics())
    style = np.zeros((len(listed), len(METHODS)), np.float32)
    opinions = np.flatnonzero((listed.opinion > 0) & (listed.speaker < personas))
    for start in range(0, len(opinions), _BATCH):
        progress("ranking utterances", start, len(opinions))
        rows = opinions[start : start + _BATCH]
        lines: Sequence[Line] = read_lines(listed.utterance[rows])
        own = np.arange(len(rows)), listed.speaker[rows]
        style[rows, 0] = default.scores(ranker.rich_matrix(lines))[own]
        style[rows, 1] = paper.scores(ranker.path_matrix(lines))[own]
    return style
