import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from stories.engine import METHODS, StoryModel
from stories.engine.evaluation import evaluate
from stories.engine.transitions import ReadingPath
from stories.management.path_command import PathCommand
from stories.paths import keys_of
from storysite.jobs.live import live_model
from storysite.progress import progress_bar

HEADINGS = {"next": "Next page", "bridges": "Bridges"}
MEASURES = {"recall": "recall", "mrr": "MRR", "weakest_link": "weakest link"}


class Command(PathCommand):
    help = "Judge each method of the live model on reading paths that it has not learned from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS", help="its slug")
        parser.add_argument("--paths", metavar="FILE", type=Path, required=True, help="as for import_paths")
        parser.add_argument("--method", action="append", choices=list(METHODS), help="only this one")
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        corpus = self.corpus(options["corpus"])
        walks = self.walks(corpus, options["paths"])
        if not (live := live_model(corpus.subject, StoryModel.from_bundle)):
            raise CommandError(f"“{corpus.slug}” has no model yet. Run the train command first.")
        if corpus.subject.stale_since:
            self.stderr.write("The corpus has changed since its model was trained.")
        learned = set(corpus.reading_paths.values_list("visitor", flat=True))
        if known := len(learned & {walk.visitor for walk in walks}):
            self.stderr.write(
                f"{known} of these visitors were imported for training, which flatters the figures."
            )

        keys = dict(corpus.documents.values_list("external_id", "pk"))
        paths = [ReadingPath(walk.visitor, keys_of(walk.documents, keys)) for walk in walks]
        finished = [path for path, walk in zip(paths, walks, strict=True) if walk.reached_goal]
        with progress_bar(corpus.slug) as progress:
            results = evaluate(live.model, options["method"] or list(METHODS), paths, finished, progress)
        if not results:
            raise CommandError(
                "No path joins two documents that the model has. Are they published and trained?"
            )
        self.stdout.write(json.dumps(results, indent=2) if options["json"] else "\n".join(_tables(results)))


def _tables(results: dict[str, dict[str, Any]]) -> Iterator[str]:
    for task, methods in results.items():
        first = next(iter(methods.values()))
        measures = [name for name in MEASURES if name in first]
        yield f"{HEADINGS[task]}, {first['cases']:,} cases"
        yield (
            " " * 10
            + "".join(f"{MEASURES[name] + '@10' * (task == 'next'):24}" for name in measures).rstrip()
        )
        for method, scores in methods.items():
            cells = ("{mean:.3f} ({low:.3f}-{high:.3f})".format(**scores[name]) for name in measures)
            yield f"{method:10}" + (" " * 5).join(cells)
        yield ""
    yield "In brackets: 95% intervals, from resampling visitors."
