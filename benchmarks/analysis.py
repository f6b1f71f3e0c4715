"""The quality of the opinion analysis, beside trivial baselines.

Each of five rounds retrains every model without one essayist (all of that author's labels) and one fold of
KNBC's writers, and tests on those. Data that nothing is trained on is scored with the bundled weights.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import f1_score
from tqdm import tqdm

from personas.engine.analysis import SIGNS, Sentence, Topic, polarity
from personas.engine.analysis.analyser import WEIGHTS, Analyser, bundled
from personas.engine.analysis.features import SentenceFeatures
from personas.engine.analysis.topics import compounds, covering
from personas.engine.analysis.training import data
from personas.engine.analysis.training.data import Example, Label
from personas.engine.analysis.training.models import train

JUDGED_TOPIC = 0.3  # In one baseline, an opinion this likely makes its topic a target.

# A measure, its value, its baseline, and what the baseline is.
Row = tuple[str, SupportsFloat, SupportsFloat, str]


@dataclass
class HeldOut:
    views: list[tuple[Label, Topic]] = field(default_factory=list)
    blogs: list[tuple[Example, Sentence]] = field(default_factory=list)
    trees: list[tuple[dict[str, Any], SentenceFeatures]] = field(default_factory=list)


def cross_validate(folder: Path) -> HeldOut:
    examples, dictionary = data.examples(folder), data.polarity_dictionary(folder)
    authors = sorted({example.group for example in examples if example.source == "essay-views"})
    held = HeldOut()
    for fold, author in enumerate(tqdm(authors, desc="folds")):
        groups = (author, str(fold))
        analyser = train([example for example in examples if example.group not in groups], dictionary)
        unseen = [example for example in examples if example.group in groups]
        held.views += judged(analyser, [example for example in unseen if example.source == "essay-views"])
        blogs = [example for example in unseen if example.source == "knbc"]
        sentences = analyser.analyse([example.text for example in blogs], with_targets=True)
        held.blogs += zip(blogs, sentences, strict=True)
        held.trees += parsed(analyser, [example.record for example in blogs])
    return held


def judged(analyser: Analyser, examples: Sequence[Example]) -> list[tuple[Label, Topic]]:
    readings = analyser.reader.read([example.text for example in examples])
    spans = [
        [
            span
            for label in example.labels
            if label.span and (span := covering(reading.tree.words, *label.span))
        ]
        for example, reading in zip(examples, readings, strict=True)
    ]
    topics = [topic for sentence in analyser.judge(readings, spans) for topic in sentence.topics]
    return list(zip((label for example in examples for label in example.topic_labels), topics, strict=True))


def parsed(
    analyser: Analyser, records: Sequence[dict[str, Any]]
) -> list[tuple[dict[str, Any], SentenceFeatures]]:
    records = [record for record in records if record["heads"]]
    readings = analyser.reader.read(["".join(record["bunsetsu"]) for record in records])
    return list(zip(records, readings, strict=True))


def likeliest_polarity(scores: Sequence[float], among: Sequence[int] = (1, -1, 0)) -> int:
    return max(among, key=lambda sign: np.dot(scores[1:], sign == SIGNS))


def commonest_share(values: Sequence[object]) -> float:
    return max(Counter(values).values()) / len(values)


def f1(found: set, true: set) -> float:
    return 2 * len(found & true) / (len(found) + len(true))


def calibration_error(confidence: ArrayLike, right: ArrayLike) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum(np.multiply(confidence, 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, np.subtract(confidence, right))).sum() / len(bins))


def view_rows(views: Sequence[tuple[Label, Topic]]) -> Iterator[Row]:
    quotable = np.array([bool(label.opinion_type) for label, _ in views])
    signs = np.array([polarity(label.opinion_type) for label, _ in views])
    same_sign = signs == [likeliest_polarity(topic.scores) for _, topic in views]
    scores = np.array([topic.quotable for _, topic in views])
    best, good = np.argsort(-scores)[: len(views) // 20], quotable & same_sign
    majority = commonest_share(signs[quotable].tolist())
    yield "essay-views: best 5% quotable", quotable[best].mean(), quotable.mean(), "any pair"
    yield "  and of the right polarity", good[best].mean(), quotable.mean() * majority, "any pair, commonest"
    yield "essay-views: polarity of quotable pairs", same_sign[quotable].mean(), majority, "commonest"
    yield "essay-views: calibration error of `quotable`", calibration_error(scores, good), np.nan, ""
    for threshold in (0.3, 0.5, 0.7):
        sure = scores >= threshold
        yield f"  right when {threshold} or more ({sure.sum()} pairs)", good[sure].mean(), np.nan, ""


def blog_rows(blogs: Sequence[tuple[Example, Sentence]]) -> Iterator[Row]:
    true = [str(example.labels[0].opinion_type) for example, _ in blogs]
    found = [str(sentence.opinion_type) for _, sentence in blogs]
    score, trivial = (f1_score(true, guess, average="macro") for guess in (found, ["None"] * len(true)))
    yield "KNBC: sentence type, macro-F1", score, trivial, "no opinion"
    error = calibration_error([sentence.confidence for _, sentence in blogs], np.equal(true, found))
    yield "KNBC: calibration error of `confidence`", error, np.nan, ""

    signed = []
    for example, sentence in blogs:
        signs = {polarity(opinion["type"]) for opinion in example.record["opinions"]} - {0}
        if len(signs) == 1:
            signed.append((signs.pop(), likeliest_polarity(sentence.scores, among=(1, -1))))
    right = np.mean([sign == guess for sign, guess in signed])
    yield "KNBC: sentence polarity", right, commonest_share([sign for sign, _ in signed]), "commonest"


def target_rows(blogs: Sequence[tuple[Example, Sentence]]) -> Iterator[Row]:
    targets, topics, every = set(), set(), set()
    for at, (example, sentence) in enumerate(blogs):
        words = sentence.tree.words
        targets |= {(at, *label.span) for label in example.labels if label.span}
        every |= {(at, words[start].start, words[end - 1].end) for start, end in compounds(words)}
        topics |= {(at, t.start, t.end) for t in sentence.topics if 1 - t.scores[0] >= JUDGED_TOPIC}
    chosen = {(at, target.start, target.end) for at, (_, one) in enumerate(blogs) for target in one.targets}
    yield "KNBC: target chunks, F1", f1(chosen, targets), f1(every, targets), "every noun compound"
    yield "  topics with a likely opinion, as targets", f1(topics, targets), f1(every, targets), "the same"


def arc_row(name: str, trees: Sequence[tuple[dict[str, Any], SentenceFeatures]]) -> Row:
    """An arc is right when both of its bunsetsu have exactly the treebank's spans."""
    true, found, adjacent = set(), set(), set()
    for at, (record, reading) in enumerate(trees):
        spans = list(pairwise(accumulate(map(len, record["bunsetsu"]), initial=0)))
        true |= {(at, spans[own], spans[head]) for own, head in enumerate(record["heads"]) if head >= 0}
        words, chunks = reading.tree.words, reading.tree.bunsetsu
        spans = list(pairwise([0, *(words[chunk.start].start for chunk in chunks[1:]), len(reading.text)]))
        found |= {(at, spans[own], spans[chunk.head]) for own, chunk in enumerate(chunks) if chunk.head >= 0}
        adjacent |= {(at, *pair) for pair in pairwise(spans)}
    return f"{name}: bunsetsu arcs, F1", f1(found, true), f1(adjacent, true), "the next bunsetsu"


