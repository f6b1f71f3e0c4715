"""Time every page, API call, admin list and command, at three sizes and on both databases.

    python -m benchmarks.serving --data DIR

Requests go to gunicorn, one at a time, and take turns with a bare view that inserts one row.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.serving.client import Client
from benchmarks.serving.visits import Page, Visit, Visits
from tests.services import Postgres, Redis
from tests.system.processes import PASSWORD, ROOT, Site, children_of

SIZES = ["demo", "kyoto", "tenfold"]
ENVIRONMENT = {"DJANGO_SETTINGS_MODULE": "benchmarks.serving.settings"}
SECONDS_EACH = 1
CONNECTIONS = 4

Column = dict[str, str]


def timed(site: Site, *command: object) -> str:
    started = time.perf_counter()
    site.manage(*command)
    return f"{time.perf_counter() - started:.1f} s"


def fill(site: Site, size: str, data: Path) -> Column:
    """Give a new site the demo and, for the larger sizes, a corpus named after the size."""
    site.manage("migrate")
    site.create_admin()
    site.manage("shell", "--command", "from storysite import demo; demo.load()")
    column = {"train": timed(site, "train")}
    if size != "demo":
        source = data / "kyoto" / "documents-14111.jsonl.gz"
        if size == "tenfold":
            source = site.folder / "tenfold.jsonl"
            generate = [sys.executable, "-m", "benchmarks.corpus", "--data", data, "--out", source]
            subprocess.run(generate, cwd=ROOT, check=True)
        column = {
            "import_documents": timed(site, "import_documents", size, source),
            "train": timed(site, "train"),
        }
    return column


def commands(site: Site, slug: str) -> Column:
    edit = site.folder / "edit.jsonl"
    edit.write_text(f'{{"id": "edited", "title": "茶", "text": "茶と菓子 {time.time()}"}}')
    return {
        "import_documents, one edit": timed(site, "import_documents", slug, edit),
        "train, one edit": timed(site, "train"),
        "export_documents": timed(site, "export_documents", slug),
        "export_logs": timed(site, "export_logs", "--format=csv", "--out", tempfile.mkdtemp(dir=site.folder)),
    }


def latency(visit: Visit, bare: Visit) -> str:
    """The 95th percentile, and its ratio to that of the bare view's requests in between."""
    visit()
    own, yardstick, until = [], [], time.monotonic() + SECONDS_EACH
    while time.monotonic() < until or len(own) < 5:
        own.append(visit().seconds)
        yardstick.append(bare().seconds)
    p95, bare_p95 = np.percentile([own, yardstick], 95, axis=1)
    return f"{p95 * 1000:.1f} ms ({p95 / bare_p95:.0f}×)"


def throughput(visitors: list[Visits]) -> Column:
    def keep_calling(visit: Visit) -> int:
        calls, until = 0, time.monotonic() + 1
        while time.monotonic() < until:
            visit()
            calls += 1
        return calls

    rounds = defaultdict(list)
    with ThreadPoolExecutor(len(visitors)) as pool:
        for name in ["bare", "next_pages"] * 5:
            rounds[name].append(sum(pool.map(keep_calling, [getattr(each, name) for each in visitors])))
    bare, own = np.median(rounds["bare"]), np.median(rounds["next_pages"])
    return {"bare view, requests/s": f"{bare:.0f}", "next pages, requests/s": f"{own:.0f} ({own / bare:.2f})"}


def private_memory(web: subprocess.Popen) -> str:
    """What a further process adds: neither mapped files nor what was loaded before the fork."""
    worker = children_of(web)[0]
    kilobytes = re.findall(r"Private_Dirty: +(\d+)", Path(f"/proc/{worker}/smaps_rollup").read_text())[0]
    return f"{int(kilobytes) / 1024:.0f} MB"


def requests(site: Site, slug: str) -> Column:
    corpus = f"(SELECT id FROM corpora_corpus WHERE slug = '{slug}')"
    rows = site.sql(
        f"SELECT id, external_id, title, category FROM corpora_document WHERE corpus_id = {corpus}"
    )
    pages = [Page(*row) for row in sorted(rows)]
    web = site.start_web(processes=1)
    visitor, editor, *crowd = (
        Visits(Client(site.port), slug, pages, seed) for seed in range(2 + CONNECTIONS)
    )
    editor.client.post("/admin/login/", username="admin", password=PASSWORD)
    column = throughput(crowd)
    visits = {"bare view": visitor.bare} | visitor.of_visitors() | editor.of_editors()
    column |= {name: latency(visit, visitor.bare) for name, visit in visits.items()}
    column["private memory of a web process"] = private_memory(web)
    site.kill(web)
    return column


def on_sqlite(folder: Path, size: str, slug: str, data: Path) -> Column:
    with Site(folder, **ENVIRONMENT) as site:
        loading = {} if site.home.exists() else fill(site, size, data)
        return requests(site, slug) | loading | commands(site, slug)


def on_postgres(folder: Path, size: str, slug: str, data: Path) -> Column:
    """On a copy of the SQLite site."""
    if not (folder / "home").exists():
        fill(Site(folder, **ENVIRONMENT), size, data)
    with (
        Postgres() as postgres,
        Redis() as redis,
        tempfile.TemporaryDirectory() as copy,
        Site(Path(copy), **ENVIRONMENT, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as site,
    ):
        shutil.copytree(folder / "home" / "models", site.home / "models")
        loading = {"copy_from_sqlite": timed(site, "copy_from_sqlite", folder / "home" / "storysite.sqlite3")}
        site.sql("VACUUM ANALYZE")  # As autovacuum does within a minute of an import.
        return requests(site, slug) | loading | commands(site, slug)


def main() -> None:
    databases = {"sqlite": on_sqlite, "postgres": on_postgres}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds kyoto/documents-14111.jsonl.gz")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--databases", nargs="+", choices=databases, default=list(databases))
    parser.add_argument("--keep", type=Path, help="keep the trained sites here, for the next run")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        for database in options.databases:
            columns = {}
            for size in options.sizes:
                folder = Path(options.keep or scratch).resolve() / size
                folder.mkdir(parents=True, exist_ok=True)
                slug = "nihon" if size == "demo" else size
                columns[size] = databases[database](folder, size, slug, options.data.resolve())
            print(f"\n| {database} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
            for name in dict.fromkeys(name for column in reversed(columns.values()) for name in column):
                cells = (column.get(name, "") for column in columns.values())
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
