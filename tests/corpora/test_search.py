import random

import pytest
from django.core.paginator import Paginator
from django.db import connection

from corpora.models import Corpus, Document
from corpora.search import matching, search, suggest, titled


@pytest.fixture
def corpus(db):
    return Corpus.objects.create(slug="town", name="Town", is_public=True)


@pytest.fixture
def add(corpus):
    return lambda title, text="", **fields: corpus.documents.create(
        external_id=title, title=title, text=text, **fields
    )


def titles(corpus, text):
    return [document.title for document in search(corpus, text)[:]]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("茶", "宇治の茶畑", "茶"),
        ("抹茶", "濃い抹茶を点てる", "抹茶"),
        ("ガラス", "㈱のｶﾞﾗｽ細工", "ｶﾞﾗｽ"),
        ("ｶﾞﾗｽ", "ガラス細工", "ガラス"),
        ("ｄｎａ", "古いDNAを読む", "DNA"),
        ("bridges", "Bridging the river", "Bridging"),
        ("cafe", "A Café by the gate", "Café"),
        ("石畳", "雨の**石**畳", "石畳"),
        ("終点", "…" * 5000 + "終点", "終点"),
        ("ゴール", "㈱ｶﾞの話。" * 49 + "始まりからｺﾞｰﾙ", "ｺﾞｰﾙ"),
        ("terminus", "on and " * 42 + "the terminus", "terminus"),
        ("株式", "㍿の話", "㍿"),
    ],
)
def test_a_word_is_found_and_marked_as_it_was_written(corpus, add, query, text, marked):
    add("A", text)
    add("B", "別の話")
    results = search(corpus, query)
    [hit] = map(results.hit, results[:])
    assert [piece.text for piece in hit.snippet if piece.is_match] == [marked]


def test_a_word_is_found_exactly_where_it_occurs(corpus, add):
    """Pairs with 𠮷 and with 𡮷 share their numbers."""
    generator = random.Random(1)
    texts = {str(n): "".join(generator.choices("東京京都都の𠮷𡮷、・ ", k=20)) for n in range(40)}
    for title, text in texts.items():
        add(title, text)
    for word in ("京", "𠮷", "京都", "都都", "の𠮷", "𡮷京", "東京都", "京都京", "都都都", "都京都京"):
        expected = {title for title, text in texts.items() if word in text}
        assert set(titles(corpus, word)) == expected
        assert {document.title for document in matching(corpus.documents.all(), word)} == expected
        newest = matching(corpus.documents.all(), word, newest=3)
        assert {document.title for document in newest} == set(sorted(expected, key=int)[-3:])


def test_suggestions_start_with_what_was_typed_and_then_are_the_shortest(corpus):
    generator = random.Random(2)
    names = ["".join(generator.choices("東京都・", k=generator.randint(1, 9))) for _ in range(80)]
    Document.objects.bulk_create(
        Document(corpus=corpus, external_id=n, title=name, published=n % 4 > 0)
        for n, name in enumerate(names)
    )
    for typed in ("京", "京都", "東京都", "都都都"):
        holding = [name for n, name in enumerate(names) if typed in name and n % 4]
        expected = sorted(holding, key=lambda name: (not name.startswith(typed), len(name)))
        assert [document.title for document in suggest(corpus, typed, 6)] == expected[:6]


def test_a_retitled_document_is_suggested_by_its_new_title_only(corpus, add):
    add("古い寺")
    corpus.documents.update(title="新しい大きな寺")
    assert suggest(corpus, "古い") == []
    assert [document.title for document in suggest(corpus, "寺")] == ["新しい大きな寺"]


def test_an_english_word_matches_whole_and_ranks_by_how_often(corpus, add):
    add("once", "tea and cake and jam")
    add("often", "tea tea tea and jam")
    add("never", "teapot and steam")
    assert titles(corpus, "Teas") == ["often", "once"]


def test_nothing_is_found_among_no_documents(corpus, add):
    add("川")
    assert list(titled(corpus.documents.none(), "川", 5)) == []
    assert list(matching(corpus.documents.filter(pk__in=[]), "川", newest=5)) == []


def test_the_text_is_the_last_column(db):
    """SQLite reads through a long text to reach any column after it."""
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, Document._meta.db_table)
    assert columns[-1].name == "text"


def test_link_targets_and_comments_are_not_searched(corpus, add):
    add("A", "[地図](https://example.org/atlas) <!-- 内緒 -->")
    assert [titles(corpus, word) for word in ("地図", "atlas", "内緒")] == [["A"], [], []]


def test_titles_come_first_and_pages_do_not_overlap(corpus, add):
    add("once", "橋" + "と川" * 40)
    add("often", "橋と橋と橋" + "と川" * 38)
    for title in ("石橋", "橋の歴史", "橋"):
        add(title)
    pages = Paginator(search(corpus, "橋"), 2)
    found = [document.title for page in pages for document in page]
    assert found == ["橋", "橋の歴史", "石橋", "often", "once"]


def test_every_word_must_match(corpus, add):
    add("A", "川の舟")
    add("B", "川の魚")
    assert titles(corpus, "川　魚") == ["B"]


@pytest.mark.parametrize(
    "query", ["", " ", '"', "a OR", "NEAR(", "%_\\", "':* & !", "\0", "\ud800", "川" * 10**5]
)
def test_a_query_is_never_syntax(corpus, add, query):
    add("B", "海の魚")
    assert (titles(corpus, query), suggest(corpus, query)) == ([], [])


def test_visitors_find_only_what_is_public_in_this_corpus(corpus, add):
    add("川の下書き", published=False)
    add("川の予告", publish_at="2999-01-01T00:00Z")
    Corpus.objects.create(slug="other", is_public=True).documents.create(external_id="x", title="川")
    assert (titles(corpus, "川"), suggest(corpus, "川")) == ([], [])
    assert matching(corpus.documents.all(), "川").count() == 2


def test_the_index_follows_every_kind_of_write(corpus, add):
    def found():
        return [word for word in "松竹梅桜" if titles(corpus, word)]

    document = add("A", "松")
    document.text = "竹"
    document.save(update_fields=["text"])
    assert found() == ["竹"]
    corpus.documents.filter(text="竹").update(text="梅")
    assert found() == ["梅"]
    document.text = "桜"
    Document.objects.bulk_update([document], ["text"])
    assert found() == ["桜"]
    assert corpus.documents.get().digest == document.content_digest()
    corpus.documents.all().delete()
    Document.objects.bulk_create([Document(pk=document.pk, corpus=corpus, external_id="b", text="松")])
    assert found() == ["松"]


def test_a_title_is_suggested_from_any_start_of_it(corpus, add):
    for title in ("Long-distance running", "Running water", "Rain"):
        add(title, "running")
    for typed in ("ru", "ＲＵＮＮＩ", "running"):
        assert [found.title for found in suggest(corpus, typed)] == ["Running water", "Long-distance running"]


def test_a_common_word_lists_a_bounded_number_of_public_hits_with_titles_first(corpus, add, monkeypatch):
    monkeypatch.setattr("corpora.search.MOST_HITS", 3)
    for number in range(8):
        add(f"No. {number}", "茶を飲む", published=number > 3)
    add("茶")
    first, *others = titles(corpus, "茶")
    assert (first, len(set(others))) == ("茶", 2)
    assert set(others) < {"No. 4", "No. 5", "No. 6", "No. 7"}
    assert search(corpus, "茶").is_cut_short
