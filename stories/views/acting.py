"""The forms of the reading page. Each stores something, and sends the visitor to an address to read."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from stories import keeping, walking
from stories.forms import AnswerForm, ChoiceForm, JumpForm, OwnTextForm, SteeringForm
from stories.models import Step
from stories.places import Place, step_url
from stories.views.common import View, at_place, refusing_long_stories, try_again

Fields = dict[str, Any]


def action(form_at: Callable[[Place, Any], Form]) -> Callable[[View], View]:
    """A view that is handed the place and its form's clean fields. A faulty form goes back to the visitor."""

    def decorate(act: View) -> View:
        @wraps(act)
        def view(request: HttpRequest, place: Place, **rest: str) -> HttpResponse:
            form = form_at(place, request.POST)
            return (
                act(place, form.cleaned_data, **rest)
                if form.is_valid()
                else try_again(request, form, place.url)
            )

        return require_POST(refusing_long_stories(at_place(view)))

    return decorate


@action(ChoiceForm.at)
def choose(place: Place, fields: Fields) -> HttpResponse:
    return _to(place, walking.go_on(place, fields["page"], fields["impression"]))


@action(JumpForm.at)
def jump(place: Place, fields: Fields) -> HttpResponse:
    return _to(place, walking.go_on(place, fields["title"]))


@action(OwnTextForm.at)
def write(place: Place, fields: Fields) -> HttpResponse:
    return _to(place, walking.go_on(place, fields["text"], fields["impression"]))


@action(SteeringForm)
def steer(place: Place, fields: Fields) -> HttpResponse:
    # A guide speaks at the top of the page.
    return _to(place, walking.steer(place, fields), "" if fields.get("guide") else "#next")


@action(ChoiceForm.at)
def judge(place: Place, fields: Fields, opinion: str) -> HttpResponse:
    walking.judge(place, fields["page"], opinion, fields["impression"])
    return _to(place, place.step, "#next")


@action(AnswerForm.at)
def finish(place: Place, fields: Fields) -> HttpResponse:
    return redirect(keeping.finish(place, fields["impression"]))


def _to(place: Place, step: Step, fragment: str = "") -> HttpResponse:
    return redirect(step_url(place.shelf.corpus.slug, step.id) + fragment)
