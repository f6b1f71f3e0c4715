"""What the pages tell the log."""

import pytest
from django.db import OperationalError, connection

from stories.models import Step, Story
from storysite.interactions.models import Arm, Experiment, Impression, Reaction
from tests.stories.pages.visitors import Tab, reactions


def counts():
    return [model.objects.count() for model in (Impression, Reaction, Story, Step)]


def test_every_act_is_logged_under_one_story(tab):
    tab.press("Not this: 火山").choose("陶器").press("♡").press("Add to the story", text="粘土").jump("茶道")
    tab.press("Finish").press("Share by link")
    assert reactions(*Reaction.Kind.values) == [
        ("visit", "temple"),
        ("not_this", "volcano"),
        ("click", "pottery"),
        ("like", "pottery"),
        ("own_text", ""),
        ("visit", "tea"),
        ("finish", ""),
        ("share", ""),
    ]
    assert {each.context["story"] for each in Impression.objects.all()} == {str(Story.objects.get().id)}


def test_a_click_names_the_list_and_the_chain_that_it_answered(tab):
    shown = tab.choose("陶器").offers
    tab.choose("茶碗")
    impression = Reaction.objects.get(item="bowl").impression
    assert impression.chain == ["temple", "pottery"]
    assert [each.item for each in impression.shown].index("bowl") == shown.index("茶碗")
    assert tab.page.article["data-arrival"] == str(impression.id)


def test_a_reload_and_a_retry_count_nothing_twice(tab):
    start = tab.url
    tab.choose("陶器")
    once = counts()
    tab.reload().open(start).choose("陶器").reload()
    assert counts() == once


def test_a_prefetch_logs_nothing(pages):
    Tab().open(pages["temple"], headers={"Sec-Purpose": "prefetch"})
    assert counts() == [0, 0, 0, 0]


@pytest.mark.parametrize("last_act", ["Pin", "Read this chain"])
def test_a_bridge_logs_its_pins_and_finishes_once(bridge, last_act):
    bridge.reload().press("Pin").press(last_act)
    if last_act == "Pin":
        bridge.press("Read this chain")
    assert len(reactions("pin")) == (2 if last_act == "Pin" else 1)
    assert reactions("finish") == [("finish", "")]
    assert {each.context["story"] for each in Impression.objects.all()} == {str(Story.objects.get().id)}


def test_a_visitor_who_opts_out_does_everything_unlogged(pages):
    tab = Tab(**{"Sec-GPC": "1"}).open(pages["temple"])
    tab.press("♡").choose("陶器").press("Add to the story", text="粘土").press("Finish").press(
        "Share by link"
    )
    assert len(Tab(**{"Sec-GPC": "1"}).open(tab.url).texts(".chapter")) == 3
    tab.open("/read/京/bridge/?start=清水寺&goal=茶道").press("Pin").press("Read this chain")
    assert counts()[:2] == [0, 0]


def test_a_list_that_has_been_erased_stops_no_reader(tab):
    Impression.objects.all().delete()
    assert tab.choose("陶器").trail == ["清水寺", "陶器"]


def test_an_arm_without_recommendations_goes_on_by_name(tab, corpus):
    experiment = Experiment.objects.create(subject=corpus.subject_id, name="none")
    for name in "ab":
        Arm.objects.create(experiment=experiment, name=name, method="none")
    experiment.launch()
    assert tab.reload().offers == []
    assert not tab.page.select(".guides, #theme")
    assert tab.jump("茶道").trail == ["清水寺", "茶道"]
    assert Reaction.objects.get(item="tea", kind="visit").impression.arm.method == "none"
    assert [each.items for each in Impression.objects.filter(method="none")] == [[], []]


def test_a_crawler_that_follows_every_link_creates_no_story(pages):
    crawler, seen, waiting = Tab(**{"User-Agent": "Googlebot/2.1"}), set(), ["/"]
    while waiting:
        seen.add(address := waiting.pop())
        links = {link["href"] for link in crawler.open(address).page.select("a[href^='/read/']")}
        waiting += links - seen - set(waiting)
    assert seen > {page.get_absolute_url() for page in pages.values()}
    assert counts()[2:] == [0, 0]
    assert set(Impression.objects.values_list("traffic", flat=True)) == {"bot"}
    crawler.open(f"{pages['tea'].get_absolute_url()}finish/", status=405)


@pytest.mark.parametrize("table", ["interactions_impression", "interactions_reaction"])
def test_a_page_is_read_while_the_log_cannot_be_written(pages, transactional_db, table):
    def full_disk(execute, sql, *rest):
        if sql.startswith("INSERT") and table in sql:
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(full_disk):
        assert Tab().open(pages["temple"]).offers
    assert not Impression.objects.filter(kind="direct").exists()
