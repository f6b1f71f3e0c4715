import json
from io import StringIO

from django.core.management import call_command

from personas import analysing, reviewing
from personas.engine import remarks
from personas.models import Cast, Remark, Utterance

LIKES = [
    {"text": f"私は{name}が大好きだ。"}
    for name in ("猫", "犬", "海", "山", "夏", "冬", "桜", "寿司", "映画", "音楽")
]


def test_only_new_or_reworded_text_is_analysed(load, train, monkeypatch):
    load("haru", LIKES)
    cast = train(Cast.objects.get())
    ids = set(Remark.objects.exclude(key="猫").values_list("pk", flat=True))
    analysed, read = [], remarks.read
    monkeypatch.setattr(remarks, "read", lambda texts, named: analysed.extend(texts) or read(texts, named))
    utterance = Utterance.objects.earliest("pk")
    utterance.text = "私は雨が大嫌いだ。"
    utterance.save()
    train(cast)
    assert analysed == [utterance.text]
    reviewing.approve(Remark.objects.get(key="犬"), "批評-")
    monkeypatch.setattr(analysing, "VERSION", "newer weights")
    train(cast)
    assert len(analysed) == 1 + len(LIKES)
    assert ids < set(Remark.objects.values_list("pk", flat=True))
    assert Remark.objects.get(key="犬").opinion_type == "批評-"


def test_rejections_teach_the_next_model_to_doubt_their_like(load, train):
    load("haru", LIKES)
    cast = train(Cast.objects.get())
    *rejected, last = reviewing.queue(cast, None)[: len(LIKES)]
    for remark in rejected:
        reviewing.reject(remark)
    assert Cast.objects.get().subject.stale_since
    (again,) = (remark for remark in reviewing.queue(train(cast), None) if remark == last)
    assert again.quotable < last.quotable - 0.05


def test_a_cast_with_nobody_in_it_trains(db, train):
    assert train(Cast.objects.create(slug="empty")).subject.live.report["topics"] == 0


def test_the_evaluation_prints_five_measures_beside_baselines(cast):
    def run(*arguments):
        call_command("evaluate_personas", *arguments, stdout=(output := StringIO()))
        return output.getvalue()

    result = json.loads(run("--cast", "seasons", "--json"))["seasons"]
    stance = result["stance"]["methods"]
    assert result["stance"]["cells"] == 36
    assert set(stance) == {"default", "paper", "majority", "chance"}
    assert stance["default"]["top_1"] > 0.9 > 0.6 > stance["majority"]["top_1"]
    assert set(result["style"]["methods"]["paper"]) == {"top_1", "mrr", "top_5"}
    printed = run("--personas", "haru", "aki", "--only", "stance")
    assert "26 cells" in printed
    assert "Confidence thresholds" in printed
