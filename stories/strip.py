"""The strip that shows which terms rose and fell in the Kalman context along a story."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from corpora.models import Document
from stories import engine
from stories.engine.story import WINDOW
from stories.shelf import Shelf

STEPS = 12
TERMS = 3
SIZES = 8

Term = tuple[str, int]  # With the size of its change, from 1 to SIZES.


class Change(NamedTuple):
    number: int
    content: Document | str
    rose: list[Term]
    fell: list[Term]


def strip(shelf: Shelf, chain: Sequence[Document | str]) -> list[Change]:
    """The story's latest steps."""
    if shelf.model is None:
        return []
    remembered = [shelf.step(each) for each in chain[-STEPS - WINDOW :]]
    shifts = engine.context_shifts(shelf.model, remembered, TERMS)[-STEPS:]
    largest = max((abs(change) for shift in shifts for _term, change in shift.rose + shift.fell), default=1)

    def sized(terms: Sequence[tuple[str, float]]) -> list[Term]:
        return [(term, ceil(SIZES * abs(change) / largest)) for term, change in terms]

    return [
        Change(at + 1, chain[at], sized(shift.rose), sized(shift.fell))
        for at, shift in enumerate(shifts, start=len(chain) - len(shifts))
    ]
