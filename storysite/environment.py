"""Settings from the environment. A wrong one stops any process at its start, and says how to fix it."""

import logging
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import environ
import limits

Value = TypeVar("Value")

LANGUAGES = {"ja": "日本語", "en": "English"}
SQLITE = "django.db.backends.sqlite3"
_ENGINES = (SQLITE, "django.db.backends.postgresql")


def read(name: str, default: str, parse: Callable[[str], Value], advice: str) -> Value:
    """An empty variable counts as unset. The message leaves out the value, which may hold a password."""
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, KeyError, OSError):
        raise SystemExit(f"{name} is not valid. {advice}") from None


def matching(pattern: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError
        return text

    return parse


def count(text: str) -> int:
    return int(matching(r"\d+")(text))


def language(text: str) -> str:
    return matching("|".join(LANGUAGES))(text.lower())


def site_address(text: str) -> str:
    return matching(r"(https?://[^/\s]+)?")(text.rstrip("/"))


def rate(text: str) -> str:
    limits.parse(text)
    return text


def time_zone(text: str) -> str:
    return ZoneInfo(text).key


def log_level(text: str) -> int:
    return logging.getLevelNamesMapping()[text.upper()]


def database(url: str) -> dict[str, Any]:
    if not url:
        return {}
    found = environ.Env.db_url_config(matching(r"\w+://.*")(url))
    if found["ENGINE"] not in _ENGINES:
        raise ValueError
    return found
