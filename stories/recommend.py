"""The next pages for a reader. Pages, the API and admin all come here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self
from uuid import UUID

from django.db.models import QuerySet

from corpora.models import Document
from stories import engine
from stories.engine import Query, Reason, ReasonKind, Suggestion, exploration
from stories.models import Recommender, Rule
from stories.shelf import Shelf
from storysite.interactions.assignment import assign
from storysite.interactions.callers import Caller
from storysite.interactions.models import Arm, Impression, Shown
from storysite.interactions.recording import generator_for, record_impression
from storysite.prepared import prepared

NO_RECOMMENDATIONS = "none"
UNTRAINED = "untrained"  # Logged as the method while a corpus has no model.
MAX_STEPS = 1000
MAX_TEXT = 20_000
MAX_WORDS = 200


@dataclass(frozen=True)
class Reading:
    """A story so far, and how its reader steers it. Its documents come from `Shelf`, so they are public."""

    chain: Sequence[Document | str]  # A string is the visitor's own text.
    theme: str = ""  # An editor's theme, or a category.
    words: str = ""
    guide: str = ""
    interests: Sequence[tuple[str, float]] = ()  # The guide's.
    goal: Document | None = None
    liked: Sequence[Document] = ()
    disliked: Sequence[Document] = ()

    @property
    def page(self) -> Document | None:
        return self.chain[-1] if self.chain and isinstance(self.chain[-1], Document) else None

    def to_log(self) -> dict[str, Any]:
        """The arguments of `record_impression` that describe it. The visitor's words go in `text` alone."""
        steering = {
            "theme": self.theme,
            "words": bool(self.words),
            "guide": self.guide,
            "interests": self.interests,
            "goal": self.goal and self.goal.external_id,
            "liked": [document.external_id for document in self.liked],
            "disliked": [document.external_id for document in self.disliked],
        }
        typed = [text for text in (*self.chain[-1:], self.words) if isinstance(text, str) and text]
        return {
            "chain": [None if isinstance(step, str) else step.external_id for step in self.chain],
            "context": {name: value for name, value in steering.items() if value},
            "text": "\n".join(typed),
        }

    @classmethod
    def from_log(cls, shelf: Shelf, chain: Sequence[str | None], context: dict[str, Any]) -> Self | None:
        """None when it rested on the visitor's words, or on a document that is gone."""
        if None in chain or context.get("words"):
            return None
        goal = [context["goal"]] if "goal" in context else []
        groups = [chain, goal, context.get("liked", []), context.get("disliked", [])]
        ids = {name for group in groups for name in group}
        found = shelf.by_id(ids)
        if len(found) < len(ids):
            return None
        steps, goals, liked, disliked = ([found[name] for name in group] for group in groups)
        return cls(
            steps,
            theme=context.get("theme", ""),
            interests=context.get("interests", ()),
            goal=next(iter(goals), None),
            liked=liked,
            disliked=disliked,
        )


@dataclass(frozen=True)
class Offer:
    document: Document
    suggestion: Suggestion
    pinned: bool = False

    @property
    def score(self) -> float:
        return self.suggestion.score

    @property
    def reason(self) -> Reason:
        return self.suggestion.reason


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
    pool = rank(
        shelf, reading, policy.method, wanted, drift=policy.drift, seed=int(generator.integers(2**63))
    )
    pins = sum(offer.pinned for offer in pool)
    arrangement = exploration.arrange(pins, len(pool), length, share, generator)
    offers, chances = [pool[at] for at in arrangement.ranks], arrangement.propensities

    entry["context"] |= {"length": length} | ({"story": story} if story else {})
    if share:
        reachable = [offer.document.external_id for offer in pool[: arrangement.reach]]
        entry["context"] |= {"pool": reachable, "pins": pins, "exploration": share}
    if by_lot and len(offers) > pins:
        lots = _lots(shelf, reading)
        chances = [1.0] * pins + [1 / lots] * (len(offers) - pins)
        entry["context"] |= {"lots": lots, "pins": pins}
    shown = [
        Shown(offer.document.external_id, position, offer.score, chance)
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


def rank(
    shelf: Shelf,
    reading: Reading,
    method: str,
    limit: int,
    *,
    drift: float | None = None,
    seed: int | None = None,
) -> list[Offer]:
    """Editors' pins, then the method's best, after blocks and the public check. Nothing is logged."""
    if method == NO_RECOMMENDATIONS:
        return []
    pinned, closed = _rules(reading)
    model = shelf.model
    query = _query(shelf, reading, drift, seed) if model else None

    def ask(withdrawn: Collection[int]) -> list[Suggestion]:
        picks = [Suggestion(key, 1.0, Reason(ReasonKind.EDITOR)) for key in pinned if key not in withdrawn]
        excluded = {*closed, *withdrawn}
        if model and query:
            others = engine.next_pages(model, method, replace(query, excluded=excluded), limit)
        else:
            newest = shelf.documents().exclude(pk__in=excluded).order_by("-pk").values_list("pk", flat=True)
            others = [Suggestion(key, 0.0, Reason(ReasonKind.RANDOM)) for key in newest[:limit]]
        return [*picks, *others][:limit]

    suggestions, documents = shelf.vetted(ask, lambda found: (suggestion.key for suggestion in found))
    return [Offer(documents[each.key], each, each.key in pinned) for each in suggestions]


def _rules(reading: Reading) -> tuple[list[int], set[int]]:
    """The keys that editors pinned here, and all that the method may not offer."""
    spent = {step.pk for step in (*reading.chain, *reading.disliked) if isinstance(step, Document)}
    rules = dict(_rules_after(reading.page.pk)) if reading.page else {}
    pinned = [key for key, kind in rules.items() if kind == Rule.Kind.PIN and key not in spent]
    return pinned, spent | rules.keys()


@prepared
def _rules_after(source: int) -> QuerySet:
    return Rule.objects.filter(source=source).values_list("target", "kind")


def _lots(shelf: Shelf, reading: Reading) -> int:
    """How many documents method `random` draws from."""
    assert shelf.model
    return shelf.model.size - len(shelf.model.rows(_rules(reading)[1] | shelf.withdrawn()))


def _query(shelf: Shelf, reading: Reading, drift: float | None, seed: int | None) -> Query:
    theme = shelf.corpus.themes.filter(name=reading.theme).first() if reading.theme else None
    typed = [(words, 1.0) for words in (reading.words, theme and theme.words) if words]
    return Query(
        chain=[shelf.step(step) for step in reading.chain],
        words=[*typed, *reading.interests],
        category=reading.theme,
        goal=reading.goal.pk if reading.goal else None,
        liked=[document.pk for document in reading.liked],
        disliked=[document.pk for document in reading.disliked],
        drift=drift,
        seed=seed,
    )
