"""Requests generated from the OpenAPI schema, valid and not, get no server error."""

import subprocess
import sys
from pathlib import Path

from tests.system.processes import DEMO

# Real names, so that generated bodies get past the 404.
CONFIGURATION = """
[[operations]]
include-path-regex = "/corpora/"
parameters = { "path.slug" = "nihon" }

[[operations]]
include-path-regex = "/personas/"
parameters = { "path.slug" = "chiyono" }
"""


def test_schemathesis_finds_no_server_error_and_no_undocumented_shape(site):
    site.manage("import_utterances", "chiyono", DEMO.parents[1] / "personas" / "chiyono.jsonl")
    site.manage("train")
    site.create_admin()
    token = site.manage("drf_create_token", "admin").split()[2]
    site.start_web()
    (site.folder / "schemathesis.toml").write_text(CONFIGURATION)
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *("run", site.url("/api/v1/schema/"), "--header", f"Authorization: Token {token}"),
        *("--checks=not_a_server_error,response_schema_conformance", "--phases=coverage,fuzzing"),
        *("--seed=1", "--max-examples=30", "--request-timeout=60", "--suppress-health-check=all"),
    ]
    run = subprocess.run(command, cwd=site.folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
