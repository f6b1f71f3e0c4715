"""Choosing a reply: the first of a view, an inferred stance and a mention that a persona can stand behind."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Self

from django.db.models import QuerySet

from personas.engine.analysis import polarity
from personas.engine.questions import Act, Message, headword, understand
from personas.models import Persona, Remark, Turn
from personas.stage import Stage
from personas.topics import Basis, Cell, Quote, Topic
from storysite.prepared import prepared

SUGGESTIONS = 5
_CHOICES = 6  # Favourites that are fetched in order to pick one.
_AUDIBLE = 0.15  # A guess about another topic of the sentence commits the speaker from here up.
_REASON = re.compile(r"[るたいだすんうくなぬ]から|ので|さかい|なぜなら|ゆえ|故に|ためで|もんで")


@dataclass
class Memory:
    """What one persona has said in a conversation."""

    topic: str = ""
    said: set[int | None] = field(default_factory=set)
    sides: dict[str, int] = field(default_factory=dict)
    stated: set[str] = field(default_factory=set)  # Topics on which it gave a view or an inference.
    raised: set[str] = field(default_factory=set)
    phrases: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, persona: Persona, turns: Iterable[Turn]) -> Self:
        memory = cls()
        for turn in (one for one in turns if one.persona_id == persona.pk):
            if turn.key or turn.phrase == "no_view":
                memory.topic = turn.key
            memory.said.add(turn.digest)
            memory.sides |= turn.sides
            memory.raised.add(turn.key)
            memory.phrases[turn.phrase] += 1
            if turn.opinion_type:
                memory.stated.add(turn.key)
        return memory

    def allows(self, sides: dict[str, int]) -> bool:
        return all(self.sides.get(key, side) == side for key, side in sides.items())


def read(stage: Stage, personas: Iterable[Persona], text: str) -> Message:
    return understand(
        text, stage.model.topics if stage.model else None, [persona.name for persona in personas]
    )


def replies(stage: Stage, memories: dict[Persona, Memory], message: Message) -> list[Turn]:
    """Each persona's turn, unsaved."""
    wanted = {persona: _keys(stage, persona, memory, message) for persona, memory in memories.items()}
    topics = stage.topics(chain(*wanted.values()), in_full=memories)
    sides = _sides(topics.values(), memories)
    turns = []
    for persona, keys in wanted.items():
        chooser = _Chooser(message, memories[persona], sides)
        turn = chooser.choose([topics[key].cell(persona) for key in keys])
        if turn.phrase in ("no_view", "no_topic") and message.is_foreign:
            turn.phrase = "not_japanese"
        turn.persona = persona
        turns.append(turn)
    return turns


def suggestions(stage: Stage, persona: Persona, memory: Memory, last: Turn | None = None) -> list[str]:
    """Topics that it has views on and has not spoken of yet. Each turn moves along its list."""
    mixed = chain(
        *zip_longest(stage.favourites(persona, 1), stage.favourites(persona, -1), stage.featured(40))
    )
    keys = [key for key in dict.fromkeys(mixed) if key and key not in memory.raised]
    at = (last.number if last else 0) * SUGGESTIONS % max(len(keys), 1)
    topics = stage.topics(
        [*(last.nearby if last else ()), *keys[at:], *keys[:at]][: 2 * SUGGESTIONS], only=[persona]
    )
    return list(islice((topic.name for topic in topics.values() if topic.cell(persona).views), SUGGESTIONS))


def _keys(stage: Stage, persona: Persona, memory: Memory, message: Message) -> list[str]:
    if message.subjects:
        return list(dict.fromkeys(key for subject in message.subjects for key in subject.keys))
    if message.act is Act.CHOOSE:
        return [key for key in stage.favourites(persona, message.side) if key not in memory.raised][:_CHOICES]
    return [memory.topic] if memory.topic and message.act in (Act.ASK, Act.WHY) else []


@prepared
def _remarks(utterances: list[int]) -> QuerySet:
    remarks = Remark.objects.filter(utterance__id__in=utterances)
    return remarks.values_list("utterance", "key", "status", "opinion_type", "predicted", "quotable")


def _sides(topics: Iterable[Topic], personas: Iterable[Persona]) -> dict[int, dict[str, int]]:
    """Every side that each candidate utterance takes: 猫は好きだが犬は嫌いだ takes two."""
    quotes = [(topic.key, quote) for topic in topics for one in personas for quote in topic.cell(one).quotes]
    sides: dict[int, dict[str, int]] = defaultdict(dict)
    for utterance, key, status, label, predicted, quotable in _remarks([one.utterance for _, one in quotes]):
        guess = predicted if status in Remark.GUESSED and quotable >= _AUDIBLE else ""
        if side := polarity(label or guess):
            sides[utterance][headword(key)] = side
    for key, quote in quotes:
        if quote.polarity:
            sides[quote.utterance][headword(key)] = quote.polarity
    return sides


