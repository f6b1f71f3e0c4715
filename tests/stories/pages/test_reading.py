"""Following a story page by page."""

from urllib.parse import unquote

import pytest

from corpora.models import Corpus, Document
from stories import walking
from stories.models import Step, Story, Theme
from tests.stories.pages.visitors import Tab


def test_a_page_has_a_readable_address_that_outlives_its_title(tab, pages):
    temple = pages["temple"]
    assert unquote(tab.url) == f"/read/京/{temple.pk}/清水寺/"
    temple.title = "音羽山 / Otowa?"
    temple.save()
    assert unquote(tab.reload().url) == f"/read/京/{temple.pk}/音羽山-otowa/"


def test_a_page_shows_its_source_and_credit_as_text(tab, pages):
    Document.objects.update(url="https://example.org/%E5%AF%BA", credit="<b>Ann</b>", title="<i>Temple</i>")
    assert tab.reload().texts(".credit p") == ["<b>Ann</b>", "Source: example.org/寺"]
    assert tab.texts("h1[lang=en]") == ["<i>Temple</i>"]
    assert tab.page.select_one(".prose")["lang"] == "ja"
    Document.objects.update(url="javascript:alert(1)")
    assert not tab.reload().page.select(".credit a")


def test_choosing_extends_the_trail_and_no_page_is_offered_twice(tab):
    tab.choose("陶器").choose("茶碗")
    assert tab.trail == ["清水寺", "陶器", "茶碗"]
    assert len(tab.offers) == 5
    assert not set(tab.offers) & set(tab.trail)


def test_each_offer_says_why(tab):
    card = next(card for card in tab.page.select(".offers li") if card.h3.text == "陶器")
    assert card.select_one(".kicker").text
    assert "陶器" in card.select_one(".terms").text


def test_stepping_back_branches_and_loses_nothing(tab):
    first_way = tab.choose("陶器").choose("茶碗").url
    assert tab.follow("陶器", ".trail").choose("火山").trail == ["清水寺", "陶器", "火山"]
    assert tab.follow("陶器", ".trail").texts(".next a.chip") == ["茶碗", "火山"]
    assert tab.open(first_way).trail == ["清水寺", "陶器", "茶碗"]
    assert Story.objects.count() == 1


def test_two_tabs_go_their_own_ways(tab):
    other = tab.choose("陶器").another()
    tab.press("Steer this way", theme="科学").choose("火山")
    other.choose("茶碗")
    assert (tab.reload().trail[-1], tab.texts(".removable")) == ("火山", ["Theme 科学"])
    assert (other.reload().trail[-1], other.texts(".removable")) == ("茶碗", [])


def test_the_visitors_own_text_is_a_step_that_leads_on(tab):
    assert tab.offers[0] != "火山"
    tab.press("Add to the story", text="<b>溶岩</b>と噴煙と火山を見たい")
    assert tab.texts(".own-text") == ["<b>溶岩</b>と噴煙と火山を見たい"]
    assert tab.offers[0] == "火山"
    assert len(tab.choose("火山").trail) == 3


def test_not_this_removes_a_page_until_it_is_taken_back(tab):
    assert "陶器" not in tab.press("Not this: 陶器").offers
    assert "陶器" not in tab.choose("茶碗").offers
    assert "陶器" in tab.press("陶器", ".next .chips").offers


def test_a_like_draws_later_lists_towards_the_page(pages):
    def place_of_springs(likes):
        tab = Tab().open(pages["volcano"])
        if likes:
            assert tab.press("♡").page.find(id="like")["aria-pressed"] == "true"
        return tab.jump("茶碗").jump("抹茶").jump("茶道").offers.index("温泉")

    assert place_of_springs(likes=True) < place_of_springs(likes=False)


@pytest.mark.parametrize("steering", [{"theme": "食"}, {"theme": "甘味"}, {"words": "小豆と砂糖"}])
def test_steering_lifts_what_fits_until_it_is_taken_off(tab, corpus, steering):
    Theme.objects.create(corpus=corpus, name="甘味", words="小豆 砂糖")
    before = tab.offers
    assert tab.press("Steer this way", **steering).offers.index("菓子") < before.index("菓子")
    assert tab.press("", ".next form.chips").offers == before


