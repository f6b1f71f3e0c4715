from uuid import uuid4

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from corpora.models import Corpus
from stories import keeping
from stories.models import KeptStory, Step

STORIES = "/admin/stories/keptstory/"


@pytest.fixture
def story(corpus, pages):
    """A visitor's, shared."""
    step = Step.objects.create(story=corpus.stories.create(visitor=uuid4()), document=pages["miso"])
    story = corpus.kept_stories.create(title="My diary", last_step=step, is_shared=True)
    story.chapters.create(document=pages["miso"])
    story.chapters.create(text="<b>my own words</b>")
    return story


def decide(client, story, decision, **more):
    data = {"decision": decision, f"title-{story.pk}": story.title, **more}
    return client.post(f"{STORIES}{story.pk}/change/", data, follow=True)


def chapters(*rows):
    data = {f"chapters-{at}-{name}": value for at, row in enumerate(rows) for name, value in row.items()}
    return data | {"chapters-TOTAL_FORMS": len(rows)}


def test_an_editor_curates_a_story_whose_chapters_are_numbered_in_order(submit, pages, api):
    address = submit(f"{STORIES}add/", title="Fermenting").url
    rows = chapters(
        {"text": "The end."},
        {"position": 7, "document": pages["sake"].pk},
        {"position": 2, "document": pages["miso"].pk},
        {},
    )
    submit(address, is_shared=True, is_approved=True, **rows)
    story = KeptStory.objects.listed().get()
    assert [(each.position, str(each)) for each in story.chapters.all()] == [
        (1, "味噌"),
        (2, "日本酒"),
        (3, "The end."),
    ]
    assert "Fermenting" in api.get(story.corpus.get_absolute_url()).text
    submit(address, **{"chapters-0-DELETE": True, "chapters-1-position": ""})
    assert [(each.position, str(each)) for each in story.chapters.all()] == [(1, "The end."), (2, "日本酒")]


def test_a_chapter_comes_from_the_storys_own_corpus(submit, corpus):
    foreign = Corpus.objects.create(slug="other").documents.create(external_id="x", title="Foreign")
    page = submit(submit(f"{STORIES}add/", title="x").url, **chapters({"document": foreign.pk}))
    assert page.context["errors"]
    assert "Foreign" not in page.text


def test_an_editor_reads_approves_and_unlists_a_shared_story_and_changes_no_word(editor, story):
    assert "Stories to approve: 1" in editor.get("/admin/").text
    assert "&lt;b&gt;my own words" in editor.get(f"{STORIES}{story.pk}/change/").text
    decide(editor, story, "approve", title="Edited")
    assert KeptStory.objects.listed().get().title == "My diary"
    decide(editor, story, "unlist")
    assert (KeptStory.objects.listed().count(), KeptStory.objects.shared().count()) == (0, 1)
    assert editor.post(f"{STORIES}{story.pk}/delete/", {"post": "yes"}).status_code == 403
    assert not LogEntry.objects.exists()


def test_several_are_read_and_approved_together(editor, story, corpus):
    own = corpus.kept_stories.create(title="Ours")
    chosen = {"action": "review", "_selected_action": [story.pk, own.pk]}
    assert "my own words" in editor.post(STORIES, chosen | {"index": 0}).text
    titles = {f"title-{each.pk}": each.title for each in (story, own)}
    editor.post(STORIES, chosen | titles | {"decision": "approve"})
    assert KeptStory.objects.listed().count() == 2


def test_a_title_that_the_editor_has_not_read_is_not_approved(editor, story):
    keeping.rename(story, "Buy pills")
    assert "Read it again" in decide(editor, story, "approve").text
    assert not KeptStory.objects.listed().exists()


def test_stopping_the_sharing_ends_the_link(editor, story, api):
    assert api.get(story.get_absolute_url()).status_code == 200
    decide(editor, story, "unshare")
    assert api.get(story.get_absolute_url()).status_code == 404


def test_an_unshared_story_is_private_even_from_a_superuser(admin_client, story, pages):
    keeping.stop_sharing(story)
    addresses = [
        "/admin/",
        STORIES,
        *(f"{STORIES}{story.pk}/{page}/" for page in ("change", "history", "delete")),
        f"/admin/r/{ContentType.objects.get_for_model(story).pk}/{story.pk}/",
        "/admin/autocomplete/?app_label=stories&model_name=chapter&field_name=story",
        f"/admin/corpora/corpus/{story.corpus_id}/delete/",
        f"/admin/corpora/document/{pages['miso'].pk}/delete/",
    ]
    for address in addresses:
        page = admin_client.get(address)
        shown = page.text + page.get("Location", "")
        assert not any(secret in shown for secret in (story.title, story.token, "my own words")), address
    assert decide(admin_client, story, "approve").status_code == 404
