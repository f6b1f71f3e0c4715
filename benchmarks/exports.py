"""CSV export against the csv module on a bare cursor, and the dashboard against itself on an empty log.

It works in a throw-away database: SQLite, or the test database of the server in DATABASE_URL.
"""

import argparse
import codecs
import csv
import filecmp
import os
import resource
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from uuid import uuid4

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.conf import settings  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.core.cache import cache  # noqa: E402
from django.db import connection, transaction  # noqa: E402
from django.test import Client  # noqa: E402
from django.urls import reverse  # noqa: E402

from storysite.interactions.analysis import reports  # noqa: E402
from storysite.interactions.exports.delivery import write_folder  # noqa: E402
from storysite.interactions.exports.selection import ExportForm  # noqa: E402
from storysite.interactions.exports.tables import TABLES, Table  # noqa: E402
from storysite.interactions.exports.writers import FOR_SPREADSHEETS  # noqa: E402
from storysite.interactions.models import Arm, Experiment, Impression, Reaction, Replay, Report, Shown  # noqa: E402

LENGTH, LISTS_PER_VISITOR, VISITORS_AT_ONCE = 10, 10, 100
SQL_TYPES = {"integer": "bigint", "number": "double precision"}


@transaction.atomic
def log_visitors(arms: list[Arm], rng: np.random.Generator) -> None:
    lists, reactions = [], []
    for number in range(VISITORS_AT_ONCE):
        visitor, story, arm = uuid4(), uuid4().hex, arms[number % len(arms)]
        for step in range(LISTS_PER_VISITOR):
            ids = [f"文書{each}" for each in rng.integers(14_000, size=3 * LENGTH + 1 + step).tolist()]
            pool, scores = ids[: 3 * LENGTH], rng.random(LENGTH).tolist()
            impression = Impression(
                visitor=visitor,
                subject=arm.experiment.subject,
                kind="next",
                traffic="human",
                arm=arm,
                method=arm.method,
                model_version=1,
                chain=ids[3 * LENGTH :],
                context={"story": story, "length": LENGTH, "pool": pool, "pins": 0, "exploration": 0.05},
                items=[Shown(pool[at], at + 1, scores[at], 0.95 + 0.05 / len(pool)) for at in range(LENGTH)],
            )
            lists.append(impression)
            if rng.random() < 0.5:
                react = partial(Reaction, impression=impression, item=pool[rng.integers(LENGTH)])
                reactions += [
                    react(kind="click", key="1"),
                    react(kind="read", key="2", value=rng.random() * 99),
                ]
    Impression.objects.bulk_create(lists)
    Reaction.objects.bulk_create(reactions)
    agreements = dict.fromkeys(["counts", "default", "paper", "popular", "similar"], ([1, 2], 9, 500))
    Replay.objects.bulk_create(Replay(impression=each, agreements=agreements) for each in lists[::7])


@transaction.atomic
def flatten(table: Table) -> None:
    """Give the baseline a table that holds the finished rows, so that it has only to copy them."""
    columns = ", ".join(f'"{name}" {SQL_TYPES.get(type_, "text")}' for name, type_, _ in table.columns)
    insert = f"INSERT INTO flat VALUES ({', '.join(['%s'] * len(table.columns))})"
    rows = table.rows(Impression.objects.all(), FOR_SPREADSHEETS)
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS flat")
        cursor.execute(f"CREATE TABLE flat ({columns})")
        while batch := list(islice(rows, 5000)):
            cursor.executemany(insert, batch)


@transaction.atomic
def bare_copy(path: Path) -> None:
    with connection.chunked_cursor() as cursor, path.open("w", encoding="utf-8", newline="") as file:
        cursor.execute("SELECT * FROM flat")
        file.write(codecs.BOM_UTF8.decode())
        writer = csv.writer(file)
        writer.writerow(column[0] for column in cursor.description)
        while rows := cursor.fetchmany(2000):
            writer.writerows(rows)


def timed(work: Callable[[], object]) -> np.ndarray:
    """Seconds of this process's CPU, and on the clock."""
    before = time.process_time(), time.perf_counter()
    work()
    return np.subtract((time.process_time(), time.perf_counter()), before)


def compare_exports() -> None:
    form, folder = ExportForm({}), settings.STORYSITE_HOME / "export"
    form.full_clean()
    times = {}
    for table, file in zip(TABLES, form.export(), strict=False):
        ours = timed(partial(write_folder, [file], folder))
        flatten(table)
        times[file.name] = np.array([ours, timed(partial(bare_copy, folder / "bare.csv"))])
        assert filecmp.cmp(folder / file.name, folder / "bare.csv", shallow=False), "The rows differ."
    for name, (ours, bare) in (times | {"all three": sum(times.values())}).items():
        cpu, clock = (f"{a:.1f} s against {b:.1f} s, {a / b:.2f}x" for a, b in zip(ours, bare, strict=True))
        print(f"  {name:16} CPU {cpu}; clock {clock}")


def time_dashboard(client: Client, report: Report) -> None:
    computing = timed(partial(reports.refresh, report))[0]
    address = reverse("admin:interactions_report_change", args=[report.pk])
    assert client.get(address).status_code == 200

    first, again = [], []
    for _ in range(50):
        cache.clear()
        first.append(1000 * timed(partial(client.get, address))[0])
        again.append(1000 * timed(partial(client.get, address))[0])
    print(f"  the dashboard opens in {median(first):.1f} ms, and again in {median(again):.1f} ms")
    print(f"  the worker computed it in {computing:.1f} s")


def measure(rows: int) -> None:
    experiment = Experiment.objects.create(subject="corpus:benchmark", name="benchmark")
    arms = [experiment.arms.create(name=method, method=method) for method in ("default", "paper")]
    experiment.launch()
    client, rng = Client(SERVER_NAME="localhost"), np.random.default_rng(0)
    client.force_login(User.objects.create_superuser("researcher"))
    for size in (0, rows // 10, rows):
        for _ in range(
            Impression.objects.count() * LENGTH, size, LENGTH * LISTS_PER_VISITOR * VISITORS_AT_ONCE
        ):
            log_visitors(arms, rng)
        print(f"{Impression.objects.count() * LENGTH:,} item rows on {connection.vendor}")
        time_dashboard(client, experiment.reports.get())
        if size:
            compare_exports()
        print(
            f"  peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows, real_name = parser.parse_args().rows, connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        measure(rows)
    finally:
        connection.creation.destroy_test_db(real_name, verbosity=0)


if __name__ == "__main__":
    main()
