import io
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from corpora.importing import export_documents
from corpora.models import Corpus
from storysite.commands import SiteCommand


class Command(SiteCommand):
    help = "Write a corpus's documents, drafts too, as JSON Lines on standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS", help="its slug")

    def handle(self, **options: Any) -> None:
        corpus = Corpus.objects.filter(slug=options["corpus"]).first()
        if corpus is None:
            slugs = ", ".join(Corpus.objects.values_list("slug", flat=True)) or "none"
            raise CommandError(f"There is no corpus “{options['corpus']}”. Corpora here: {slugs}.")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Whatever the locale.
        for line in export_documents(corpus):
            self.stdout.write(line)
