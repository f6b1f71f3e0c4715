"""Recommending and bridging documents. Pure: no Django, no Celery.

This is the serving interface. Training is `stories.engine.fit`, which web processes do not import.
"""

from stories.engine.insights import context_shifts, key_terms, map_positions, near_duplicates
from stories.engine.methods import METHODS
from stories.engine.model import Settings, StoryModel
from stories.engine.query import MAX_BRIDGES, Bridge, Link, Query, Reason, ReasonKind, Shift, Slot, Suggestion
from stories.engine.serving import bridge, next_pages, suggest_length

__all__ = [
    "MAX_BRIDGES",
    "METHODS",
    "Bridge",
    "Link",
    "Query",
    "Reason",
    "ReasonKind",
    "Settings",
    "Shift",
    "Slot",
    "StoryModel",
    "Suggestion",
    "bridge",
    "context_shifts",
    "key_terms",
    "map_positions",
    "near_duplicates",
    "next_pages",
    "suggest_length",
]
