"""The base of the commands that read a file of reading paths."""

from pathlib import Path

from django.core.management import CommandError

from corpora.models import Corpus
from corpora.readers.refusals import printable
from stories.path_files import Walk, read_paths
from storysite.commands import SiteCommand

EXAMPLES = 5


class PathCommand(SiteCommand):
    def corpus(self, slug: str) -> Corpus:
        if not (corpus := Corpus.objects.filter(slug=slug).select_related("subject__live").first()):
            raise CommandError(f"There is no corpus “{slug}”. Import its documents first.")
        return corpus

    def walks(self, corpus: Corpus, file: Path) -> list[Walk]:
        """Says what could not be used, and fails when that is everything."""
        found = read_paths(corpus, file)
        for refusal in found.refusals:
            self.stderr.write(str(refusal))
        if found.unknown:
            examples = ", ".join(printable(page[:100]) for page, _ in found.unknown.most_common(EXAMPLES))
            self.stderr.write(
                f"{found.unknown.total()} page views name no document's id or URL, "
                f"and paths are cut there: {examples}"
            )
        if not found.walks:
            raise CommandError(f"{file} has no path through two or more documents of “{corpus.slug}”.")
        return found.walks
