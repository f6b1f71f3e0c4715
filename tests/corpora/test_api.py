from datetime import timedelta
from urllib.parse import quote

import pytest
from django.utils import timezone
from rest_framework.authtoken.models import Token

from corpora.models import Corpus, Document
from tests import roles

LIST = "/api/v1/corpora/kitchen/documents/"
WRITES = [("post", ""), ("put", "salt/"), ("put", "new/"), ("patch", "salt/"), ("delete", "salt/")]


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(slug="kitchen", name="Kitchen", is_public=True)
    corpus.documents.create(external_id="miso", title="味噌", text="大豆に塩と麹を混ぜる。")
    corpus.documents.create(external_id="salt", title="塩", text="海水を煮詰める。")
    corpus.documents.create(external_id="draft", title="塩の下書き", published=False)
    corpus.documents.create(external_id="later", title="塩の予告", publish_at=timezone.now() + timedelta(1))
    return corpus


def with_token(api, user):
    api.credentials(HTTP_AUTHORIZATION=f"Token {Token.objects.create(user=user).key}")
    return api


@pytest.fixture
def script(api, corpus):
    return with_token(api, roles.editor_of(corpus))


def ids(response):
    return [each["id"] for each in response.json()["results"]]


def stored():
    return list(Document.objects.order_by("pk").values())


def test_anyone_lists_and_searches_public_documents_with_title_matches_first(api, corpus):
    assert ids(api.get(LIST)) == ["miso", "salt"]
    assert ids(api.get(LIST, {"q": "塩"})) == ["salt", "miso"]
    assert ids(api.get(LIST, {"q": '砂糖 "*'})) == []
    assert api.get(f"{LIST}salt/").json()["text"] == "海水を煮詰める。"


@pytest.mark.parametrize("q", ["", "豆"])
def test_pages_hold_every_document_once(api, corpus, q):
    Document.objects.bulk_create(Document(corpus=corpus, external_id=n, title="豆") for n in range(30))
    first = api.get(LIST, {"q": q})
    both = ids(first) + ids(api.get(first.json()["next"]))
    assert len(set(both)) == len(both) == first.json()["count"] > 30


def test_what_is_not_public_is_answered_as_unknown(api, corpus):
    unknown = api.get(f"{LIST}nothing/")
    answers = [api.get(f"{LIST}{name}/") for name in ("draft", "later", "%00")]
    Corpus.objects.update(is_public=False)
    answers += [api.get(LIST), api.get(f"{LIST}salt/"), api.get("/api/v1/corpora/none/documents/")]
    assert {(each.status_code, each.content) for each in answers} == {(404, unknown.content)}


def test_an_editor_gets_drafts_only_by_asking_for_them(script):
    assert ids(script.get(LIST)) == ["miso", "salt"]
    assert ids(script.get(LIST, {"drafts": "true"})) == ["miso", "salt", "draft", "later"]
    assert ids(script.get(LIST, {"drafts": "true", "q": "下書き"})) == ["draft"]
    assert script.get(f"{LIST}draft/", {"drafts": "true"}).json()["published"] is False


@pytest.mark.parametrize("name", ["tea", "2024/05/茶.md", "https://example.com/a/?p=1#top", "/", "100%"])
def test_a_script_creates_updates_and_deletes_by_any_id(script, corpus, name):
    address = f"{LIST}{quote(name, safe='')}/"
    assert script.put(address, {"title": "茶", "text": "葉を\r\n蒸す。"}).status_code == 201
    assert script.put(address, {"category": "飲み物"}).status_code == 200
    assert script.patch(address, {"title": "煎茶"}).status_code == 200
    found = script.get(address).json()
    assert [found[field] for field in ("id", "title", "text", "category")] == [
        name,
        "煎茶",
        "葉を\n蒸す。",
        "飲み物",
    ]
    assert ids(script.get(LIST, {"q": "煎茶"})) == [name]
    assert script.delete(address).status_code == 204
    assert script.get(address).status_code == script.patch(address, {"title": "茶"}).status_code == 404


def test_a_write_asks_for_retraining_and_leaves_a_draft_a_draft(script, corpus):
    corpus.subject.refresh_from_db()
    assert script.put(f"{LIST}draft/", {"text": "続き"}).json()["published"] is False
    assert Corpus.objects.get().subject.revision > corpus.subject.revision


def test_a_missing_id_is_made_from_the_title_and_is_never_a_deleted_one(script):
    script.delete(f"{LIST}miso/")
    made = [script.post(LIST, {"title": title}).json()["id"] for title in ("Tea", "Tea", "Miso", "?")]
    assert made[0] == "tea"
    assert len({*made, "miso", ""}) == 6


@pytest.mark.parametrize(
    ("record", "field"),
    [
        ({"id": "salt", "title": "x"}, "id"),
        ({"id": "a\nb", "title": "x"}, "id"),
        ({"id": "x" * 501, "title": "x"}, "id"),
        ({"title": "x", "publised": False}, "publised"),
        ({"title": "x", "published": None}, "published"),
        ({"title": "x", "url": "javascript://example.com/%0Aalert(1)"}, "url"),
        ({"title": "x", "date": "soon"}, "date"),
        ({"text": "a\0"}, "text"),
        ({"text": " "}, "non_field_errors"),
        (["x"], "non_field_errors"),
    ],
)
def test_a_bad_record_is_refused_by_its_field(script, record, field):
    before, response = stored(), script.post(LIST, record)
    assert (response.status_code, list(response.json())) == (400, [field])
    assert stored() == before


def test_an_id_cannot_change(script):
    assert list(script.patch(f"{LIST}salt/", {"id": "pepper"}).json()) == ["id"]


def former_editor(corpus):
    user = roles.editor_of(corpus)
    user.is_staff = False
    user.save()
    return user


@pytest.mark.parametrize(
    ("user", "status"),
    [
        (lambda corpus: roles.editor_of(Corpus.objects.create(slug="garden")), 404),
        (lambda corpus: roles.researcher(), 403),
        (lambda corpus: roles.outsider(), 403),
        (former_editor, 403),
        (None, 401),
    ],
    ids=["other editor", "researcher", "outsider", "former editor", "no token"],
)
def test_nobody_else_writes_or_reads_drafts(api, corpus, user, status):
    if user:
        with_token(api, user(corpus))
    before = stored()
    answers = [getattr(api, method)(LIST + rest, {"title": "x"}) for method, rest in WRITES]
    answers += [api.get(LIST + rest, {"drafts": "true"}) for rest in ("", "draft/")]
    assert {answer.status_code for answer in answers} == {status}
    assert stored() == before
