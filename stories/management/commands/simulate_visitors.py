from math import inf
from typing import Any

import numpy as np
from django.core.management import CommandError, CommandParser
from django.urls import reverse

from corpora.models import Corpus
from stories.shelf import Shelf
from stories.simulation import SimulatedVisit
from storysite.commands import SiteCommand
from storysite.interactions.analysis import replays, reports
from storysite.progress import progress_bar


class Command(SiteCommand):
    help = "Rehearse a study with simulated visitors. They never mix with real logs or training."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="CORPUS")
        parser.add_argument("--visitors", type=int, default=500)

    def handle(self, *, corpus: str, visitors: int, **options: Any) -> None:
        if (found := Corpus.objects.filter(slug=corpus).first()) is None:
            raise CommandError(f"There is no corpus {corpus}.")
        shelf = Shelf.of(found)
        if shelf.model is None or not (documents := list(shelf.documents())):
            raise CommandError(f"{corpus} needs published documents and a model. Run `train` first.")
        rng = np.random.default_rng()
        with progress_bar(corpus) as progress:
            for done in range(visitors):
                SimulatedVisit(shelf, documents, rng).run()
                progress("visiting", done + 1, visitors)
        self.stdout.write(f"Simulated {visitors:,} visitors. Replaying their lists with the other methods…")
        replays.replay_pending(inf)
        for report in reports.open_simulated(found.subject_id):
            reports.refresh(report)
            self.stdout.write(f"{report}: {reverse('admin:interactions_report_change', args=[report.pk])}")
