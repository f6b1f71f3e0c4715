import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personas.engine.fit import index_topics
from personas.engine.questions import Act, understand
from personas.engine.remarks import Remarks, key_of

KNOWN = """
    猫 犬 酒 日本酒 お茶 お金 蕎麦 人工知能 清水焼 金継ぎ 早起き
    京都 桜 温泉 宇宙 旅 雨 仕事 本 祭り 冬 方言
"""
TOPICS = index_topics(Remarks.joined([]), np.array(sorted(map(key_of, KNOWN.split()))), 0)


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("猫", "猫"),
        ("方言っていいよね", "方言"),
        ("お祭り行く？", "祭り"),
        ("ビールは？", "酒"),
        ("ネコは好き？", "猫"),
        ("ねこすき？", "猫"),
        ("ﾈｺってどう", "猫"),
        ("猫派ですか", "猫"),
        ("こんにちは！猫の魅力を教えて", "猫"),
        ("千代乃さん、犬についてのご意見は？", "犬"),
        ("日本酒は飲みますか", "日本酒"),
        ("お酒は？", "酒"),
        ("茶をどう思う", "お茶"),
        ("金が欲しい？", "お金"),
        ("そばは好き？", "蕎麦"),
        ("ＡＩって怖くない？", "人工知能"),
        ("清水焼のこと教えて", "清水焼"),
        ("金継ぎに興味ある？", "金継ぎ"),
        ("朝早く起きるのは得意？", "早起き"),
        ("京都の桜はどうですか", "桜"),
        ("温泉巡りとかする？", "温泉"),
        ("旅行は好きですか", "旅"),
        ("最近仕事がつらい", "仕事"),
        ("おすすめの本ある？", "本"),
        ("雨の日は好き？", "雨"),
        ("趣味についてどう思う？", "趣味"),
        ("宇宙エレベーターは？", "宇宙エレベーター"),
    ],
)
def test_the_topic_is_found_however_it_is_asked(text, topic):
    assert understand(text, TOPICS, ["千代乃"]).subjects[0].keys[0] == key_of(topic)


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("なぜ？", Act.WHY),
        ("どうしてそう思うの", Act.WHY),
        ("理由を教えて", Act.WHY),
        ("他には？", Act.ASK),
        ("もっと聞かせて", Act.ASK),
        ("へえ、そうなんですね", Act.ASK),
        ("おはようございます", Act.HELLO),
        ("ありがとう！", Act.THANKS),
        ("またね", Act.GOODBYE),
        ("どこに住んでるの？", Act.OTHER),
        ("わかる", Act.ASK),
        ("あなたは誰？", Act.WHO),
        ("嫌いなものは？", Act.CHOOSE),
    ],
)
def test_small_talk_names_no_topic(text, act):
    message = understand(text, TOPICS)
    assert (message.act, list(message.subjects)) == (act, [])


def test_a_choice_lists_its_candidates():
    either, season = understand("猫と犬どっちが好き？", TOPICS), understand("嫌いな季節は？", TOPICS)
    assert (either.act, {subject.text for subject in either.subjects}) == (Act.CHOOSE, {"猫", "犬"})
    assert (season.act, season.side) == (Act.CHOOSE, -1)
    assert "冬" in [subject.text for subject in season.subjects]


@settings(max_examples=60)
@given(
    st.text(
        st.sampled_from("猫はのお？ 、A1🐈\n(好き") | st.characters(exclude_categories=["Cs"]), max_size=30
    )
)
def test_any_text_can_be_read(text):
    assert all(subject.text and subject.keys for subject in understand(text, TOPICS, ["(x"]).subjects)
