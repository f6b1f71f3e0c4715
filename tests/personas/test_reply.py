import pytest

from personas import reviewing
from personas.models import Cast, Persona, PinnedStance, Remark, Turn, Utterance
from storysite.interactions.models import Arm, Experiment, Impression, Reaction

pytestmark = pytest.mark.usefixtures("cast")


def pin(topic, opinion_type):
    PinnedStance.objects.create(
        persona=Persona.objects.get(slug="haru"), topic=topic, opinion_type=opinion_type
    )


def everything_on(say, question):
    return [say(question) for _ in range(6)]


def test_the_four_kinds_of_reply(talk):
    view, inferred, mention, unknown = (talk()(f"{name}はどう？") for name in ("雨", "囲碁", "天気", "火星"))
    assert [view[name] for name in ("kind", "text", "topic", "opinion_type")] == [
        "view",
        "雨は気が滅入る。",
        "雨",
        "感情-",
    ]
    assert (inferred["kind"], inferred["opinion_type"], inferred["source"]) == ("inferred", "感情+", None)
    assert "囲碁" in inferred["text"]
    assert "Inferred, not a quotation" in inferred["text"]
    assert (mention["kind"], mention["text"], mention["opinion_type"]) == (
        "mention",
        "天気は西から変わる。",
        None,
    )
    assert (unknown["kind"], unknown["opinion_type"]) == ("unknown", None)
    assert unknown["suggestions"][0] in unknown["text"]
    assert {talk()(topic)["kind"] for topic in unknown["suggestions"]} == {"view"}


def test_views_go_by_type_then_polarity_and_never_repeat_or_change_sides(talk):
    replies = everything_on(talk(), "猫は好き？")
    assert [reply["opinion_type"] for reply in replies[:3]] == ["感情+", "感情+", "批評+"]
    assert [reply["kind"] for reply in replies[3:]] == ["mention", "unknown", "unknown"]
    assert len({reply["text"] for reply in replies}) == 6
    assert "猫はうるさくて困る。" not in str(replies)


def test_a_view_links_to_its_source(talk, client):
    sources = {reply["text"]: reply["source"] for reply in everything_on(talk(), "猫")}
    assert sources["猫は見ているだけで幸せになる。"]["url"] == "https://example.org/neko"
    assert "猫が大好きだ。" in client.get(sources["猫が大好きだ。"]["url"]).text


def test_a_link_to_the_sentence_before_is_left_out_unless_approved(talk, load, train, cast, client):
    load("haru", [{"text": "しかし、私は桃が大好きだ。"}, {"text": "私は桃が大好きだ。"}])
    load("aki", [{"text": "しかし、私は桃が嫌いだ。"}])
    train(cast)
    assert [reply["kind"] for reply in everything_on(talk(), "桃は？")[:2]] == ["view", "unknown"]
    reply = talk("aki")("桃は？")
    assert reply["text"] == "私は桃が嫌いだ。"
    assert "しかし、私は桃が嫌いだ。" in client.get(reply["source"]["url"]).text
    reviewing.approve(Remark.objects.get(key="桃", utterance__persona__slug="aki"), "感情-")
    assert talk("aki")("桃は？")["text"] == "しかし、私は桃が嫌いだ。"


def test_it_follows_a_topic_across_turns(talk):
    say = talk()
    say("ネコってどう思う？")
    assert say("なぜ？")["text"] == "猫は足音を立てないから、上品だ。"
    say("ありがとう")
    assert say("他には？")["topic"] == "猫"
    say("火星は？")
    assert say("他には？")["kind"] == "unknown"


def test_a_pin_beats_both_models_at_once(talk):
    pin("ねこ", "批評-")
    pin("火星", "要望")
    for method in ("default", "paper"):
        assert talk(method=method)("猫は？")["text"] == "猫はうるさくて困る。"
    reply = talk()("火星は？")
    assert (reply["kind"], reply["opinion_type"]) == ("inferred", "要望")


def test_a_conversation_keeps_its_side_when_the_stance_changes(talk):
    say = talk()
    say("猫は？")
    pin("猫", "批評-")
    assert {reply["opinion_type"] for reply in everything_on(say, "猫は？")} == {None}


def test_a_sentence_with_two_views_commits_to_both(talk, load, train, cast):
    load("haru", [{"text": "象も雨も好きだ。", "topics": ["象", "雨"], "opinion_type": "感情+"}])
    train(cast)
    pin("雨", "感情-")
    say = talk()
    assert say("象は？")["kind"] == "view"
    assert say("雨は？")["kind"] == "unknown"


def test_a_decision_holds_before_the_next_training(talk):
    reviewing.approve(Remark.objects.get(key="天気"), "批評+")
    reviewing.reject(Remark.objects.get(key="雨"))
    assert talk()("天気は？")["kind"] == "view"
    assert talk()("雨は？")["kind"] == "unknown"


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda rows: rows.update(excluded=True),
        lambda rows: rows.delete(),
        lambda rows: Cast.objects.update(excluded_words="ほか\n滅入ル"),
    ],
)
def test_withdrawn_words_vanish_from_the_next_request(talk, client, withdraw):
    rows = Utterance.objects.filter(text="雨は気が滅入る。")
    source = rows.get().get_absolute_url()
    page = client.post("/personas/haru/", {"text": "雨は？"}).url
    pages = [page, source, "/casts/seasons/stances/", "/casts/seasons/topic/?q=雨"]
    assert all("気が滅入る" in client.get(address).text for address in pages)
    withdraw(rows)
    assert not any("気が滅入る" in client.get(address).text for address in pages)
    reply = talk()("雨は？")
    assert reply["kind"] == "unknown"
    assert "雨" not in reply["suggestions"]


