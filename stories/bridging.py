"""A chain between two pages. The page and the API both come here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from django.db.models import QuerySet

from corpora.models import Document
from stories import engine
from stories.engine import Link
from stories.models import Rule
from stories.pool import NO_RECOMMENDATIONS, Offer
from stories.recommend import Policy
from stories.shelf import Shelf
from storysite.interactions.callers import Caller
from storysite.interactions.models import Impression, Shown
from storysite.interactions.recording import generator_for, record_impression
from storysite.prepared import prepared


class NotTrained(Exception):
    """The corpus has no model yet."""


@dataclass(frozen=True)
class Bridge:
    impression: UUID | None
    chain: list[Document]  # Shorter than was asked for, if the corpus has too few documents.
    slots: dict[int, list[Offer]]  # Candidates, by the position in `chain` of each slot that was open.
    links: Sequence[Link]  # links[i] joins chain[i] to chain[i + 1].


def suggested_chain(shelf: Shelf, start: Document, goal: Document) -> list[Document | None]:
    """The ends, with as many open slots between them as suits their distance."""
    if shelf.model is None:
        raise NotTrained
    return [start, *[None] * engine.suggest_length(shelf.model, shelf.step(start), shelf.step(goal)), goal]


def bridge(
    shelf: Shelf,
    chain: Sequence[Document | None],
    caller: Caller,
    *,
    method: str = "",
    limit: int = 5,
    story: str = "",
    key: str = "",
) -> Bridge:
    """Fill each None of `chain`, keeping the pages that are given, and log the candidates."""
    model = shelf.model
    if model is None:
        raise NotTrained
    policy = Policy.of(shelf, caller, method)
    method = shelf.recommender.method if policy.method == NO_RECOMMENDATIONS else policy.method
    steps = [shelf.step(document) if document else None for document in chain]
    rules = _rules_of(shelf.corpus.pk)
    picked = {(source, target) for kind, source, target in rules if kind == Rule.Kind.PIN}
    blocked = {(source, target) for kind, source, target in rules if kind == Rule.Kind.BLOCK}
    seed = generator_for(caller, key).getrandbits(63)
    decode = partial(
        engine.bridge, blocked=blocked, picked=picked, limit=limit, drift=policy.drift, seed=seed
    )

    def ask(withdrawn: Collection[int]) -> engine.Bridge:
        return decode(model, method, steps, excluded=withdrawn)

    found, entries = shelf.vetted(ask, _keys_offered)
    slots = {
        slot.position: [Offer(shelf, entries[each.key], each) for each in slot.candidates]
        for slot in found.slots
    }
    given = (document for document in chain if document)
    whole = [
        shelf.document(entries[int(step)]) if at in slots else next(given)
        for at, step in enumerate(found.chain)
    ]
    impression = record_impression(
        caller,
        shelf.corpus.subject_id,
        Impression.Kind.BRIDGE,
        list(_shown(whole, slots)),
        method=method,
        model_version=shelf.version,
        arm=policy.arm,
        chain=[document.external_id if document else None for document in chain],
        context={"story": story} if story else {},
        key=key,
    )
    return Bridge(impression, whole, slots, found.links)


@prepared
def _rules_of(corpus: int) -> QuerySet:
    return Rule.objects.filter(source__corpus=corpus).order_by().values_list("kind", "source", "target")


def _keys_offered(found: engine.Bridge) -> Iterator[int]:
    for slot in found.slots:
        yield int(found.chain[slot.position])
        yield from (candidate.key for candidate in slot.candidates)


def _shown(chain: Sequence[Document], slots: dict[int, list[Offer]]) -> Iterator[Shown]:
    for slot, offers in slots.items():
        scores = {offer.entry.external_id: offer.score for offer in offers}
        # The paper's method lists much the same pages for every slot, so the chain's own may be another.
        scores.setdefault(chain[slot].external_id, 0.0)
        for position, (item, score) in enumerate(scores.items(), start=1):
            yield Shown(item, position, score, slot=slot)