def test_walking_to_a_goal_arrives_and_then_lets_go(tab):
    tab.press("Steer this way", goal="菓子")
    assert tab.texts(".trail .goal") == ["Goal 菓子"]
    while tab.trail[-1] != "菓子":
        tab.choose(tab.offers[0])
    assert len(tab.trail) <= 6
    assert "You have reached your goal." in tab.html
    assert "goal" not in Step.objects.get(pk=tab.choose(tab.offers[0]).url.split("/")[-2]).steering


def test_two_guides_lead_two_ways_and_speak_only_of_their_interests(tab):
    other = tab.another()
    tab.press("地", ".guides")
    other.press("料", ".guides")
    assert tab.offers.index("温泉") < tab.offers.index("菓子")
    assert other.offers.index("菓子") < other.offers.index("温泉")
    assert (tab.texts(".comment p"), other.texts(".comment p")) == (["湧水が好きです。"], [])
    assert other.choose("菓子").texts(".comment a") == ["料理人"]


def test_the_pictures_draw_the_path_and_say_the_same_in_words(tab):
    offers = tab.choose("陶器").press("Add to the story", text="溶岩").jump("菓子").offers
    tab.follow("See your story")
    assert tab.texts(".key:not(.around) > span:has(b)") == ["1 清水寺", "2 陶器", "4 菓子"]
    assert tab.texts(".around [lang]") == offers
    assert len(tab.page.select_one(".path")["points"].split()) == 3
    assert "溶岩" in tab.texts(".rose")[2]
    assert "溶岩" in tab.texts(".fell")[3]


def test_a_steps_address_shows_anyone_else_the_page_alone(tab):
    own_text = tab.press("Add to the story", text="ひみつ").url
    stranger = Tab().open(tab.jump("茶道").url)
    assert stranger.trail == ["茶道"]
    stranger.open(own_text, status=404)
    stranger.open(f"{own_text}pictures/", status=404)


def test_a_corpus_without_a_model_can_be_read(untrained):
    tab = Tab().open(untrained["temple"])
    assert "still studying" in tab.html
    assert tab.choose("温泉").trail == ["清水寺", "温泉"]
    assert tab.press("Finish").texts(".chapter h2") == ["清水寺", "温泉"]
    assert "not ready" in tab.open("/read/京/bridge/?start=茶道&goal=温泉").html


def test_a_corpus_of_one_empty_page_or_none_still_helps(corpus, train):
    train(corpus)
    assert "nothing to read" in Tab().open(corpus).html
    only = Document.objects.create(corpus=corpus, external_id="only")
    train(Corpus.objects.get())
    tab = Tab().open(corpus).follow("only", ".columns")
    assert tab.texts("h1") == [str(only)]
    assert "no other page" in tab.html
    assert tab.follow("See your story").texts(".key [lang]") == [str(only)]


def test_a_page_newer_than_the_model_leads_on_by_its_words(tab, corpus):
    new = Document.objects.create(corpus=corpus, external_id="new", title="噴火", text="溶岩と噴煙と火山。")
    assert tab.open(new).offers[0] == "火山"
    tab.follow("See your story")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("あ" * 250_000, "at most 2000"), ("a\0b", "Null"), (" ", "required")],
    ids=["long", "nul", "blank"],
)
def test_a_text_that_will_not_do_is_handed_back(tab, text, complaint):
    tab.press("Add to the story", text=text, status=400)
    assert complaint in tab.texts(".errorlist")[0]
    assert text in tab.html
    assert tab.press("Try again", text="短い\r\n" * 600).trail[0] == "清水寺"


def test_a_text_of_megabytes_is_refused_unread(tab):
    assert "too large" in tab.press("Add to the story", text="a" * 5_000_000, status=400).html


def test_an_unknown_title_is_named_and_the_rest_of_the_form_kept(tab):
    tab.press("Steer this way", words="砂糖", goal="富士山", status=400)
    assert tab.texts(".errorlist") == ["No page has “富士山” in its title."]
    assert tab.press("Try again", goal="火山").texts(".removable") == ["Words 砂糖", "Goal 火山"]


@pytest.mark.parametrize("limit", ["MAX_LENGTH", "MAX_STEPS"])
def test_a_story_past_its_limit_is_refused_and_can_still_be_kept(tab, monkeypatch, limit):
    monkeypatch.setattr(walking, limit, 3)
    last = tab.choose("陶器").choose("茶碗").url
    assert tab.press("Add to the story", text="もう一歩", status=400).texts("blockquote") == ["もう一歩"]
    assert len(tab.open(last).press("Finish").texts(".chapter")) == 3
