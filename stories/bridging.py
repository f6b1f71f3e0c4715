"""A chain between two pages. The page and the API both come here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from corpora.models import Document
from stories import engine
from stories.engine import Link
from stories.models import Rule
from stories.recommend import NO_RECOMMENDATIONS, Offer, Policy
from stories.shelf import Shelf
from storysite.interactions.callers import Caller
from storysite.interactions.models import Impression, Shown
from storysite.interactions.recording import generator_for, record_impression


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
    steps = [document and shelf.step(document) for document in chain]
    rules = Rule.objects.filter(source__corpus=shelf.corpus).values_list("kind", "source", "target")
    picked = {(source, target) for kind, source, target in rules if kind == Rule.Kind.PIN}
    blocked = {(source, target) for kind, source, target in rules if kind == Rule.Kind.BLOCK}
    options = {"limit": limit, "drift": policy.drift, "seed": int(generator_for(caller, key).integers(2**63))}

    def ask(withdrawn: Collection[int]) -> engine.Bridge:
        return engine.bridge(
            model, method, steps, excluded=withdrawn, blocked=blocked, picked=picked, **options
        )  # type: ignore[arg-type]

    found, documents = shelf.vetted(ask, _keys_offered)
    slots = {
        slot.position: [Offer(documents[each.key], each) for each in slot.candidates] for slot in found.slots
    }
    given = (document for document in chain if document)
    whole = [documents[int(step)] if at in slots else next(given) for at, step in enumerate(found.chain)]
    impression = record_impression(
        caller,
        shelf.corpus.subject_id,
        Impression.Kind.BRIDGE,
        [
            Shown(offer.document.external_id, position, offer.score, slot=slot)
            for slot, offers in slots.items()
            for position, offer in enumerate(offers, start=1)
        ],
        method=method,
        model_version=shelf.version,
        arm=policy.arm,
        chain=[document and document.external_id for document in chain],
        context={"story": story} if story else {},
        key=key,
    )
    return Bridge(impression, whole, slots, found.links)


def _keys_offered(found: engine.Bridge) -> Iterator[int]:
    return (candidate.key for slot in found.slots for candidate in slot.candidates)
