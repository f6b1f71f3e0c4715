from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from stories.management.path_command import PathCommand
from stories.path_files import store_paths


class Command(PathCommand):
    help = (
        "Import reading paths from before, for the next training to learn from. Importing again adds nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS", help="its slug")
        parser.add_argument(
            "file",
            metavar="FILE",
            type=Path,
            help="JSON Lines with visitor and documents, or a table of visitor, time, and document id or URL",
        )

    def handle(self, **options: Any) -> None:
        corpus = self.corpus(options["corpus"])
        walks = self.walks(corpus, options["file"])
        new = store_paths(corpus, walks)
        if options["verbosity"]:
            visitors = len({walk.visitor for walk in walks})
            self.stdout.write(
                f"{len(walks)} paths of {visitors} visitors: {new} new, {len(walks) - new} repeated."
            )
