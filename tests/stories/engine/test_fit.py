import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stories.engine import context_shifts, key_terms, map_positions, near_duplicates
from stories.engine.fit import Source, fit

WORDS = ["tea", "Tea", "bowls", "Green Tea", "茶道", "京都", "大学", "の", "the", "。"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
CORPORA = st.dictionaries(st.integers(0, 6), st.tuples(st.sampled_from(["", *WORDS]), TEXTS), max_size=6)


def mentions(model):
    cells = model.mentions.times.copy().todok()
    return {(int(model.keys[a]), int(model.keys[b])): times for (a, b), times in cells.items() if times}


@settings(max_examples=40)
@given(before=CORPORA, changes=CORPORA, removed=st.sets(st.integers(0, 6)))
def test_reusing_the_previous_model_gives_what_a_fresh_training_does(build, before, changes, removed):
    after = {key: fields for key, fields in (before | changes).items() if key not in removed}
    reused, fresh = build(after, previous=build(before)).to_bundle(), build(after).to_bundle()
    for name in (
        "analysis-vocabulary-hashes",
        "analysis-sequences-words",
        "mentions-times-indices",
        "space-vectors-data",
    ):
        np.testing.assert_array_equal(reused[name], fresh[name])


def test_only_changed_documents_are_read(ring, model):
    asked = []
    sources = [Source(key, "edited" if key == 5 else text, title) for key, (title, text, _) in ring.items()]
    fit([*sources, Source(9000, "", "New")], lambda keys: asked.extend(keys) or [], previous=model)
    assert asked == [5, 9000]


def test_titles_are_found_as_whole_words_and_longest_first(build):
    model = build(
        {
            1: ("", "東京都の清水寺と清水寺。Green teas, and a teapot. Mercury!"),
            2: ("京都", ""),
            3: ("清水寺", "清水寺"),
            4: ("清水", ""),
            5: ("Green tea", ""),
            6: ("Tea", ""),
            7: ("Mercury (planet)", ""),
            8: ("And", ""),
        }
    )
    assert mentions(model) == {(1, 3): 2, (1, 5): 1, (1, 7): 1}


def test_a_new_title_is_found_in_old_texts(build):
    old = {1: ("Notes", "We fired the kiln.")}
    assert mentions(build(old | {2: ("Kiln", "")}, previous=build(old))) == {(1, 2): 1}


def test_key_terms_are_words_as_written(build):
    model = build({1: ("", "Universities, universities, university. 清水寺。"), 2: ("", "water")})
    assert {label.lower() for label, _ in key_terms(model, 1)} == {"universities", "清水寺"}
    assert key_terms(model, 404) == []


def test_each_step_raises_its_own_terms_and_lowers_the_others(model, ring):
    first, unknown, second = context_shifts(model, [0, 9999, 400])
    assert first.fell == unknown.rose == unknown.fell == ()
    assert set() < dict(second.rose).keys() <= set(ring[400][1].split())
    assert set() < dict(second.fell).keys() <= set(ring[0][1].split())


def test_the_map_gathers_topics_and_hides_no_page(model):
    distances = np.linalg.norm(model.positions[:, None] - model.positions, axis=2)
    same = model.keys[:, None] // 100 == model.keys // 100
    assert distances[same].mean() < distances[~same].mean() / 2
    assert (distances + np.eye(model.size)).min() > 0.005
    assert ((model.positions >= 0) & (model.positions <= 1)).all()


def test_a_small_edit_leaves_the_map_and_adds_the_new_page_beside_its_like(build, ring, model):
    edited = build(ring | {9000: ("New", ring[301][1])}, previous=model)
    assert map_positions(edited, list(ring)) == map_positions(model, list(ring))
    assert map_positions(edited, [9000])[9000] == pytest.approx(map_positions(model, [301])[301], abs=0.05)


def test_near_duplicates_are_listed(build, ring):
    words = ring[301][1].split()
    random.Random(0).shuffle(words)
    model = build(ring | {9000: ("", " ".join(words[1:]))})
    assert [pair[:2] for pair in near_duplicates(model)] == [(301, 9000)]


def test_serving_loads_no_training_library():
    training = "{'sklearn', 'sparse_dot_topn', 'scipy.optimize'}"
    script = f"import sys, stories.engine; print({training} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
