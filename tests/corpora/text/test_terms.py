import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.terms import Lexicon


def terms(text, **settings):
    lexicon = Lexicon(**settings)
    return {lexicon.keys[number] for number in lexicon.read([text])[1].words}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("これは猫が魚を食べたことです。", {"猫", "魚"}),
        ("The kilns were firing in 1600.", {"kiln", "fire"}),
        ("ＰＹＴＨＯＮのLibrariesとｶﾀｶﾅ", {"python", "librari", "カタカナ"}),
        ("京都大学へ行く", {"京都", "大学", "京都大学"}),
        ("## 京都\n大学", {"京都", "大学"}),
        ("in New York. Paris", {"new", "york", "newyork", "pari"}),
    ],
)
def test_terms_are_nouns_stems_and_their_compounds(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize(
    "markdown",
    [
        '**[tea](https://example.com/green_(leaf) "Title")**',
        "![tea](images/bowl.png)",
        "<span class='note'>tea</span> &amp; <https://example.com/kiln>",
        "[tea][1]\n\n[1]: /articles/kiln",
        "tea <!-- kiln --> <script>glaze()</script>",
        "```python\ntea\n```",
        r"\_tea\_ https://example.com/kiln",
    ],
)
def test_markup_and_link_targets_are_not_terms(markdown):
    assert terms(markdown) == {"tea"}


def test_a_corpus_has_its_own_stop_words():
    stop_words = ("ＫＩＬＮ", "清水寺", "京都", "Read more")
    assert terms("清水寺と東京都の茶。kilns, read more, reading", stop_words=stop_words) == {
        "東京",
        "都",
        "東京都",
        "茶",
        "read",
    }


def test_a_corpus_has_its_own_compound_terms():
    assert terms("茶の湯と湯。green teas", compounds=("茶の湯", "Green tea")) == {"茶の湯", "湯", "greentea"}


@given(st.lists(st.text("茶道の猫 Ab[]()<>\\&#;`\n\0\ud800。ｶﾞ1é", max_size=30), max_size=4))
def test_texts_read_together_as_they_do_alone(texts):
    lexicon = Lexicon()
    words, where = lexicon.read(texts)[1]
    for index, text in enumerate(texts):
        assert {lexicon.keys[number] for number in words[where == index]} == terms(text)
