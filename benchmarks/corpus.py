"""A corpus ten times the size of Kyoto's, as JSON Lines: python -m benchmarks.corpus --data DIR --out FILE

Each new article takes half of its paragraphs from one real article and the rest from others of its category,
and gains coined words, so that the vocabulary grows and no document copies another.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.story_data import Record, records

KYOTO = "kyoto/documents-14111.jsonl.gz"
SYLLABLES = (
    "カキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモラリルレロガギグゲゴザズゼゾダデドバビブベボ"
)


def enlarged(articles: Sequence[Record], times: int = 10, seed: int = 0) -> Iterator[Record]:
    """The articles themselves, and then `times - 1` new ones for each."""
    generator = random.Random(seed)
    pools = defaultdict(list)
    for article in articles:
        pools[article["category"]] += article["text"].split("\n\n")
    coined = ["".join(generator.choices(SYLLABLES, k=6)) for _ in range(2 * len(articles) * times)]
    yield from articles
    for copy in range(1, times):
        for article in articles:
            pool = pools[article["category"]]
            own = article["text"].split("\n\n")
            paragraphs = [text if generator.random() < 0.5 else generator.choice(pool) for text in own]
            name, *others = generator.sample(coined, 5)
            opening = f"{name}は、{'、'.join(others)}と関わる。{generator.choice(pool)[:80]}"
            yield {
                "id": f"{article['id']}-{copy}",
                "title": f"{article['title']}の{name}",
                "text": "\n\n".join([opening, *paragraphs]),
                "category": article["category"],
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    with options.out.open("w", encoding="utf-8") as file:
        for record in enlarged(records(options.data / KYOTO), options.times):
            print(json.dumps(record, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
