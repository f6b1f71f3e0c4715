"""A message in, replies out, remembered and logged. The pages and the API both come here."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.crypto import salted_hmac

from personas import reply
from personas.engine.questions import Act
from personas.models import Cast, Conversation, Persona, Turn
from personas.reply import Memory
from personas.stage import Stage
from storysite.interactions.assignment import assign
from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Impression, Shown
from storysite.interactions.recording import record_impression

LONGEST_MESSAGE = 1000


@dataclass
class Exchange:
    stage: Stage
    conversation: Conversation
    turns: list[Turn]  # The replies to this message.
    history: list[Turn]  # Every turn so far.
    subject: str  # What the visitor asked about, in their own words.


def converse(
    cast: Cast,
    persona: Persona | None,
    text: str,
    caller: Caller,
    *,
    conversation: Conversation | None = None,
    method: str = "",
    key: str = "",
) -> Exchange:
    """Ask one persona or, with None, the whole cast. A message sent again with its `key` counts once."""
    arm = None if method else assign(cast.subject_id, caller)
    stage = Stage(cast, arm.method if arm else method)
    speakers = [persona] if persona else stage.personas
    # Other words under an old key, as after the Back button, are a new message.
    key = (
        key
        and salted_hmac(__name__, repr((key, persona and persona.pk, text)), algorithm="sha256").hexdigest()
    )
    message = reply.read(stage, speakers, text)
    with transaction.atomic():
        known = _held(cast, caller, conversation, key)
        history = list(known.turns.all()) if known else []
        conversation = known or Conversation.objects.create(cast=cast, visitor=caller.id)
        turns = [turn for turn in history if key and turn.request_key == key]
        if not turns:
            memories = {one: Memory.of(one, history) for one in speakers}
            turns = reply.replies(stage, memories, message)
            for turn in turns:
                turn.conversation, turn.request_key = conversation, key
                turn.number = history[-1].number + 1 if history else 1
                turn.repeat = memories[turn.persona].phrases[turn.phrase]
            _log(stage, turns, caller, arm, text)
            history += Turn.objects.bulk_create(turns)
    subject = message.subjects[0].text if message.subjects and message.act is not Act.CHOOSE else ""
    return Exchange(stage, conversation, turns, history, subject)


def _held(cast: Cast, caller: Caller, conversation: Conversation | None, key: str) -> Conversation | None:
    """Locked, so that two messages at once cannot get the same reply."""
    conversations = Conversation.objects.select_for_update(of=["self"]).filter(cast=cast)
    if conversation:
        return conversations.filter(pk=conversation.pk).first()
    return conversations.filter(visitor=caller.id, turns__request_key=key).first() if key else None


def _log(stage: Stage, turns: Sequence[Turn], caller: Caller, arm: Arm | None, text: str) -> None:
    """Replies side by side are one list."""
    impression = turns and record_impression(
        caller,
        stage.cast.subject_id,
        Impression.Kind.REPLY,
        [Shown(turn.item, position, turn.score) for position, turn in enumerate(turns, 1)],
        method=stage.method,
        model_version=stage.version,
        arm=arm,
        context={"story": str(turns[0].conversation_id), "turn": turns[0].number},
        text=text,
    )
    for turn in turns:
        turn.impression = impression or None
