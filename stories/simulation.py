"""Simulated visitors with known preferences, to rehearse a study. All that they do is marked as simulated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import UUID

import numpy as np

from corpora.models import Document
from stories.bridging import bridge
from stories.reading import Reading
from stories.recommend import next_pages
from stories.shelf import Shelf
from storysite.interactions.callers import Caller
from storysite.interactions.models import Impression, Reaction, Shown, Traffic
from storysite.interactions.recording import record_impression, record_reaction

RELATED, UNRELATED = 0.6, 0.15  # The appeal of a page in the category just read, and of any other.
LONGEST_STORY = 20
BRIDGE_BUILDERS = 0.3


@dataclass(frozen=True)
class Reader:
    """Clicks an item with probability eagerness × appeal / position."""

    eagerness: float
    rng: np.random.Generator

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Eagerness averages 1/2. That readers differ in it makes one reader's clicks correlated."""
        return cls(rng.random(), rng)

    def chances(self, appeals: Sequence[float]) -> list[float]:
        return [self.eagerness * appeal / position for position, appeal in enumerate(appeals, start=1)]

    def clicks(self, appeals: Sequence[float]) -> list[int]:
        return [at for at, chance in enumerate(self.chances(appeals)) if self.rng.random() < chance]


def appeal(last: Document, offered: Document) -> float:
    return RELATED if offered.category == last.category else UNRELATED


class SimulatedVisit:
    """One new visitor, served by the code that serves real ones."""

    def __init__(self, shelf: Shelf, documents: Sequence[Document], rng: np.random.Generator) -> None:
        self.shelf, self.documents, self.rng = shelf, documents, rng
        self.reader = Reader.drawn(rng)
        self.caller = Caller(UUID(bytes=rng.bytes(16)), returning=True, traffic=Traffic.SIMULATED)

    def run(self) -> None:
        for _ in range(self.rng.geometric(0.4)):
            self._follow_story()
        if len(self.documents) > 2 and self.rng.random() < BRIDGE_BUILDERS:
            self._build_bridge()

    def _follow_story(self) -> None:
        story, chain = self.rng.bytes(16).hex(), self._any_pages(1)
        arrival = record_impression(
            self.caller,
            self.shelf.corpus.subject_id,
            Impression.Kind.DIRECT,
            [Shown(chain[0].external_id, 1, 0)],
            method="",
            context={"story": story},
        )
        self._open(arrival, chain[0], Reaction.Kind.VISIT, UNRELATED)
        while len(chain) < LONGEST_STORY:
            key = f"{story}:{len(chain)}"
            listed = next_pages(self.shelf, Reading(chain), self.caller, story=story, key=key)
            pages = [offer.document for offer in listed.offers]
            appeals = [appeal(chain[-1], page) for page in pages]
            if not (clicks := self.reader.clicks(appeals)):
                return
            for at in clicks:
                self._open(listed.impression, pages[at], Reaction.Kind.CLICK, appeals[at])
            chain.append(pages[clicks[0]])

    def _build_bridge(self) -> None:
        start, goal = self._any_pages(2)
        built = bridge(self.shelf, [start, None, goal], self.caller)
        if built.impression and self.rng.random() < appeal(start, built.chain[1]):
            record_reaction(built.impression, "", Reaction.Kind.FINISH)

    def _any_pages(self, number: int) -> list[Document]:
        return [self.documents[at] for at in self.rng.choice(len(self.documents), number, replace=False)]

    def _open(self, impression: UUID | None, page: Document, how: Reaction.Kind, liking: float) -> None:
        assert impression, "A simulated visitor never opts out."
        record_reaction(impression, page.external_id, how)
        seconds = round(self.rng.exponential(20 + 100 * liking), 1)
        record_reaction(impression, page.external_id, Reaction.Kind.READ, value=seconds)
