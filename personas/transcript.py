"""A conversation as its page shows it."""

from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from personas import reply
from personas.answers import Answer, offer, shown
from personas.models import Conversation, Persona, Turn
from personas.stage import Stage
from storysite.interactions.models import Impression

SHOWN_MESSAGES = 50
CAST_SUGGESTIONS = 8


@dataclass
class Round:
    message: str  # Empty when the visitor's words were not stored.
    answers: list[Answer]


@dataclass
class Transcript:
    rounds: list[Round]
    suggestions: list[str]

    @property
    def can_go_on(self) -> bool:
        """Whether なぜ？ and 他には？ have something to refer to."""
        return any(
            answer.turn.kind != Turn.Kind.UNKNOWN for last in self.rounds[-1:] for answer in last.answers
        )


def transcript(
    stage: Stage, persona: Persona | None, conversation: Conversation | None, typed: str = ""
) -> Transcript:
    """`typed` is a message that has just been answered, whose round alone is wanted."""
    history = list(conversation.turns.all()) if conversation else []
    first = history[-1].number - (0 if typed else SHOWN_MESSAGES - 1) if history else 0
    recent = [turn for turn in history if turn.number >= first]
    answers = shown(stage.cast, recent, [persona] if persona else stage.personas)
    logged = Impression.objects.filter(pk__in={turn.impression for turn in recent})
    messages: dict[UUID | None, str] = {}
    reactions: dict[tuple[UUID | None, str], str] = {}
    for key, text, item, kind in logged.order_by("reactions").values_list(
        "pk", "text", "reactions__item", "reactions__kind"
    ):
        messages[key], reactions[key, item] = text, kind
    for answer in answers:
        answer.reaction = reactions.get((answer.turn.impression, answer.turn.item), "")
    groups = [list(group) for _, group in groupby(answers, lambda answer: answer.turn.number)]
    rounds = [Round(typed or messages.get(group[0].turn.impression, ""), group) for group in groups]
    if not persona:
        return Transcript(rounds, _cast_suggestions(stage, history))
    if not answers:
        return Transcript(rounds, reply.suggestions(stage, persona, reply.Memory()))
    offer(stage, answers[-1], history)
    return Transcript(rounds, list(answers[-1].suggestions))


def _cast_suggestions(stage: Stage, history: list[Turn]) -> list[str]:
    raised = {turn.key for turn in history}
    keys = [key for key in stage.featured(CAST_SUGGESTIONS + len(raised)) if key not in raised]
    topics = stage.topics(keys[:CAST_SUGGESTIONS], only=stage.personas).values()
    return [topic.name for topic in topics if any(cell.views for cell in topic.cells)]
