"""Promises about the project as a whole."""

import subprocess
import sys
from pathlib import Path

import polib
import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted(
    path
    for package in ("corpora", "personas", "stories", "storysite")
    for path in (ROOT / package).rglob("*.po")
)


def test_no_migration_is_missing(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_the_openapi_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")


def test_a_web_process_loads_no_training_or_parsing_library():
    script = "import sys, storysite.wsgi, storysite.urls; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )
    heavy = {
        "sklearn",
        "sparse_dot_topn",
        "trafilatura",
        "pandas",
        "pyarrow",
        "pypdfium2",
        "openpyxl",
        "docx",
    }
    assert heavy.isdisjoint(loaded.stdout.split())


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: str(path.relative_to(ROOT)))
def test_translations_are_complete_and_compiled(path):
    def messages(entries):
        return {(entry.msgctxt, entry.msgid): entry.msgstr or entry.msgstr_plural for entry in entries}

    source = polib.pofile(str(path))
    assert source.untranslated_entries() + source.fuzzy_entries() == []
    assert messages(polib.mofile(str(path.with_suffix(".mo")))) == messages(source.translated_entries())
