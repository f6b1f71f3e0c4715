"""Start-up checks of the environment. Each says how to fix what it finds."""

import os
import re
from collections.abc import Iterator
from typing import Any

import limits
from django.conf import settings
from django.core import checks

DATABASE_ENGINES = ("django.db.backends.postgresql", "django.db.backends.sqlite3")


def environment(**_options: Any) -> list[checks.CheckMessage]:
    return [checks.Error(fault, hint, id=f"storysite.E{number:03}") for number, fault, hint in _faults()]


def deployment(**_options: Any) -> list[checks.CheckMessage]:
    if settings.STORYSITE_URL.startswith("https://"):
        return []
    hint = "Set STORYSITE_URL to the site's https:// address; that turns on secure cookies and HSTS."
    return [checks.Warning("The site has no HTTPS address.", hint, id="storysite.W001")]


def _faults() -> Iterator[tuple[int, str, str]]:
    try:
        limits.parse(settings.STORYSITE_ANON_RATE)
    except ValueError:
        yield 1, "STORYSITE_ANON_RATE is not a rate.", "Write it as 300/minute."
    if not re.fullmatch(r"(https?://[^/\s]+)?", settings.STORYSITE_URL):
        yield 2, "STORYSITE_URL is not a site's address.", "Write it as https://example.org, with no path."
    if settings.STORYSITE_URL.startswith("https://") and settings.STORYSITE_PROXIES < 1:
        hint = "Set STORYSITE_PROXIES to the number of reverse proxies in front of the site, usually 1."
        yield 3, "HTTPS ends at a proxy, but none is trusted: every request would redirect for ever.", hint
    if not re.fullmatch(r"(rediss?://.+)?", settings.REDIS_URL):
        yield 4, "REDIS_URL is not a Redis address.", "Write it as redis://localhost:6379/0."
    if settings.DATABASES["default"]["ENGINE"] not in DATABASE_ENGINES:
        hint = "Write it as postgres://user:password@localhost/storysite, or unset it for SQLite."
        yield 5, "DATABASE_URL names a database that storysite does not run on.", hint
    if settings.LANGUAGE_CODE not in dict(settings.LANGUAGES):
        yield 6, "STORYSITE_LANGUAGE is not one of the site's languages.", "Set it to ja or en."
    if not os.access(settings.STORYSITE_MODELS, os.R_OK | os.X_OK):
        hint = "Run every storysite process as the user who owns STORYSITE_HOME."
        yield 7, f"{settings.STORYSITE_MODELS} cannot be read.", hint
    if settings.STORYSITE_RETENTION_DAYS < 0:
        yield 8, "STORYSITE_RETENTION_DAYS is negative.", "Set it to the number of days that logs are kept."
