"""Importing a corpus, search index included, beside tokenising it with fugashi's `.feature`.

    python -m benchmarks.importing --data DIR [--copies 10]

DIR holds kyoto/documents-14111.jsonl.gz. With DATABASE_URL set, that database is used, and must be empty.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fugashi


def tokenising_seconds(source: Path) -> tuple[float, float]:
    tagger = fugashi.Tagger()
    with gzip.open(source, "rt") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    wall, cpu = time.perf_counter(), time.process_time()
    for text in texts:
        for word in tagger(text):
            _ = word.feature
    return time.perf_counter() - wall, time.process_time() - cpu


def manage(*arguments: str) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of a whole command, start-up included."""
    start = time.perf_counter()
    command = subprocess.Popen([sys.executable, "manage.py", *arguments, "-v0"])
    _pid, status, usage = os.wait4(command.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write_copies(source: Path, target: Path, copies: int) -> None:
    with target.open("w") as output:
        for copy in range(copies):
            with gzip.open(source, "rt") as lines:
                for record in map(json.loads, lines):
                    print(
                        json.dumps(record | {"id": f"{copy}-{record['id']}"}, ensure_ascii=False), file=output
                    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--copies", type=int, default=0, help="also import this many copies as one corpus")
    options = parser.parse_args()
    source = options.data / "kyoto" / "documents-14111.jsonl.gz"

    # A child's peak memory counts its parent's, so the imports run while this process is still small.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STORYSITE_HOME"] = folder
        manage("migrate")
        costs = {name: manage("import_documents", "once", str(source)) for name in ("import", "import again")}
        if options.copies:
            write_copies(source, larger := Path(folder, "copies.jsonl"), options.copies)
            costs[f"import {options.copies} copies"] = manage("import_documents", "copies", str(larger))
    base_wall, base_cpu = tokenising_seconds(source)

    print("\n| | wall s | CPU s | wall ratio | CPU ratio | peak MB |\n|---|---|---|---|---|---|")
    print(f"| fugashi `.feature` | {base_wall:.1f} | {base_cpu:.1f} | 1 | 1 | |")
    for name, (wall, cpu, peak) in costs.items():
        ratios = f"{wall / base_wall:.2f} | {cpu / base_cpu:.2f}"
        print(f"| {name} | {wall:.1f} | {cpu:.1f} | {ratios} | {peak:.0f} |")


if __name__ == "__main__":
    main()
