from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils.translation import gettext_lazy as _

from corpora.text import indexing


class CorporaConfig(AppConfig):
    name = "corpora"
    verbose_name = _("Corpora")

    def ready(self) -> None:
        connection_created.connect(_define_search_tokens)


def _define_search_tokens(connection: Any, **signal: Any) -> None:
    """The triggers that fill SQLite's index call this. Stored, the tokens would double the database."""
    if connection.vendor == "sqlite":
        connection.connection.create_function("search_tokens", 1, indexing.tokens, deterministic=True)
