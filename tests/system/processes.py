"""A site made of real processes, driven from outside as an operator and its visitors would."""

import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg
import requests

from tests.services import eventually, free_port

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "storysite" / "demo" / "corpora" / "nihon"
PASSWORD = "for tests only"


class Site:
    """The processes share a data folder, and the addresses in `environment`."""

    def __init__(self, folder, **environment):
        self.folder, self.home = folder, folder / "home"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("STORYSITE_", "DJANGO_", "DATABASE_URL", "REDIS_URL"))
        }
        own = {"STORYSITE_HOME": str(self.home), "STORYSITE_ANON_RATE": "1000000/minute"}
        installed = os.environ.get("STORYSITE_COMMAND")  # Set to test a wheel.
        self.program = [installed] if installed else [sys.executable, str(ROOT / "manage.py")]
        self.env = inherited | own | ({} if installed else {"PYTHONPATH": str(ROOT)}) | environment
        self.processes = []
        self.port = free_port()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            self.kill(process)

    def manage(self, *arguments):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *command, **options):
        process = subprocess.Popen(command, env=self.env, cwd=self.folder, start_new_session=True, **options)
        self.processes.append(process)
        return process

    def start_web(self, processes=2):
        options = [
            "--config=python:storysite.gunicorn",
            f"--bind=127.0.0.1:{self.port}",
            f"--workers={processes}",
        ]
        web = self.start(sys.executable, "-m", "gunicorn", *options)
        eventually(lambda: self.get("/healthz").status_code == 200)
        return web

    def start_worker(self):
        options = [
            "--concurrency=1",
            f"--hostname={len(self.processes)}",
            "--without-gossip",
            "--without-mingle",
        ]
        return self.start(sys.executable, "-m", "celery", "--quiet", "--app=storysite", "worker", *options)

    def start_scheduler(self):
        return self.start(sys.executable, "-m", "celery", "--quiet", "--app=storysite", "beat")

    def kill(self, process):
        """kill -9, with all its children."""
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def limit(self, process, kind, most):
        """Set a resource limit on a process and its children."""
        for pid in [process.pid, *map(int, children_of(process))]:
            resource.prlimit(pid, kind, (most, resource.RLIM_INFINITY))

    def url(self, path):
        return f"http://127.0.0.1:{self.port}{path}"

    def get(self, path, **options):
        return requests.get(self.url(path), timeout=60, **options)

    def post(self, path, **body):
        return requests.post(self.url(f"/api/v1/{path}/"), json=body, timeout=60)

    def sql(self, statement):
        if url := self.env.get("DATABASE_URL"):
            database = psycopg.connect(url, autocommit=True)
        else:
            database = sqlite3.connect(self.home / "storysite.sqlite3", timeout=30, isolation_level=None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def value(self, query):
        return self.sql(query)[0][0]

    def import_records(self, records):
        path = self.folder / "records.jsonl"
        path.write_text("\n".join(map(json.dumps, records)))
        return self.manage("import_documents", "nihon", path)

    def next_pages(self, *chain):
        response = self.post("corpora/nihon/next", chain=chain)
        assert response.status_code == 200, response.text
        return response.json()

    def create_admin(self):
        self.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
        self.manage("createsuperuser", "--no-input", "--username=admin", "--email=admin@example.org")

    def log_in(self, password):
        browser = requests.Session()
        browser.get(self.url("/admin/login/"))
        assert self.submit(browser, "/admin/login/", username="admin", password=password).status_code == 302
        return browser

    def submit(self, browser, path, files=None, **form):
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        return browser.post(self.url(path), form, files=files, allow_redirects=False, timeout=60)


def children_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def articles(count):
    """Records that take a worker some seconds, cut from the demo's paragraphs."""
    lines = [
        line for path in sorted(DEMO.glob("*.md")) for line in path.read_text().splitlines() if len(line) > 80
    ]
    for number in range(count):
        text = "\n\n".join(lines[number * step % len(lines)] for step in (1, 7, 11, 13, 17, 19))
        yield {"id": f"d{number}", "title": f"頁{number}", "text": text}


@contextmanager
def traffic(visit, visitors=4):
    """Call `visit()` from several threads for as long as the block runs. Yields results and exceptions."""
    outcomes, done = [], threading.Event()

    def keep_visiting():
        while not done.wait(0.01):
            try:
                outcomes.append(visit())
            except Exception as error:
                outcomes.append(error)

    threads = [threading.Thread(target=keep_visiting) for _ in range(visitors)]
    for thread in threads:
        thread.start()
    try:
        yield outcomes
    finally:
        done.set()
        for thread in threads:
            thread.join()


def failures(outcomes):
    assert outcomes
    return [outcome for outcome in outcomes if isinstance(outcome, Exception)]
