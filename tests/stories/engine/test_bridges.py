from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stories.engine import MAX_BRIDGES, METHODS, ReasonKind, bridge, suggest_length
from stories.engine.transitions import ReadingPath

KEYS = st.sampled_from([0, 1, 2, 3, 4, 5, 103, 207, 9999])
EDGES = st.sets(st.tuples(KEYS, KEYS), max_size=25)


@pytest.fixture(scope="module")
def models(build, ring, model):
    return [
        model,
        build({key: ring[key] for key in range(6)}),
        build(dict.fromkeys(range(4), ("", ""))),
        build({}),
    ]


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(
    chain=st.lists(st.none() | KEYS | st.just("bolab 茶"), max_size=8),
    excluded=st.sets(KEYS, max_size=3),
    blocked=EDGES,
    picked=EDGES,
)
def test_every_method_keeps_pins_and_rules_and_never_repeats(
    models, method, chain, excluded, blocked, picked
):
    for model in models:
        found = bridge(model, method, chain, excluded=excluded, blocked=blocked, picked=picked, limit=3)
        known = set(model.keys.tolist())
        filled = {slot.position for slot in found.slots}
        assert [step for at, step in enumerate(found.chain) if at not in filled] == [
            s for s in chain if s is not None
        ]
        assert len(found.links) == max(len(found.chain) - 1, 0)
        if model.size > 50 or not blocked:
            assert len(filled) == min(chain.count(None), len(known - {*chain, *excluded}))
        for slot in found.slots:
            choice, offered = found.chain[slot.position], [candidate.key for candidate in slot.candidates]
            if method == "default" and chain.count(None) < len(chain):
                assert [key for key in offered if key in found.chain] == [choice] == offered[:1]
            assert found.chain.count(choice) == 1
            assert not {choice, *offered} & {*excluded, *chain}
            assert all(candidate.reason.kind in ReasonKind for candidate in slot.candidates)
            for key in (choice, *offered):
                swapped = [*found.chain[: slot.position][-1:], key, *found.chain[slot.position + 1 :][:1]]
                assert not blocked & set(pairwise(step for step in swapped if step in known))


def test_a_bridge_passes_through_the_topics_between_its_ends(model):
    found = bridge(model, "default", [0, *[None] * 6, 300])
    topics = [key // 100 for key in found.chain]
    assert topics == sorted(topics)
    assert {1, 2} <= set(topics)
    assert min(link.strength for link in found.links) > 0.1


def test_each_slot_has_candidates_of_its_own(model):
    first, *_, last = bridge(model, "default", [0, *[None] * 6, 300]).slots
    assert not {each.key for each in first.candidates} & {each.key for each in last.candidates}


def test_a_pin_bends_the_rest_of_the_chain(model):
    chain = bridge(model, "default", [0, None, None, 600, None, None, 400]).chain
    assert {key // 100 for key in chain[1:3]} <= {6, 7}


def test_unrelated_ends_get_a_chain_with_its_weak_link_marked(build, ring):
    found = bridge(build(ring | {9000: ("Comet", "ice and dust")}), "default", [0, None, None, 9000])
    assert [link.weakest for link in found.links] == [False, False, True]
    assert found.links[-1].strength == 0


def test_an_editors_pick_is_taken_and_named(model):
    usual = bridge(model, "default", [0, None, None, 200])
    pick = usual.slots[0].candidates[-1].key
    found = bridge(model, "default", [0, None, None, 200], picked=[(0, pick)])
    assert found.chain[1] == pick != usual.chain[1]
    assert found.links[0].reason.kind is ReasonKind.EDITOR


def test_a_bridge_goes_the_way_that_readers_went(build, ring):
    model = build(ring, paths=[ReadingPath(f"{number}", [0, 7, 104, 200]) for number in range(30)])
    found = bridge(model, "default", [0, None, None, 200])
    assert found.chain == (0, 7, 104, 200)
    assert {link.reason.kind for link in found.links} == {ReasonKind.READERS}


def test_distant_ends_are_given_more_bridges(model):
    assert 1 <= suggest_length(model, 0, 1) < suggest_length(model, 0, 400)
    assert suggest_length(model, 0, 1, excluded=model.keys[3:].tolist()) == 1
    assert suggest_length(model, 0, 1, excluded=model.keys.tolist()) == 0


def test_twenty_bridges_are_the_most(model):
    assert len(set(bridge(model, "default", [0, *[None] * MAX_BRIDGES, 400]).chain)) == MAX_BRIDGES + 2
    with pytest.raises(ValueError, match="at most"):
        bridge(model, "default", [0, *[None] * (MAX_BRIDGES + 1), 400])
