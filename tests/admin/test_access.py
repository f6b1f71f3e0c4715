"""Every registered admin address, action and picker, as each kind of user.

A model that is newly registered needs a row in `build`, and is then swept with the rest.
"""

import re
from uuid import uuid4

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.contrib.contenttypes.models import ContentType
from django.urls import reverse

from corpora.models import Corpus
from personas.models import Cast
from stories.models import Step
from storysite import groups
from tests import roles

SECRET = "zanzibar"
EDITORS_APPS = ("corpora", "stories", "personas", "jobs")
REGISTERED = [model for model in apps.get_models() if admin.site.is_registered(model)]
CONTENT = [model for model in REGISTERED if model._meta.app_label in EDITORS_APPS]
OTHERS = [model for model in REGISTERED if model not in CONTENT]
RELATIONS = [
    field for model in apps.get_models() for field in model._meta.fields if field.related_model in CONTENT
]
# What the custom pages and the actions' second steps look for.
ORDERS = {"post": "yes", "decision": "unshare", "kind": "block", "category": "x", "_save": ""}


def build(word, train):
    """A corpus and a cast with `word` in every name, and a row of every model that editors see."""
    corpus = Corpus.objects.create(slug=word, name=word, is_public=True)
    first, second = (
        corpus.documents.create(external_id=f"{word}{n}", title=word, category=word) for n in "12"
    )
    first.rules.create(target=second, kind="pin")
    corpus.themes.create(name=word, words=word)
    corpus.uploads.create(name=word)
    corpus.kept_stories.create(title=word).chapters.create(document=first)
    step = Step.objects.create(story=corpus.stories.create(visitor=uuid4()), text=word)
    corpus.kept_stories.create(title=word, last_step=step, is_shared=True).chapters.create(text=word)
    cast = Cast.objects.create(slug=word, name=word, is_public=True)
    persona = cast.personas.create(slug=word, name=word, is_public=True)
    persona.uploads.create(name=word)
    persona.pins.create(topic=word, opinion_type="批評+")
    source = persona.sources.create(identity=1, title=word)
    cast.utterances.create(persona=persona, source=source, text=f"{word}の紅茶はおいしい。")
    return train(corpus), train(cast)


@pytest.fixture
def secret(db, train):
    """The owner, and the keys of what is theirs by model."""
    owner = roles.editor_of(*build(SECRET, train))
    return owner, {model: list(model.objects.values_list("pk", flat=True)) for model in CONTENT}


@pytest.fixture(params=["other editor", "researcher", "staff with no group", "outsider", "anonymous"])
def stranger(request, client, secret, train):
    make = {
        "other editor": lambda: roles.editor_of(*build("harmless", train), name="other"),
        "researcher": roles.researcher,
        "staff with no group": lambda: roles.staff("idle"),
        "outsider": roles.outsider,
    }.get(request.param)
    if make:
        client.force_login(make())
    return client


def addresses(model, key=None):
    """Those of one row, or with no key those of the model as a whole."""
    for pattern in admin.site.get_model_admin(model).urls:
        arguments = pattern.pattern.regex.groups
        if pattern.name and bool(arguments) == (key is not None):
            yield reverse(f"admin:{pattern.name}", args=[key] * arguments)


def list_of(model):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


def picker(field):
    names = field.model._meta.app_label, field.model._meta.model_name, field.name
    return "/admin/autocomplete/?app_label={}&model_name={}&field_name={}".format(*names)


def everything():
    models = (model for label in EDITORS_APPS for model in apps.get_app_config(label).get_models())
    return {model: list(model._default_manager.order_by("pk").values()) for model in models}


def assert_silent(response):
    where = response.request["PATH_INFO"], response.request["QUERY_STRING"]
    assert SECRET not in response.text + response.get("Location", ""), where


def test_the_owner_opens_every_page_of_their_own(client, secret):
    owner, keys = secret
    client.force_login(owner)
    assert SECRET in client.get("/admin/").text
    for model in CONTENT:
        assert keys[model], f"`build` makes no {model.__name__}."
        assert SECRET in client.get(list_of(model)).text, model
        for address in [*addresses(model), *(each for key in keys[model] for each in addresses(model, key))]:
            response = client.get(address, follow=True)
            is_optional = re.search("/(add|delete)/$", address)
            assert response.status_code in (200, 405, *[403] * bool(is_optional)), address
            assert not re.search(
                r"<style|<script(?![^>]* (src|type)=)| (style|on[a-z]+)=\"", response.text
            ), address


