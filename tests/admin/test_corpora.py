import re

from django.test import Client

from corpora.models import Corpus
from tests import roles

CORPORA = "/admin/corpora/corpus/"


def offered(api, **request):
    answer = api.post("/api/v1/corpora/kitchen/next/", {"chain": ["miso"], **request}).json()
    return answer["method"], [each["id"] for each in answer["results"]]


def test_an_editor_who_makes_a_corpus_works_in_it_and_it_starts_hidden(editor, submit):
    assert submit(f"{CORPORA}add/", name="Garden", slug="garden").status_code == 302
    garden = Corpus.objects.get(slug="garden")
    assert not garden.is_public
    assert editor.get(f"{CORPORA}{garden.pk}/health/").status_code == 200


def test_an_editor_changes_neither_the_slug_nor_who_edits(submit, corpus):
    submit(f"{CORPORA}{corpus.pk}/change/", name="Pantry", slug="pantry", editors=[roles.outsider().pk])
    assert list(Corpus.objects.values_list("name", "slug", "editors__username")) == [
        ("Pantry", "kitchen", "owner")
    ]


def test_a_superuser_assigns_editors_and_it_holds_from_the_next_request(editor, submit, corpus, admin_user):
    owner, address = corpus.editors.get(), f"{CORPORA}{corpus.pk}/change/"
    editor.force_login(admin_user)
    submit(address, editors=[colleague := roles.editor_of(name="colleague").pk])
    assert corpus.editors.get().pk == colleague
    editor.force_login(owner)
    assert editor.get(address).status_code == 302


def test_the_method_and_a_theme_hold_at_once(submit, corpus, train, api):
    train(corpus)
    theme = {"themes-TOTAL_FORMS": 1, "themes-0-name": "喫茶", "themes-0-words": "茶葉 急須"}
    submit(f"{CORPORA}{corpus.pk}/change/", **{"recommender-0-method": "similar"}, **theme)
    method, plain = offered(api)
    assert method == "similar"
    assert offered(api, theme="喫茶")[1].index("tea") < [*plain, "tea"].index("tea")


def test_a_token_is_shown_once_and_works_until_it_is_replaced_or_revoked(editor):
    def status(key):
        drafts = "/api/v1/corpora/kitchen/documents/?drafts=true"
        return Client().get(drafts, headers={"Authorization": f"Token {key}"}).status_code

    old, new = (
        re.search("Token ([0-9a-f]{40})", editor.post("/admin/token/").text)[1] for _twice in range(2)
    )
    assert (status(old), status(new)) == (401, 200)
    assert new not in editor.get("/admin/token/").text
    editor.post("/admin/token/", {"revoke": ""})
    assert status(new) == 401


def test_only_staff_get_a_token(client, db):
    client.force_login(roles.outsider())
    assert client.post("/admin/token/").url.startswith("/admin/login/")
