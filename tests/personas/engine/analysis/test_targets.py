import pytest

from personas.engine.analysis import analyse


def targets(text):
    return list(analyse([text], with_targets=True)[0].targets)


@pytest.mark.parametrize(
    ("text", "judged"),
    [
        ("駅前の店で食べたカレーがとてもおいしかった。", "カレー"),
        ("この掃除機は音が静かで便利だ。", "掃除機"),
        ("私は昔から将棋が好きです。", "将棋"),
    ],
)
def test_the_best_target_is_what_the_opinion_judges(text, judged):
    best = targets(text)[0]
    assert best.text == text[best.start : best.end] == judged


def test_several_targets_come_best_first():
    found = targets("紅茶は苦手だが、ココアはとてもおいしい。")
    assert {target.text for target in found} == {"紅茶", "ココア"}
    assert found[0].score > found[1].score


@pytest.mark.parametrize("text", ["三時に駅に着いた。", "すごい！", "I like cats.", ""])
def test_no_target_without_an_opinion_and_a_noun(text):
    assert targets(text) == []


def test_each_sentence_of_a_long_batch_keeps_its_own_targets():
    found = analyse(["将棋が好きです。", "I like cats.", "ココアはおいしい。"] * 50, with_targets=True)
    assert [[target.text for target in one.targets] for one in found] == [["将棋"], [], ["ココア"]] * 50