def test_a_row_of_someone_elses_is_answered_as_an_unknown_one_and_cannot_be_changed(stranger, secret):
    before = everything()
    for model, keys in secret[1].items():
        kind = ContentType.objects.get_for_model(model).pk
        unknown = [*addresses(model, 10**9), f"/admin/r/{kind}/{10**9}/"]
        for key in keys:
            for address, nowhere in zip(
                [*addresses(model, key), f"/admin/r/{kind}/{key}/"], unknown, strict=True
            ):
                for ask in (stranger.get, stranger.post):
                    response = ask(address, ORDERS if ask == stranger.post else {})
                    assert_silent(response)
                    assert response.status_code == ask(nowhere).status_code != 200, address
    assert_silent(stranger.get("/admin/"))  # Messages wait there.
    assert everything() == before


def test_lists_filters_choices_and_pickers_name_nothing_of_someone_elses(stranger, secret):
    keys = secret[1]
    for model in CONTENT:
        preset = {field.name: keys[field.related_model][0] for field in RELATIONS if field.model == model}
        for address in addresses(model):
            for query in ({}, {"q": SECRET[:5]}, {"corpus": keys[Corpus][0]}, preset):
                assert_silent(stranger.get(address, query))
    for field in RELATIONS:
        for term in ("", SECRET[:5]):
            assert_silent(stranger.get(f"{picker(field)}&corpus={keys[Corpus][0]}&term={term}"))


def test_no_action_reaches_someone_elses_rows(stranger, secret):
    before = everything()
    for model, keys in secret[1].items():
        for action in admin.site.get_model_admin(model)._get_base_actions():
            for orders in ({"index": 0}, ORDERS):
                assert_silent(
                    stranger.post(list_of(model), {"action": action[1], "_selected_action": keys, **orders})
                )
    assert everything() == before


def test_no_form_lets_an_editor_attach_a_row_to_someone_elses(client, secret, train):
    corpus, cast = build("harmless", train)
    client.force_login(roles.editor_of(corpus, cast, name="other"))
    checked = 0
    for model, keys in secret[1].items():
        own = model.objects.exclude(pk__in=keys).order_by("pk").first()
        for address in [*addresses(model), *addresses(model, own.pk)]:
            context = client.get(address).context or {}
            if "adminform" not in context:
                continue
            inlines = [inline.formset.empty_form for inline in context["inline_admin_formsets"]]
            for field in (field for form in (context["adminform"].form, *inlines) for field in form):
                if (choices := getattr(field.field, "queryset", None)) is not None and not field.is_hidden:
                    assert not choices.filter(pk__in=secret[1].get(choices.model, [])), (address, field.name)
                    checked += 1
    assert checked


def test_an_editor_sees_no_log_user_or_token(client, secret):
    client.force_login(secret[0])
    for model in OTHERS:
        assert {client.get(address).status_code for address in addresses(model)} == {403}, model


def test_a_researcher_reads_the_log_and_no_content(client, db):
    client.force_login(roles.researcher())
    may_open = {
        model._meta.app_label for model in REGISTERED if client.get(list_of(model)).status_code == 200
    }
    assert may_open == {"interactions"}


def test_the_groups_hold_every_permission_that_they_name(db):
    for name, by_app in groups.PERMISSIONS.items():
        named = {
            (app, f"{verb}_{model}")
            for app, models in by_app.items()
            for model, verbs in models.items()
            for verb in verbs
        }
        held = Group.objects.get(name=name).permissions.values_list("content_type__app_label", "codename")
        assert set(held) == named


def test_someone_who_may_only_look_changes_nothing(client, secret):
    owner, keys = secret
    owner.groups.clear()
    owner.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(User.objects.get(pk=owner.pk))
    before = everything()
    for model in CONTENT:
        for key in keys[model]:
            for address in addresses(model, key):
                assert client.get(address).status_code in (200, 403, 405), address
                client.post(address, ORDERS | {"target": keys[model][-1]})
        for action in admin.site.get_model_admin(model)._get_base_actions():
            client.post(list_of(model), {"action": action[1], "_selected_action": keys[model], **ORDERS})
    assert everything() == before
