"""What callers ask of the engine, and what they get back. A document is known by its integer key."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

MAX_BRIDGES = 20

Step = int | str  # A document's key, or a text: the visitor's own, or a page too new for the model.
Edge = tuple[int, int]  # From one document's key to another's.


@dataclass(frozen=True)
class Query:
    """A story so far, and how its reader steers it. Keys that the model does not know are skipped."""

    chain: Sequence[Step] = ()
    # Input u: texts with weights. A negative one steers away, and a norm under 1 steers gently.
    words: Sequence[tuple[str, float]] = ()
    category: str = ""  # Input u: the documents of this category...
    theme: Collection[int] = ()  # ...and these documents.
    goal: int | None = None
    liked: Collection[int] = ()
    disliked: Collection[int] = ()  # Never suggested, and their like sink.
    excluded: Collection[int] = ()  # Never suggested. They are still read where they stand in the chain.
    drift: float | None = None  # Q/R in the place of the model's own: the higher, the shorter the memory.
    seed: int | None = None  # Makes method `random` repeatable.


class ReasonKind(StrEnum):
    TERMS = "terms"  # Shares `terms` with the story.
    MENTION = "mention"  # The page before names it.
    READERS = "readers"  # Readers went this way.
    THEME = "theme"  # Matches the steering input, by `terms`.
    LIKED = "liked"  # Shares `terms` with a liked page.
    GOAL = "goal"  # Is the goal, or leads towards it.
    EDITOR = "editor"  # An editor's pick.
    POPULAR = "popular"  # Much read, or much named by other documents.
    RANDOM = "random"  # Nothing speaks for it: drawn by lot, or there to fill the list.


@dataclass(frozen=True)
class Reason:
    kind: ReasonKind
    terms: tuple[str, ...] = ()  # Readable shared words, strongest first. Any kind may have them.


@dataclass(slots=True)
class Suggestion:
    key: int
    score: float  # Higher is better within one list. A share of 1 for `default`, a cosine for `paper`.
    why: Reason | Callable[[], Reason] = field(compare=False, repr=False)

    @property
    def reason(self) -> Reason:
        """Worked out when first asked for, as many suggestions are never shown."""
        if callable(self.why):
            self.why = self.why()
        return self.why


@dataclass(frozen=True)
class Slot:
    position: int  # In `Bridge.chain`.
    # Best first. Under `default` the first is the chain's choice, and the chain has none of the others.
    candidates: tuple[Suggestion, ...]


@dataclass(frozen=True)
class Link:
    strength: float  # The cosine between the two documents.
    reason: Reason
    weakest: bool


@dataclass(frozen=True)
class Bridge:
    chain: tuple[Step, ...]  # Open slots that the corpus is too small to fill are left out.
    slots: tuple[Slot, ...]  # One for each slot that was open and is now filled.
    links: tuple[Link, ...]  # links[i] joins chain[i] to chain[i + 1].


@dataclass(frozen=True)
class Shift:
    """How one step changed the Kalman context: (term, change of weight), largest change first."""

    rose: tuple[tuple[str, float], ...]
    fell: tuple[tuple[str, float], ...]
