import pytest

from personas.engine import fitness, remarks
from personas.engine.analysis import analyse, score_pairs
from personas.engine.stance import QUOTABLE


def fit(text):
    (sentence,), (topic,) = analyse([text]), score_pairs([(text, "京都")])
    return fitness.as_a_reply(sentence, topic)


def remark(text):
    (reading,) = remarks.read([text], [["京都"]])
    return next(found for found in reading.remarks if found.key == "京都")


@pytest.mark.parametrize(
    "text",
    [
        "京都は美しい。",
        "京都というものは美しい。",
        "京都ほど美しい町はない。",
        "私は京都が好きだ。",
        "私は京都の方が好きだ。",
        "やはり京都は美しい。",
        "「京都」は美しい。",
        "京都などゝいうものは美しい。",
        "いわゆる京都というものが美しい。",
    ],
)
def test_a_view_of_the_whole_topic_is_not_doubted(text):
    assert fit(text) == 1


@pytest.mark.parametrize(
    "text",
    [
        "昔の京都は美しい。",
        "雪が積もった京都は美しい。",
        "静かな京都が好きだ。",
        "あの京都は美しい。",
    ],
)
def test_a_view_of_a_narrowed_topic_is_never_quoted(text):
    assert fit(text) < QUOTABLE


@pytest.mark.parametrize(
    "worse",
    [
        "京都の夏は美しい。",
        "京都風は美しい。",
        "京都で食べる豆腐はうまい。",
        "京都も美しい。",
        "雨が降ると、京都は美しい。",
        "しかし京都は美しい。",
        "だから京都は美しい。",
        "その点で京都は美しい。",
        "京都は美しくなった。",
        "「京都は美しい。」",
    ],
)
def test_a_plain_statement_is_the_better_reply(worse):
    assert fit(worse) < 1
    assert remark(worse).quotable < remark("京都は美しい。").quotable


def test_each_topic_of_a_list_is_the_theme():
    assert fit("京都や奈良は美しい。") > 2 * fit("京都の寺は美しい。")


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("しかし、京都は美しい。", "京都は美しい。"),
        ("しかしながら京都は美しい。", "京都は美しい。"),
        ("＊京都は美しい。", "京都は美しい。"),
        ("しかし又、京都は美しい。", "京都は美しい。"),
        ("そうしておけば京都は美しい。", None),
        ("ただし、京都は美しい。", None),
        ("がんもどきはうまい。", None),
        ("またたびは猫に効く。", None),
        ("つまり、嫌だ。", None),
    ],
)
def test_a_quotation_starts_after_a_mere_link(text, quoted):
    assert fitness.without_link(text) == (quoted or text)
