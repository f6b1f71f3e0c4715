"""The base of the commands that import from files, folders and live sites."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.core.validators import validate_unicode_slug
from tqdm import tqdm

from corpora.crawling import read_site
from corpora.outcomes import Change, Outcome
from corpora.readers.columns import RECORD_FIELDS, Columns
from corpora.readers.files import read_path
from corpora.readers.source import Entries
from corpora.readers.values import is_web_address
from storysite.commands import SiteCommand

_LONGEST_SLUG = 50


class ImportCommand(SiteCommand):
    """A subclass adds its own first argument, and hands `entries` through its importer to `report`."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a file, folder, archive or URL")
        parser.add_argument("--dry-run", action="store_true", help="say what would happen, and store nothing")
        parser.add_argument(
            "--column", action="append", default=[], metavar="NAME=FIELD", help="read a column as this field"
        )

    def entries(self, options: dict[str, Any]) -> Entries:
        """Checks the arguments at once, and reads lazily."""
        for source in options["sources"]:
            if not is_web_address(source) and not Path(source).exists():
                raise CommandError(f"There is no file or folder {source}.")
        chosen = {name: field for name, _, field in (pair.rpartition("=") for pair in options["column"])}
        if "" in chosen or not set(chosen.values()) <= {"", *RECORD_FIELDS}:
            raise CommandError(
                f"--column takes NAME=FIELD, where FIELD is one of {', '.join(RECORD_FIELDS)}."
            )
        return (entry for source in options["sources"] for entry in _read(source, Columns(chosen)))

    def check_slug(self, slug: str) -> None:
        try:
            validate_unicode_slug(slug if len(slug) <= _LONGEST_SLUG else "")
        except ValidationError:
            message = (
                f"“{slug}” cannot be part of an address. Use up to {_LONGEST_SLUG} letters, digits, - and _."
            )
            raise CommandError(message) from None

    def report(self, outcomes: Iterable[Outcome], options: dict[str, Any]) -> None:
        """Print each cause and then the counts. Fails when nothing at all could be read."""
        counts: Counter[Change] = Counter()
        drafts = 0
        for outcome in tqdm(
            outcomes, unit=" records", disable=None if options["verbosity"] else True, leave=False
        ):
            counts[outcome.change] += 1
            drafts += outcome.is_draft
            if outcome.cause:
                with tqdm.external_write_mode():
                    self.stderr.write(f"{outcome.place}: {outcome.cause}")
        if options["verbosity"]:
            summary = ", ".join(f"{counts[change]} {change.value}" for change in Change)
            unpublished = f" ({drafts} not published)" if drafts else ""
            self.stdout.write(f"{'Dry run, nothing stored: ' * options['dry_run']}{summary}{unpublished}.")
        if counts[Change.REFUSED] == counts.total():
            raise CommandError("Nothing was imported.")


def _read(source: str, columns: Columns) -> Entries:
    if is_web_address(source):
        return read_site(source, columns)
    return read_path(Path(source), columns)
