import pytest
from playwright.sync_api import expect

from stories.models import Rule
from tests import roles
from tests.browsing import follow, press


@pytest.fixture
def tab(open_page, live_server, corpus, train):
    """Signed in. A script or a style that the content security policy blocks fails the test."""
    user = roles.editor_of(train(corpus))
    user.set_password("secret")
    user.save()
    tab = open_page(timezone_id="Asia/Tokyo")
    tab.goto(f"{live_server}/admin/")
    tab.get_by_label("Username").fill(user.username)
    tab.get_by_label("Password").fill("secret")
    press(tab, "Log in")
    return tab


def test_an_editor_corrects_a_list_without_losing_their_text_and_then_retrains(tab, pages, run_jobs):
    tab.locator(".cards").get_by_role("link", name="Documents").click()
    follow(tab, "味噌")
    tab.get_by_label("Text").fill("まだ保存していない文章。")
    tab.get_by_role("row", name="醤油").get_by_role("button", name="Block").click()
    expect(tab.get_by_role("row", name="醤油")).to_contain_text("Blocked")
    tab.locator("aside .select2").click()
    tab.locator(".select2-container--open").get_by_role("searchbox").fill("緑")
    tab.get_by_role("option", name="緑茶").click()
    tab.locator("aside > form").get_by_role("button", name="Pin").click()
    expect(tab.locator("#offers tr").first).to_contain_text("緑茶")
    tab.get_by_role("button", name="Save and continue editing").click()
    expect(tab.locator(".messagelist")).to_contain_text("changed successfully")
    pages["miso"].refresh_from_db()
    assert pages["miso"].text == "まだ保存していない文章。"
    assert list(Rule.objects.values_list("target__title", "kind")) == [("醤油", "block"), ("緑茶", "pin")]

    follow(tab, "Health")
    press(tab, "Retrain now")
    expect(tab.locator(".messagelist")).to_contain_text("Retraining")
    run_jobs()
    expect(tab.locator("#training")).to_contain_text("Model is current", timeout=15_000)
