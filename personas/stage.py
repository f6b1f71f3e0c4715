"""What a cast's personas think at this moment.

The model lists each cell's best remarks. They are fetched afresh for every request, with the editors'
newer decisions and their pins, so what is withdrawn or decided counts at once.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q
from django.shortcuts import get_object_or_404

from personas.engine.analysis import CLASSES, polarity
from personas.engine.model import METHODS, CastModel
from personas.engine.stance import CONFIDENT, QUOTABLE, Evidence, Opinion, Stance
from personas.models import Cast, Persona, PinnedStance, Remark
from storysite.jobs.live import live_model

STYLE_WEIGHT = 0.05  # In the default, beside the probability that a view can be quoted.

_COLUMNS = ("pk", "key", "topic", "status", "opinion_type", "prominence", "utterance")
_OF_UTTERANCE = ("utterance__cast", "utterance__persona", "utterance__text", "utterance__digest")


class Quote(NamedTuple):
    remark: int
    utterance: int
    text: str
    digest: int
    topic: str
    opinion_type: str  # Empty for a mere mention.
    is_approved: bool
    quotable: float
    prominence: float
    rank: float

    @property
    def polarity(self) -> int:
        return polarity(self.opinion_type)

    @property
    def is_view(self) -> bool:
        return bool(self.opinion_type) and self.quotable >= QUOTABLE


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
    pins: dict[int, PinnedStance] = field(default_factory=dict)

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

    def evidence(self, persona: int | None) -> Evidence:
        opinions = (
            Opinion(quote.opinion_type, quote.quotable, quote.is_approved)
            for quote in self.quotes.get(persona, ())
            if quote.opinion_type
        )
        return Evidence.of(opinions, self._unlisted.get(persona, 0.0))

    @cached_property
    def _unlisted(self) -> dict[int | None, Any]:
        model = self.stage.model
        speakers = [*model.personas, None] if model else []
        return {speakers[at]: counts for at, counts in model.unlisted(self.key).items()} if model else {}

    @cached_property
    def predicted(self) -> dict[int, Stance]:
        model = self.stage.model
        if model is None:
            return {}
        evidence = [self.evidence(persona) for persona in [*model.personas, None]]
        return dict(zip(model.personas, model.stances(self.key, evidence, self.stage.method), strict=True))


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

    @property
    def opinion_type(self) -> str:
        """Its stance, if that is firm enough to show."""
        return self.stance.opinion_type if self.stance and self.basis is not Basis.NONE else ""

    @property
    def mentions(self) -> list[Quote]:
        """Everything else that it said of the topic, the most fitting first."""
        others = [quote for quote in self.quotes if quote not in self.views]
        return sorted(others, key=lambda quote: (not quote.is_approved, -quote.prominence))


def public_persona(slug: str) -> Persona:
    return get_object_or_404(Persona.objects.public().select_related("cast__subject__live"), slug=slug)


def public_cast(slug: str) -> Cast:
    """A cast with nobody to show is as unknown as a hidden one."""
    casts = Cast.objects.filter(pk__in=Persona.objects.public().values("cast"))
    return get_object_or_404(casts.select_related("subject__live"), slug=slug)


class Stage:
    """A cast as visitors meet it."""

    def __init__(self, cast: Cast, method: str = "") -> None:
        self.cast, self.method = cast, method or cast.method
        live = live_model(cast.subject, CastModel.from_bundle)
        self.model, self.version = (live.model, live.version) if live else (None, None)

    @cached_property
    def personas(self) -> list[Persona]:
        return list(self.cast.personas.filter(is_public=True))

    def featured(self, count: int, start: int = 0) -> list[str]:
        """The topics with the most voices: keys that `topics` has yet to check, like `favourites`."""
        return (
            self.model.topics.named(self.model.topics.featured[start : start + count]) if self.model else []
        )

    def favourites(self, persona: Persona, side: int) -> list[str]:
        if not self.model or persona.pk not in self.model.personas:
            return []
        topics = self.model.topics
        return topics.named(topics.favourites[self.model.personas.index(persona.pk), int(side < 0)])

    def topics(self, keys: Iterable[str], only: Collection[Persona] = ()) -> dict[str, Topic]:
        """In two queries. `only` fetches just these personas' opinions: enough for their views."""
        found = {key: Topic(self, key) for key in keys}
        listed = self._listed(found, only)
        since = self.cast.subject.live.created_at if self.cast.subject.live else None
        is_newer = Q(decided_at__gte=since) if since else Q(decided_at__isnull=False)
        remarks = Remark.objects.in_use().filter(Q(pk__in=listed) | is_newer & Q(key__in=found))
        for *remark, cast, persona, text, digest in remarks.order_by("pk").values_list(
            *_COLUMNS, *_OF_UTTERANCE
        ):
            if cast == self.cast.pk and remark[1] in found and not self.cast.excludes(text, remark[1]):
                found[remark[1]].quotes[persona].append(
                    self._quote(remark, text, digest, listed.get(remark[0]))
                )
        for pin in PinnedStance.objects.filter(
            persona__cast=self.cast, persona__is_public=True, key__in=found
        ):
            if not self.cast.excludes(pin.topic, pin.key):
                found[pin.key].pins[pin.persona_id] = pin
        return found

    def _listed(self, keys: Iterable[str], only: Collection[Persona]) -> dict[int, int]:
        """The shortlist's row for each remark on these topics."""
        if self.model is None:
            return {}
        shortlist = self.model.shortlist
        rows = [row for key in keys for row in self.model.listed(key)]
        if only:
            wanted = {persona.pk for persona in only}
            speakers = [at for at, persona in enumerate(self.model.personas) if persona in wanted]
            rows = np.array(rows, int)[
                np.isin(shortlist.speaker[rows], speakers) & (shortlist.opinion[rows] > 0)
            ].tolist()
        return dict(zip(shortlist.id[rows].tolist(), rows, strict=True))

    def _quote(self, remark: Sequence[Any], text: str, digest: int, row: int | None) -> Quote:
        key, _topic_key, topic, status, opinion_type, prominence, utterance = remark
        is_approved, quotable, style = status in Remark.TRUSTED, 1.0, 0.0
        if self.model and row is not None:
            style = float(self.model.style[row, METHODS.index(self.method)])
            if not is_approved and not self.model.shortlist.is_approved[row]:  # Else it was undone.
                opinion_type = CLASSES[self.model.shortlist.opinion[row]] or ""
                quotable = float(self.model.shortlist.quotable[row])
        rank = (
            style
            if self.method == Cast.Method.PRODUCT_MODEL
            else is_approved + quotable + STYLE_WEIGHT * style
        )
        return Quote(
            key, utterance, text, digest, topic, opinion_type, is_approved, quotable, prominence, rank
        )
