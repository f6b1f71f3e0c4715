import runpy

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from storysite import settings as real

SETTINGS = real.__file__


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("STORYSITE_ANON_RATE", "lots", "300/minute"),
        ("STORYSITE_URL", "example.org", "https://example.org"),
        ("STORYSITE_PROXIES", "two", "number of reverse proxies"),
        ("STORYSITE_PROXIES", "-1", "number of reverse proxies"),
        ("STORYSITE_RETENTION_DAYS", "1y", "number of days"),
        ("STORYSITE_LANGUAGE", "fr", "ja or en"),
        ("STORYSITE_TIME_ZONE", "Tokyo", "Europe/London"),
        ("STORYSITE_LOG_LEVEL", "loud", "WARNING"),
        ("STORYSITE_HOME", __file__, "writable folder"),
        ("REDIS_URL", "localhost:6379", "redis://"),
        ("DATABASE_URL", "storysite", "postgres://"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/storysite", "postgres://"),
    ],
)
def test_a_wrong_setting_stops_the_start_and_says_how_to_fix_it(monkeypatch, name, value, fix):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=f"{name}.*{fix}") as stopped:
        runpy.run_path(SETTINGS)
    assert "hunter2" not in str(stopped.value)


def test_an_empty_variable_counts_as_unset(monkeypatch):
    monkeypatch.setenv("STORYSITE_RETENTION_DAYS", "")
    assert runpy.run_path(SETTINGS)["STORYSITE_RETENTION_DAYS"] == 730


def test_https_with_no_trusted_proxy_is_refused(settings):
    settings.STORYSITE_URL = "https://example.org"
    with pytest.raises(SystemCheckError, match="STORYSITE_PROXIES"):
        call_command("check")
