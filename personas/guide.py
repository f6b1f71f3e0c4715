"""A persona as a guide to a corpus. `stories` knows it only as a `stories.guides.Guide`."""

import math
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from django.db.models import QuerySet

from corpora.models import Corpus
from personas.engine.analysis import polarity
from personas.engine.questions import meanings
from personas.models import Persona
from personas.stage import Stage
from storysite.prepared import prepared

LIKES = 24
DISLIKES = 8
DISLIKE_WEIGHT = 0.3  # A guide leads towards what it likes more than it shuns the rest.
PUSH = 0.65  # The length of all the weights together, where words that a visitor types have 1.
MAIN_TERMS = 2  # Further down come words that a page has just once.


class PersonaGuide:
    def __init__(self, persona: Persona) -> None:
        self.persona = persona
        self.slug, self.name, self.description = persona.slug, persona.name, persona.description

    @property
    def url(self) -> str:
        return self.persona.get_absolute_url()

    @cached_property
    def _stage(self) -> Stage:
        return Stage(self.persona.cast)

    def interests(self) -> list[tuple[str, float]]:
        return self._interests

    @cached_property
    def _interests(self) -> list[tuple[str, float]]:
        """The topics that it has most to say about, weighted by how many views it has of each."""
        stage, persona = self._stage, self.persona
        keys = stage.favourites(persona, 1)[:LIKES] + stage.favourites(persona, -1)[:DISLIKES]
        found = []
        for topic in stage.topics(keys, in_full=[persona], only=[persona]).values():
            sides = [quote.polarity for quote in topic.cell(persona).quotes if quote.is_view]
            pin = topic.pins.get(persona.pk)
            if side := polarity(pin.opinion_type) if pin else sum(sides):
                found.append((topic.name, max(len(sides), 1) ** 0.5 * (1 if side > 0 else -DISLIKE_WEIGHT)))
        length = math.hypot(*(weight for _, weight in found))
        return [(name, PUSH * weight / length) for name, weight in found]

    def comment(self, title: str, terms: Sequence[tuple[str, float]]) -> str | None:
        """Its best view of the page's subject, or else of one of its main terms."""
        subject = re.sub(r"\s*[(（].*", "", title)
        main = [term for at, (term, _) in enumerate(terms) if at < MAIN_TERMS or term in subject]
        # 日本酒 is about 酒, but 金継ぎ is not about 金.
        words = [subject, *(term for term in main if len(term) > 1 or term not in subject[:-1])]
        topics = self._stage.topics([key for word in words for key in meanings(word)], only=[self.persona])
        cells = (topic.cell(self.persona) for topic in topics.values())
        return next((cell.views[0].text for cell in cells if cell.quotes and cell.views), None)


def guides_for(corpus: Corpus) -> list[PersonaGuide]:
    return _guides_in(tuple(_state())) if corpus.language == "ja" else []


def _trained() -> QuerySet[Persona]:
    return Persona.objects.public().filter(cast__subject__live__isnull=False)


@prepared
def _state() -> QuerySet:
    """Whatever can change of a guide changes its row."""
    of_cast = ("method", "excluded_words", "subject__revision", "subject__live__folder")
    return _trained().values_list("pk", *(f"cast__{name}" for name in of_cast))


@lru_cache(maxsize=1)
def _guides_in(_state: tuple) -> list[PersonaGuide]:
    return [PersonaGuide(persona) for persona in _trained().select_related("cast__subject__live")]
