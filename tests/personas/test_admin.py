import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpora.models import Corpus, Document
from personas.models import Cast, Persona, PinnedStance, Remark, Source, Utterance, UtteranceUpload
from tests import roles

ESSAY = {"title": "内緒の随筆", "text": "私は猫が大好きだ。私は雨が嫌いだ。"}


def url(name, *arguments):
    return reverse(f"admin:personas_{name}", args=arguments)


@pytest.fixture
def cast(load, train):
    load("hidden-haru", [ESSAY], cast="hidden-town")
    return train(Cast.objects.get())


@pytest.fixture
def owner(cast, client):
    client.force_login(user := roles.editor_of(cast))
    return user


@pytest.fixture
def addresses(cast):
    upload = UtteranceUpload.objects.create(persona=Persona.objects.get(), name="hidden-file")
    rows = [cast, Persona.objects.get(), Utterance.objects.earliest("pk"), Source.objects.get(), upload]
    found = [
        url("cast_review", cast.pk),
        url("utteranceupload_add"),
        url("utterance_add"),
        url("persona_add"),
    ]
    found.append(url("cast_health", cast.pk))
    for row in rows:
        name = row._meta.model_name
        found += [url(f"{name}_changelist"), url(f"{name}_change", row.pk), url(f"{name}_history", row.pk)]
        found += [url(f"{name}_delete", row.pk)] * (row != cast)
    return found


def test_the_owner_opens_every_view(owner, addresses, client):
    assert {address: client.get(address).status_code for address in addresses} == dict.fromkeys(
        addresses, 200
    )


@pytest.mark.parametrize("role", [lambda: roles.editor_of(name="other"), roles.researcher, roles.outsider])
def test_nobody_else_sees_or_changes_anything(role, addresses, client, cast):
    client.force_login(role())
    remark, revision = Remark.objects.earliest("pk"), cast.subject.revision
    attempt = {
        "remark": remark.pk,
        "decision": "exclude",
        "post": "yes",
        "action": "exclude_them",
        "_selected_action": remark.utterance_id,
    }
    for address in addresses:
        page = client.get(address, follow=True).text
        assert not any(secret in page for secret in ("hidden-", "内緒", "大好き")), address
        client.post(address, attempt)
    assert Cast.objects.get().subject.revision == revision
    assert UtteranceUpload.objects.exists()


def test_an_editor_cannot_decide_on_another_casts_remark_from_their_own_page(cast, client):
    own = Cast.objects.create(slug="own")
    client.force_login(roles.editor_of(own))
    response = client.post(
        url("cast_review", own.pk), {"remark": Remark.objects.earliest("pk").pk, "decision": "reject"}
    )
    assert response.status_code == 404


def test_review_offers_the_likeliest_first_and_can_undo(owner, cast, client, talk):
    address = url("cast_review", cast.pk)
    first = client.get(address).context["remark"]
    assert first == Remark.objects.exclude(predicted="").latest("quotable")
    page = client.post(address, {"remark": first.pk, "decision": "当為", "topic": "天候"}, follow=True)
    assert page.context["remark"] != first
    assert talk("hidden-haru")("天候")["kind"] != "mention"
    client.post(address, {"remark": first.pk, "decision": "undo"})
    assert client.get(address).context["remark"] == first


def test_an_editor_adds_a_labelled_utterance_and_pins_a_stance(owner, cast, client, talk):
    persona = Persona.objects.get()
    form = {
        "cast": cast.pk,
        "persona": persona.pk,
        "text": "海はええなあ。",
        "remarks-TOTAL_FORMS": 1,
        "remarks-INITIAL_FORMS": 0,
    }
    form |= {"remarks-0-topic": "海", "remarks-0-opinion_type": "批評+"}
    assert client.post(url("utterance_add"), form).status_code == 302
    assert talk(persona.slug)("海は？")["text"] == "海はええなあ。"
    assert client.post(url("utterance_add"), form).context["errors"]

    form = {"name": "春", "cast": cast.pk, "is_public": "on", "pins-TOTAL_FORMS": 2, "pins-INITIAL_FORMS": 0}
    form |= {"pins-0-topic": "猫", "pins-0-opinion_type": "感情-"}
    twice = form | {"pins-1-topic": "ネコ", "pins-1-opinion_type": "感情+"}
    assert client.post(url("persona_change", persona.pk), twice).context["errors"]
    client.post(url("persona_change", persona.pk), form)
    assert PinnedStance.objects.get().key == "猫"


def upload(client, run_jobs, **fields):
    address = client.post(url("utteranceupload_add"), {"refresh_hours": 0, **fields}).url
    run_jobs()
    before = Utterance.objects.count()
    previewed = UtteranceUpload.objects.latest("pk")
    client.post(address, {"action": "confirm", "job": previewed.job_id})
    run_jobs()
    return previewed.report["counts"], Utterance.objects.count() - before


def test_an_upload_is_previewed_and_makes_a_hidden_persona(owner, client, run_jobs):
    table = SimpleUploadedFile(
        "a.csv", "発言,話題,意見タイプ\n海が好き。,海,感情+\n山だ。,山,変\n".encode("cp932")
    )
    assert upload(client, run_jobs, new_name="夏", file=table) == ({"new": 1, "refused": 1}, 1)
    persona = Persona.objects.get(name="夏")
    assert not persona.is_public
    assert persona.cast in Cast.objects.editable_by(owner)


def test_an_upload_takes_a_corpus_that_the_editor_works_in(owner, client, run_jobs):
    corpus = Corpus.objects.create(slug="diary", name="日記")
    Document.objects.create(corpus=corpus, external_id="a", text="海が好きだ。山も好きだ。")
    fields = {"persona": Persona.objects.get().pk, "corpus": corpus.pk}
    assert client.post(url("utteranceupload_add"), {"refresh_hours": 0, **fields}).context["errors"]
    corpus.editors.add(owner)
    assert upload(client, run_jobs, **fields) == ({"new": 1}, 2)
