"""Tables 2-7 of Sato, Akaishi and Hori (2012). The pages are lost: the vectors are fitted to the scores."""

import json
from dataclasses import replace
from math import log
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from stories.engine import Query, bridge, next_pages
from stories.engine.tfidf import PaperSpace

TABLES = json.loads(Path(__file__).with_name("paper_tables.json").read_text())


@pytest.fixture(scope="module")
def papers_site(build, words_of):
    vectors = {
        int(key): vector for key, vector in sorted(TABLES["vectors"].items(), key=lambda pair: int(pair[0]))
    }
    model = build({key: ("", f"{words_of(0)} {words_of(1)}") for key in vectors})
    counts = csr_array(np.pad(list(vectors.values()), ((0, 0), (0, 6))), dtype=np.float32)
    paper = PaperSpace.of(counts, np.ones(20, np.float32))
    return replace(model, analysis=replace(model.analysis, counts=counts), paper=paper)


@pytest.mark.parametrize("case", TABLES["cases"], ids=lambda case: f"table {case['table']}")
def test_the_papers_lists_are_reproduced(papers_site, case):
    if case["method"] == "filter":
        listed = next_pages(papers_site, "paper", Query(case["chain"]), 5)
    else:
        slots = bridge(papers_site, "paper", case["chain"], limit=5).slots
        [listed] = [slot.candidates for slot in slots if slot.position == case["slot"]]
    assert [each.key for each in listed] == [key for key, _ in case["printed"]]
    assert [each.score for each in listed] == pytest.approx(
        [score for _, score in case["printed"]], abs=0.001
    )


def test_scores_are_cosines_of_raw_tf_idf(build):
    model = build({1: ("", "tea tea clay water"), 2: ("", "tea kiln water"), 3: ("", "clay water")})
    rare, shared = log(3), log(3 / 2)
    first, second = np.array([2 * shared, shared, 0]), np.array([shared, 0, rare])
    scores = {page.key: page.score for page in next_pages(model, "paper", Query([1]))}
    assert scores[2] == pytest.approx(first @ second / np.linalg.norm(first) / np.linalg.norm(second))
