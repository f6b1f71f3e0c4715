"""Training time, memory and reply time as a cast grows to the paper's size, on generated utterances.

    python -m benchmarks.personas [--sizes 15000 75000 1500000] [--analyse-up-to 75000]

Each step is a real command in a process of its own, timed in CPU seconds. Analysis works in batches of fixed
size, and takes most of the time; past `--analyse-up-to` the cast grows by copies of analysed rows instead.
"""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

PERSONAS = 8
FIELDS = "教育 経済 科学 医療 交通 観光 農業 環境 金融 福祉 住宅 通信 地域 文化 国際 都市 食品 労働 情報 防災"
MATTERS = (
    "政策 制度 問題 技術 産業 番組 改革 研究 施設 予算 報道 計画 事業 市場 会議 雑誌 団体 運動 調査 法案"
)
TOPICS = [
    f"{first}{second}{matter}"
    for first in ["", *FIELDS.split()]
    for second in FIELDS.split()
    for matter in MATTERS.split()
]
OPENINGS = ["", "やはり", "正直、", "まあ、", "どう考えても", "実に", "つくづく", "結局、"]
VERDICTS = [
    ["は素晴らしい", "が好きだ", "は役に立つ", "は面白い"],
    ["はひどい", "が嫌いだ", "は無駄が多い", "はつまらない"],
    ["の記事を読んだ", "について話した", "の資料が届いた", "は来月から変わる"],
]
ENDINGS = ["。", "ね。", "よ。", "と思う。", "な。", "わ。", "ぞ。", "よね。"]


def write_utterances(path: Path, persona: int, count: int, rng: np.random.Generator) -> None:
    """Topics follow Zipf's law. Each persona has a side on each, and an opening and an ending of its own."""
    weights = 1 / np.arange(1, len(TOPICS) + 1)
    with path.open("w") as file:
        for topic, other in rng.choice(len(TOPICS), (count, 2), p=weights / weights.sum()).tolist():
            side = 2 if rng.random() < 0.6 else (topic >> persona % 3 & 1) ^ (rng.random() < 0.1)
            opening, ending = (
                part[persona if rng.random() < 0.5 else rng.integers(8)] for part in (OPENINGS, ENDINGS)
            )
            setting = f"{TOPICS[other]}を{rng.integers(1, 60)}年見てきたが、"
            text = f"{setting}{opening}{TOPICS[topic]}{VERDICTS[side][rng.integers(4)]}{ending}"
            file.write(json.dumps({"text": text}) + "\n")


def copy_rows(database: Path, copies: int) -> None:
    """Multiply the analysed cast. A fifth of each copy's remarks get new topics, so the vocabulary grows."""
    with closing(sqlite3.connect(database)) as connection, connection:
        (last,) = connection.execute("SELECT max(id) FROM personas_utterance").fetchone()
        for copy in range(1, copies):
            shifted = f"utterance_id + {copy * last}"
            tables = {
                "utterance": {"id": f"id + {copy * last}"},
                "analysis": {"utterance_id": shifted},
                "remark": {"id": "NULL", "utterance_id": shifted, "key": f"iif(id % 5, key, key || {copy})"},
            }
            for name, changed in tables.items():
                columns = [row[1] for row in connection.execute(f"PRAGMA table_info(personas_{name})")]
                values = ", ".join(changed.get(column, column) for column in columns)
                original = f"{'id' if name == 'utterance' else 'utterance_id'} <= {last}"
                connection.execute(
                    f"INSERT INTO personas_{name} SELECT {values} FROM personas_{name} WHERE {original}"
                )


def run(*arguments: str) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one command."""
    process = subprocess.Popen([sys.executable, "-m", "storysite", *arguments], stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def reply_milliseconds() -> float:
    """The median of whole API requests, about the commonest topics and about rarer ones."""
    from django.test import Client

    client, times = Client(headers={"host": "localhost"}), []
    for number, topic in enumerate([*TOPICS[:50], *TOPICS[50:550:10]]):
        start = time.process_time()
        address = f"/api/v1/personas/p{number % PERSONAS}/reply/"
        response = client.post(address, {"text": f"{topic}をどう思う？"}, "application/json")
        times.append(time.process_time() - start)
        assert response.status_code == 200
    return 1000 * statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[15_000, 75_000, 1_500_000])
    parser.add_argument("--analyse-up-to", type=int, default=75_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home, rng = Path(folder), np.random.default_rng(0)
        os.environ.update(STORYSITE_HOME=folder, DATABASE_URL="", STORYSITE_LOG_LEVEL="warning")
        os.environ.update(DJANGO_SETTINGS_MODULE="storysite.settings", STORYSITE_ANON_RATE="100000/minute")
        import django

        django.setup()
        from personas.models import Cast, Utterance

        stored = 0
        print("utterances | newly analysed | first training s | retraining s | peak MB | reply ms")
        for size in options.sizes:
            first, peak, before = float("nan"), 0.0, stored
            if size <= options.analyse_up_to:
                for persona in range(PERSONAS):
                    write_utterances(home / "new.jsonl", persona, (size - stored) // PERSONAS, rng)
                    run("import_utterances", f"p{persona}", str(home / "new.jsonl"), "--cast", "generated")
                first, peak = run("train")
            else:
                copy_rows(home / "storysite.sqlite3", round(size / stored))
            Cast.objects.get().touch()
            again, memory = run("train")
            stored = Utterance.objects.count()
            analysed = stored - before if peak else 0
            figures = f"{first:.0f} | {again:.1f} | {max(peak, memory):.0f} | {reply_milliseconds():.1f}"
            print(f"{stored:,} | {analysed:,} | {figures}", flush=True)


if __name__ == "__main__":
    main()