def written_rows(name: str, examples: Sequence[Example]) -> Iterator[Row]:
    """End to end: a topic that is missed, or given no opinion, counts as the wrong polarity."""
    found, by_rule, right, signs, silent, confidence, same_type = [], [], [], [], [], [], []
    for example, sentence in zip(examples, bundled().analyse([e.text for e in examples]), strict=True):
        words = sentence.tree.words
        topics = {(topic.start, topic.end): topic for topic in sentence.topics}
        first = [(words[start].start, words[end - 1].end) for start, end in compounds(words)[:1]]
        for label in example.topic_labels:
            topic = topics.get(label.span) if label.span else None
            said = topic.opinion_type if topic else None
            found.append(topic is not None)
            by_rule.append(label.span in first)
            if label.opinion_type:
                signs.append(polarity(label.opinion_type))
                right.append(said is not None and polarity(said) == signs[-1])
            else:
                silent.append(said is None)
            if topic:
                confidence.append(topic.confidence)
                same_type.append(said == label.opinion_type)
    yield f"{name}: topic found ({len(found)})", np.mean(found), np.mean(by_rule), "the first noun compound"
    yield f"{name}: polarity right ({len(right)})", np.mean(right), commonest_share(signs), "commonest"
    yield f"{name}: no opinion where there is none ({len(silent)})", np.mean(silent), np.nan, ""
    yield f"{name}: calibration error of `confidence`", calibration_error(confidence, same_type), np.nan, ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data
    held, test = cross_validate(folder), data.written("test.tsv")
    wikipedia = parsed(bundled(), data.records(folder / "wikipedia-trees" / "test.jsonl.gz"))
    rows = [
        *view_rows(held.views),
        *blog_rows(held.blogs),
        *target_rows(held.blogs),
        arc_row("KNBC", held.trees),
        arc_row("wikipedia-trees", wikipedia),
        *written_rows("plain sentences", [example for example in test if example.group == "plain"]),
        *written_rows("other test sentences", [example for example in test if example.group != "plain"]),
    ]
    print("| measure | value | baseline |\n|---|---|---|")
    for measure, value, baseline, meaning in rows:
        print(f"| {measure} | {value:.3f} | {f'{baseline:.3f} ({meaning})' if meaning else ''} |")
    print(f"\nBundled weights: {sum(path.stat().st_size for path in WEIGHTS.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
