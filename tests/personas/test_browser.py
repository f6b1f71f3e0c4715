import pytest
from playwright.sync_api import expect

from personas.models import Cast, Remark
from storysite.interactions.models import Reaction
from tests import roles
from tests.browsing import audit, follow, press

pytestmark = pytest.mark.django_db(transaction=True)

SCREENS = [{"width": 390, "color_scheme": "dark"}, {"width": 1280}]


@pytest.mark.parametrize("screen", SCREENS)
def test_a_visitor_talks_then_asks_everyone_and_reads_the_grid(cast, live_server, open_page, screen):
    page = open_page(**screen)
    page.goto(f"{live_server}/personas/")
    audit(page)
    follow(page, "haru")
    field = page.get_by_label("Your message")
    field.fill("ねこは好き？")
    field.press("Enter")
    expect(page.locator(".answer.view")).to_have_count(1)
    expect(field).to_have_value("")
    press(page, "Good reply")
    expect(page.get_by_role("button", name="Good reply", pressed=True)).to_be_visible()
    assert Reaction.objects.filter(kind="like").count() == 1
    field.fill("なぜ？")
    field.press("Enter")
    expect(page.get_by_text("足音を立てないから")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".said")).to_contain_text(["ねこは好き？", "なぜ？"])
    audit(page)

    follow(page, "Ask them all at once")
    page.get_by_label("Your message").fill("囲碁は？")
    press(page, "Send")
    expect(page.locator(".answer")).to_contain_text(["Inferred, not a quotation", "楽しゅう", "嫌いだぜ"])
    audit(page)
    follow(page, "Who thinks what")
    audit(page)
    page.locator("td a.inferred").first.click()
    expect(page.locator(".card:target")).to_contain_text("Not a quotation")
    audit(page)
    follow(page, "Source")
    expect(page.locator("mark")).to_be_visible()
    audit(page)


def test_talking_needs_no_script(cast, live_server, open_page):
    page = open_page(390, java_script_enabled=False)
    page.goto(f"{live_server}/personas/haru/")
    press(page, "猫")
    press(page, "他には？")
    expect(page.locator(".answer.view")).to_have_count(2)


def test_an_editor_reviews_by_keyboard(load, train, live_server, open_page, client):
    load("haru", [{"text": "私は猫が大好きだ。私は雨が嫌いだ。私は海が好きだ。私は冬が嫌いだ。"}])
    cast = train(Cast.objects.get())
    client.force_login(roles.editor_of(cast))
    page = open_page()
    page.context.add_cookies(
        [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}]
    )
    page.goto(f"{live_server}/admin/personas/cast/{cast.pk}/review/")
    audit(page, context=".review")
    for key in "axeud":
        with page.expect_navigation():
            page.keyboard.press(key)
    decided = Remark.objects.exclude(decided_at=None).order_by("decided_at")
    assert [(one.status, one.utterance.excluded) for one in decided] == [
        ("approved", False),
        ("rejected", False),
        ("rejected", True),
    ]
