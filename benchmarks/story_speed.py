"""Training and ranking beside the usual recipe: python -m benchmarks.story_speed --data DIR [--times 10]

Times are CPU times. Models are written to disk and served memory-mapped, as on a site.
"""

import argparse
import random
import resource
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import fugashi
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks.corpus import KYOTO, enlarged
from benchmarks.story_data import Record, fit_documents, records
from stories.engine import Query, StoryModel, bridge, next_pages
from storysite.jobs import bundles

TRIALS = 200
ROUND = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--times", type=int, default=1, help="also measure a corpus this many times as large")
    options = parser.parse_args()
    articles = records(options.data / KYOTO)
    with TemporaryDirectory() as folder:
        model = train(articles, Path(folder, "small"))
        vectors, seconds = timed(lambda: usual_index(articles))
        print(f"fugashi's .feature into TfidfVectorizer: {seconds:.1f} s")
        tasks = {"cosine_similarity and a sort": usual_ranking(vectors)} | serving(model)
        if options.times > 1:
            tasks |= serving(train(list(enlarged(articles, options.times)), Path(folder, "large")))
        for name, milliseconds in side_by_side(tasks).items():
            print(f"{name}: {milliseconds:.2f} ms")


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def train(documents: Sequence[Record], folder: Path) -> StoryModel:
    def stored(texts: Sequence[Record], name: str, previous: StoryModel | None) -> StoryModel:
        bundles.write(fit_documents(texts, previous=previous).to_bundle(), path := folder.with_suffix(name))
        return StoryModel.from_bundle(bundles.read(path))

    model, full = timed(lambda: stored(documents, ".full", None))
    edited = [documents[0] | {"text": documents[0]["text"] + "追記。"}, *documents[1:]]
    model, again = timed(lambda: stored(edited, ".edited", model))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{len(documents):,} documents: training {full:.1f} s, one edit {again:.1f} s, peak {peak:.1f} GB")
    return model


def usual_index(documents: Sequence[Record]) -> Any:
    tagger = fugashi.Tagger()

    def nouns(text: str) -> list[str]:
        return [word.surface for word in tagger(text) if word.feature.pos1 == "名詞"]

    return TfidfVectorizer(analyzer=nouns).fit_transform(document["text"] for document in documents)


def usual_ranking(vectors: Any) -> Callable[[int], object]:
    starts = random.Random(0).sample(range(vectors.shape[0]), TRIALS)
    return lambda trial: np.argsort(-cosine_similarity(vectors[starts[trial]], vectors)[0])[:10]


def serving(model: StoryModel) -> dict[str, Callable[[int], object]]:
    """Stories of one to five pages, which follow the model's own suggestions."""
    generator = random.Random(0)
    chains = [[start] for start in generator.sample(range(model.size), TRIALS)]
    for trial, chain in enumerate(chains):
        for _ in range(trial % 5):
            chain.append(generator.choice(next_pages(model, "default", Query(chain))).key)

    def explained(trial: int) -> object:
        return [page.reason for page in next_pages(model, "default", Query(chains[trial]))]

    return {
        f"next page of {model.size:,}": lambda trial: next_pages(model, "default", Query(chains[trial])),
        f"next page of {model.size:,}, with ten reasons": explained,
        f"six bridges in {model.size:,}": lambda trial: bridge(
            model, "default", [chains[trial][0], *[None] * 6, chains[trial - 1][0]]
        ),
    }


def side_by_side(tasks: dict[str, Callable[[int], object]]) -> dict[str, float]:
    """Median milliseconds. The tasks take turns, so that other load on the machine falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in tasks}
    for first in range(0, TRIALS, ROUND):
        for name, task in tasks.items():
            times[name] += [timed(partial(task, trial))[1] for trial in range(first, first + ROUND)]
    return {name: 1000 * median(seconds) for name, seconds in times.items()}


if __name__ == "__main__":
    main()
