from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from corpora import deleting
from corpora.models import Corpus, Document
from storysite.jobs import listing

LIST = "/admin/corpora/document/"
PICKER = "/admin/autocomplete/?app_label=stories&model_name=rule&field_name=target"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(deleting, "PAUSE_SECONDS", 0)


def listed(client, **query):
    return [document.external_id for document in client.get(LIST, query).context["cl"].result_list]


def act(client, action, documents, query="", **fields):
    keys = [document.pk for document in documents]
    return client.post(LIST + query, {"action": action, "_selected_action": keys, **fields})


def public_ids():
    return set(Document.objects.public().values_list("external_id", flat=True))


def add_many(corpus, count, **fields):
    return Document.objects.bulk_create(
        Document(corpus=corpus, external_id=n, **fields) for n in range(count)
    )


def test_a_written_document_gets_an_id_and_the_editors_only_corpus(submit, corpus):
    for _twice in range(2):
        assert submit(f"{LIST}add/", title="Rice Vinegar", text="    code\r\nline").status_code == 302
    first, second = corpus.documents.filter(title="Rice Vinegar").order_by("pk")
    assert (first.external_id, first.text) == ("rice-vinegar", "    code\nline")
    assert second.external_id.startswith("rice-vinegar-")


@pytest.mark.parametrize("fields", [{}, {"title": "x", "external_id": "miso"}, {"title": "x", "corpus": ""}])
def test_an_empty_or_clashing_document_is_refused(submit, fields):
    assert submit(f"{LIST}add/", **fields).context["errors"]


def test_a_document_keeps_its_id_and_corpus(submit, pages, corpus):
    other = Corpus.objects.create(slug="other")
    other.editors.set(corpus.editors.all())
    submit(f"{LIST}{pages['tea'].pk}/change/", title="煎茶", external_id="new", corpus=other.pk)
    assert corpus.documents.get(external_id="tea").title == "煎茶"


def test_a_form_left_open_does_not_undo_a_withdrawal_unasked(editor, submit, pages):
    address = f"{LIST}{pages['tea'].pk}/change/"
    opened = editor.get(address).context["adminform"].form["opened"].value()
    act(editor, "withdraw", [pages["tea"]])
    refused = submit(address, opened=opened, published=True, text="my words")
    assert "changed since you opened it" in refused.text
    assert "my words" in refused.text
    assert "tea" not in public_ids()
    submit(address, opened=refused.context["adminform"].form["opened"].value(), published=True)
    assert "tea" in public_ids()


def test_bulk_actions_move_documents_between_the_three_states(editor, pages):
    later = timezone.localtime() + timedelta(days=2)
    act(editor, "withdraw", [pages["miso"], pages["sake"]])
    act(editor, "schedule", [pages["sake"]], post="yes", publish_at_0=later.date(), publish_at_1="9:00")
    assert [listed(editor, state=state) for state in ("draft", "scheduled", "published")] == [
        ["miso"],
        ["sake"],
        ["tea", "salt", "shoyu"],
    ]
    assert all(label in editor.get("/admin/").text for label in ("Published 3", "Scheduled 1", "Draft 1"))
    act(editor, "publish", pages.values())
    assert public_ids() == set(pages)
    assert "Published 5" in editor.get("/admin/").text
    assert "Withdrawn" in editor.get(f"{LIST}{pages['miso'].pk}/history/").text


def test_a_time_that_has_passed_publishes_nothing(editor, pages):
    act(editor, "withdraw", [pages["miso"]])
    page = act(
        editor, "schedule", [pages["miso"]], post="yes", publish_at_0="2001-01-01", publish_at_1="9:00"
    )
    assert "That time has passed" in page.text
    assert "miso" not in public_ids()


def test_an_action_on_all_results_keeps_to_the_search_through_its_second_step(editor, pages):
    asked = act(editor, "categorise", [pages["miso"]], "?q=麹", select_across=1, index=0)
    assert asked.context["count"] == "3"
    editor.post(f"{LIST}?q=麹", dict(asked.context["repeated"]) | {"post": "yes", "category": "発酵"})
    assert listed(editor, category="発酵") == ["sake", "shoyu", "miso"]


def test_a_search_puts_the_id_and_titles_first_and_pages_through_the_rest_once(editor, corpus, pages):
    assert listed(editor, q="味噌") == ["miso", "salt"]
    assert listed(editor, q="shoyu") == ["shoyu"]
    assert listed(editor, q="\0") == listed(editor)
    add_many(corpus, 70, title="料理", text="味噌を使う。")
    found = listed(editor, q="味噌") + listed(editor, q="味噌", p=2)
    assert found[0] == "miso"
    assert len(found) == len(set(found)) == 72


