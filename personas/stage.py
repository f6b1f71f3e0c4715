"""What a cast's personas think at this moment.

The model lists each cell's best remarks. They are fetched afresh for every request, with the editors'
newer decisions and their pins, so what is withdrawn or decided counts at once.
"""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from personas.engine.analysis import CLASSES
from personas.engine.fitness import without_link
from personas.engine.model import METHODS, PAPER, CastModel
from personas.models import Cast, Persona, PinnedStance, Remark
from personas.topics import Pin, Quote, Topic
from storysite.jobs.live import live_model
from storysite.prepared import prepared

GLANCE = 2  # The remarks on each side that are fetched where a stance is wanted, and not every quotation.
STYLE_WEIGHT = 0.03  # In the default, beside the probability that a view can be quoted.

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class _Row(NamedTuple):
    pk: int
    key: str
    topic: str
    status: str
    opinion_type: str
    prominence: float
    utterance: int
    cast: int
    persona: int | None
    text: str


@prepared
def _remarks(listed: list[int], keys: list[str], since: Any) -> QuerySet:
    """The listed remarks, and those on these topics that were decided too late to be listed."""
    remarks = Remark.objects.in_use().filter(Q(pk__in=listed) | Q(decided_at__gte=since, key__in=keys))
    own = ("pk", "key", "topic", "status", "opinion_type", "prominence", "utterance")
    return remarks.values_list(*own, "utterance__cast", "utterance__persona", "utterance__text")


@prepared
def _pins(cast: int, keys: list[str]) -> QuerySet:
    pins = PinnedStance.objects.filter(persona__cast=cast, persona__is_public=True, key__in=keys)
    return pins.values_list("persona", "key", "topic", "opinion_type")


def quotation(text: str, status: str) -> str:
    """What a person approved is quoted whole."""
    return text if status in Remark.TRUSTED else without_link(text)


def public_persona(slug: str) -> Persona:
    return _named(Persona.objects.public().select_related("cast__subject__live"), slug)


def public_cast(slug: str) -> Cast:
    """A cast with nobody to show is as unknown as a hidden one."""
    casts = Cast.objects.filter(pk__in=Persona.objects.public().values("cast"))
    return _named(casts.select_related("subject__live"), slug)


def _named(rows: QuerySet, slug: str) -> Any:
    return get_object_or_404(rows, slug__in=[] if "\0" in slug else [slug])  # Postgres cannot take a NUL.


class Stage:
    """A cast as visitors meet it."""

    def __init__(self, cast: Cast, method: str = "") -> None:
        self.cast, self.method = cast, method or cast.method
        live = live_model(cast.subject, CastModel.from_bundle)
        self.model: CastModel | None = live.model if live else None
        self.version = live.version if live else None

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

    def topics(
        self, keys: Iterable[str], *, in_full: Collection[Persona] = (), only: Collection[Persona] = ()
    ) -> dict[str, Topic]:
        """In two queries. All listed remarks are fetched for `in_full`, and the best opinions for the rest.

        `only` leaves the other speakers out, which is enough for these personas' own views.
        """
        found = {key: Topic(self, key) for key in keys}
        listed = self._choose(found, in_full, only)
        live = self.cast.subject.live
        since = connection.ops.adapt_datetimefield_value(live.created_at if live else _LONG_AGO)
        # No remark has the id 0. With an empty list, nothing would be fetched.
        for row in map(_Row._make, sorted(_remarks([0, *listed], list(found), since))):
            if row.cast == self.cast.pk and row.key in found and not self.cast.excludes(row.text, row.key):
                found[row.key].quotes[row.persona].append(self._quote(row, listed.get(row.pk)))
        for persona, key, name, opinion_type in _pins(self.cast.pk, list(found)):
            if not self.cast.excludes(name, key):
                found[key].pins[persona] = Pin(name, opinion_type)
        return found

    def _choose(
        self, topics: dict[str, Topic], in_full: Collection[Persona], only: Collection[Persona]
    ) -> dict[int, int]:
        """The remarks to fetch, with their rows in the shortlist. Topics get their other opinions as is."""
        if self.model is None:
            return {}
        shortlist, speakers = self.model.shortlist, [*self.model.personas, None]
        is_full = np.isin(np.array([*self.model.personas, 0]), [one.pk for one in in_full])
        is_wanted = np.isin(np.array([*self.model.personas, 0]), [one.pk for one in only]) | (not only)
        chosen: dict[int, int] = {}
        for key, topic in topics.items():
            rows = np.array(self.model.listed(key), int)
            rows = rows[is_wanted[shortlist.speaker[rows]]]
            is_opinion = shortlist.opinion[rows] > 0
            is_fetched = is_full[shortlist.speaker[rows]] | is_opinion & (self.model.place[rows] < GLANCE)
            chosen.update(
                zip(shortlist.id[rows[is_fetched]].tolist(), rows[is_fetched].tolist(), strict=True)
            )
            rest = shortlist[rows[is_opinion & ~is_fetched]]
            for speaker, remark, opinion in zip(
                rest.speaker.tolist(), rest.id.tolist(), rest.opinions(), strict=True
            ):
                topic.unfetched[speakers[speaker]][remark] = opinion
        return chosen

    def _quote(self, remark: _Row, row: int | None) -> Quote:
        opinion_type, is_approved = remark.opinion_type, remark.status in Remark.TRUSTED
        quotable, style = 1.0, 0.0
        if self.model and row is not None:
            style = float(self.model.style[row, METHODS.index(self.method)])
            if not is_approved and not self.model.shortlist.is_approved[row]:  # Else it was undone.
                opinion_type = CLASSES[self.model.shortlist.opinion[row]] or ""
                quotable = float(self.model.shortlist.quotable[row])
        return Quote(
            remark.pk,
            remark.utterance,
            quotation(remark.text, remark.status),
            remark.topic,
            opinion_type,
            is_approved,
            quotable,
            remark.prominence,
            rank=style if self.method == PAPER else is_approved + quotable + STYLE_WEIGHT * style,
        )
