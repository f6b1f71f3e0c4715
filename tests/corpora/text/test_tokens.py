import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.sentences import MAX_SENTENCE_LENGTH, split_sentences
from corpora.text.tokens import morphemes

texts = st.text() | st.text("猫がだ。「」（）！?.．3 \n\t　a$\0\ud800")


def test_spellings_share_a_lemma_and_keep_their_own_base():
    cats = [m for m in morphemes("ねこが好きだ。猫も好きだ。") if m.pos == "名詞"]
    assert [(m.start, m.base, m.lemma) for m in cats] == [(0, "ねこ", "猫"), (7, "猫", "猫")]


@pytest.mark.parametrize("obstacle", ["\0", "\ud800", "あ" * 5000, "x" * 5000])
def test_nothing_cuts_a_text_short(obstacle):
    assert morphemes(f"犬{obstacle} 東京")[-1].surface == "東京"


@given(texts)
def test_morphemes_point_into_the_text_in_order(text):
    found = morphemes(text)
    assert all(text[m.start : m.end] == m.surface for m in found)
    assert all(before.end <= after.start for before, after in itertools.pairwise(found))


@pytest.mark.parametrize(
    "sentences",
    [
        ["雨だ。", "本当？！", "うん"],
        ["彼は「はい。そうです」と言った。", "円周率は3．14だ。"],
        ["It is 3.5 m long.", "See example.org now!"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(texts)
def test_splitting_loses_nothing_but_white_space(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


def test_an_endless_sentence_is_cut():
    assert [len(piece) for piece in split_sentences("あ" * 2001)] == [MAX_SENTENCE_LENGTH] * 2 + [1]
