"""The real settings, except that commits do not wait for the disk and nobody is rate-limited."""

from storysite.settings import *  # noqa: F403
from storysite.settings import DATABASES

ROOT_URLCONF = "benchmarks.serving.urls"
STORYSITE_ANON_RATE = "100000000/minute"

options = DATABASES["default"]["OPTIONS"]
if "init_command" in options:
    options["init_command"] += "; PRAGMA synchronous=OFF"
else:
    options["options"] = "-c synchronous_commit=off"
