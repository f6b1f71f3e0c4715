"""Stored turns, put into words each time that they are shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from django.db.models import QuerySet

from personas import phrases, reply
from personas.engine.questions import Act
from personas.models import Cast, Persona, Remark, Turn, Utterance
from personas.reply import Memory
from personas.stage import Stage, quotation


@dataclass
class Answer:
    """A turn, as it can be shown now."""

    turn: Turn
    text: str
    utterance: Utterance | None = None
    is_withdrawn: bool = False
    suggestions: Sequence[str] = ()
    reaction: str = ""


def shown(cast: Cast, turns: Sequence[Turn], personas: Sequence[Persona]) -> list[Answer]:
    """The turns of these personas in words. A quotation that is no longer public is not shown again."""
    remarks = _quotable().in_bulk([turn.remark_id for turn in turns if turn.remark_id])
    speakers = {persona.pk: persona for persona in personas}
    answers = []
    for turn in turns:
        if turn.persona_id in speakers:
            turn.persona = speakers[turn.persona_id]
            answers.append(_in_words(cast, turn, remarks.get(turn.remark_id)))
    return answers


def offer(stage: Stage, answer: Answer, history: Sequence[Turn]) -> None:
    """Add topics to go on with. A persona that had nothing to say names some of them."""
    turn = answer.turn
    answer.suggestions = reply.suggestions(stage, turn.persona, Memory.of(turn.persona, history), turn)
    if turn.kind == Turn.Kind.UNKNOWN and turn.phrase != Act.GOODBYE and answer.suggestions:
        topics = str(phrases.TOPIC_SEPARATOR).join(answer.suggestions[:3])
        answer.text = phrases.OFFER % {"sentence": answer.text, "topics": topics}


@cache
def _quotable() -> QuerySet[Remark]:
    """Built once, since that takes longer than fetching from it."""
    remarks = Remark.objects.in_use().select_related("utterance__source__document__corpus")
    return remarks.defer("utterance__source__document__text")


def _in_words(cast: Cast, turn: Turn, remark: Remark | None) -> Answer:
    if remark and not cast.excludes(remark.utterance.text, turn.key):
        return Answer(turn, quotation(remark.utterance.text, remark.status), remark.utterance)
    if not turn.remark_id and not cast.excludes(turn.topic, turn.key):
        return Answer(turn, _set_sentence(turn))
    return Answer(turn, str(phrases.WITHDRAWN), is_withdrawn=True)


def _set_sentence(turn: Turn) -> str:
    values = {"topic": turn.topic, "name": turn.persona.name}
    if turn.kind == Turn.Kind.INFERRED:
        return phrases.MARKED_AS_INFERRED % {"sentence": phrases.INFERRED[turn.opinion_type] % values}
    wordings = phrases.UNKNOWN[turn.phrase]
    return wordings[turn.repeat % len(wordings)] % values
