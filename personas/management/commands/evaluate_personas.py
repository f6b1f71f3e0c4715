import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from personas.evaluating import EXPERIMENTS, evaluate
from personas.models import Persona
from storysite.commands import SiteCommand
from storysite.progress import progress_bar

THRESHOLDS = "Confidence thresholds: {counted} to count an opinion, {quoted} to quote, {inferred} to infer"
TITLES = {
    "stance": "Held-out stance (section 4): {cells:,} cells, {topics:,} topics, {voices} personas each",
    "consistency": "Stance against the persona's own clear polarity: {cells:,} cells",
    "style": "Style (section 6), folds by source: {queries:,} queries, from {topics:,} shared topics",
}


class Command(SiteCommand):
    help = "Run the persona paper's two ten-fold experiments, with every method beside its baselines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--cast", metavar="SLUG", help="with no cast and no personas, every cast in turn")
        parser.add_argument(
            "--personas", nargs="+", default=[], metavar="SLUG", help="a group, from any casts"
        )
        parser.add_argument("--only", choices=EXPERIMENTS, help="run just this experiment")
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        results = {}
        for name, personas in _groups(options["cast"], options["personas"]).items():
            with progress_bar(name) as progress:
                results[name] = evaluate(
                    personas, [options["only"]] if options["only"] else EXPERIMENTS, progress
                )
            if not options["json"]:
                self._print(name, results[name])
        if options["json"]:
            self.stdout.write(json.dumps(results, ensure_ascii=False, indent=2))

    def _print(self, name: str, result: dict[str, Any]) -> None:
        self.stdout.write(f"{name}: {', '.join(result['personas'])}")
        self.stdout.write(THRESHOLDS.format(**result["thresholds"]))
        for experiment in filter(result.__contains__, EXPERIMENTS):
            scores = result[experiment]
            if not scores.get("methods"):
                self.stdout.write(
                    f"\n{experiment.capitalize()}: these personas have too little in common to test."
                )
                continue
            self.stdout.write("\n" + TITLES[experiment].format(**scores))
            self.stdout.write(
                " " * 10 + "".join(f"{measure:>10}" for measure in scores["methods"]["default"])
            )
            for method, row in scores["methods"].items():
                self.stdout.write(f"{method:10}" + "".join(f"{value:10.3f}" for value in row.values()))
            if (inferred := scores.get("inferred")) and inferred["cells"]:
                self.stdout.write(
                    "The default is confident in {cells:,} cells, and {right_polarity:.1%} of those have "
                    "the right polarity. Of all cells, {commonest_polarity:.1%} have the commonest.".format(
                        **inferred
                    )
                )
        self.stdout.write("")


def _groups(cast: str | None, slugs: list[str]) -> dict[str, list[Persona]]:
    personas = Persona.objects.filter(is_public=True).select_related("cast")
    if cast:
        personas = personas.filter(cast__slug=cast)
    if missing := set(slugs) - {persona.slug for persona in personas}:
        raise CommandError(
            f"There is no public persona {', '.join(sorted(missing))}{' in that cast' * bool(cast)}."
        )
    if not personas:
        raise CommandError(
            f"There is no cast {cast} with a public persona." if cast else "There are no personas yet."
        )
    if slugs:
        return {"+".join(slugs): [persona for persona in personas if persona.slug in slugs]}
    groups: dict[str, list[Persona]] = {}
    for persona in personas:
        groups.setdefault(persona.cast.slug, []).append(persona)
    return groups
