"""Admin's lists, pickers and confirmations at one and ten times the Kyoto corpus, beside stock admin.

    python -m benchmarks.admin_lists --data DIR

DIR holds kyoto/documents-14111.jsonl.gz. With DATABASE_URL set, that database is used, and must be empty.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from django.core.cache import cache

from benchmarks.importing import manage, write_copies

LIST = "corpora/document/"
PICKER = "autocomplete/?app_label=stories&model_name=rule&field_name=target&corpus=1&term="
EVERYTHING = {"action": "delete_selected", "select_across": 1, "_selected_action": 1, "index": 0}
REQUESTS: dict[str, tuple[str, dict[str, Any] | None]] = {
    "list": (LIST, None),
    "list of one corpus": (f"{LIST}?corpus=1", None),
    "list, first after an edit": (LIST, None),
    "sorted by title": (f"{LIST}?o=1", None),
    "sorted by last update": (f"{LIST}?o=-6", None),
    "one category": (f"{LIST}?category=仏教", None),
    "drafts": (f"{LIST}?{{drafts}}", None),
    "search 清水寺": (f"{LIST}?q=清水寺", None),
    "search 京都": (f"{LIST}?q=京都", None),
    "picker 清水": (f"{PICKER}清水", None),
    "picker 寺": (f"{PICKER}寺", None),
    "new document": (f"{LIST}add/", None),
    "confirm deleting all": (LIST, EVERYTHING),
    "confirm deleting the corpus": ("corpora/corpus/1/delete/", None),
}
TOO_SLOW_IN_STOCK = "confirm"  # It loads every document.

urlpatterns: list[Any] = []


def milliseconds(client: Any, address: str, data: dict[str, Any] | None, *, cold: bool = False) -> float:
    """The best of up to seven. SQLite works in this process, so its CPU time is the whole cost."""
    clock = time.perf_counter if os.environ.get("DATABASE_URL") else time.process_time
    times: list[float] = []
    while len(times) < 7 and sum(times) < 3:
        if cold:
            cache.clear()
        start = clock()
        response = client.post(address, data) if data else client.get(address)
        times.append(clock() - start)
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status_code}.")
    return 1000 * min(times)


def print_times() -> None:
    """Runs under `manage.py shell`. Stock admin gets the same columns, filters and page size."""
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client, override_settings
    from django.urls import include, path

    from corpora.models import Corpus, Document
    from storysite.admin_site import Site

    stock = Site("stock")
    stock.register(Corpus)
    stock.register(
        Document,
        list_display=["title", "published", "corpus", "category", "date", "updated_at"],
        list_filter=["corpus", "published", "category"],
        search_fields=["title", "text"],
        list_per_page=50,
        change_list_template="admin/change_list.html",
        change_form_template="admin/change_form.html",
        ordering=["-pk"],
    )
    urlpatterns.extend([path("stock/", stock.urls), path("", include("storysite.urls"))])
    Corpus.objects.get_or_create(slug="second")  # A list that spans corpora is the harder query.
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum does soon after an import.
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)[0])
    is_large, times = Document.objects.count() > 50_000, {}
    with override_settings(ROOT_URLCONF="benchmarks.admin_lists"):
        for name, (address, data) in REQUESTS.items():
            ours = "/admin/" + address.format(drafts="state=draft")
            times[name] = [milliseconds(client, ours, data, cold=name.endswith("edit")), None]
            if not (is_large and name.startswith(TOO_SLOW_IN_STOCK)):
                theirs = "/stock/" + address.format(drafts="published__exact=0")
                times[name][1] = milliseconds(client, theirs, data)
    print(json.dumps(times))


def measured() -> dict[str, list[float | None]]:
    script = "from benchmarks.admin_lists import print_times; print_times()"
    return json.loads(subprocess.check_output([sys.executable, "manage.py", "shell", "-v0", "-c", script]))


def print_table(small: dict[str, Any], large: dict[str, Any]) -> None:
    print(f"| ms | 1× | 10× | ratio | stock admin, 1× | stock admin, 10× |\n|{'---|' * 6}")
    for name in REQUESTS:
        (ours, stock), (ours_large, stock_large) = small[name], large[name]
        last = f"{stock_large:,.0f}" if stock_large else "not run"
        print(f"| {name} | {ours:.0f} | {ours_large:.0f} | {ours_large / ours:.1f} | {stock:,.0f} | {last} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    source = parser.parse_args().data / "kyoto" / "documents-14111.jsonl.gz"
    with tempfile.TemporaryDirectory() as home:
        os.environ["STORYSITE_HOME"] = home
        manage("import_documents", "kyoto", str(source))
        small = measured()
        write_copies(source, copies := Path(home, "copies.jsonl"), 9)
        manage("import_documents", "kyoto", str(copies))
        print_table(small, measured())


if __name__ == "__main__":
    main()
