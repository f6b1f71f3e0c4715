"""Writing the log."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any
from uuid import UUID

import xxhash
from django.db import OperationalError
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.crypto import salted_hmac

from storysite.interactions.assignment import assign
from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Impression, Reaction, Shown, Visitor
from storysite.prepared import insert, prepared

logger = logging.getLogger(__name__)

# These answer a list as a whole, so they need name no item.
_ABOUT_THE_LIST = {Reaction.Kind.SEEN, Reaction.Kind.OWN_TEXT, Reaction.Kind.FINISH, Reaction.Kind.SHARE}


class UnknownImpression(Exception):
    pass


class ItemNotShown(Exception):
    pass


def record_impression(
    caller: Caller,
    subject_key: str,
    kind: Impression.Kind,
    items: Sequence[Shown],
    *,
    method: str,
    model_version: int | None = None,
    arm: Arm | None = None,
    chain: Sequence[str | None] = (),
    context: dict[str, Any] | None = None,
    text: str = "",
    key: str = "",
) -> UUID | None:
    """Store a list that is being shown. Nothing is stored of a visitor who opted out.

    `key` names the occasion, such as a step of a story. The same list on the same occasion, as after
    a reload or a retry, is the same impression.
    """
    if not caller.is_logged:
        return None
    if kind == Impression.Kind.DIRECT:  # What a visitor reads unprompted is an outcome of their arm too.
        arm = assign(subject_key, caller)
    impression = Impression(
        visitor=caller.logged_id,
        traffic=caller.traffic,
        subject=subject_key,
        kind=kind,
        items=items,
        method=method,
        model_version=model_version,
        arm=arm,
        chain=list(chain),
        context=context or {},
        text=text if caller.logged_id else "",  # Nobody could erase these words, or consent to share them.
    )
    if key:
        listed = [shown.item for shown in items]
        impression.id = _unguessable(caller.id, key, subject_key, kind, method, arm and arm.pk, chain, listed)
    try:
        insert(impression)
    except OperationalError as error:  # Such as a full disk. Reading goes on.
        logger.error("A list was shown but could not be logged: %s", error)
        return None
    return impression.id


def generator_for(caller: Caller, key: str = "") -> Random:
    """Randomness that repeats itself on the same occasion, so that a reload shows the same list."""
    return Random(_unguessable(caller.id, key).int if key else None)


def record_reaction(
    impression_id: UUID, item: str, kind: Reaction.Kind, key: str = "", value: float | None = None
) -> None:
    """Store a reaction once, however often it is sent. With no key, once per item and kind.

    A reading time that is sent again keeps the longer of the two.
    """
    if not (found := _items_and_opt_out(impression_id.hex)):
        raise UnknownImpression
    [(items, has_opted_out)] = found
    if all(Shown(*row).item != item for row in json.loads(items)) and (item or kind not in _ABOUT_THE_LIST):
        raise ItemNotShown
    if has_opted_out:
        return
    key = key or xxhash.xxh3_128_hexdigest(f"{kind}:{item}".encode())
    identity = {"impression_id": impression_id, "item": item, "kind": kind, "key": key}
    insert(Reaction(**identity, value=value))
    if kind == Reaction.Kind.READ and value:
        Reaction.objects.filter(**identity, value__lt=value).update(value=value)


def react(caller: Caller, impression: UUID | None, kind: Reaction.Kind, item: str = "") -> bool:
    """Whether it was logged. A list that has been erased, or never held the item, stops no visitor."""
    if impression and caller.is_logged:
        with suppress(UnknownImpression, ItemNotShown):
            record_reaction(impression, item, kind)
            return True
    return False


@prepared
def _items_and_opt_out(impression_id: str) -> QuerySet:
    opted_out = Visitor.objects.filter(id=OuterRef("visitor"), opted_out=True)
    return Impression.objects.filter(id=impression_id).values_list(
        Cast("items", TextField()), Exists(opted_out)
    )


def _unguessable(*parts: object) -> UUID:
    digest = salted_hmac(__name__, json.dumps(parts, default=str), algorithm="sha256").digest()
    return UUID(bytes=digest[:16], version=4)
