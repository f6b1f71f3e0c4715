import os
import shutil
from threading import get_ident
from time import monotonic

import hypothesis
import pytest
from django.core.signals import request_finished, request_started
from django.utils import translation
from playwright.sync_api import sync_playwright
from rest_framework.test import APIClient

from storysite.jobs import runner, training
from storysite.jobs.models import Job
from tests.services import eventually

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# Headless Chromium names itself, and would be logged as a bot.
BROWSER_AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def isolated(monkeypatch):
    """No lease is renewed from outside a test's transaction, and no request's language outlasts its test."""
    monkeypatch.setattr(runner, "RENEW_SECONDS", 3600)
    yield
    translation.deactivate()


@pytest.fixture
def api(db):
    return APIClient()


@pytest.fixture
def run_jobs(db):
    """Do what the scheduler and a worker would, without waiting for edits to settle."""

    def run():
        for job_id in list(Job.objects.claimable().values_list("pk", flat=True)):
            runner.run(job_id)

    return run


@pytest.fixture
def train(db):
    """Train a corpus or a cast, and give it its new live model."""

    def train(trainable):
        job = training.open_training(trainable.subject_id)
        runner.run(job.pk)
        job.refresh_from_db()
        assert job.state == Job.State.DONE, job.error
        trainable.subject.refresh_from_db()
        return trainable

    return train


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """`open_page(width=390, locale="ja")` is a new visitor's tab. A console error fails the test."""
    contexts, errors, serving = [], [], set()

    def open_page(width=1280, **options):
        options = {"user_agent": BROWSER_AGENT, "locale": "en", **options}
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 844}, **options))
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        return context.new_page()

    def started(**_):
        serving.add(get_ident())

    def finished(**_):
        serving.discard(get_ident())

    request_started.connect(started)
    request_finished.connect(finished)
    yield open_page
    for context in contexts:
        context.close()
    patience = monotonic() + 10  # A late beacon could deadlock with the emptying of the tables.
    eventually(lambda: not serving or monotonic() > patience)
    assert errors == []
