"""The next pages that one caller sees, and their place in the log. Pages and the API both come here."""

from dataclasses import dataclass, replace
from typing import Self
from uuid import UUID

from stories.engine import exploration
from stories.models import Recommender
from stories.pool import NO_RECOMMENDATIONS, Offer, Pool
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.interactions.assignment import assign
from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Impression, Shown
from storysite.interactions.recording import generator_for, record_impression

UNTRAINED = "untrained"  # Logged as the method while a corpus has no model.


@dataclass(frozen=True)
class NextPages:
    impression: UUID | None  # None when nothing was logged.
    offers: list[Offer]
    method: str
    arm: Arm | None


@dataclass(frozen=True)
class Policy:
    """The method and settings that one caller gets."""

    method: str
    list_length: int
    exploration: float
    drift: float | None
    arm: Arm | None = None

    @classmethod
    def of(cls, shelf: Shelf, caller: Caller, method: str = "") -> Self:
        """A caller who names a method gets it, and is left out of any experiment."""
        own = shelf.recommender
        # Shuffling a list is of use only where it is logged, and is not what naming a method asks for.
        explores = caller.is_logged and caller.logged_id and method in ("", own.method)
        policy = cls(method or own.method, own.list_length, own.exploration if explores else 0, own.drift)
        if not method and (arm := assign(shelf.corpus.subject_id, caller)):
            return replace(policy, method=arm.method, arm=arm, **arm.settings)
        return policy


def next_pages(
    shelf: Shelf,
    reading: Reading,
    caller: Caller,
    *,
    method: str = "",
    limit: int | None = None,
    story: str = "",
    key: str = "",
) -> NextPages:
    """Choose the list that `caller` sees, and log it. The same `key` again is a reload of the same list."""
    policy = Policy.of(shelf, caller, method)
    length = limit or policy.list_length
    entry = reading.to_log()
    generator = generator_for(caller, key and f"{key}:{entry['chain']}")
    by_lot = policy.method == Recommender.Method.RANDOM and shelf.model is not None
    share = 0 if by_lot else policy.exploration
    wanted = exploration.pool_needed(length) if share else length
    pool = Pool.of(shelf, reading, policy.method, wanted, drift=policy.drift, seed=generator.getrandbits(63))
    pins = pool.pins
    arrangement = exploration.arrange(pins, len(pool), length, share, generator)
    offers, chances = [pool[at] for at in arrangement.ranks], arrangement.propensities

    entry["context"] |= {"length": length} | ({"story": story} if story else {})
    if share:
        entry["context"] |= {"pool": pool.ids()[: arrangement.reach], "pins": pins, "exploration": share}
    if by_lot and len(offers) > pins:
        lots = pool.lots()
        chances = [1.0] * pins + [1 / lots] * (len(offers) - pins)
        entry["context"] |= {"lots": lots, "pins": pins}
    shown = [
        Shown(offer.entry.external_id, position, offer.score, chance)
        for position, (offer, chance) in enumerate(zip(offers, chances, strict=True), start=1)
    ]
    used = policy.method if shelf.model or policy.method == NO_RECOMMENDATIONS else UNTRAINED
    impression = record_impression(
        caller,
        shelf.corpus.subject_id,
        Impression.Kind.NEXT,
        shown,
        method=used,
        model_version=shelf.version,
        arm=policy.arm,
        key=key,
        **entry,
    )
    return NextPages(impression, offers, used, policy.arm)
