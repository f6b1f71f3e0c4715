"""The forms of the reading page. Each stores something, and sends the visitor to an address to read."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from stories import keeping, walking
from stories.forms import AnswerForm, ChoiceForm, JumpForm, OwnTextForm, SteeringForm
from stories.models import Step
from stories.places import Place, step_url
from stories.views.common import View, at_place, refusing_long_stories, try_again


def action(view: View) -> View:
    return require_POST(refusing_long_stories(at_place(view)))


@action
def choose(request: HttpRequest, place: Place) -> HttpResponse:
    form = ChoiceForm(place.shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, place.url)
    return _to(place, walking.go_on(place, form.cleaned_data["page"], form.cleaned_data["impression"]))


@action
def jump(request: HttpRequest, place: Place) -> HttpResponse:
    form = JumpForm(place.shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, place.url)
    return _to(place, walking.go_on(place, form.cleaned_data["title"]))


@action
def write(request: HttpRequest, place: Place) -> HttpResponse:
    form = OwnTextForm(place.shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, place.url)
    return _to(place, walking.go_on(place, form.cleaned_data["text"], form.cleaned_data["impression"]))


@action
def steer(request: HttpRequest, place: Place) -> HttpResponse:
    form = SteeringForm(place, request.POST)
    if not form.is_valid():
        return try_again(request, form, place.url)
    # A guide speaks at the top of the page.
    return _to(place, walking.steer(place, form.cleaned_data), "" if request.POST.get("guide") else "#next")


@action
def judge(request: HttpRequest, place: Place, opinion: str) -> HttpResponse:
    form = ChoiceForm(place.shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, place.url)
    walking.judge(place, form.cleaned_data["page"], opinion, form.cleaned_data["impression"])
    return _to(place, place.step, "#next")


@action
def finish(request: HttpRequest, place: Place) -> HttpResponse:
    form = AnswerForm(place.shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, place.url)
    return redirect(keeping.finish(place, form.cleaned_data["impression"]))


def _to(place: Place, step: Step, fragment: str = "") -> HttpResponse:
    return redirect(step_url(place.shelf.corpus.slug, step.id) + fragment)
