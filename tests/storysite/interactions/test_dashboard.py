import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from storysite.interactions import tasks
from storysite.interactions.analysis import reports
from storysite.interactions.charts import Scale
from storysite.interactions.models import Experiment, Impression, Report
from storysite.interactions.recording import record_reaction
from storysite.jobs.models import ModelVersion

EXPORT = "/admin/interactions/impression/export/"


def address(report):
    return f"/admin/interactions/report/{report.pk}/change/"


@pytest.fixture
def client(client, researcher):
    client.force_login(researcher)
    return client


def figures(experiment=None):
    tasks.refresh_reports()
    return Report.objects.get(experiment=experiment, simulated=False).figures


def values(figures):
    return {key: rows[0]["estimate"]["value"] for key, rows in figures["measures"].items()}


def test_each_measure_on_a_log_worked_out_by_hand(show, new_visitor, draft):
    record_reaction(show("a", kind="direct"), "a", "visit")
    first = show("b", "c", chain=["a"], context={"story": "one"})
    for key in ("once", "twice"):
        record_reaction(first, "b", "click", key)
    record_reaction(first, "b", "read", "early", 10)
    record_reaction(first, "b", "read", "late", 30)
    record_reaction(second := show("c", chain=["a", "b"], context={"story": "one"}), "c", "click")
    record_reaction(second, "c", "read", value=80_000)
    show("b", chain=["a"], context={"story": "two"})
    other = new_visitor()
    show("b", chain=["a"], to=other)
    show("m", "n", kind="bridge", chain=["a", None, None, "z"], to=other)
    record_reaction(show("n", kind="bridge", chain=["a", "m", None, "z"], to=other), "", "finish")
    show("m", kind="bridge", chain=["b", None, "z"], to=other)

    assert values(figures()) == {
        "click_through": 2 / 4,
        "story_length": (3 + 1 + 1) / 3,
        "pages_opened": 3 / 2,
        "bridge_completion": 1 / 2,
        "reading_time": (30 + 1800) / 2,
        "total_reading_time": (30 + 1800) / 2,
    }


def test_a_cast_is_measured_on_its_conversations(show, db):
    for conversation in "aaab":
        reply = show("u", kind="reply", subject="cast:town", context={"story": conversation})
    record_reaction(reply, "u", "like")
    Report.objects.create(subject="cast:town")

    assert values(figures()) == {"liked_replies": 1 / 4, "conversation_length": 2}


def test_only_known_human_visitors_count(show, new_visitor, experiment):
    arm = experiment.arms.first()
    for traffic in ("human", "bot", "staff", "simulated"):
        show("a", to=new_visitor(traffic=traffic), arm=arm)
    show("a", to=new_visitor())
    show("a", to=new_visitor(returning=False, keeps_cookies=False))

    assert [figures()[name] for name in ("visitors", "flagged", "unknown")] == [2, 2, 1]
    assert figures(experiment)["visitors"] == 1


@pytest.mark.parametrize(("split", "warned"), [((60, 20), False), ((40, 40), True)])
def test_the_page_charts_the_arms_and_warns_of_an_uneven_split(
    client, show, new_visitor, experiment, split, warned
):
    experiment.arms.filter(name="nothing").update(name="<b>rival")
    for arm, visitors, clicking in zip(experiment.arms.all(), split, (0.1, 0.9), strict=True):
        for number in range(visitors):
            impression = show("a", to=new_visitor(), arm=arm, chain=["z"])
            if number < clicking * visitors:
                record_reaction(impression, "a", "click")
    tasks.refresh_reports()

    page = client.get(address(experiment.reports.get())).text

    assert ("The split is uneven" in page) == warned
    for expected in ("<circle", "<strong>10.0%</strong>", "+80.0 ±", "★", "&lt;b&gt;rival", "Computed "):
        assert expected in page
    assert "The log cannot support an estimate" in page
    assert " style=" not in page


def test_the_page_reads_no_log_and_shows_each_versions_evaluation(client, experiment):
    report = {"evaluation": {"paper": {"recall@10": 0.2651}}}
    ModelVersion.objects.create(subject_id=experiment.subject, revision=1, report=report)
    assert "Not computed yet" in client.get(address(experiment.reports.get())).text
    tasks.refresh_reports()

    with CaptureQueriesContext(connection) as queries:
        page = client.get(address(experiment.reports.get())).text

    assert 'evaluation · paper · recall@10</th><td class="number">0.265' in page
    assert not any("interactions_impression" in query["sql"] for query in queries)


def test_figures_rest_until_they_are_due_or_asked_for(client, show, draft):
    assert figures()["visitors"] == 0
    show("a")
    assert figures()["visitors"] == 0

    client.post(address(Report.objects.get()))

    assert figures()["visitors"] == 1


def test_a_finished_experiments_figures_outlive_its_log(show, experiment):
    show("a", arm=experiment.arms.first())
    Experiment.objects.update(stopped_at=timezone.now() - timedelta(days=2))
    assert figures(experiment)["visitors"] == 1

    Impression.objects.all().delete()
    reports.hurry(Report.objects.all())

    assert figures(experiment)["visitors"] == 1


@pytest.mark.parametrize(
    ("value", "margin", "is_share", "ticks", "interval"),
    [
        (0.97, 0.1, True, "0% 20% 40% 60% 80% 100%", "87.0% – 100.0%"),
        (0.01, 0.02, True, "0% 1% 2% 3%", "0.0% – 3.0%"),
        (1234, 100, False, "0 500 1000 1500", "1,134 – 1,334"),
        (0, None, False, "0 0.2 0.4 0.6 0.8 1", ""),
    ],
)
def test_an_axis_has_round_steps_and_holds_its_intervals(value, margin, is_share, ticks, interval):
    estimate = {"value": value, "margin": margin, "visitors": 50}
    scale = Scale.fitting([estimate, None], is_share=is_share)

    assert " ".join(label for _at, label in scale.ticks) == ticks
    assert scale.mark(estimate).interval == interval
    assert float(scale.mark(estimate).high.rstrip("%")) <= 100


def test_a_researcher_downloads_from_admin(client, show):
    show("清水寺")

    archive = ZipFile(io.BytesIO(client.post(EXPORT, {"format": "jsonl", "corpus": "kyoto"}).getvalue()))

    assert "清水寺" in archive.read("impressions.jsonl").decode()
    assert "errorlist" in client.post(EXPORT, {"since": "soon"}).text


def test_admin_gives_away_neither_ids_nor_words(client, show, visitor):
    impression = show("a", text="my secret", context={"story": "the-real-id"})

    page = client.get(f"/admin/interactions/impression/{impression}/change/").text

    assert "1. a (p = 0.25)" in page
    assert not any(private in page for private in ("my secret", "the-real-id", str(visitor.id)))
    assert client.get("/admin/interactions/impression/?traffic__exact=human").status_code == 200
    assert client.get("/admin/interactions/impression/?text__startswith=my").status_code == 400


def test_pages_open_for_researchers_but_not_editors_or_outsiders(client, editor, experiment):
    pages = [f"/admin/interactions/{model}/" for model in ("experiment", "report", "impression")]
    pages += [EXPORT, address(experiment.reports.get()), f"{pages[0]}{experiment.pk}/change/"]

    assert {client.get(page).status_code for page in pages} == {200}
    client.force_login(editor)
    assert {ask(page).status_code for page in pages for ask in (client.get, client.post)} == {403}
    client.logout()
    assert all(client.get(page)["Location"].startswith("/admin/login/") for page in pages)
