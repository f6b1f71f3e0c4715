"""The public corpora with reading paths, and development corpora derived from them."""

import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ahocorasick_rs import AhoCorasick, MatchKind

from stories.engine import StoryModel
from stories.engine.fit import Source, fit
from stories.engine.transitions import ReadingPath, Trail

Record = dict[str, Any]


class Dataset(NamedTuple):
    documents: Sequence[Record]  # A document's key is its index.
    paths: Sequence[ReadingPath]


def records(path: Path) -> list[Record]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def reading_paths(lines: Sequence[Record], documents: Sequence[Record]) -> list[ReadingPath]:
    key = {document["id"]: index for index, document in enumerate(documents)}
    return [ReadingPath(line["visitor"], [key[each] for each in line["documents"]]) for line in lines]


def fit_documents(
    documents: Sequence[Record], paths: Sequence[ReadingPath] = (), previous: StoryModel | None = None
) -> StoryModel:
    sources = [
        Source(
            key,
            str(len(document["text"])),
            document["title"],
            document.get("category") or "",
            _date(document),
        )
        for key, document in enumerate(documents)
    ]
    return fit(
        sources, lambda keys: ((key, documents[key]["text"]) for key in keys), paths, previous=previous
    )


def _date(document: Record) -> date | None:
    return date.fromisoformat(document["date"]) if document.get("date") else None


def paragraph_order(articles: Sequence[Record], size: int, shortest: int, seed: int) -> Dataset:
    """About `size` shuffled paragraphs. Each article's own order is a reading path."""
    generator = random.Random(seed)
    runs: list[list[str]] = []
    for article in generator.sample(articles, len(articles)):
        blocks = re.split(r"\n\n" if "\n\n" in article["text"] else r"\n", article["text"])
        run = [block for block in blocks if len(block) >= shortest][:60]
        if len(run) >= generator.choice((5, 10, 20)) and len(set(run)) == len(run):
            runs.append(run)
        if sum(map(len, runs)) >= size:
            break
    texts = sorted({text for run in runs for text in run})
    generator.shuffle(texts)
    key = {text: index for index, text in enumerate(texts)}
    paths = [ReadingPath(str(number), [key[text] for text in run]) for number, run in enumerate(runs)]
    return Dataset(_untitled(texts), paths)


def cut_references(articles: Sequence[Record], size: int, seed: int) -> Dataset:
    """Untitled articles, with the names of rarely named others cut out. Each cut is a path of one step."""
    generator = random.Random(seed)
    sample = generator.sample([article for article in articles if len(article["title"]) > 2], size)
    titles = [article["title"] for article in sample]
    matcher = AhoCorasick(titles, matchkind=MatchKind.LeftmostLongest)
    namers = defaultdict(set)
    for source, article in enumerate(sample):
        for target, _, _ in matcher.find_matches_as_indexes(article["text"]):
            if target != source:
                namers[target].add(source)
    links = [
        (source, target) for target, sources in namers.items() if len(sources) <= 5 for source in sources
    ]
    texts = [article["text"] for article in sample]
    for source, target in links:
        texts[source] = texts[source].replace(titles[target], " ")
    documents = [article | note for article, note in zip(sample, _untitled(texts), strict=True)]
    return Dataset(documents, [ReadingPath(str(link[0]), link) for link in sorted(links)])


def excerpt(dataset: Dataset, size: int, seed: int) -> Dataset:
    """A small corpus: the documents of a few paths, with whatever of all the paths stays among them."""
    kept: dict[int, int] = {}
    for path in random.Random(seed).sample(dataset.paths, len(dataset.paths)):
        for key in path.keys if len(kept) < size else ():
            kept.setdefault(key, len(kept))
    paths = [ReadingPath(path.visitor, [kept.get(key, -1) for key in path.keys]) for path in dataset.paths]
    return Dataset([dataset.documents[key] for key in kept], paths)


def wandering(articles: Sequence[Trail], size: int) -> list[Trail]:
    """Simulated readers who mostly follow an article, and now and then jump within it or anywhere."""
    generator = random.Random(size)
    trails = []
    for visitor in range(3 * size):
        order = generator.choice(articles).rows.tolist()
        at = generator.randrange(len(order) - 1)
        rows = [order[at]]
        while at + 1 < len(order) and (len(rows) < 2 or generator.random() < 0.7):
            at = at + 1 if generator.random() < 0.6 else generator.randrange(len(order))
            rows.append(order[at] if generator.random() < 0.95 else generator.randrange(size))
        trails.append(Trail(visitor, np.array(rows), np.ones(len(rows) - 1)))
    return trails


def _untitled(texts: Sequence[str]) -> list[Record]:
    """Headed by their first words, as notes and posts are."""
    return [{"title": text[: 50 if text.isascii() else 16] + "…", "text": text} for text in texts]
