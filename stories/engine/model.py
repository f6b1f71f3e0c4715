"""Everything that a training produces."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from corpora.text.terms import Lexicon
from stories.engine.analysis import Analysis
from stories.engine.arrays import find
from stories.engine.bundle import flatten, restore
from stories.engine.graph import Graph, Profiles, Routes
from stories.engine.mentions import Mentions
from stories.engine.network import Scorer
from stories.engine.tfidf import PaperSpace, Space
from stories.engine.transitions import Transitions


@dataclass(frozen=True)
class Settings:
    stop_words: tuple[str, ...] = ()
    compounds: tuple[str, ...] = ()  # Phrases that count as one term.

    def lexicon(self) -> Lexicon:
        return Lexicon(self.stop_words, self.compounds)


@dataclass(frozen=True)
class Categories:
    hashes: np.ndarray  # Of the names, sorted.
    of_document: np.ndarray  # An index into `hashes`, or -1.
    centres: csr_array  # (categories, terms)


@dataclass(frozen=True, eq=False)
class StoryModel:
    """Immutable, and made of arrays that may be memory-mapped. A document's row is its index in `keys`."""

    keys: np.ndarray  # Sorted.
    digests: np.ndarray  # Hashes of each document's content and title.
    settings: Settings
    analysis: Analysis
    titles: Analysis
    paper: PaperSpace
    space: Space
    mentions: Mentions
    graph: Graph
    profiles: Profiles
    categories: Categories
    positions: np.ndarray  # (documents, 2): the map.
    transitions: Transitions
    routes: Routes
    scorer: Scorer
    report: dict[str, Any]  # JSON: what the training saw, and how well it did on held-out visitors.

    def to_bundle(self) -> dict[str, Any]:
        """Arrays and JSON values, under names that are safe as file names."""
        return flatten(self)

    @classmethod
    def from_bundle(cls, bundle: Mapping[str, Any]) -> Self:
        return restore(cls, bundle)

    @property
    def size(self) -> int:
        return len(self.keys)

    def __contains__(self, key: int) -> bool:
        return self.row(key) >= 0

    def row(self, key: int) -> int:
        """-1 for an unknown key."""
        at = bisect_left(self.keys.data, key)
        return at if at < len(self.keys) and self.keys[at] == key else -1

    def rows(self, keys: Iterable[int]) -> np.ndarray:
        """The rows of those keys that are known."""
        rows = find(self.keys, np.fromiter(keys, np.int64))
        return rows[rows >= 0]
