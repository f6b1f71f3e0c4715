"""Training a model. Web processes do not import this."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from corpora.text.terms import Lexicon
from stories.engine.analysis import Analysis, analyse, combine, fingerprints
from stories.engine.arrays import find, sparse_cells, strongest, unit_rows
from stories.engine.evaluation import Progress
from stories.engine.graph import Graph
from stories.engine.layout import lay_out, place
from stories.engine.learning import learn
from stories.engine.linking import build_graph, build_routes
from stories.engine.mentions import Mentions, name_of
from stories.engine.model import Categories, Settings, StoryModel
from stories.engine.network import built_in_scorer
from stories.engine.profiles import build_profiles
from stories.engine.tfidf import TERMS_PER_DOCUMENT, Space, build_spaces
from stories.engine.transitions import ReadingPath, Trail, Transitions, trails_of

RELEARN = 0.1  # The share of change at which the weights are fitted again...
REDRAW = 0.15  # ...and the map is drawn again.

# Yields (key, Markdown text) for the keys that it is given, in any order. One left out counts as empty.
ReadTexts = Callable[[Sequence[int]], Iterable[tuple[int, str]]]


class Source(NamedTuple):
    key: int
    digest: str  # Changes whenever the text does.
    title: str
    category: str = ""
    day: date | None = None


def fit(
    sources: Iterable[Source],
    read_texts: ReadTexts,
    paths: Sequence[ReadingPath] = (),
    settings: Settings = Settings(),  # noqa: B008 - it is immutable.
    progress: Progress = lambda *_: None,
    previous: StoryModel | None = None,
) -> StoryModel:
    """Only the documents that `previous` has not seen as they are now are read and tokenised."""
    ordered = sorted(sources)
    keys = np.array([source.key for source in ordered], np.int64)
    digests = fingerprints(f"{source.digest}\n{source.title}" for source in ordered)
    reused = _reusable_rows(keys, digests, settings, previous)
    analysis, titles = _analyse(ordered, reused, read_texts, settings, progress, previous)

    progress("Linking documents", 0, 1)
    paper, space = build_spaces(analysis)
    mentions = Mentions.of(titles, analysis.sequences)
    graph = build_graph(space, mentions)
    positions, added_to_map = _map(keys, space, graph, previous)
    trails = trails_of(paths, keys)
    transitions = Transitions.of(trails, len(keys))
    model = StoryModel(
        keys=keys,
        digests=digests,
        settings=settings,
        analysis=analysis,
        titles=titles,
        paper=paper,
        space=space,
        mentions=mentions,
        graph=graph,
        profiles=build_profiles(analysis, titles, space, mentions, graph, [source.day for source in ordered]),
        categories=_categories([source.category for source in ordered], space),
        positions=positions,
        transitions=transitions,
        routes=build_routes(graph, transitions),
        scorer=built_in_scorer(),
        report={
            "documents": len(keys),
            "analysed": int((reused < 0).sum()),
            "terms": len(space.idf),
            "added_to_map": added_to_map,
        },
    )
    return _with_learning(model, trails, progress, previous)


def _with_learning(
    model: StoryModel, trails: Sequence[Trail], progress: Progress, previous: StoryModel | None
) -> StoryModel:
    """The weights are fitted and judged again once the paths or the documents have changed by a tenth."""
    now = {"steps": sum(len(trail.weights) for trail in trails), "documents": model.size}
    earlier = previous.report["learning"] if previous and previous.settings == model.settings else {}
    if (
        previous
        and "held_out" in earlier
        and all(abs(now[name] - earlier[name]) < RELEARN * earlier[name] for name in now)
    ):
        scorer, learning = previous.scorer, earlier | {"carried_over": True}
    else:
        scorer, learning = learn(model, trails, progress)
        learning |= now | {"drift": scorer.drift, "carried_over": False}
    readers = {
        "steps": now["steps"],
        "visitors": model.transitions.visitors,
        "learning": learning,
    }
    return replace(model, scorer=scorer, report=model.report | readers)


def _reusable_rows(
    keys: np.ndarray, digests: np.ndarray, settings: Settings, previous: StoryModel | None
) -> np.ndarray:
    """Each document's row in `previous`, or -1 where it has to be analysed again."""
    if not previous or not previous.size or previous.settings != settings:
        return np.full(len(keys), -1)
    rows = find(previous.keys, keys)
    return np.where(previous.digests[rows] == digests, rows, -1)


def _analyse(
    sources: Sequence[Source],
    reused: np.ndarray,
    read_texts: ReadTexts,
    settings: Settings,
    progress: Progress,
    previous: StoryModel | None,
) -> tuple[Analysis, Analysis]:
    waiting = {sources[row].key: row for row in np.flatnonzero(reused < 0).tolist()}
    total = len(waiting)
    arrived: list[int] = []

    def texts() -> Iterator[str]:
        for key, text in read_texts(list(waiting)):
            progress("Reading documents", len(arrived), total)
            arrived.append(waiting.pop(key))
            yield f"{sources[arrived[-1]].title}\n{text}"
        arrived.extend(waiting.values())
        yield from (sources[row].title for row in waiting.values())

    fresh = analyse(texts(), settings.lexicon())
    titles = analyse((name_of(sources[row].title) for row in arrived), Lexicon())
    nothing = analyse([], Lexicon())
    old, old_titles = (previous.analysis, previous.titles) if previous else (nothing, nothing)
    order = reused.copy()
    order[arrived] = len(old.sequences) + np.arange(total)
    return combine(old, fresh, order), combine(old_titles, titles, order)


def _map(keys: np.ndarray, space: Space, graph: Graph, previous: StoryModel | None) -> tuple[np.ndarray, int]:
    """The positions, and how many were added since the map was last drawn. It is redrawn when many were."""
    known = np.full((len(keys), 2), np.nan, np.float32)
    if previous:
        rows = find(previous.keys, keys)
        known[rows >= 0] = previous.positions[rows[rows >= 0]]
        added = previous.report["added_to_map"] + int((rows < 0).sum())
        if added < REDRAW * len(keys):
            return place(graph.near, known), added
    return lay_out(space.vectors, graph.near, known), 0


def _categories(names: Sequence[str], space: Space) -> Categories:
    rows = np.flatnonzero([bool(name) for name in names])
    hashes, category = np.unique(fingerprints(filter(None, names)), return_inverse=True)
    of_document = np.full(len(names), -1, np.int32)
    of_document[rows] = category
    members = sparse_cells(np.ones(len(rows)), category, rows, (len(hashes), len(names)))
    centres = unit_rows(strongest(members @ space.vectors, TERMS_PER_DOCUMENT))
    return Categories(hashes, of_document, centres.sorted_indices())
