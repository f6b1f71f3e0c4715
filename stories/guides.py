"""Someone to read with. `settings.STORYSITE_GUIDES` names the module that supplies them."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol

from django.conf import settings

from corpora.models import Corpus


class Guide(Protocol):
    @property
    def slug(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def url(self) -> str: ...

    def interests(self) -> Sequence[tuple[str, float]]:
        """Words with weights: the input u. A negative weight steers away."""

    def comment(self, title: str, terms: Sequence[tuple[str, float]]) -> str | None:
        """Its own view of a page with these key terms, heaviest first, or None to stay quiet."""


def guides_for(corpus: Corpus) -> Sequence[Guide]:
    """The public guides that suit a corpus. Every reading page asks, so it should cost one query."""
    return import_module(settings.STORYSITE_GUIDES).guides_for(corpus) if settings.STORYSITE_GUIDES else []
