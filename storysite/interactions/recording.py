"""Writing the log."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import xxhash

from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Impression, Reaction, Shown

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
) -> UUID | None:
    """Store a list that is being shown. Nothing is stored of a visitor who opted out."""
    if caller.opted_out:
        return None
    return Impression.objects.create(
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
        text=text,
    ).id


def record_reaction(
    impression_id: UUID, item: str, kind: Reaction.Kind, key: str = "", value: float | None = None
) -> None:
    """Store a reaction once, however often it is sent. With no key, once per item and kind."""
    impression = Impression.objects.filter(id=impression_id).only("items").first()
    if impression is None:
        raise UnknownImpression
    if all(shown.item != item for shown in impression.shown) and (item or kind not in _ABOUT_THE_LIST):
        raise ItemNotShown
    key = key or xxhash.xxh3_128_hexdigest(f"{kind}:{item}".encode())
    reaction = Reaction(impression=impression, item=item, kind=kind, key=key, value=value)
    Reaction.objects.bulk_create([reaction], ignore_conflicts=True)
