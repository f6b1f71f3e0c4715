from corpora.models import Corpus
from personas.guide import guides_for
from personas.models import Persona, Utterance


def guides(language="ja"):
    return {guide.slug: guide for guide in guides_for(Corpus(language=language))}


def test_guides_are_public_personas_who_speak_the_corpus_language(cast, django_assert_num_queries):
    Persona.objects.filter(slug="aki").update(is_public=False)
    guides()
    with django_assert_num_queries(1):
        assert list(guides()) == ["haru", "fuyu"]
    assert not guides("en")


def test_rivals_pull_in_opposite_directions(cast):
    haru, fuyu = (dict(guides()[slug].interests()) for slug in ("haru", "fuyu"))
    assert haru["野球"] > 0 > fuyu["野球"]
    assert haru["猫"] > haru["野球"]


def test_a_guide_gives_its_own_view_or_stays_quiet(cast):
    assert guides()["haru"].comment("季節風", [("前線", 2), ("雨", 1.8)]) == "雨は気が滅入る。"
    assert guides()["haru"].comment("日本酒", [("雨", 1)]) == "日本酒は香りがよい。"
    assert guides()["haru"].comment("囲碁", [("天気", 1)]) is None
    assert guides()["haru"].comment("傘", [("傘", 3), ("骨", 2), ("雨", 1)]) is None
    Utterance.objects.filter(text__startswith="雨").update(excluded=True)
    assert guides()["haru"].comment("雨", []) is None
    assert "雨" not in dict(guides()["haru"].interests())