def test_a_search_pages_and_acts_past_what_its_list_counts(editor, corpus, monkeypatch):
    for module in ("corpora.admin.changelist", "storysite.jobs.listing"):
        monkeypatch.setattr(f"{module}.COUNTED", 60)
    add_many(corpus, 230, title="料理", text="酢を使う。")
    found = [name for page in range(1, 6) for name in listed(editor, q="酢", p=page)]
    assert len(found) == len(set(found)) == 230
    asked = act(editor, "categorise", [corpus.documents.last()], "?q=酢", select_across=1, index=0)
    assert asked.context["count"] == "230"


def test_columns_sort_both_ways(editor):
    assert listed(editor, o="1") == listed(editor, o="-1")[::-1] != listed(editor)


@pytest.mark.parametrize(("query", "order"), [({}, ["-pk"]), ({"o": "1"}, ["title", "pk"])])
def test_a_list_of_several_corpora_is_in_one_order_on_every_page(editor, corpus, query, order):
    other = Corpus.objects.create(slug="other")
    other.editors.set(corpus.editors.all())
    Document.objects.bulk_create(
        Document(corpus=corpus if n % 3 else other, external_id=n, title=str(n * 7 % 10)) for n in range(120)
    )
    shown = [name for page in (1, 2, 3) for name in listed(editor, p=page, **query)]
    assert shown == list(Document.objects.order_by(*order).values_list("external_id", flat=True))


def test_a_picker_offers_one_corpus_by_title(editor, corpus):
    other = Corpus.objects.create(slug="other")
    other.editors.set(corpus.editors.all())
    other.documents.create(external_id="x", title="味噌汁")
    results = editor.get(f"{PICKER}&corpus={corpus.pk}&term=味").json()["results"]
    assert [each["text"] for each in results] == ["味噌"]


def test_counting_stops_early_and_yet_every_page_can_be_reached(editor, corpus, monkeypatch):
    monkeypatch.setattr(listing, "COUNTED", 60)
    add_many(corpus, 150)
    assert "60+ documents" in editor.get(LIST).text
    assert "155 documents" in editor.get(LIST, {"p": 4}).text
    assert listed(editor, p=4) == ["tea", "salt", "sake", "shoyu", "miso"]


def test_lists_and_confirmations_read_no_text_and_no_more_queries_as_a_corpus_grows(editor, corpus, pages):
    def queries():
        editor.get(LIST)
        with CaptureQueriesContext(connection) as made:
            editor.get(LIST)
            editor.get(PICKER)
            act(editor, "delete_selected", [pages["tea"]], select_across=1, index=0)
        return [query["sql"] for query in made]

    add_many(corpus, 60)
    few = queries()
    Document.objects.bulk_create(Document(corpus=corpus, external_id=f"more{n}") for n in range(200))
    assert len(queries()) == len(few)
    assert not any('"corpora_document"."text"' in sql for sql in few)


def test_deleting_asks_first(editor, pages):
    assert "緑茶" in act(editor, "delete_selected", [pages["tea"]]).text
    assert "tea" in public_ids()
    act(editor, "delete_selected", [pages["tea"]], post="yes")
    assert not Document.objects.filter(external_id="tea").exists()


def test_deleting_all_of_a_corpus_that_was_taken_away_meanwhile_deletes_nothing(editor, pages):
    lost = Corpus.objects.create(slug="lost").documents.create(external_id="x", title="x")
    act(editor, "delete_selected", [lost], f"?corpus={lost.corpus_id}", select_across=1, post="yes")
    assert Document.objects.count() == len(pages) + 1


def test_very_many_leave_the_site_at_once_and_the_worker_deletes_them(
    editor, corpus, pages, run_jobs, monkeypatch
):
    monkeypatch.setattr(listing, "COUNTED", 60)
    many = add_many(corpus, deleting.BATCH + 5, category="old")
    act(editor, "delete_selected", many[:1], "?category=old", select_across=1, post="yes")
    assert public_ids() == set(pages)
    assert LogEntry.objects.get().object_repr == f"documents: {len(many)}"
    act(editor, "publish", many[:1])
    run_jobs()
    assert set(corpus.documents.values_list("external_id", flat=True)) == {*pages, "0"}


@pytest.mark.parametrize("more", [0, deleting.BATCH])
def test_deleting_a_corpus_hides_it_at_once_and_leaves_nothing(admin_client, corpus, train, run_jobs, more):
    add_many(corpus, more)
    train(corpus)
    admin_client.post(f"/admin/corpora/corpus/{corpus.pk}/delete/", {"post": "yes"})
    assert public_ids() == set()
    run_jobs()
    assert (Corpus.objects.count(), Document.objects.count()) == (0, 0)
