"""Visitors' journeys through the demo in a real browser, under the site's content security policy."""

import csv
import re
from io import StringIO

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from corpora.models import Corpus
from stories.models import Recommender
from storysite import demo
from storysite.interactions.models import Reaction
from tests.browsing import audit, follow, press

SCREENS = {
    "phone": {"width": 390, "color_scheme": "dark"},
    "desktop": {"width": 1280, "color_scheme": "light"},
}


@pytest.fixture
def nihon(live_server, transactional_db, train):
    call_command("import_documents", "nihon", str(demo.FOLDER / "corpora" / "nihon"), stdout=StringIO())
    corpus = Corpus.objects.get(slug="nihon")
    Recommender.objects.create(corpus=corpus, exploration=0)  # Or one list in twenty would be shuffled.
    return train(corpus)


@pytest.fixture
def visit(nihon, live_server, open_page):
    """`visit(title)` is a new visitor at that page, and `visit()` one at the corpus's home page."""

    def visit(title="", **options):
        page = open_page(**options)
        target = nihon.documents.get(title=title) if title else nihon
        page.goto(live_server.url + target.get_absolute_url())
        return page

    return visit


@pytest.fixture(params=SCREENS.values(), ids=SCREENS)
def screen(request):
    return request.param


def choose(page, nth=0):
    page.wait_for_load_state()
    button = page.locator(".offers h3 button").nth(nth)
    title = button.inner_text()
    button.click()
    expect(page.locator("h1")).to_have_text(title)
    page.wait_for_load_state()
    return title


def trail(page):
    return expect(page.locator(".trail ol a"))


def pick(page, label, typed, title):
    field = page.get_by_role("combobox", name=label)
    field.fill(typed)
    page.get_by_role("option", name=title).first.click()
    expect(field).to_have_value(title)


def test_a_story_and_a_bridge_from_kiyomizudera_reach_the_export(visit, screen, nihon, tmp_path):
    page = visit(**screen)
    audit(page)
    page.get_by_role("searchbox").fill("清水")
    page.keyboard.press("Enter")
    expect(page.locator(".hits h2 mark").first).to_have_text("清水")
    audit(page)
    page.get_by_role("link", name="清水寺", exact=True).click()
    chosen = [choose(page) for _step in range(4)]
    trail(page).to_have_text(["清水寺", *chosen])
    page.locator(".colophon").scroll_into_view_if_needed()
    expect(page.locator(".map .stop circle")).to_have_count(5)
    expect(page.locator(".strip tbody tr")).to_have_count(5)
    assert page.title().startswith(chosen[-1])
    expect(page.locator(".trail [aria-current]")).to_be_in_viewport()
    page.locator("summary", has_text="Steer").click()
    audit(page)

    page.get_by_role("link", name="Bridge", exact=True).click()
    pick(page, "Start", "清水", "清水寺")
    pick(page, "Goal", "茶", "茶道")
    page.get_by_label("Pages between").select_option("3")
    press(page, "Find the way")
    unpinned = page.locator(".chain h2")
    expect(unpinned).to_have_count(5)
    page.wait_for_load_state()
    before = unpinned.all_inner_texts()
    alternative = page.locator(".chain .chip").first
    pinned = alternative.inner_text()
    alternative.click()
    expect(page.get_by_role("link", name=f"Unpin {pinned}")).to_be_focused()
    audit(page)
    page.go_back()
    expect(page.locator(".chain h2")).to_have_text(before)

    call_command("export_logs", format="csv", out=tmp_path, stdout=StringIO())
    rows = list(csv.DictReader((tmp_path / "reactions.csv").read_text("utf-8-sig").splitlines()))
    titles = dict(nihon.documents.values_list("external_id", "title"))
    assert [titles[row["item"]] for row in rows if row["kind"] == "click"] == chosen
    assert [titles[row["item"]] for row in rows if row["kind"] == "pin"] == [pinned]
    assert {"seen", "read", "visit"} < {row["kind"] for row in rows}


def test_the_pages_off_the_way_are_accessible_too(visit, screen, live_server, nihon):
    page = visit(**screen)
    for path in ("/", f"{nihon.get_absolute_url()}pages/", "/stories/", "/privacy/"):
        page.goto(live_server.url + path)
        audit(page)
    # Sent as a success, since the console reports any other status as an error.
    page.route("**/nowhere/", lambda route: route.fulfill(response=route.fetch(), status=200))
    page.goto(f"{live_server}/nowhere/")
    audit(page)