@dataclass
class _Chooser:
    message: Message
    memory: Memory
    sides: dict[int, dict[str, int]]

    def choose(self, cells: Sequence[Cell]) -> Turn:
        act, subjects = self.message.act, self.message.subjects
        if act not in (Act.ASK, Act.WHY, Act.CHOOSE, Act.OTHER):
            return Turn(kind=Turn.Kind.UNKNOWN, phrase=act)
        if act is Act.CHOOSE:
            cells = sorted(
                cells, key=lambda cell: (-self.message.side * polarity(cell.opinion_type), self._is_old(cell))
            )
            main = cells if 0 < len(subjects) <= 2 else []
            cells = main or [cell for cell in cells if polarity(cell.opinion_type) == self.message.side]
        else:
            main = [cell for cell in cells if not subjects or cell.topic.key in subjects[0].keys]
        # Only a view is worth leaving the main subject for, and not when that one has been talked out.
        lesser = [] if act is not Act.CHOOSE and any(map(self._is_old, main)) else cells
        attempts = chain(
            *map(self._views, main),
            *map(self._inferences, main),
            *map(self._views, lesser),
            *map(self._mentions, main),
        )
        return next(attempts, None) or self._unknown(main)

    def _is_old(self, cell: Cell) -> bool:
        return cell.topic.key in self.memory.raised

    def _views(self, cell: Cell) -> Iterator[Turn]:
        views = cell.views
        asked = [subject for subject in self.message.subjects if cell.topic.key in subject.keys]
        # A guess at a view of 魚 is too far from a question about 刺身.
        if asked and all(cell.topic.key in subject.broader for subject in asked):
            views = [quote for quote in views if quote.is_approved]
        if self.message.act is Act.WHY:
            views = sorted(views, key=lambda quote: not _REASON.search(quote.text))
        for quote in filter(self._is_sayable, views):
            yield self._quoting(Turn.Kind.VIEW, cell, quote, quote.opinion_type)

    def _inferences(self, cell: Cell) -> Iterator[Turn]:
        key, side = cell.topic.key, polarity(cell.opinion_type)
        sides = {headword(key): side} if side else {}
        is_unquoted = cell.basis in (Basis.INFERRED, Basis.PINNED) and not cell.views
        if is_unquoted and key not in self.memory.stated and self.memory.allows(sides):
            about = {"key": key, "topic": cell.topic.name, "opinion_type": cell.opinion_type}
            yield Turn(
                kind=Turn.Kind.INFERRED,
                sides=sides,
                score=cell.stance.confidence if cell.stance else 0,
                **about,
            )

    def _mentions(self, cell: Cell) -> Iterator[Turn]:
        side = polarity(cell.opinion_type)
        for quote in filter(self._is_sayable, cell.mentions):
            is_other_side = quote.polarity * side < 0 or (quote.is_view and quote.polarity and not side)
            if not is_other_side:
                yield self._quoting(Turn.Kind.MENTION, cell, quote, "")

    def _is_sayable(self, quote: Quote) -> bool:
        return quote.digest not in self.memory.said and self.memory.allows(self.sides[quote.utterance])

    def _quoting(self, kind: Turn.Kind, cell: Cell, quote: Quote, opinion_type: str) -> Turn:
        return Turn(
            kind=kind,
            key=cell.topic.key,
            topic=cell.topic.name,
            opinion_type=opinion_type,
            remark_id=quote.remark,
            digest=quote.digest,
            sides=self.sides[quote.utterance],
            score=quote.rank if opinion_type else quote.prominence,
        )

    def _unknown(self, main: Sequence[Cell]) -> Turn:
        if spent := next((cell for cell in main if cell.topic and self._is_old(cell)), None):
            no_reason = "only_a_guess" if spent.basis is Basis.INFERRED else "no_reason"
            phrase = no_reason if self.message.act is Act.WHY else "no_more"
            return Turn(kind=Turn.Kind.UNKNOWN, phrase=phrase, key=spent.topic.key, topic=spent.topic.name)
        nearby = [key for subject in self.message.subjects for key in subject.parts]
        is_question = self.message.subjects or self.message.act in (Act.CHOOSE, Act.OTHER)
        return Turn(kind=Turn.Kind.UNKNOWN, phrase="no_view" if is_question else "no_topic", nearby=nearby)
