from uuid import uuid4

import pytest

from corpora.models import Corpus
from stories.engine import Query, StoryModel, key_terms, next_pages
from stories.models import ReadingPath
from storysite.interactions.models import Impression, Reaction, Shown, Traffic
from storysite.jobs.live import live_model

TEXTS = {
    "tea": "Green tea leaves are steamed, rolled and brewed in a pot.",
    "matcha": "Powdered green tea leaves are whisked in a bowl.",
    "sencha": "Steamed green tea leaves are brewed cool.",
    "kiln": "A kiln fires a clay pot or bowl.",
    "glaze": "Ash melts on clay in the kiln.",
    "comet": "Ice and dust orbit the sun.",
}
LIST = ["sencha", "matcha", "kiln", "glaze", "comet"]


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(slug="notes", name="Notes", is_public=True)
    for name, text in TEXTS.items():
        corpus.documents.create(external_id=name, title=name.title(), text=text)
    return corpus


@pytest.fixture
def trained(corpus, train):
    return lambda: live_model(train(corpus).subject, StoryModel.from_bundle).model


@pytest.fixture
def key(corpus):
    return dict(corpus.documents.values_list("external_id", "pk"))


@pytest.fixture
def click(corpus):
    def click(chain, item, *, shown=LIST, **fields):
        fields = {"visitor": uuid4(), "traffic": Traffic.HUMAN, "kind": Impression.Kind.NEXT, **fields}
        items = [Shown(each, position, 0.0) for position, each in enumerate(shown, 1)]
        impression = Impression.objects.create(subject=corpus.subject_id, chain=chain, items=items, **fields)
        Reaction.objects.create(impression=impression, item=item, kind=Reaction.Kind.CLICK, key="once")

    return click


def learned(model, key, matrix="steps"):
    name = {model.row(pk): name for name, pk in key.items()}
    cells = getattr(model.transitions, matrix).copy().todok()
    return {(name[source], name[target]): value for (source, target), value in cells.items()}


def test_drafts_are_not_in_the_model(corpus, trained, key):
    corpus.documents.filter(external_id="comet").update(published=False)
    assert set(trained().keys) == set(key.values()) - {key["comet"]}


def test_one_edit_analyses_one_document(corpus, trained, key):
    assert trained().report["analysed"] == len(TEXTS)
    comet = corpus.documents.get(external_id="comet")
    comet.text = "Meteors and meteors."
    comet.save()
    model = trained()
    assert model.report["analysed"] == 1
    assert key_terms(model, key["comet"])[0][0].lower() == "meteors"


def test_a_new_stop_word_applies_to_unchanged_documents(corpus, trained, key):
    assert "dust" in dict(key_terms(trained(), key["comet"]))
    corpus.stop_words = " Dust \r\n\r\n"
    corpus.save()
    assert "dust" not in dict(key_terms(trained(), key["comet"]))


def test_many_visitors_lift_a_page_from_the_bottom_of_the_list(trained, key, click):
    def following():
        return [page.key for page in next_pages(trained(), "default", Query([key["tea"]]), 5)]

    assert key["comet"] not in following()[:2]
    for _ in range(20):
        click(["tea"], "comet")
    assert following()[0] == key["comet"]


@pytest.mark.parametrize(
    "fields",
    [
        {"traffic": Traffic.BOT},
        {"traffic": Traffic.STAFF},
        {"traffic": Traffic.SIMULATED},
        {"visitor": None},
        {"kind": Impression.Kind.BRIDGE},
    ],
)
def test_only_real_visitors_on_next_page_lists_teach(trained, key, click, fields):
    for _ in range(5):
        click(["tea"], "comet", **fields)
    assert learned(trained(), key) == {}


def test_a_posted_chain_teaches_only_the_step_that_was_clicked(trained, key, click):
    for _ in range(5):
        click(["kiln", "glaze", "tea"], "comet")
    model = trained()
    assert set(learned(model, key)) == {("tea", "comet")}
    assert learned(model, key, "later") == {}


def test_steps_that_were_walked_join_into_a_path(trained, key, click):
    for visitor in [uuid4() for _ in range(5)]:
        click(["tea"], "glaze", visitor=visitor)
        click(["tea", "glaze"], "comet", visitor=visitor)
    assert set(learned(trained(), key, "later")) == {("tea", "comet")}


def test_one_visitor_cannot_push_a_page_up(trained, key, click):
    visitor = uuid4()
    for source in ["tea", "kiln"] * 20:
        click([source], "comet", visitor=visitor)
    assert learned(trained(), key) == {}


def test_a_transition_counts_once_per_visitor(trained, key, click):
    visitors = [uuid4() for _ in range(3)]
    for visitor in visitors:
        click(["tea"], "comet", visitor=visitor)
    once = learned(trained(), key)
    for _ in range(20):
        click(["tea"], "comet", visitor=visitors[0])
    assert learned(trained(), key) == pytest.approx(once)
    assert 0 < once["tea", "comet"] <= 3


def test_a_page_does_not_rise_because_it_was_shown_first(trained, key, click):
    for source, first in (("tea", "sencha"), ("kiln", "glaze")):
        for _ in range(20):
            click([source], first, shown=[first, "matcha", "comet"])
    assert learned(trained(), key) == {}


def test_a_page_that_beats_its_position_rises_even_from_the_top(trained, key, click):
    for item in ["glaze", "matcha", "comet"] * 10:
        click(["kiln"], item, shown=["glaze", "matcha", "comet"])
    for _ in range(30):
        click(["tea"], "sencha", shown=["sencha", "matcha", "comet"])
    assert learned(trained(), key)["tea", "sencha"] > 5


def test_an_imported_path_breaks_at_a_page_that_is_gone(corpus, trained, key):
    ReadingPath.objects.create(
        corpus=corpus, visitor="a", digest="1", documents=["tea", "gone", "kiln", "glaze"]
    )
    assert learned(trained(), key) == {("kiln", "glaze"): 1}
