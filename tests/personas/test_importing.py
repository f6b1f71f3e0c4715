from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from corpora.models import Corpus, Document
from personas import reviewing
from personas.models import Cast, Remark, Utterance
from personas.tasks import notice_documents

ESSAY = {"title": "随筆", "credit": "架空書房", "text": "朝が来た。私は猫が大好きだ。"}
LABELLED = {"text": "雨や。かなわんなあ。", "topics": ["雨"], "opinion_type": "感情－"}


def texts():
    return list(Utterance.objects.order_by("pk").values_list("text", flat=True))


def test_long_texts_are_split_and_labelled_ones_kept_whole(load):
    assert load("haru", [ESSAY, LABELLED]).startswith("2 new")
    assert texts() == ["朝が来た。", "私は猫が大好きだ。", "雨や。かなわんなあ。"]
    assert list(Remark.objects.values_list("topic", "opinion_type", "status")) == [
        ("雨", "感情-", "labelled")
    ]
    assert Utterance.objects.earliest("pk").citation().credit == "架空書房"


def test_a_cast_of_one_answers_from_unlabelled_text(load, train, talk):
    load("haru", [ESSAY])
    assert talk()("猫は好き？")["kind"] == "unknown"
    train(Cast.objects.get(slug="haru"))
    reply = talk()("猫は好き？")
    assert (reply["kind"], reply["text"], reply["source"]["title"]) == ("view", "私は猫が大好きだ。", "随筆")


def test_importing_again_adds_only_what_is_new(load):
    load("haru", [ESSAY, LABELLED])
    revision = Cast.objects.get().subject.revision
    assert load("haru", [ESSAY, LABELLED]).startswith("0 new, 0 changed, 2 unchanged")
    assert Cast.objects.get().subject.revision == revision
    changed = [ESSAY | {"text": ESSAY["text"] + "夜が来た。"}, LABELLED | {"opinion_type": "批評-"}]
    assert load("haru", [*changed, {"title": "別", "text": "朝が来た。鳥が鳴く。"}]).startswith(
        "1 new, 2 changed"
    )
    assert len(texts()) == 5
    assert Remark.objects.get().opinion_type == "批評-"


def test_editors_changes_outlast_an_import(load):
    load("haru", [ESSAY, LABELLED])
    Utterance.objects.filter(text="朝が来た。").delete()
    reworded = Utterance.objects.earliest("pk")
    reworded.text = "猫が好きだ。"
    reworded.save()
    reviewing.reject(Remark.objects.get())
    assert "2 kept" in load("haru", [ESSAY, LABELLED])
    assert texts() == ["猫が好きだ。", LABELLED["text"]]
    assert Remark.objects.get().status == "rejected"


def test_bad_records_are_refused_with_their_cause_and_drafts_skipped(load):
    records = [
        ESSAY,
        LABELLED | {"opinion_type": "好き"},
        {"text": "I like cats."},
        {"text": "秘密だ。", "draft": True},
    ]
    output = load("haru", records)
    assert ":2: “好き” is not an opinion type" in output
    assert ":3: Opinions are found in Japanese only" in output
    assert len(texts()) == 2


def test_a_dry_run_or_a_failure_creates_nothing(load):
    assert "1 new, 0 changed, 1 unchanged" in load("haru", [ESSAY, ESSAY], dry_run=True)
    with pytest.raises(CommandError, match="Nothing was imported"):
        load("haru", [{"text": "English."}])
    assert not Cast.objects.exists()


def test_unattributed_words_are_learned_from_and_never_quoted(load, train, talk, client):
    load("haru", [ESSAY], cast="town")
    load("-", [LABELLED], cast="town")
    assert train(Cast.objects.get()).subject.live.report["opinions"] == 2
    assert "かなわん" not in str(talk()("雨は？"))
    assert client.get(Utterance.objects.get(persona=None).get_absolute_url()).status_code == 404


def test_a_persona_takes_its_words_to_another_cast(load):
    load("haru", [ESSAY])
    assert "moves" in load("haru", [ESSAY], cast="town")
    assert list(Utterance.objects.values_list("cast__slug", flat=True)) == ["town", "town"]


@pytest.fixture
def diary(train):
    corpus = Corpus.objects.create(slug="diary", name="Diary", is_public=True)
    text = "> 私は犬が大好きだ。\n\n私は猫が大好きだ。"
    document = Document.objects.create(corpus=corpus, external_id="a", title="日記", text=text)
    Document.objects.create(corpus=corpus, external_id="b", text="下書きだ。", published=False)
    call_command("import_utterances", "haru", "corpus:diary", stdout=StringIO())
    train(Cast.objects.get())
    return document


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda: Document.objects.update(published=False),
        lambda: Document.objects.update(publish_at="2999-01-01T00:00Z"),
        lambda: Document.objects.update(text="書き直した。"),
        lambda: Document.objects.all().delete(),
        lambda: Corpus.objects.update(is_public=False),
    ],
)
def test_a_document_is_quoted_only_while_it_publicly_says_so(diary, talk, withdraw):
    assert texts() == ["私は猫が大好きだ。"]
    assert talk()("猫は？")["source"]["url"].endswith(diary.get_absolute_url())
    withdraw()
    assert talk()("猫は？")["kind"] == "unknown"


def test_a_persona_follows_its_documents_edits(diary, talk, train):
    notice_documents()
    assert not Cast.objects.get().subject.stale_since
    Document.objects.filter(pk=diary.pk).update(text="私は猫が大好きだ。私は雨が大嫌いだ。")
    assert talk()("猫は？")["kind"] == "view"
    notice_documents()
    assert Cast.objects.get().subject.stale_since
    train(Cast.objects.get())
    assert talk()("雨は？")["text"] == "私は雨が大嫌いだ。"
