from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import translation

from storysite.commands import SiteCommand
from storysite.interactions.exports.delivery import write_folder
from storysite.interactions.exports.formats import FORMATS
from storysite.interactions.exports.selection import TRAFFIC, ExportForm


class Command(SiteCommand):
    help = "Write the lists shown and the reactions to them, with a data dictionary."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")
        parser.add_argument("--out", required=True, metavar="DIR")
        parser.add_argument("--corpus", metavar="SLUG")
        parser.add_argument("--cast", metavar="SLUG")
        parser.add_argument("--experiment", metavar="NAME")
        parser.add_argument("--since", metavar="YYYY-MM-DD", help="The first day, in the site's time zone.")
        parser.add_argument("--until", metavar="YYYY-MM-DD", help="The last day, which is included.")
        parser.add_argument("--traffic", choices=TRAFFIC, default="human", help="`all` adds bots and staff.")

    @translation.override("en")
    def handle(self, *, out: str, **options: Any) -> None:
        form = ExportForm(options)
        if not form.is_valid():
            raise CommandError("\n".join(f"--{name}: {errors[0]}" for name, errors in form.errors.items()))
        files = form.export()
        try:
            write_folder(files, Path(out))
        except OSError as error:
            raise CommandError(f"Cannot write to {out}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {', '.join(file.name for file in files)} to {out}.")
        if flagged := form.flagged_left_out():
            self.stdout.write(f"Left out {flagged:,} lists shown to bots and staff. --traffic all adds them.")
