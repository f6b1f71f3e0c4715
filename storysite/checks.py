"""Start-up checks of what no single setting shows. Each says how to fix what it finds."""

import os
from typing import Any

from django.conf import settings
from django.core import checks


def proxy(**_options: Any) -> list[checks.CheckMessage]:
    if settings.STORYSITE_PROXIES or not settings.STORYSITE_URL.startswith("https://"):
        return []
    fault = "HTTPS ends at a proxy, but none is trusted: every request would redirect for ever."
    hint = "Set STORYSITE_PROXIES to the number of reverse proxies in front of the site, usually 1."
    return [checks.Error(fault, hint, id="storysite.E001")]


def models_folder(**_options: Any) -> list[checks.CheckMessage]:
    if os.access(settings.STORYSITE_MODELS, os.R_OK | os.X_OK):
        return []
    hint = "Run every storysite process as the user who owns STORYSITE_HOME."
    return [checks.Error(f"{settings.STORYSITE_MODELS} cannot be read.", hint, id="storysite.E002")]


def https(**_options: Any) -> list[checks.CheckMessage]:
    if settings.STORYSITE_URL.startswith("https://"):
        return []
    hint = "Set STORYSITE_URL to the site's https:// address; that turns on secure cookies and HSTS."
    return [checks.Warning("The site has no HTTPS address.", hint, id="storysite.W001")]
