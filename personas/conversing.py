"""A message in, replies out, remembered and logged. The pages and the API both come here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.utils.crypto import salted_hmac

from personas import phrases, reply
from personas.engine.questions import Act
from personas.models import Cast, Conversation, Persona, Remark, Turn, Utterance
from personas.reply import Memory
from personas.stage import Stage
from storysite.interactions.assignment import assign
from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Impression, Reaction, Shown
from storysite.interactions.recording import UnknownImpression, record_impression, record_reaction

LONGEST_MESSAGE = 1000


@dataclass
class Answer:
    """A turn, as it can be shown now."""

    turn: Turn
    text: str
    utterance: Utterance | None = None
    is_withdrawn: bool = False
    suggestions: Sequence[str] = field(default_factory=list)
    reaction: str = ""

    @property
    def item(self) -> str:
        return item_of(self.turn)


class Exchange(NamedTuple):
    conversation: Conversation
    answers: list[Answer]
    subject: str  # What the visitor asked about, in their own words.
    method: str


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
        conversation = _held(cast, caller, conversation, key)
        history = list(conversation.turns.all())
        turns = [turn for turn in history if key and turn.request_key == key]
        if not turns:
            memories = {one: memory_of(one, history) for one in speakers}
            turns = reply.replies(stage, memories, message)
            for turn in turns:
                turn.conversation, turn.request_key = conversation, key
                turn.number = history[-1].number + 1 if history else 1
                turn.repeat = memories[turn.persona].phrases[turn.phrase]
            _log(stage, turns, caller, arm, text)
            history += Turn.objects.bulk_create(turns)
    answers = shown(cast, turns, speakers)
    if persona:
        offer(stage, answers[0], history)
    subject = message.subjects[0].text if message.subjects and message.act is not Act.CHOOSE else ""
    return Exchange(conversation, answers, subject, stage.method)


def react(turn: Turn, kind: Reaction.Kind, caller: Caller) -> None:
    if turn.impression and caller.is_logged:
        with suppress(UnknownImpression):  # Retention has removed it.
            record_reaction(turn.impression, item_of(turn), kind)


def memory_of(persona: Persona, turns: Sequence[Turn]) -> Memory:
    return Memory.of(turn for turn in turns if turn.persona_id == persona.pk)


def shown(cast: Cast, turns: Sequence[Turn], personas: Sequence[Persona]) -> list[Answer]:
    """The turns of these personas in words. A quotation that is no longer public is not shown again."""
    quoted = Remark.objects.in_use().filter(pk__in=[turn.remark_id for turn in turns if turn.remark_id])
    quoted = quoted.select_related("utterance__source__document__corpus").defer(
        "utterance__source__document__text"
    )
    utterances = {remark.pk: remark.utterance for remark in quoted}
    speakers = {persona.pk: persona for persona in personas}
    answers = []
    for turn in turns:
        if turn.persona_id in speakers:
            turn.persona = speakers[turn.persona_id]
            utterance = utterances.get(turn.remark_id or 0)
            text = utterance.text if utterance else "" if turn.remark_id else _set_sentence(turn)
            is_shown = text and not cast.excludes(text if utterance else turn.topic, turn.key)
            withdrawn = Answer(turn, str(phrases.WITHDRAWN), is_withdrawn=True)
            answers.append(Answer(turn, text, utterance) if is_shown else withdrawn)
    return answers


def offer(stage: Stage, answer: Answer, history: Sequence[Turn]) -> None:
    """Add topics to go on with. A persona that had nothing to say names some of them."""
    turn = answer.turn
    answer.suggestions = reply.suggestions(stage, turn.persona, memory_of(turn.persona, history), turn)
    if turn.kind == Turn.Kind.UNKNOWN and turn.phrase != Act.GOODBYE and answer.suggestions:
        topics = str(phrases.TOPIC_SEPARATOR).join(answer.suggestions[:3])
        answer.text = phrases.OFFER % {"sentence": answer.text, "topics": topics}


def item_of(turn: Turn) -> str:
    """Its name in the log: who spoke, the kind of reply, and which remark or which inferred stance."""
    return ":".join(
        filter(None, [turn.persona.slug, turn.kind, str(turn.remark_id or turn.phrase or turn.key)])
    )


def _set_sentence(turn: Turn) -> str:
    values = {"topic": turn.topic, "name": turn.persona.name}
    if turn.kind == Turn.Kind.INFERRED:
        return phrases.MARKED_AS_INFERRED % {"sentence": phrases.INFERRED[turn.opinion_type] % values}
    wordings = phrases.UNKNOWN[turn.phrase]
    return wordings[turn.repeat % len(wordings)] % values


def _held(cast: Cast, caller: Caller, conversation: Conversation | None, key: str) -> Conversation:
    """Locked, so that two messages at once cannot get the same reply."""
    conversations = Conversation.objects.select_for_update(of=["self"]).filter(cast=cast)
    if conversation:
        found = conversations.filter(pk=conversation.pk).first()
    else:
        found = conversations.filter(visitor=caller.id, turns__request_key=key).first() if key else None
    return found or Conversation.objects.create(cast=cast, visitor=caller.id)


def _log(stage: Stage, turns: Sequence[Turn], caller: Caller, arm: Arm | None, text: str) -> None:
    """Replies side by side are one list."""
    impression = turns and record_impression(
        caller,
        stage.cast.subject_id,
        Impression.Kind.REPLY,
        [Shown(item_of(turn), position, turn.score) for position, turn in enumerate(turns, 1)],
        method=stage.method,
        model_version=stage.version,
        arm=arm,
        context={"story": str(turns[0].conversation_id), "turn": turns[0].number},
        text=text,
    )
    for turn in turns:
        turn.impression = impression or None
