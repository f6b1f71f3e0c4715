"""Search, suggestions and admin's search in this process, beside a bare view that inserts one row.

    python -m benchmarks.searching CORPUS

It uses the site that STORYSITE_HOME and DATABASE_URL name, and writes to it: give it a copy.
"""

import argparse
import gc
import os
import random
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import django
import numpy as np

WORDS = [
    "京都",
    "寺",
    "の",
    "鰻",
    "ひらがな",
    "江戸時代",
    "茶道 千利休",
    "temple",
    "室町時代に活躍した水墨画家",
]
SAMPLES = 300
PICKER = "/admin/autocomplete/?app_label=stories&model_name=rule&field_name=target&corpus={}&term="


def cpu_seconds() -> float:
    """Of this process and its server process in a local Postgres, so that a busy machine matters less."""
    from django.db import connection

    if connection.vendor == "sqlite":
        return time.process_time()
    server = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return time.process_time() + int(server.read_text().split()[0]) / 1e9


def milliseconds(request: Callable[..., Any], address: str) -> float:
    start = cpu_seconds()
    if (status := request(address).status_code) != 200:
        raise SystemExit(f"{address} answered {status}.")
    return 1000 * (cpu_seconds() - start)


def print_table(slug: str) -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from corpora.models import Corpus

    corpus = Corpus.objects.get(slug=slug)
    visitor, editor = Client(headers={"host": "localhost"}), Client(headers={"host": "localhost"})
    editor.force_login(User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)[0])
    titles = list(corpus.documents.order_by("pk").values_list("title", flat=True))
    generator = random.Random(0)
    searches = {  # Who asks, where, and how many characters of a title they type.
        "search page": (visitor, f"/read/{slug}/search/?q=", 3),
        "API search": (visitor, f"/api/v1/corpora/{slug}/documents/?q=", 3),
        "title suggestions": (visitor, f"/read/{slug}/titles/?q=", 2),
        "admin search": (editor, "/admin/corpora/document/?q=", 3),
        "admin picker": (editor, PICKER.format(corpus.pk), 2),
    }
    print(f"| ms at {len(titles):,} | median | p95 | {' | '.join(WORDS)} |\n{'|---' * (len(WORDS) + 3)}|")
    for name, (client, address, length) in searches.items():
        timed, sample = partial(milliseconds, client.get), generator.choices(titles, k=SAMPLES)
        words = [min(timed(address + word) for _ in range(3)) for word in WORDS]
        times = [(timed(address + title[:length]), milliseconds(visitor.post, "/bare/")) for title in sample]
        (median, _), (p95, bare) = np.percentile(times, [50, 95], axis=0)
        cells = [f"{median:.1f}", f"{p95:.1f} ({p95 / bare:.0f}×)", *(f"{word:.0f}" for word in words)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", metavar="CORPUS", help="its slug")
    slug = parser.parse_args().corpus
    os.environ["DJANGO_SETTINGS_MODULE"] = "benchmarks.serving.settings"
    django.setup()
    gc.freeze()  # As the web server does.
    gc.set_threshold(10_000)
    print_table(slug)


if __name__ == "__main__":
    main()