def test_back_reload_two_tabs_opinions_and_a_goal(visit, screen):
    page = visit("清水寺", **screen)
    second, third = choose(page), choose(page)
    other = page.context.new_page()
    other.goto(page.url)
    page.go_back()
    trail(page).to_have_text(["清水寺", second])
    branch = choose(page, 1)
    fourth = choose(other)
    page.reload()
    trail(page).to_have_text(["清水寺", second, branch])
    trail(other).to_have_text(["清水寺", second, third, fourth])

    unwanted = page.locator(".offers h3").first.inner_text()
    press(page, f"Not this : {unwanted}")
    expect(page.locator("#next")).to_be_focused()
    assert unwanted not in page.locator(".offers h3").all_inner_texts()
    press(page, "I like this page")
    expect(page.locator("#like")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    trail(page).to_have_text(["清水寺", second])
    assert Reaction.objects.filter(kind__in=["like", "not_this"]).count() == 2

    page.locator("summary", has_text="Steer").click()
    pick(page, "A page to walk towards", "台", "台風")
    press(page, "Steer this way")
    expect(page.locator(".trail .goal")).to_contain_text("台風")
    expect(page.locator("#next")).to_be_in_viewport()


def test_writing_keeping_sharing_and_continuing(visit, screen, open_page):
    page = visit("清水寺", **screen)
    page.get_by_text("Write the next step yourself").click()
    page.get_by_label("Your own words").fill("火山と温泉のことを知りたい")
    press(page, "Add to the story")
    expect(page.locator(".offers h3").first).to_have_text(re.compile("火山|温泉"))
    choose(page)
    press(page, "Finish and keep")
    page.get_by_label("Name your story").fill("寺から山へ")
    press(page, "Share by link")
    link = page.get_by_label("Anyone who has this link").input_value()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the link")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == link
    audit(page)

    friend = open_page(**screen, locale="ja")
    friend.goto(link)
    with friend.expect_download() as download:
        friend.get_by_role("link", name="Markdownで保存").first.click()
    assert download.value.path().read_text().startswith("# 寺から山へ\n")
    press(friend, "自分の物語として続ける")
    choose(friend)
    trail(friend).to_have_count(4)
    follow(friend, "あなたの物語")
    expect(friend.get_by_text("読みかけの物語")).to_be_visible()
    audit(friend)


def test_two_of_the_demos_personas_lead_two_ways(visit, train):
    for slug in ("chiyono", "nagisa"):
        source = demo.FOLDER / "personas" / f"{slug}.jsonl"
        call_command("import_utterances", slug, str(source), cast="demo", stdout=StringIO())
    call_command("train", stdout=StringIO())
    ways, comments = [], []
    for number, screen in enumerate(SCREENS.values()):
        page = visit("抹茶", **screen)
        page.get_by_text("Read with a guide").click()
        audit(page)
        page.locator(".guides button").nth(number).click()
        expect(page.locator(".removable")).to_contain_text("Guide")
        comments += page.locator(".comment p").all_inner_texts()
        audit(page)
        ways.append([choose(page) for _step in range(3)])
    assert ways[0] != ways[1]
    assert comments


def test_reading_and_bridging_by_keyboard_without_javascript(visit, screen):
    def enter(selector):
        target = page.locator(selector).first
        for _press in range(80):
            page.keyboard.press("Tab")
            if page.locator(":focus").and_(target).count():
                with page.expect_navigation():
                    return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {selector}")

    page = visit("清水寺", **screen, java_script_enabled=False)
    enter(".offers h3 button")
    enter(".offers .link")
    trail(page).to_have_count(2)
    expect(page.get_by_text("Set aside")).to_be_visible()
    enter(".ways a.button")
    page.locator("#goal").focus()
    page.keyboard.type("火山\n")
    page.wait_for_url("**/chain/**")
    enter(".chain .chip")
    expect(page.get_by_role("link", name="Unpin")).to_be_visible()
    enter(".beside button")
    expect(page.locator(".chapter h2").last).to_have_text("火山")


def test_the_enter_that_confirms_a_conversion_neither_picks_nor_sends(visit):
    page = visit()
    field = page.get_by_role("combobox", name="Start")
    page.get_by_role("combobox", name="Goal").fill("火山")
    field.fill("清水")
    expect(page.locator("#start-options li")).to_have_count(2)
    field.press("ArrowDown")
    page.evaluate("addEventListener('submit', (event) => { event.preventDefault(); window.sent = true })")
    keys = page.context.new_cdp_session(page)
    # Safari's: a real Enter that comes after the composition has ended, with code 229.
    keys.send(
        "Input.dispatchKeyEvent",
        {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229},
    )
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert (field.input_value(), page.evaluate("window.sent")) == ("清水", None)
    field.press("Enter")
    assert (field.input_value(), page.evaluate("window.sent")) == ("清水寺", None)
    field.press("Enter")
    assert page.evaluate("window.sent")