def test_a_hidden_persona_is_unknown_and_grounds_no_inference(api, talk, client):
    Persona.objects.exclude(slug="haru").update(is_public=False)
    hidden, missing = (
        api.post(f"/api/v1/personas/{slug}/reply/", {"text": "猫"}) for slug in ("aki", "nobody")
    )
    assert (hidden.status_code, hidden.content) == (404, missing.content)
    assert talk()("囲碁は？")["kind"] == "unknown"
    assert "aki" not in client.get("/casts/seasons/stances/").text + api.get("/api/v1/personas/").text
    Cast.objects.update(is_public=False)
    source = Utterance.objects.earliest("pk").get_absolute_url()
    for address in ("/personas/haru/", "/casts/seasons/", "/casts/seasons/stances/", source):
        assert client.get(address).status_code == 404


def test_the_whole_cast_answers_in_one_list(api):
    response = api.post("/api/v1/casts/seasons/reply/", {"text": "野球は？"}).json()
    assert [reply["opinion_type"] for reply in response["replies"]] == ["感情+", "感情+", "感情-"]
    assert [shown.item for shown in Impression.objects.get().shown] == [
        one["item"] for one in response["replies"]
    ]


def test_a_reply_is_logged_once_and_takes_reactions(api, talk):
    visitor = talk()("こんにちは")["visitor"]
    first, retried = (talk(key="once", visitor=visitor)("内緒だけど猫は？") for _ in range(2))
    assert first == retried
    logged = Impression.objects.get(text="内緒だけど猫は？")
    assert (logged.kind, logged.subject, logged.context["story"]) == (
        "reply",
        "cast:seasons",
        first["conversation"],
    )
    assert "内緒" not in str([*Turn.objects.values(), logged.items, logged.context])
    api.post("/api/v1/reactions/", {"impression": first["impression"], "item": first["item"], "kind": "like"})
    assert Reaction.objects.get().impression == logged


def test_a_visitor_who_opted_out_still_converses(api, talk):
    api.credentials(HTTP_SEC_GPC="1")
    say = talk()
    assert (say("猫は？")["impression"], say("他には？")["topic"]) == (None, "猫")
    assert not Impression.objects.exists()


def test_an_experiment_chooses_the_method_unless_the_caller_does(talk, cast):
    experiment = Experiment.objects.create(subject=cast.subject_id, started_at="2020-01-01T00:00Z")
    arm = Arm.objects.create(experiment=experiment, method="paper")
    visitor = talk()("やあ")["visitor"]
    joined, named = talk(visitor=visitor)("猫"), talk(visitor=visitor, method="default")("猫")
    assert (joined["method"], Impression.objects.get(pk=joined["impression"]).arm) == ("paper", arm)
    assert (named["method"], Impression.objects.get(pk=named["impression"]).arm) == ("default", None)


def test_bad_messages_get_a_400(api):
    bodies = [{}, {"text": " "}, {"text": "あ" * 1001}, {"text": "猫\0"}, {"text": "猫", "conversation": "x"}]
    assert {api.post("/api/v1/personas/haru/reply/", body).status_code for body in bodies} == {400}


def test_synonyms_count_as_one_topic_when_taking_sides(talk, load, train, cast):
    views = {"旅": "感情+", "旅行": "感情-"}
    load("haru", [{"text": f"{name}の件。", "topics": [name], "opinion_type": views[name]} for name in views])
    train(cast)
    say = talk()
    assert [say(text)["opinion_type"] for text in ("旅は？", "旅は？", "旅行は？")] == ["感情+", None, None]


def test_part_of_an_unknown_compound_is_offered_and_not_answered(talk):
    reply = talk()("温泉まんじゅうは？")
    assert (reply["kind"], reply["suggestions"][0]) == ("unknown", "温泉")


def test_undoing_a_corrected_topic_does_not_leave_the_guess_under_it(talk, load, train, cast):
    load("haru", [{"text": "私は桃が大好きだ。"}])
    train(cast)
    remark = Remark.objects.get(key="桃")
    remark.topic = "火星"
    reviewing.approve(remark, "感情+")
    reviewing.reopen(remark)
    train(cast)
    assert [talk()(topic)["kind"] for topic in ("火星は？", "桃は？")] == ["unknown", "view"]


def test_undoing_a_decision_keeps_an_imported_topic(load, train, cast):
    load("haru", [{"text": "あの赤い星が大好きだ。", "topics": ["火星"]}])
    train(cast)
    remark = Remark.objects.get(key="火星")
    reviewing.reject(remark)
    reviewing.reopen(remark)
    train(cast)
    assert list(remark.utterance.remarks.values_list("key", "status")) == [("火星", "named")]


def test_only_a_trusted_view_of_a_broader_word_answers_for_a_narrower_one(talk, load, train, cast):
    load("haru", [{"text": "私は魚が大好きだ。"}])
    train(cast)
    assert [talk()(topic)["kind"] == "view" for topic in ("魚は？", "刺身は？", "ビールは？")] == [
        True,
        False,
        True,
    ]
