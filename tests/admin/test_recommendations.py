import pytest

from corpora.models import Corpus
from stories.models import Recommender, Rule


@pytest.fixture
def panel(editor, pages):
    return lambda name="miso": editor.get(f"/admin/corpora/document/{pages[name].pk}/change/")


@pytest.fixture
def rule(editor, pages):
    address = f"/admin/corpora/document/{pages['miso'].pk}/rule/"
    return lambda target, kind="": editor.post(address, {"target": target.pk, "kind": kind}, follow=True)


def visitors_list(api):
    results = api.post("/api/v1/corpora/kitchen/next/", {"chain": ["miso"]}).json()["results"]
    return [(each["id"], each["score"], each["reason"]) for each in results]


def editors_list(page):
    return [(offer.document.external_id, offer.score, reason) for offer, reason in page.context["offers"]]


@pytest.mark.parametrize("method", ["default", "paper", "similar"])
def test_the_list_is_the_one_that_visitors_get(panel, rule, pages, corpus, train, api, method):
    Recommender.objects.create(corpus=train(corpus), method=method, drift=2)
    rule(pages["tea"], "pin")
    assert editors_list(panel()) == visitors_list(api)
    assert len(visitors_list(api)) > 1


def test_a_pin_a_block_and_lifting_them_hold_at_once(rule, pages, corpus, train, api):
    train(corpus)
    before = visitors_list(api)
    best = pages[before[0][0]]
    rule(pages["tea"], "block")
    rule(pages["tea"], "pin")
    assert "Blocked" in rule(best, "block").text
    names = [name for name, *_rest in visitors_list(api)]
    assert names[0] == "tea"
    assert best.external_id not in names
    rule(best)
    rule(pages["tea"])
    assert visitors_list(api) == before


def test_a_pinned_draft_is_listed_as_not_offered(rule, corpus, train):
    draft = train(corpus).documents.create(external_id="draft", title="下書き", published=False)
    assert "Not offered" in rule(draft, "pin").text


def test_a_rule_needs_another_document_of_the_same_corpus(rule, pages, corpus):
    other = Corpus.objects.create(slug="other")
    other.editors.set(corpus.editors.all())
    for target in (pages["miso"], other.documents.create(external_id="x", title="x")):
        assert "Choose another document" in rule(target, "pin").text
    assert not Rule.objects.exists()


def test_key_terms_follow_stop_words_and_a_draft_has_them_too(panel, submit, pages, corpus, train):
    def terms(name):
        return [term for term, _weight in panel(name).context["terms"]]

    assert "no model yet" in panel().text
    train(corpus)
    assert "大豆" in terms("miso")
    pages["draft"] = corpus.documents.create(external_id="draft", text="大豆を煮る。", published=False)
    assert terms("draft") == ["大豆"]
    submit(f"/admin/corpora/corpus/{corpus.pk}/change/", stop_words="大豆")
    train(corpus)
    assert "大豆" not in terms("miso")
