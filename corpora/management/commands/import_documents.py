from argparse import ArgumentParser
from typing import Any

from corpora.commands import ImportCommand
from corpora.importing import import_documents
from corpora.models import Corpus
from corpora.readers.files import documents


class Command(ImportCommand):
    help = "Import documents into a corpus, which is created if needed. Importing again updates them by id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS", help="its slug")
        super().add_arguments(parser)
        parser.add_argument("--overwrite", action="store_true", help="replace editors' changes too")

    def handle(self, **options: Any) -> None:
        slug = options["corpus"]
        self.check_slug(slug)
        records = documents(self.entries(options))
        corpus = Corpus.objects.filter(slug=slug).first() or Corpus(slug=slug, name=slug, is_public=True)
        outcomes = import_documents(
            corpus, records, dry_run=options["dry_run"], overwrite=options["overwrite"]
        )
        self.report(outcomes, options)
