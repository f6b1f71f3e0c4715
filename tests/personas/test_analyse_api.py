def test_each_topic_gets_its_own_view(api):
    response = api.post("/api/v1/analyse/", {"text": "猫は好きだが犬は嫌いだ。駅に着いた。"})
    opinion, narration = response.json()["sentences"]
    assert opinion["topics"] == ["猫", "犬"]
    assert [(view["topic"], view["opinion_type"]) for view in opinion["views"]] == [
        ("猫", "感情+"),
        ("犬", "感情-"),
    ]
    assert {target["text"] for target in opinion["targets"]} == {"猫", "犬"}
    assert narration["targets"] == []
    assert (narration["text"], narration["opinion_type"], narration["views"]) == ("駅に着いた。", None, [])


def test_other_languages_get_a_clear_message(api):
    response = api.post("/api/v1/analyse/", {"text": "I like cats."})
    assert response.status_code == 400
    assert "Japanese only" in response.json()["text"][0]
