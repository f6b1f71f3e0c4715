"""Next pages and bridges through the API, and so through `recommend` and `bridging`."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from corpora.models import Corpus, Document
from stories import pool
from stories.models import Recommender, Rule, Theme
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.interactions.models import Arm, Experiment, Impression, Reaction

PAGES = {
    "temple": ("清水寺", "旅", "清水寺は京都の寺院である。参道には陶器の店が並び、湧水は茶の湯に使われた。"),
    "pottery": ("陶器", "工芸", "陶器は粘土を窯で焼いて作る。京都の参道では茶碗が売られる。"),
    "bowl": ("茶碗", "工芸", "茶碗は粘土と釉薬と窯から生まれ、抹茶を点てる道具になる。"),
    "matcha": ("抹茶", "食", "抹茶は茶葉を石臼で挽いた粉で、茶碗に入れて茶道で飲む。"),
    "tea": ("茶道", "歴史", "茶道は抹茶と菓子で客をもてなす作法である。茶室で行う。"),
    "sweets": ("菓子", "食", "菓子は小豆と砂糖で作り、茶室の客に季節を伝える。"),
    "volcano": ("火山", "科学", "火山は溶岩と噴煙を出し、地下の熱が温泉を沸かす。"),
    "spring": ("温泉", "科学", "温泉は火山の熱で温められた地下の湧水である。"),
}
METHODS = Recommender.Method.values


@pytest.fixture
def corpus(db):
    return Corpus.objects.create(slug="京", name="Kyoto", is_public=True)


@pytest.fixture
def pages(corpus, train):
    pages = {
        name: Document.objects.create(
            corpus=corpus, external_id=name, title=title, category=category, text=text
        )
        for name, (title, category, text) in PAGES.items()
    }
    train(corpus)
    return pages


@pytest.fixture
def ask(api):
    def ask(action, chain, status=200, **fields):
        response = api.post(f"/api/v1/corpora/京/{action}/", {"chain": chain, **fields})
        assert response.status_code == status, response.text
        return response.json()

    return ask


def ids(answer):
    return [result["id"] for result in answer["results"]]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_lists_all_that_is_unread_with_a_reason(pages, ask, method):
    answer = ask("next", ["temple", "pottery"], method=method)
    assert sorted(ids(answer)) == sorted(PAGES.keys() - {"temple", "pottery"})
    assert all(result["reason"] and result["title"] == PAGES[result["id"]][0] for result in answer["results"])


def test_a_list_is_logged_as_it_was_shown_and_can_be_reacted_to(pages, ask, api, corpus):
    answer = ask("next", ["volcano"], limit=3)
    logged = Impression.objects.get(id=answer["impression"])
    assert ids(answer)[0] == "spring"
    assert [(each.item, each.position, each.propensity) for each in logged.shown] == [
        (name, position, 1) for position, name in enumerate(ids(answer), start=1)
    ]
    assert (logged.chain, logged.method, logged.model_version) == (
        ["volcano"],
        "default",
        corpus.subject.live_id,
    )
    click = {"impression": answer["impression"], "item": "spring", "kind": "click", "key": "1"}
    assert [api.post("/api/v1/reactions/", click).status_code for _ in range(2)] == [204, 204]
    assert Reaction.objects.count() == 1


def test_a_visitors_own_text_is_a_step(pages, ask):
    answer = ask("next", ["temple", {"text": "溶岩と噴煙を見た。"}], method="paper")
    assert ids(answer)[0] == "volcano"
    assert Impression.objects.get().chain == ["temple", None]


@pytest.mark.parametrize("steering", [{"theme": "科学"}, {"theme": "大地"}, {"words": "溶岩 地下"}])
def test_steering_raises_what_fits_it(pages, ask, corpus, steering):
    Theme.objects.create(corpus=corpus, name="大地", words="溶岩、地下")
    assert ids(ask("next", ["bowl"], **steering)).index("volcano") < ids(ask("next", ["bowl"])).index(
        "volcano"
    )


def test_a_page_newer_than_the_model_is_read_by_its_text(pages, ask, corpus):
    Document.objects.create(corpus=corpus, external_id="new", title="噴火", text="溶岩と噴煙。")
    assert ids(ask("next", ["new"]))[0] == "volcano"
    assert ask("bridge", ["new", None, "temple"])["chain"][::2] == ["new", "temple"]


@pytest.mark.parametrize("method", METHODS)
def test_a_bridge_keeps_its_pins_and_repeats_nothing(pages, ask, method):
    answer = ask("bridge", ["temple", None, "bowl", None, "tea"], method=method)
    chain = answer["chain"]
    assert (chain[::2], len(set(chain))) == (["temple", "bowl", "tea"], 5)
    assert [slot["position"] for slot in answer["slots"]] == [1, 3]
    assert [link["weakest"] for link in answer["links"]].count(True) == 1
    offered = {(slot["position"], each["id"]) for slot in answer["slots"] for each in slot["candidates"]}
    logged = {(each.slot, each.item) for each in Impression.objects.get().shown}
    assert logged == offered | {(1, chain[1]), (3, chain[3])}


def test_two_ends_alone_get_a_length_and_a_small_corpus_gets_what_there_is(pages, ask):
    assert len(ask("bridge", ["temple", "tea"])["chain"]) > 2
    assert sorted(ask("bridge", ["temple", *[None] * 20, "tea"])["chain"]) == sorted(PAGES)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "withdraw",
    [
        lambda rows: rows.update(published=False),
        lambda rows: rows.update(publish_at=timezone.now() + timedelta(days=1)),
        lambda rows: rows.delete(),
    ],
)
def test_a_withdrawn_page_is_gone_from_the_very_next_request(pages, ask, method, withdraw):
    Rule.objects.create(source=pages["temple"], target=pages["pottery"], kind="pin")
    ask("next", ["temple"])
    withdraw(Document.objects.filter(external_id="pottery"))
    listed, bridged = (
        ask("next", ["temple"], method=method),
        ask("bridge", ["temple", None, "bowl"], method=method),
    )
    assert len(ids(listed)) == len(PAGES) - 2
    assert "pottery" not in str([listed, bridged])
    assert ask("next", ["pottery"], 400) == ask("next", ["never there"], 400)
    assert ask("bridge", ["tea", None, "pottery"], 400) == ask("bridge", ["tea", None, "never there"], 400)


def test_a_private_corpus_is_answered_as_an_unknown_one(pages, ask, corpus):
    Corpus.objects.update(is_public=False)
    private = ask("next", ["temple"], 404)
    corpus.delete()
    assert private == ask("next", ["temple"], 404)


def test_pins_and_blocks_hold_at_once(pages, ask):
    Rule.objects.create(source=pages["volcano"], target=pages["sweets"], kind="pin")
    Rule.objects.create(source=pages["volcano"], target=pages["spring"], kind="block")
    answer = ask("next", ["volcano"])
    assert (ids(answer)[0], answer["results"][0]["reason_kind"]) == ("sweets", "editor")
    assert "spring" not in ids(answer)
    assert "sweets" not in ids(ask("next", ["sweets", "volcano"]))
    assert ask("bridge", ["volcano", None, "temple"])["chain"][1] != "spring"


@pytest.mark.parametrize("texts", [["茶"], ["", ""], ["茶", "酒"]])
@pytest.mark.parametrize("trained", [False, True])
def test_a_tiny_or_untrained_corpus_still_answers(corpus, train, ask, texts, trained):
    for number, text in enumerate(texts):
        Document.objects.create(corpus=corpus, external_id=number, text=text)
    if trained:
        train(corpus)
    assert ids(ask("next", ["0"])) == ["1"] * (len(texts) - 1)
    if len(texts) == 2:
        ask("bridge", ["0", None, "1"], 200 if trained else 409)


@pytest.mark.parametrize("method", ["default", "random"])
def test_logged_propensities_are_the_frequencies_after_pins_blocks_and_withdrawals(
    pages, ask, corpus, method
):
    Recommender.objects.create(corpus=corpus, method=method, exploration=0.5)
    Rule.objects.create(source=pages["temple"], target=pages["sweets"], kind="pin")
    Rule.objects.create(source=pages["temple"], target=pages["pottery"], kind="block")
    Document.objects.filter(external_id="spring").update(published=False)
    visitor = ask("next", ["temple"])["visitor"]
    Impression.objects.all().delete()
    runs = 400
    for _ in range(runs):
        ask("next", ["temple"], limit=2, visitor=visitor)
    shown = Counter(
        (each.item, each.position, each.propensity)
        for logged in Impression.objects.all()
        for each in logged.shown
    )
    assert len(shown) == 5
    for (_item, _position, chance), count in shown.items():
        assert abs(count / runs - chance) <= 5 * (chance * (1 - chance) / runs) ** 0.5


def test_only_a_returning_visitor_who_names_no_method_joins_an_experiment(pages, ask, corpus):
    experiment = Experiment.objects.create(subject=corpus.subject_id, name="None")
    arm = Arm.objects.create(experiment=experiment, name="Nothing", method="none")
    Experiment.objects.update(started_at=timezone.now())
    visitor = ask("next", ["temple"])["visitor"]
    assert ids(ask("next", ["temple"], visitor=visitor, method="default"))
    assert ids(ask("next", ["temple"], visitor=visitor)) == []
    assert [logged.arm for logged in Impression.objects.order_by("created_at")] == [None, None, arm]


def test_a_logged_list_can_be_ranked_again_from_the_log(pages, ask):
    answer = ask("next", ["temple"], theme="食", goal="tea", liked=["bowl"], disliked=["volcano"])
    logged, shelf = Impression.objects.get(), Shelf.public("京")
    offers = pool.rank(shelf, Reading.from_log(shelf, logged.chain, logged.context), "default", 10)
    assert [offer.document.external_id for offer in offers] == ids(answer)


@pytest.mark.parametrize(
    ("action", "chain"),
    [
        ("next", []),
        ("next", "temple"),
        ("next", [None]),
        ("next", ["a\0"]),
        ("next", [{"text": "あ" * 100_000}]),
        ("next", [{"txet": "あ"}]),
        ("next", ["temple"] * 10_000),
        ("bridge", [None, "tea"]),
        ("bridge", ["tea", None, "tea"]),
        ("bridge", ["temple", *[None] * 21, "tea"]),
    ],
)
def test_a_bad_chain_is_refused_by_name(pages, ask, action, chain):
    assert list(ask(action, chain, 400)) == ["chain"]


@pytest.mark.parametrize(
    ("body", "status"),
    [(r'{"chain": ["\ud800"]}', 400), ("[" * 100_000, 400), ("[]", 400), ('"' + "a" * 3_000_000 + '"', 413)],
    ids=["surrogate", "nested", "list", "huge"],
)
def test_a_bad_body_is_refused(pages, api, body, status):
    assert api.post("/api/v1/corpora/京/next/", body, content_type="application/json").status_code == status
