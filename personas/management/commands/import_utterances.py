from argparse import ArgumentParser
from itertools import chain
from typing import Any

from django.core.management import CommandError

from corpora.commands import ImportCommand
from corpora.models import Corpus
from personas.importing import corpus_passages, import_utterances, passages
from personas.models import Cast, Persona

NOBODY = "-"
CORPUS = "corpus:"


class Command(ImportCommand):
    help = (
        "Import a persona's own words. The persona and its cast are created if needed. "
        f"A SOURCE may also be {CORPUS}SLUG, for that corpus's documents."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "persona", metavar="PERSONA", help=f"its slug, or {NOBODY} for unattributed words"
        )
        super().add_arguments(parser)
        parser.add_argument("--cast", metavar="SLUG", help="without it, a new persona gets a cast of its own")
        parser.add_argument("--overwrite", action="store_true", help="undo editors' deletions and decisions")

    def handle(self, **options: Any) -> None:
        corpora = [_corpus(name) for name in options["sources"] if name.startswith(CORPUS)]
        files = [name for name in options["sources"] if not name.startswith(CORPUS)]
        found = chain(passages(self.entries(options | {"sources": files})), *map(corpus_passages, corpora))
        if options["persona"] == NOBODY and (corpora or not options["cast"]):
            raise CommandError("Unattributed utterances need --cast, and come from files.")
        cast, persona = self._speaker(options["persona"], options["cast"], options["dry_run"])
        outcomes = import_utterances(
            cast, persona, found, dry_run=options["dry_run"], overwrite=options["overwrite"]
        )
        self.report(outcomes, options)

    def _speaker(self, slug: str, cast_slug: str | None, dry_run: bool) -> tuple[Cast, Persona | None]:
        self.check_slug(slug)
        persona = Persona.objects.filter(slug=slug).first()
        if persona and cast_slug in (None, persona.cast.slug):
            return persona.cast, persona
        self.check_slug(cast_slug := cast_slug or slug)
        cast = Cast.objects.filter(slug=cast_slug).first() or Cast(
            slug=cast_slug, name=cast_slug, is_public=True
        )
        if persona is None:
            return cast, None if slug == NOBODY else Persona(slug=slug, name=slug, is_public=True)
        self.stderr.write(f"{slug} moves from the cast {persona.cast.slug} to {cast.slug}.")
        if not dry_run:
            cast.save()
            persona.cast = cast
            persona.save()
        return persona.cast, persona


def _corpus(name: str) -> Corpus:
    if corpus := Corpus.objects.filter(slug=name.removeprefix(CORPUS)).first():
        return corpus
    raise CommandError(f"There is no {name}.")
