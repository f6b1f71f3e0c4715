"""The reading page, at a document's own address or at a step of a story, and the pictures beside it."""

from urllib.parse import unquote
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from stories import atlas, catalogue, engine, walking
from stories.forms import MAX_OWN_TEXT, keys_in
from stories.models import Step
from stories.places import Place
from stories.pool import NO_RECOMMENDATIONS
from stories.reading import MAX_WORDS
from stories.recommend import next_pages
from stories.shelf import Shelf
from stories.strip import strip
from stories.views.common import at_place
from storysite.interactions.callers import page_caller

MAX_CANDIDATES = 26


@require_safe
@at_place
def page(request: HttpRequest, place: Place) -> HttpResponse:
    if request.path != unquote(place.url):  # Its title has changed since the link was made.
        return redirect(place.url)
    return _read(request, place)


@require_safe
def step(request: HttpRequest, slug: str, step: UUID) -> HttpResponse:
    shelf = Shelf.public(slug)
    try:
        place = Place.at_step(shelf, page_caller(request), step)
    except Http404:
        # People pass on what is in the address bar. Whoever gets it sees the page, and none of the story.
        shown_there = Step.objects.filter(pk=step).values("document")
        return redirect(get_object_or_404(shelf.documents(), pk__in=shown_there))
    return _read(request, place)


def _read(request: HttpRequest, place: Place) -> HttpResponse:
    shelf, themes = place.shelf, catalogue.themes(place.shelf)
    reading = place.reading(themes)
    found = next_pages(shelf, reading, place.caller, story=str(place.story.id), key=str(place.step.id))
    keys = [offer.document.pk for offer in found.offers]
    teasers = catalogue.teasers(keys)
    context = {
        "corpus": shelf.corpus,
        "place": place,
        "document": place.document,
        "reading": reading,
        "arrival": walking.arrival(place),
        "impression": found.impression or "",
        "offers": [(offer, teasers.get(offer.document.pk, "")) for offer in found.offers],
        "around": ".".join(map(str, keys)),
        "recommends": found.method != NO_RECOMMENDATIONS,
        "is_trained": shelf.model is not None,
        "themes": themes,
        "comment": _comment(place),
        "max_text": MAX_OWN_TEXT,
        "max_words": MAX_WORDS,
    }
    return render(request, "stories/read.html", context)


def _comment(place: Place) -> str | None:
    model, document = place.shelf.model, place.document
    if not (place.guide and document):
        return None
    return place.guide.comment(
        document.title, engine.key_terms(model, place.shelf.step(document)) if model else []
    )


@require_safe
@at_place
def pictures(request: HttpRequest, place: Place) -> HttpResponse:
    """The reading page fetches these when they come into view, and links to them without JavaScript."""
    keys = keys_in(request.GET.get("around", ""), MAX_CANDIDATES)
    found = place.shelf.by_key(keys)
    chain = [stop.content for stop in place.trail]
    context = {
        "corpus": place.shelf.corpus,
        "back": place.url,
        "map": atlas.draw(place.shelf, chain, [found[key] for key in keys if key in found]),
        "strip": strip(place.shelf, chain),
    }
    return render(request, "stories/pictures.html", context)
