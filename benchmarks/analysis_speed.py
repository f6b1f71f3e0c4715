"""The whole analysis against GiNZA and against MeCab alone, in CPU time on essay sentences.

GiNZA is no dependency of the project: `pip install ginza ja-ginza` in a throw-away environment.
"""

import argparse
import gc
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import spacy

from corpora.text.sentences import split_sentences
from corpora.text.tokens import morphemes
from personas.engine.analysis import analyse
from personas.engine.analysis.training.data import records

ROUNDS = 5  # The contenders take turns, so that a busy machine slows them alike.


def seconds(run: Callable[[Sequence[str]], object], sentences: Sequence[str]) -> float:
    start = time.process_time()
    run(sentences)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=3000)
    parser.add_argument("--no-targets", action="store_true", help="as training and replies analyse")
    options = parser.parse_args()
    ginza = spacy.load("ja_ginza")
    contenders = {
        "analysis": lambda sentences: analyse(sentences, with_targets=not options.no_targets),
        "GiNZA": lambda sentences: list(ginza.pipe(sentences)),
        "GiNZA without named entities": lambda sentences: list(ginza.pipe(sentences, disable=["ner"])),
        "morphemes alone": lambda sentences: [morphemes(sentence) for sentence in sentences],
    }
    essays = [essay for path in sorted((options.data / "aozora").iterdir()) for essay in records(path)]
    pool = [sentence for essay in essays for sentence in split_sentences(essay["text"])]
    sample = random.Random(0).sample(pool, options.sentences)
    for run in contenders.values():
        run(["猫が好きです。"])  # Loads the model.
    gc.freeze()  # Else each contender pays for collections that walk the other's models.
    spent = dict.fromkeys(contenders, 0.0)
    for turn in range(ROUNDS):
        for name, run in contenders.items():
            spent[name] += seconds(run, sample[turn::ROUNDS])
    print(f"{len(sample)} sentences of {sum(map(len, sample)) / len(sample):.0f} characters on average\n")
    print("| | sentences a second | time, in analyses |\n|---|---|---|")
    for name, total in spent.items():
        print(f"| {name} | {len(sample) / total:,.0f} | {total / spent['analysis']:.2f} |")


if __name__ == "__main__":
    main()
