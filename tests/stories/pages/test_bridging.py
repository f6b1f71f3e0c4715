import pytest

from corpora.models import Document
from tests.stories.pages.visitors import Tab


def chain(tab):
    return tab.texts(".chain h2")


def test_a_chain_shows_its_links_alternatives_and_weakest_link(bridge):
    assert chain(bridge)[::3] == ["清水寺", "茶道"]
    assert len(bridge.texts(".joint")) == 3
    assert any(bridge.texts(".joint .terms"))
    assert len(bridge.texts(".weakest")) == 1
    assert all(slot.select(".chip") for slot in bridge.page.select(".open"))


def test_a_swapped_page_is_pinned_until_it_is_unpinned(bridge):
    before, alternative = chain(bridge), bridge.texts(".chain .chip")[0]
    bridge.press(alternative, ".chain .chips")
    assert chain(bridge)[1] == alternative
    assert len(set(chain(bridge))) == 4
    assert bridge.texts(".fixed h2") == ["清水寺", alternative, "茶道"]
    assert chain(bridge.follow("Unpin")) == before


def test_pinning_every_slot_makes_it_whole_and_it_reads_as_one_page(bridge):
    whole = chain(bridge.press("Pin").press("Pin"))
    assert "The chain is whole." in bridge.html
    assert bridge.press("Read this chain").texts(".chapter h2") == whole
    assert bridge.press("Go on reading").trail == whole


def test_longer_and_shorter_keep_the_pins(bridge):
    pinned = chain(bridge.press("Pin"))[1]
    assert len(chain(bridge.follow("Longer"))) == 5
    assert chain(bridge.follow("Shorter").follow("Shorter")) == ["清水寺", pinned, "茶道"]


def test_a_length_is_suggested_and_a_small_corpus_gives_what_it_has(tab):
    tab.follow("Bridge from this page").press("Find", goal="菓")
    assert chain(tab)[0] == "清水寺"
    assert chain(tab)[2:][-1] == "菓子"
    tab.open("/read/京/bridge/?start=清水寺&goal=菓子&length=20")
    assert len(chain(tab)) == 8
    assert "too few pages" in tab.html


def test_namesakes_are_told_apart(pages, corpus):
    twin = Document.objects.create(corpus=corpus, external_id="twin", title="清水寺", text="播磨の寺院。")
    typed = [each["data-value"] for each in Tab().open("/read/京/titles/?q=清").page.select("li")]
    assert typed == [f"清水寺 #{pages['temple'].pk}", f"清水寺 #{twin.pk}"]
    tab = Tab().open("/read/京/bridge/").press("Find", start=typed[1], goal="茶道")
    assert tab.texts(".chain .teaser")[0] == "播磨の寺院。"


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [({"goal": "富士山"}, "No page has"), ({"goal": "清水"}, "different"), ({"length": "10000"}, "20")],
)
def test_ends_that_will_not_do_are_explained(pages, typed, complaint):
    tab = (
        Tab()
        .open("/read/京/bridge/")
        .press("Find", status=400, **{"start": "清水寺", "goal": "茶道"} | typed)
    )
    assert complaint in tab.texts(".errorlist")[0]
    assert tab.page.find(id="start")["value"] == "清水寺"


@pytest.mark.parametrize(
    "text",
    ["", "A", "0.0.Z", "A.0.A", "A.Z.0.Z", "A.x.Z", "A.0." + "9" * 30, "A" + ".0" * 10_000 + ".Z"],
    ids=lambda text: text[:9],
)
def test_an_address_that_is_no_chain_is_not_found(pages, text):
    text = text.replace("A", str(pages["temple"].pk)).replace("Z", str(pages["tea"].pk))
    Tab().open(f"/read/京/bridge/chain/?chain={text}", status=404)
