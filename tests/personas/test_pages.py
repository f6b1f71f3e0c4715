from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from personas.models import Conversation, Turn, Utterance
from storysite.interactions.models import Impression, Reaction

HTMX = {"HX-Request": "true"}


def test_a_conversation_works_without_scripts_and_is_private(cast, client):
    assert "A program chooses" in client.get("/personas/haru/").text
    assert "プログラム" in client.get("/personas/haru/", headers={"Accept-Language": "ja"}).text
    assert not Conversation.objects.exists()
    address = client.post("/personas/haru/", {"text": "<b>雨</b>は？", "key": "1"}).url
    assert client.post("/personas/haru/", {"text": "<b>雨</b>は？", "key": "1"}).url == address
    page = client.get(address).text
    assert "&lt;b&gt;雨&lt;/b&gt;は？" in page
    assert "雨は気が滅入る。" in page
    assert Impression.objects.count() == 1
    assert Client().get(address).status_code == 404
    assert "蕎麦は喉ごし" in client.post(address, {"text": "そばは？", "key": "1"}, follow=True).text


def test_only_its_visitor_reacts_to_a_reply(cast, client):
    client.post("/personas/haru/", {"text": "雨"})
    turn = Turn.objects.get()
    address = f"/replies/{turn.conversation_id}/{turn.pk}/"
    assert Client().post(address, {"kind": "like"}).status_code == 404
    for _ in range(2):
        assert 'value="like" aria-pressed="true"' in client.post(address, {"kind": "like"}, follow=True).text
    assert Reaction.objects.get().kind == "like"


def test_words_that_are_not_stored_are_shown_once(cast):
    client = Client(headers={"Sec-GPC": "1"})
    response = client.post("/personas/haru/", {"text": "内緒だけど雨は？"}, headers=HTMX)
    assert "内緒" in response.text
    again = client.get(response["HX-Replace-Url"]).text
    assert "内緒" not in again
    assert "雨は気が滅入る。" in again


def test_the_grid_marks_inferred_cells(cast, client):
    page = client.get("/casts/seasons/stances/").text
    row = next(row for row in page.split("<tr>") if ">囲碁<" in row)
    assert [cell.split('"')[0] for cell in row.split('class="stance ')[1:]] == [
        "for inferred",
        "for own",
        "against own",
    ]


def test_query_counts_do_not_grow(cast, client, load, train):
    def counts():
        address = client.post("/casts/seasons/", {"text": "野球"}).url.partition("#")[0]
        own = client.post("/personas/haru/", {"text": "猫"}).url.partition("#")[0]
        pages = ["/personas/", own, address, "/casts/seasons/stances/", "/casts/seasons/topic/?q=猫"]
        found = []
        for page in [*pages, Utterance.objects.earliest("pk").get_absolute_url()]:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200
            found.append(len(queries))
        with CaptureQueriesContext(connection) as queries:
            client.post(address, {"text": "映画"}, headers=HTMX)
        return [*found, len(queries)]

    before = counts()
    load(
        "natsu",
        [
            {"text": f"{name}が好き。", "topics": [name], "opinion_type": "感情+"}
            for name in ("野球", "映画", "海")
        ],
        cast="seasons",
    )
    train(cast)
    assert counts() == before
