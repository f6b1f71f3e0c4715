"""What a visitor does in a story, with the reaction that each act logs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import OperationalError, transaction

from corpora.models import Document
from stories.models import Step, Story
from stories.places import Place, new_step
from storysite.interactions.models import Impression, Reaction, Shown
from storysite.interactions.recording import react, record_impression
from storysite.prepared import insert

MAX_LENGTH = 200  # Steps from a story's start to any of its ends.
MAX_STEPS = 1000  # In all its branches.
MAX_OPINIONS = 200  # Older ones are forgotten.


class TooLong(Exception):
    pass


def arrival(place: Place) -> UUID | None:
    """The impression that brought this page. One that no list brought is logged here, once, as a visit."""
    document, caller, subject = place.document, place.caller, place.shelf.corpus.subject_id
    if place.step.arrival or document is None or not caller.is_logged:
        return place.step.arrival
    with suppress(OperationalError), transaction.atomic():  # A full disk stops the log, not the reader.
        impression = record_impression(
            caller,
            subject,
            Impression.Kind.DIRECT,
            [Shown(document.external_id, 1, 0.0)],
            method=Impression.Kind.DIRECT,
            chain=[getattr(stop.content, "external_id", None) for stop in place.trail[:-1]],
            context={"story": str(place.story.id)},
            key=f"{place.story.id} {place.step.parent_id}",
        )
        react(caller, impression, Reaction.Kind.VISIT, document.external_id)
        return impression
    return None


@transaction.atomic
def go_on(place: Place, content: Document | str, impression: UUID | None = None) -> Step:
    """Take a page or a text as the next step. `impression` is the list that the visitor answered."""
    if len(place.path) >= MAX_LENGTH:
        raise TooLong
    steering = _changed(place.step.steering, {"goal": None} if place.has_arrived else {})
    step = new_step(place.story, place.step.id, content, steering=steering)
    if isinstance(content, str):
        react(place.caller, impression, Reaction.Kind.OWN_TEXT)
    elif react(place.caller, impression, Reaction.Kind.CLICK, content.external_id):
        step.arrival = impression
    store(place.story, [place.step, step])
    return step


@transaction.atomic
def steer(place: Place, changes: dict[str, Any]) -> Step:
    """The same step, steered another way. An empty value takes that steering off."""
    here = place.step
    steering = _changed(here.steering, changes)
    step = new_step(place.story, here.parent_id, place.content, steering=steering, arrival=here.arrival)
    store(place.story, [step])
    return step


@transaction.atomic
def judge(place: Place, document: Document, opinion: str, impression: UUID | None) -> None:
    """Like a page, say "not this", or take either back with any other `opinion`. It holds in every branch."""
    store(place.story, [place.step])
    story = Story.objects.select_for_update().get(pk=place.story.pk)
    for kind, keys in ((Reaction.Kind.LIKE, story.liked), (Reaction.Kind.NOT_THIS, story.disliked)):
        keys[:] = [key for key in keys[1 - MAX_OPINIONS :] if key != document.pk]
        if opinion == kind:
            keys.append(document.pk)
            shown_in = arrival(place) if document == place.document else impression
            react(place.caller, shown_in, kind, document.external_id)
    story.save(update_fields=["liked", "disliked"])


@transaction.atomic
def lay(story: Story, chain: Sequence[Document | str]) -> list[Step]:
    """Store a whole chain as a story."""
    if len(chain) > MAX_LENGTH:
        raise TooLong
    steps: list[Step] = []
    for content in chain:
        steps.append(new_step(story, steps[-1].id if steps else None, content))
    store(story, steps)
    return steps


def store(story: Story, steps: list[Step]) -> None:
    """Save whichever of them is new."""
    if story.steps.count() >= MAX_STEPS and not story.steps.filter(pk=steps[-1].pk).exists():
        raise TooLong
    for row in (story, *steps):
        insert(row)


def _changed(steering: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in sorted((steering | changes).items()) if value}
