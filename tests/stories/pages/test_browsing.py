"""Finding a start, and the site's frame."""

from datetime import date

import pytest
from django.template.loader import render_to_string

from corpora.models import Document
from stories.models import Theme
from tests.stories.pages.visitors import Tab


def test_the_front_page_leads_through_a_theme_to_a_page(pages):
    tab = Tab().open("/").follow("Kyoto").follow("科学", ".chips")
    assert tab.texts(".columns h3") == ["温泉", "火山"]
    assert tab.follow("火山").trail == ["火山"]


def test_an_editors_theme_lists_the_pages_closest_to_its_words(pages, corpus):
    Theme.objects.create(corpus=corpus, name="甘味 & 茶", words="小豆 砂糖")
    assert Tab().open(corpus).follow("甘味").texts(".columns h3")[0] == "菓子"


def test_new_pages_go_by_date_and_an_edit_shows_at_once(pages, corpus):
    assert Tab().open(corpus).texts(".columns h3")[0] == "温泉"
    Document.objects.filter(title="陶器").update(date=date(2020, 1, 1))
    assert Tab().open(corpus).texts(".columns h3")[:2] == ["陶器", "温泉"]


def test_the_map_has_a_dot_for_each_page_and_landmarks_to_start_from(pages, corpus):
    tab = Tab().open(corpus)
    assert tab.another().open(tab.page.use["href"]).html.count("M") == len(pages)
    landmark = tab.texts(".landmark")[0]
    assert tab.follow(landmark, ".map").trail == [landmark]


def test_search_puts_titles_first_and_marks_the_words(pages, corpus):
    tab = Tab().open(corpus).press("Search", q="茶碗")
    assert tab.texts(".hits h2")[0] == "茶碗"
    assert set(tab.texts(".hits h2")) == {"茶碗", "陶器", "抹茶"}
    assert set(tab.texts(".hits mark")) == {"茶碗"}


def test_search_escapes_and_pages_its_results(corpus):
    Document.objects.bulk_create(
        Document(corpus=corpus, external_id=str(n), title=f"<i>Tea</i> {n}", text="x") for n in range(13)
    )
    tab = Tab().open("/read/京/search/?q=ＴＥＡ")
    assert tab.texts(".hits h2")[0] == "<i>Tea</i> 0"
    assert len(tab.follow("Next").texts(".hits h2")) == 1


def test_a_search_that_finds_nothing_offers_the_themes(pages):
    tab = Tab().open("/read/京/search/?q=<b>富士")
    assert "No page holds “<b>富士”" in tab.texts(".notice")[0]
    assert "科学" in tab.texts(".chip")


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("search/?q=%00", 400),
        (f"search/?q={'a' * 3000}", 400),
        ("search/?q=%22*&page=-1", 200),
        ("titles/?q=%00%ED%A0%80", 200),
        ("pages/?page=999999999999999999999", 200),
        ("pages/?theme=%00", 404),
        (f"{'9' * 30}/x/", 404),
        ("0/x/", 404),
        ("../%00/", 404),
    ],
    ids=lambda value: str(value)[:14],
)
def test_odd_addresses_get_an_answer(pages, address, status):
    Tab().open(f"/read/京/{address}", status)


def test_a_crawler_finds_every_page_through_robots_and_the_sitemap(pages):
    tab = Tab().open("/robots.txt")
    parts = tab.open(tab.html.split("Sitemap: ")[1].strip()).texts("loc")
    found = {address for part in parts for address in tab.open(part).texts("loc")}
    assert found > {f"http://testserver{page.get_absolute_url()}" for page in pages.values()}


def test_the_language_can_be_switched_in_place(tab):
    address = tab.choose("陶器").url
    tab.press("日本語")
    assert (tab.url, tab.page.html["lang"], tab.texts("#next")) == (address, "ja", ["次はどこへ？"])


def test_error_pages_say_what_to_do(tab):
    assert "There is no page here" in tab.another().open("/nowhere/", status=404).html
    tab.client.cookies.clear()
    assert "cookies" in tab.press("陶器", status=403).html
    assert "Reload the page" in render_to_string("500.html")
