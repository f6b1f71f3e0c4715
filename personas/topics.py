"""One topic as a cast sees it now: each persona's quotations, evidence and stance."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from personas.engine.analysis import polarity
from personas.engine.stance import CONFIDENT, QUOTABLE, Opinion, Stance
from personas.models import Persona
from personas.models.utterances import digest_of

if TYPE_CHECKING:
    from personas.stage import Stage


class Quote(NamedTuple):
    remark: int
    utterance: int
    text: str  # As it is quoted.
    topic: str
    opinion_type: str  # Empty for a mere mention.
    is_approved: bool
    quotable: float
    prominence: float
    rank: float

    @property
    def digest(self) -> int:
        return digest_of(self.text)

    @property
    def polarity(self) -> int:
        return polarity(self.opinion_type)

    @property
    def is_view(self) -> bool:
        return bool(self.opinion_type) and self.quotable >= QUOTABLE


class Pin(NamedTuple):
    topic: str
    opinion_type: str


class Basis(StrEnum):
    PINNED = auto()
    OWN = auto()
    INFERRED = auto()
    NONE = auto()


@dataclass
class Topic:
    stage: "Stage"
    key: str
    quotes: dict[int | None, list[Quote]] = field(default_factory=lambda: defaultdict(list))  # By persona.
    pins: dict[int, Pin] = field(default_factory=dict)
    unfetched: dict[int | None, dict[int, Opinion]] = field(default_factory=lambda: defaultdict(dict))

    def __bool__(self) -> bool:
        return bool(self.pins or any(self.quotes.values()))

    @cached_property
    def name(self) -> str:
        """Its commonest spelling."""
        spellings = [quote.topic for quotes in self.quotes.values() for quote in quotes]
        spellings += [pin.topic for pin in self.pins.values()]
        return Counter(spellings).most_common(1)[0][0] if spellings else self.key

    def cell(self, persona: Persona) -> "Cell":
        return Cell(self, persona)

    @cached_property
    def cells(self) -> list["Cell"]:
        return [self.cell(persona) for persona in self.stage.personas]

    def _opinions(self, persona: int | None) -> tuple[Opinion, ...]:
        """An opinion that was not fetched counts as long as a better one on its side is still there."""
        fetched = {
            quote.remark: Opinion(quote.opinion_type, quote.quotable, quote.is_approved)
            for quote in self.quotes.get(persona, ())
            if quote.opinion_type
        }
        sides = {polarity(opinion.opinion_type) for opinion in fetched.values()}
        rest = {
            key: one for key, one in self.unfetched[persona].items() if polarity(one.opinion_type) in sides
        }
        return tuple((rest | fetched).values())

    @cached_property
    def predicted(self) -> dict[int, Stance]:
        model = self.stage.model
        if model is None:
            return {}
        opinions = tuple(map(self._opinions, [*model.personas, None]))
        return dict(zip(model.personas, model.stances(self.key, opinions, self.stage.method), strict=True))


@dataclass
class Cell:
    """One persona on one topic."""

    topic: Topic
    persona: Persona

    @property
    def quotes(self) -> list[Quote]:
        return self.topic.quotes.get(self.persona.pk, [])

    @cached_property
    def stance(self) -> Stance | None:
        if pin := self.topic.pins.get(self.persona.pk):
            return Stance(pin.opinion_type, 1.0)
        return self.topic.predicted.get(self.persona.pk)

    @cached_property
    def views(self) -> list[Quote]:
        """What it can stand behind, best first: of its stance's type, and then of the same polarity."""
        if (stance := self.stance) is None:
            return []
        agreeing = [quote for quote in self.quotes if quote.is_view and quote.polarity == stance.polarity]
        return sorted(agreeing, key=lambda quote: (quote.opinion_type != stance.opinion_type, -quote.rank))

    @cached_property
    def basis(self) -> Basis:
        if self.persona.pk in self.topic.pins:
            return Basis.PINNED
        if self.views:
            return Basis.OWN
        is_confident = self.stance and self.stance.confidence >= CONFIDENT
        has_spoken = any(quote.is_view for quote in self.quotes)
        others_have = any(quote.is_view for quotes in self.topic.quotes.values() for quote in quotes)
        return Basis.INFERRED if is_confident and others_have and not has_spoken else Basis.NONE

    @cached_property
    def opinion_type(self) -> str:
        """Its stance, if that is firm enough to show."""
        return self.stance.opinion_type if self.stance and self.basis is not Basis.NONE else ""

    @property
    def mentions(self) -> list[Quote]:
        """Everything else that it said of the topic, the most fitting first."""
        others = [quote for quote in self.quotes if quote not in self.views]
        return sorted(others, key=lambda quote: (not quote.is_approved, -quote.prominence))
