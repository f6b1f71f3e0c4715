import pytest

from corpora.text.tokens import morphemes
from personas.engine.analysis.analyser import bundled


def is_negated(text):
    """Whether the first word of the lexicon in `text` is denied."""
    return next(cue for cue in bundled().reader.lexicon.cues(text, morphemes(text)) if cue.evaluation).negated


@pytest.mark.parametrize(
    "text",
    [
        "面白くない",
        "好きではありません",
        "面白いとは思えない",
        "好きなわけではない",
        "賢い方法ではない",
        "好きではないから",
        "好きではないかもしれない",
        "前作ほどの魅力はない",
    ],
)
def test_negation_reaches_the_word_that_it_denies(text):
    assert is_negated(text)


@pytest.mark.parametrize(
    "text",
    [
        "面白くなくはない",
        "面白いかもしれない",
        "面白いに違いない",
        "面白くてたまらない",
        "面白いではないか",
        "面白いだけでなく",
        "面白いが時間がない",
        "猫ほど面白いものはない",
        "つまらない",
    ],
)
def test_what_only_looks_like_negation_denies_nothing(text):
    assert not is_negated(text)
