"""The bundled weights, on sentences that are not in their training data."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from personas.engine.analysis import (
    CLASSES,
    NotJapanese,
    analyse,
    analyse_text,
    polarity,
    score_pairs,
    topic_key,
)
from personas.engine.analysis.analyser import WEIGHTS


def one(text):
    return analyse([text])[0]


def views(text):
    return {topic.text: polarity(topic.opinion_type) for topic in one(text).topics if topic.opinion_type}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("金魚は好きだが蛙は嫌いだ。", {"金魚": 1, "蛙": -1}),
        ("蛙は好きだが金魚は好きではない。", {"蛙": 1, "金魚": -1}),
        ("卓球は好きではなくなった。", {"卓球": -1}),
        ("卓球は面白くない。", {"卓球": -1}),
        ("春菊は嫌いではない。", {"春菊": 1}),
        ("落語は楽しくないわけではない。", {"落語": 1}),
        ("この定規は役に立ちません。", {"定規": -1}),
        ("焼き芋ほどおいしいものはない。", {"焼き芋": 1}),
        ("徒歩通勤は気持ちいい。", {"徒歩通勤": 1}),
    ],
)
def test_each_topic_gets_its_own_polarity(text, expected):
    assert views(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("柿が大好きです。", "感情+"), ("条約は守るべきだ。", "当為"), ("歩道を広げてほしい。", "要望")],
)
def test_a_sentence_gets_its_opinion_type(text, expected):
    assert one(text).opinion_type == expected


@pytest.mark.parametrize(
    "text",
    [
        "金魚は好きですか？",
        "金魚は好きじゃないの？",
        "金魚についてはどうですか。",
        "中村さんは金魚が好きです。",
        "叔母は金魚が好きらしい。",
        "「金魚は嫌いだ」と兄は言った。",
        "金魚が水槽の中を泳いでいる。",
    ],
)
def test_questions_others_views_and_narration_have_a_topic_but_no_view(text):
    assert "金魚" in [topic.text for topic in one(text).topics]
    assert views(text) == {}


@pytest.mark.parametrize(("text", "asks"), [("柿は好き？", True), ("柿はうまいではないか。", False)])
def test_a_rhetorical_question_is_not_a_question(text, asks):
    assert one(text).is_question is asks


def test_a_view_that_leans_on_an_earlier_sentence_is_not_quotable():
    alone, leaning = score_pairs([("落語は面白い。", "落語"), ("しかし、その落語は面白かった。", "落語")])
    assert leaning.quotable < 0.5 < alone.quotable


@pytest.mark.parametrize(
    "spellings",
    [
        ("猫", "ネコ", "ねこ", "ﾈｺ"),
        ("茶", "お茶"),
        ("子供", "子どもたち"),
        ("珈琲", "コーヒー"),
        ("AI", "ａｉ"),
    ],
)
def test_spellings_of_a_topic_share_a_key(spellings):
    assert len(set(map(topic_key, spellings))) == 1


@pytest.mark.parametrize("words", [("雨", "飴"), ("橋", "箸"), ("花", "鼻"), ("伊藤", "伊東")])
def test_homophones_keep_their_own_keys(words):
    assert len(set(map(topic_key, words))) == 2


def test_a_given_topic_is_found_in_any_spelling_but_not_inside_another_word():
    variant, inside = score_pairs([("ねこが好きだ。", "猫"), ("東京が好きだ。", "京")])
    assert (variant.text, variant.opinion_type, inside) == ("ねこ", "感情+", None)


@pytest.mark.parametrize("text", ["I like cats.", "我喜欢猫。", "고양이", "123", " "])
def test_text_that_is_not_japanese_is_refused(text):
    with pytest.raises(NotJapanese, match="Japanese only"):
        analyse_text(text)


def test_a_foreign_sentence_among_japanese_ones_keeps_its_place():
    assert [sentence.opinion_type for sentence in analyse_text("Hello. 柿が好きだ。")] == [None, "感情+"]


def test_results_depend_on_neither_the_batch_nor_the_thread():
    texts = ["柿が好きだ。", "明日は駅前の本屋で辞書を買う。", "Hello", "卓球は面白くない。"] * 70

    def summary(sentence):
        return [(topic.text, topic.opinion_type) for topic in sentence.topics], sentence.tree.bunsetsu

    with ThreadPoolExecutor(4) as pool:
        assert list(map(summary, pool.map(one, texts))) == list(map(summary, analyse(texts)))


PIECES = [
    "猫",
    "は",
    "が",
    "ない",
    "好き",
    "お",
    "さ",
    "ほど",
    "べき",
    "「",
    "」",
    "、",
    "。",
    "？",
    " ",
    "\n",
    "\0",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20).map("".join))
def test_any_text_gives_true_offsets_probabilities_and_a_tree(text):
    sentence = one(text)
    for topic in sentence.topics:
        assert text[topic.start : topic.end] == topic.text
        assert sum(topic.scores) == pytest.approx(1, abs=1e-4)
        assert topic.confidence == topic.scores[CLASSES.index(topic.opinion_type)]
        assert 0 <= topic.quotable <= 1 - topic.scores[0] + 1e-4
    heads = [chunk.head for chunk in sentence.tree.bunsetsu]
    assert heads[-1:] in ([], [-1])
    for at, head in enumerate(heads[:-1]):
        assert head > at
        assert all(inner <= head for inner in heads[at:head]), "arcs cross"


def test_path_bigrams_follow_dependencies_not_word_order():
    contiguous, apart = one("黒い猫が魚を食べた。").tree.path_bigrams()
    assert {("黒い", "猫"), ("が", "食べる"), ("を", "食べる")} <= set(contiguous)
    assert ("猫", "食べる") in apart
    assert {("が", "魚"), ("猫", "魚")}.isdisjoint(contiguous + apart)
    assert set(contiguous).isdisjoint(apart)


def test_the_weights_stay_under_fifteen_megabytes():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 15e6
