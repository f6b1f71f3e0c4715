"""Outsized and malformed requests get an answer or a refusal, from a server with a cap on its memory."""

from resource import RLIMIT_DATA

import requests

from tests.system.processes import DEMO

MEMORY = 1 << 30
SECONDS = 30
TEXTS = {
    "NUL": "猫\0が好き",
    "surrogate": "猫\ud800が好き",
    "megabyte": "猫が好き" * 90_000,
    "one letter": "あ" * 19_000,
}


def test_no_text_and_no_chain_breaks_the_server(site):
    site.manage("import_utterances", "chiyono", DEMO.parents[1] / "personas" / "chiyono.jsonl")
    site.manage("train")
    site.limit(site.start_web(processes=1), RLIMIT_DATA, MEMORY)
    calls = {
        "10,000 steps": ("corpora/nihon/next", {"chain": ["d1"] * 10_000}),
        "1,000 steps": ("corpora/nihon/next", {"chain": ["d1", "d2"] * 500}),
        "10,000 slots": ("corpora/nihon/bridge", {"chain": ["d1", *[None] * 10_000, "d2"]}),
    }
    for name, text in TEXTS.items():
        calls |= {
            f"{name} as an id": ("corpora/nihon/next", {"chain": [text]}),
            f"{name} as a step": ("corpora/nihon/next", {"chain": [{"text": text}]}),
            f"{name} as words": ("corpora/nihon/next", {"chain": ["d1"], "words": text}),
            f"{name} as a method": ("corpora/nihon/next", {"chain": ["d1"], "method": text}),
            f"{name} as a token": ("corpora/nihon/next", {"chain": ["d1"], "visitor": text}),
            f"{name} as an end": ("corpora/nihon/bridge", {"chain": [text, None, "d1"]}),
            f"{name} as a kind": ("reactions", {"impression": text, "kind": text, "item": text}),
            f"{name} as a message": ("personas/chiyono/reply", {"text": text}),
            f"{name} to analyse": ("analyse", {"text": text}),
        }
    statuses = {
        name: requests.post(site.url(f"/api/v1/{path}/"), json=body, timeout=SECONDS).status_code
        for name, (path, body) in calls.items()
    }
    assert {name: status for name, status in statuses.items() if status not in (200, 400, 413)} == {}
    assert (statuses["1,000 steps"], statuses["one letter as a step"]) == (200, 200)
    assert (statuses["10,000 steps"], statuses["megabyte as a step"]) == (400, 400)
