"""A story so far, as a recommendation is asked for and as the log remembers it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from corpora.models import Document
from stories.shelf import Shelf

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
