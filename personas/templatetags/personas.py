from typing import Any

from django import template

from personas import phrases
from personas.engine.analysis import polarity
from personas.models import Persona, Remark

register = template.Library()

TONES = 6


@register.filter
def meaning(opinion_type: str) -> Any:
    return phrases.MEANINGS.get(opinion_type, "")


@register.filter
def side(opinion_type: str) -> str:
    return ("unsigned", "for", "against")[polarity(opinion_type)] if opinion_type else "none"


@register.filter
def tone(persona: Persona) -> str:
    """Personas that were made one after another get different colours."""
    return f"tone-{persona.pk % TONES}"


@register.filter
def around_topic(remark: Remark) -> tuple[str, str, str]:
    return remark.utterance.text.partition(remark.topic)
