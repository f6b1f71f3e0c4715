"""Every method on the public test paths: python -m benchmarks.story_quality --data DIR

It runs the site's own commands on a throw-away data folder.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    with TemporaryDirectory() as home:
        environment = os.environ | {"STORYSITE_HOME": home}
        environment.pop("DATABASE_URL", None)

        def run(*arguments: str | Path) -> None:
            subprocess.run([sys.executable, "-m", "storysite", *arguments], env=environment, check=True)

        def judge(corpus: str, heading: str, *methods: str) -> None:
            run("train", "--verbosity=0")
            print(f"\n== {corpus}, {heading}", flush=True)
            only = (f"--method={method}" for method in methods)
            run("evaluate_stories", corpus, "--paths", data / corpus / "test.jsonl.gz", *only)

        for corpus in ("ja-paragraphs", "ja-blog", "wikispeedia"):
            run("import_documents", corpus, data / corpus / "documents.jsonl.gz", "--verbosity=0")
            judge(corpus, "no logs", "default", "paper", "similar", "random")
        for paths in ("train-1000", "train"):
            run("import_paths", "wikispeedia", data / f"wikispeedia/{paths}.jsonl.gz", "--verbosity=0")
            judge("wikispeedia", paths, "default", "counts", "popular")


if __name__ == "__main__":
    main()
