"""Finding what an address names, and answering a form that will not do."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from uuid import UUID

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from stories.places import Place
from stories.shelf import Shelf
from stories.walking import MAX_LENGTH, MAX_STEPS, TooLong
from storysite.interactions.callers import page_caller

View = Callable[..., HttpResponse]


def at_place(view: View) -> View:
    """Hands the view the `Place` that a page's or a step's address names."""

    @wraps(view)
    def placed(
        request: HttpRequest, slug: str, pk: int = 0, words: str = "", step: UUID | None = None, **rest: str
    ) -> HttpResponse:
        shelf, caller = Shelf.public(slug), page_caller(request)
        place = Place.at_step(shelf, caller, step) if step else Place.at_page(shelf, caller, pk)
        return view(request, place, **rest)

    return placed


def refusing_long_stories(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, *args: object, **options: object) -> HttpResponse:
        try:
            return view(request, *args, **options)
        except TooLong:
            context = {"limit": MAX_LENGTH, "total": MAX_STEPS, "text": request.POST.get("text", "")}
            return render(request, "stories/too_long.html", context, status=HTTPStatus.BAD_REQUEST)

    return guarded


def try_again(request: HttpRequest, form: Form, back: str) -> HttpResponse:
    """The form on a page of its own, with its errors and all that was typed."""
    context = {"form": form, "back": back}
    return render(request, "stories/try_again.html", context, status=HTTPStatus.BAD_REQUEST)
