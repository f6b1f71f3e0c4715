"""Time every page, API call, admin list and command, at three sizes and on both databases.

    python -m benchmarks.serving --data DIR

Requests go to gunicorn, one at a time, and take turns with a bare view that inserts one row.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from benchmarks.serving.client import Client
from benchmarks.serving.visits import Page, Visit, Visits
from tests.services import Postgres, Redis
from tests.system.processes import PASSWORD, ROOT, Site

SIZES = ["demo", "kyoto", "tenfold"]
ENVIRONMENT = {"DJANGO_SETTINGS_MODULE": "benchmarks.serving.settings"}
SECONDS_EACH = 1.5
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
    """Memory that no file backs. Models and the dictionary are mapped files, which processes share."""
    worker = Path(f"/proc/{web.pid}/task/{web.pid}/children").read_text().split()[0]
    kilobytes = re.findall(r"Anonymous: +(\d+)", Path(f"/proc/{worker}/smaps_rollup").read_text())[0]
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


@contextmanager
def new_site(folder: Path, database: str) -> Iterator[Site]:
    with ExitStack() as stack:
        services = {"DATABASE_URL": Postgres, "REDIS_URL": Redis} if database == "postgres" else {}
        addresses = {name: stack.enter_context(service()).url for name, service in services.items()}
        yield stack.enter_context(Site(folder, **ENVIRONMENT, **addresses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds kyoto/documents-14111.jsonl.gz")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument(
        "--databases", nargs="+", choices=["sqlite", "postgres"], default=["sqlite", "postgres"]
    )
    options = parser.parse_args()

    for database in options.databases:
        columns = {}
        for size in options.sizes:
            slug = "nihon" if size == "demo" else size
            with tempfile.TemporaryDirectory() as folder, new_site(Path(folder), database) as site:
                loading = fill(site, size, options.data.resolve())
                if database == "postgres":
                    site.sql("VACUUM ANALYZE")  # As autovacuum does within a minute of an import.
                columns[size] = requests(site, slug) | loading | commands(site, slug)
        print(f"\n| {database} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
        for name in dict.fromkeys(name for column in reversed(columns.values()) for name in column):
            print(
                f"| {name} | {' | '.join(column.get(name, '') for column in columns.values())} |", flush=True
            )


if __name__ == "__main__":
    main()
