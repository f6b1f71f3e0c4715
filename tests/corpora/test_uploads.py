import os
from datetime import timedelta
from pathlib import Path

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from corpora import uploading
from corpora.models import Corpus, Document, DocumentUpload
from storysite.jobs.models import Job
from tests.corpora.local_site import article, serving
from tests.roles import editor_of, researcher

ADD = "/admin/corpora/documentupload/add/"
TABLE = "ID,題名,本文,日付\n1,<b>塩</b>,海水を煮詰める。,2024/1/5\n2,酢,酒から造る。,きのう\n"


@pytest.fixture
def corpus(db, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    corpus = Corpus.objects.create(slug="kitchen", name="Kitchen", is_public=True)
    client.force_login(editor_of(corpus))
    return corpus


@pytest.fixture
def upload(client, corpus, run_jobs):
    def upload(text=TABLE, **fields):
        file = SimpleUploadedFile("調味料.csv", text.encode("cp932")) if text else ""
        response = client.post(ADD, {"corpus": corpus.pk, "file": file, "refresh_hours": 0, **fields})
        assert response.status_code == 302, response.context["errors"]
        run_jobs()
        return response.url

    return upload


@pytest.fixture
def act(client, run_jobs, django_capture_on_commit_callbacks, monkeypatch):
    monkeypatch.setattr("storysite.jobs.runner.dispatch", lambda job_id: None)

    def act(page, action, **fields):
        with django_capture_on_commit_callbacks(execute=True):
            client.post(page, {"action": action, "job": DocumentUpload.objects.first().job_id, **fields})
            run_jobs()
        return client.get(page)

    return act


def test_the_preview_gives_each_cause_and_stores_nothing(client, upload):
    page = client.get(upload())
    assert {group["change"]: group["count"] for group in page.context["groups"] if group["count"]} == {
        "new": 1,
        "refused": 1,
    }
    for shown in ("調味料.csv:3", "“きのう” is not a date", "&lt;b&gt;塩"):
        assert shown in page.text
    assert not Document.objects.exists()


def test_causes_are_shown_in_the_editors_language(client, upload):
    assert "「きのう」は日付として読めません" in client.get(upload(), headers={"Accept-Language": "ja"}).text


def test_confirming_imports_and_removes_the_file(upload, act, tmp_path):
    act(upload(), "confirm")
    assert Document.objects.public().get().text == "海水を煮詰める。"
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_the_page_reloads_itself_only_while_a_job_is_open(client, upload):
    page = upload()
    assert "Refresh" not in client.get(page).headers
    Job.objects.update(state=Job.State.RUNNING, done=1200, total=5000)
    response = client.get(page)
    assert "Refresh" in response.headers
    assert 'value="1200" max="5000"' in response.text


def test_the_editor_maps_columns_that_have_unknown_names(client, upload, act):
    page = upload("品目,説明書き\n味噌,大豆を寝かせる。\n")
    assert "No column is named" in client.get(page).text
    act(page, "preview", **{"column-0": "title", "column-1": "text"})
    act(page, "confirm")
    assert Document.objects.values_list("title", "text").get() == ("味噌", "大豆を寝かせる。")


def test_a_preview_that_was_replaced_cannot_be_confirmed(upload, act):
    page = upload()
    seen = DocumentUpload.objects.get().job_id
    act(page, "again")
    assert "has moved on" in act(page, "confirm", job=seen).text
    assert not Document.objects.exists()


def test_a_new_corpus_is_hidden_until_the_editor_confirms(client, admin_user, upload, act):
    client.force_login(admin_user)
    page = upload(corpus="", new_name="台所 の話")
    assert not Corpus.objects.get(slug="台所-の話").is_public
    act(page, "confirm", make_public="on")
    assert Document.objects.public().get().corpus.name == "台所 の話"


def test_the_list_says_what_each_upload_waits_for(client, upload):
    upload()
    assert "waiting for confirmation" in client.get(reverse("admin:corpora_documentupload_changelist")).text


def test_an_editor_fills_only_their_own_corpora_and_needs_permission_for_a_new_one(client, corpus):
    Permission.objects.get(codename="add_corpus").group_set.clear()
    other = Corpus.objects.create(slug="other", name="Other")
    for target in ({"corpus": other.pk}, {"new_name": "Mine"}):
        form = {"file": SimpleUploadedFile("a.txt", b"Text."), "refresh_hours": 0, **target}
        assert "corpus" in client.post(ADD, form).context["adminform"].form.errors
    assert not DocumentUpload.objects.exists()


@pytest.mark.parametrize(("role", "status"), [("other editor", 404), ("researcher", 403), ("outsider", 302)])
def test_nobody_else_sees_or_confirms_an_upload(client, upload, act, role, status):
    page = upload()
    client.logout()
    if role != "outsider":
        client.force_login(editor_of(name=role) if role == "other editor" else researcher())
    assert act(page, "confirm").status_code == status
    assert "調味料" not in client.get(reverse("admin:corpora_documentupload_changelist")).text
    client.post(page.replace("change", "delete"), {"post": "yes"})
    assert DocumentUpload.objects.get().confirmed_at is None


def test_a_site_is_imported_as_previewed_and_then_refreshed(upload, act, settings, run_jobs):
    with serving() as site:
        settings.STORYSITE_ALLOWED_FETCH_HOSTS = [site.host]
        site.pages["/a"] = article("First")
        page = upload("", address=f"{site.url}/a", refresh_hours=24)
        site.pages["/a"] = article("Second")
        act(page, "confirm")
        uploading.tend()
        run_jobs()
        assert Document.objects.get().title == "First"

        Job.objects.update(created_at=timezone.now() - timedelta(hours=25))
        uploading.tend()
        run_jobs()
        assert Document.objects.get().title == "Second"


def test_a_file_that_nobody_confirmed_is_removed_after_a_week(upload, act):
    page = upload()
    path = Path(DocumentUpload.objects.get().file.path)
    os.utime(path, (0, 0))
    uploading.tend()
    assert path.exists()
    Job.objects.update(finished_at=timezone.now() - timedelta(days=8))
    uploading.tend()
    assert not path.exists()
    assert "Upload it again" in act(page, "confirm").text
