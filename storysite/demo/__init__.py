"""Two small corpora and a cast, all model-written, that a new site can start with."""

import json
from io import StringIO
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import transaction

FOLDER = Path(__file__).parent


@transaction.atomic
def load() -> None:
    """Add the demo, whole or not at all, through the same commands that users run."""
    quiet = {"stdout": StringIO()}
    for corpus in json.loads((FOLDER / "corpora" / "corpora.json").read_bytes()):
        call_command("import_documents", corpus["slug"], str(FOLDER / "corpora" / corpus["slug"]), **quiet)
        _describe("corpora.Corpus", corpus)
    for story in json.loads((FOLDER / "stories.json").read_bytes()):
        _curate(**story)
    cast = json.loads((FOLDER / "personas" / "cast.json").read_bytes())
    for persona in cast.pop("personas"):
        source = FOLDER / "personas" / f"{persona['slug']}.jsonl"
        call_command("import_utterances", persona["slug"], str(source), cast=cast["slug"], **quiet)
        _describe("personas.Persona", persona)
    _describe("personas.Cast", cast)


def _curate(corpus: str, pages: list[str], **fields: str) -> None:
    home = apps.get_model("corpora.Corpus").objects.get(slug=corpus)
    stories = apps.get_model("stories.KeptStory").objects
    story = stories.create(corpus=home, is_shared=True, is_approved=True, **fields)
    for position, title in enumerate(pages):
        story.chapters.create(position=position, document=home.documents.get(title=title))


def _describe(model: str, fields: dict[str, str]) -> None:
    apps.get_model(model).objects.filter(slug=fields["slug"]).update(**fields)
