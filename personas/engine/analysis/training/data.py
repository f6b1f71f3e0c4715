"""Reads the public data and the project's own labels into one shape."""

import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from corpora.text.tokens import Morpheme, morphemes

from ..opinion_types import CLASSES
from ..topics import covering, find_topic

OWN_DATA = Path(__file__).parents[4] / "training_data"

_MARKED_TOPIC = re.compile(r"\[([^\[\]|]+)(?:\|([^\[\]]+))?\]")


@dataclass(frozen=True)
class Label:
    """What is known of a sentence, or of the topic at `span` (character offsets)."""

    span: tuple[int, int] | None
    opinion_type: str | None
    stands_alone: bool | None = None  # None when the source does not say.
    only_unquotable: bool = False  # All that is known: it is no opinion, or it does not stand alone.

    def __post_init__(self) -> None:
        if self.opinion_type not in CLASSES:
            raise ValueError(f"{self.opinion_type} is not an opinion type")


@dataclass
class Example:
    text: str
    source: str  # "knbc", "essay-views", "essays" or "written".
    group: str  # What cross-validation holds out together: a KNBC fold, an essayist or a register.
    labels: list[Label] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)  # KNBC's, with its tree.

    @property
    def topic_labels(self) -> list[Label]:
        return [label for label in self.labels if label.span]


def examples(data: Path) -> list[Example]:
    """Everything that the bundled weights learn from, bar the word lists."""
    return [*knbc(data), *written("train-*.tsv"), *essay_views(data), *essays(data)]


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def knbc(data: Path) -> list[Example]:
    """A sentence's type is its last opinion's, and a topic is the last noun compound of a target."""
    found = []
    for record in records(data / "knbc" / "sentences.jsonl.gz"):
        opinions, words = record["opinions"], morphemes(record["text"])
        labels = [Label(None, opinions[-1]["type"] if opinions else None)]
        targets = {
            _last_compound(words, *opinion["target_span"]): opinion["type"]
            for opinion in opinions
            if opinion["target_span"]
        }
        labels += [Label(span, name) for span, name in targets.items() if span]
        found.append(Example(record["text"], "knbc", str(record["fold"]), labels, record))
    return found


def _last_compound(words: list[Morpheme], start: int, end: int) -> tuple[int, int] | None:
    compound: list[Morpheme] = []
    for word in reversed(words[slice(*covering(words, start, end) or (0, 0))]):
        if word.pos in ("名詞", "接頭辞") or (word.pos == "接尾辞" and word.pos2 == "名詞的"):
            compound.append(word)
        elif compound:
            break
    return (compound[-1].start, compound[0].end) if compound else None


def essay_views(data: Path) -> list[Example]:
    found = []
    for record in records(data / "essay-views" / "labels.jsonl.gz"):
        text, topic, name = record["text"], record["topic"], record["opinion_type"]
        words = morphemes(text)
        span = find_topic(text, words, topic)
        start = words[span[0]].start if span else text.index(topic)
        label = Label((start, start + len(topic)), name, True if name else None, only_unquotable=not name)
        found.append(Example(text, "essay-views", record["persona"], [label]))
    return found


def essays(data: Path) -> list[Example]:
    """The project's labels hold offsets only; the sentences come from the essays."""
    found = []
    for path in sorted((OWN_DATA / "essay_labels").glob("*.tsv")):
        texts = {essay["id"]: essay["text"] for essay in records(data / "aozora" / f"{path.stem}.jsonl.gz")}
        labels = defaultdict(list)
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            start = int(row["start"])
            span = int(row["topic_start"]) - start, int(row["topic_end"]) - start
            name = None if row["opinion_type"] == "-" else row["opinion_type"]
            label = Label(span, name, row["quotable"] == "1" if name else None)
            labels[texts[row["essay"]][start : int(row["end"])]].append(label)
        found += [Example(text, "essays", path.stem, own) for text, own in labels.items()]
    return found


def written(pattern: str) -> list[Example]:
    return [
        marked_sentence(marked, alone == "1", register)
        for path in sorted((OWN_DATA / "sentences").glob(pattern))
        for register, marked, alone in _rows(path)
    ]


def marked_sentence(marked: str, stands_alone: bool, group: str) -> Example:
    """Reads `[猫|感情+]は好きだが[犬]は知らない`. The sentence's type is its last opinion's."""
    labels = []
    for match in _MARKED_TOPIC.finditer(marked):
        start = len(_MARKED_TOPIC.sub(r"\1", marked[: match.start()]))
        labels.append(Label((start, start + len(match[1])), match[2], stands_alone))
    last = next((label.opinion_type for label in reversed(labels) if label.opinion_type), None)
    return Example(
        _MARKED_TOPIC.sub(r"\1", marked), "written", group, [Label(None, last, stands_alone), *labels]
    )


def lexicon() -> dict[str, str]:
    return dict(_rows(OWN_DATA / "lexicon.tsv"))


def polarity_dictionary(data: Path) -> dict[str, int]:
    nouns = json.loads((data / "polarity" / "pn_noun.json").read_bytes())
    predicates = json.loads((data / "polarity" / "pn_wago.json").read_bytes())
    signs = {word: {"p": 1, "n": -1}.get(mark, 0) for word, mark in nouns.items()}
    return signs | {words.replace(" ", ""): 1 if "ポジ" in mark else -1 for words, mark in predicates.items()}


def _rows(path: Path) -> Iterable[list[str]]:
    return (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line)
