import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from corpora.importing import import_documents
from corpora.models import Corpus, Document
from corpora.readers.records import DocumentRecord
from corpora.search import matching

pytestmark = pytest.mark.django_db

SALT = {"id": "salt", "title": "塩", "text": "海水を煮詰める。"}


@pytest.fixture
def run(tmp_path):
    def run(*records, options=(), slug="kitchen"):
        lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
        (file := tmp_path / "in.jsonl").write_text("\n".join(lines))
        output = io.StringIO()
        call_command("import_documents", slug, str(file), *options, stdout=output, stderr=output)
        return output.getvalue()

    return run


def exported(slug="kitchen"):
    output = io.StringIO()
    call_command("export_documents", slug, stdout=output)
    return output.getvalue().split("\n")[:-1]


def edit(**fields):
    document = Document.objects.get()
    for name, value in fields.items():
        setattr(document, name, value)
    document.save()


def test_a_bad_record_is_named_and_the_rest_is_imported(run):
    output = run(SALT, "{broken", {"id": "b", "title": "No text"}, SALT, SALT | {"id": "c"})
    assert "in.jsonl:2: This is not valid JSON" in output
    assert "in.jsonl:3: There is no “text” field." in output
    assert "in.jsonl:4: The id “salt” was used already, at in.jsonl:1." in output
    assert [document.external_id for document in Document.objects.public().order_by("pk")] == ["salt", "c"]


@pytest.mark.parametrize(("text", "language"), [("海水を煮詰める。", "ja"), ("Boil the brine (塩水).", "en")])
def test_a_new_corpus_takes_the_language_of_its_documents(run, text, language):
    run(SALT | {"text": text})
    assert Corpus.objects.get().language == language


def test_a_dry_run_or_a_failed_one_creates_nothing(run):
    assert "1 new" in run(SALT, options=["--dry-run"])
    with pytest.raises(CommandError, match="Nothing was imported"):
        run("{broken")
    with pytest.raises(CommandError, match="cannot be part of an address"):
        run(SALT, slug="a/b")
    assert not Corpus.objects.exists()


def test_importing_again_updates_by_id_and_retrains_only_for_a_change(run):
    run(SALT)
    revision = Corpus.objects.get().subject.revision
    assert "1 unchanged" in run(SALT)
    assert "1 changed" in run(SALT | {"text": "岩塩を掘る。"}, options=["--dry-run"])
    assert Corpus.objects.get().subject.revision == revision
    assert "1 changed" in run(SALT | {"text": "岩塩を掘る。"})
    assert Document.objects.get().text == "岩塩を掘る。"
    assert Corpus.objects.get().subject.revision > revision


def test_an_editors_change_is_kept_and_reported_while_other_fields_follow(run):
    run(SALT)
    edit(title="塩の話")
    for _ in range(2):
        assert "An editor's change was kept: title." in run(SALT | {"title": "しお", "category": "調味料"})
    assert Document.objects.values_list("title", "category").get() == ("塩の話", "調味料")
    run(SALT, options=["--overwrite"])
    assert Document.objects.get().title == "塩"


def test_saving_a_form_without_changes_is_not_an_edit(run):
    run(SALT | {"text": "　一行目\n二行目\n"})
    edit(text="一行目\r\n二行目")
    run(SALT)
    assert Document.objects.get().text == SALT["text"]


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_what_an_editor_withdrew_is_never_published_again(run, options):
    run(SALT)
    Document.objects.update(published=False)
    for published in (True, False, True):
        run(SALT | {"published": published}, options=options)
        assert not Document.objects.public().exists()


def test_a_draft_that_an_editor_published_and_withdrew_stays_withdrawn(run):
    run(SALT | {"published": False})
    edit(published=True)
    edit(published=False)
    run(SALT)
    assert not Document.objects.public().exists()


def test_what_an_editor_deleted_comes_back_as_a_draft(run):
    run(SALT)
    Document.objects.get().delete()
    assert "comes back as a draft" in run(SALT)
    run(SALT)
    assert not Document.objects.get().published


def test_the_source_can_withdraw_and_publish_its_own_documents(run):
    run(SALT)
    edit(text="書き直した。")
    for published in (False, True):
        run(SALT | {"published": published})
        assert Document.objects.get().published is published


def test_a_scheduled_document_is_not_public_before_its_time(run):
    run(SALT | {"publish_at": (timezone.now() + timedelta(hours=1)).isoformat()})
    assert Document.objects.get().published
    assert not Document.objects.public().exists()


def test_an_export_imports_again_unchanged(run):
    full = {"url": "https://example.org/a", "date": "2024年1月5日", "category": "食", "credit": "甲\n乙"}
    run(SALT | full | {"published": False, "publish_at": "2030/1/5 9:00"}, {"title": "空", "text": ""})
    Document.objects.create(corpus=Corpus.objects.get(), external_id="x", text="題なし\u2028の文。")
    lines = exported()
    assert json.loads(lines[0])["publish_at"] == "2030-01-05T00:00:00+00:00"
    assert "3 unchanged" in run(*lines)
    run(*lines, slug="copy")
    assert exported("copy") == lines


def test_an_edit_made_while_a_batch_is_prepared_is_kept(run):
    def edit_then_begin():
        edit(title="塩の話", published=False)
        return transaction.atomic()

    run(SALT)
    record = DocumentRecord("in.jsonl", 1, "salt", "しお", "岩塩を掘る。")
    list(import_documents(Corpus.objects.get(), [record], atomic=edit_then_begin))
    assert Document.objects.values_list("title", "text", "published").get() == (
        "塩の話",
        "岩塩を掘る。",
        False,
    )
    assert matching(Document.objects.all(), "岩塩").exists()


def test_every_batch_of_a_new_corpus_is_stored_in_order_and_found(db, monkeypatch):
    monkeypatch.setattr("corpora.outcomes._BATCH_RECORDS", 2)
    records = [DocumentRecord("a.jsonl", n, str(n), "題", f"本文 word{n}") for n in range(7)]
    outcomes = list(import_documents(Corpus(slug="new", name="New"), records))
    assert [outcome.line for outcome in outcomes] == list(range(7))
    documents = Corpus.objects.get().documents.all()
    assert [matching(documents, f"word{n}").get().external_id for n in range(7)] == list("0123456")
