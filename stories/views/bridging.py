"""Bridging two pages. The address holds the whole state: `?chain=12.0.45.0.99`, with 0 for an open slot."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from corpora.models import Document
from stories import atlas, bridging, catalogue, keeping, walking
from stories.engine import MAX_BRIDGES, Link
from stories.forms import AnswerForm, ChoiceForm, EndsForm, keys_in
from stories.models import Story
from stories.places import story_from
from stories.pool import Offer
from stories.shelf import Shelf
from stories.views.common import refusing_long_stories, try_again
from storysite.interactions.callers import Caller, page_caller
from storysite.interactions.models import Reaction
from storysite.interactions.recording import react

Chain = Sequence[Document | None]


class Row(NamedTuple):
    """A page of the chain, as the template draws it."""

    document: Document
    teaser: str
    link: Link | None  # From the page before.
    pinned: str  # The chain with this page pinned, if its slot is open.
    unpinned: str  # The chain without it, if it is pinned.
    alternatives: list[tuple[Offer, str]]  # Each with the chain that pins it.


@require_safe
def ends(request: HttpRequest, slug: str) -> HttpResponse:
    shelf = Shelf.public(slug)
    is_sent = "start" in request.GET and "goal" in request.GET
    form = EndsForm(shelf, request.GET if is_sent else None, initial=request.GET.dict())
    if shelf.model and form.is_valid():
        start, goal, length = (form.cleaned_data[name] for name in ("start", "goal", "length"))
        chain = [start, *[None] * length, goal] if length else bridging.suggested_chain(shelf, start, goal)
        return redirect(_address(shelf, chain))
    context = {"corpus": shelf.corpus, "form": form, "is_trained": shelf.model is not None}
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, "stories/bridge_ends.html", context, status=status)


@require_safe
def chain(request: HttpRequest, slug: str) -> HttpResponse:
    shelf, caller = Shelf.public(slug), page_caller(request)
    asked = _parse(shelf, request.GET.get("chain", ""))
    if shelf.model is None:
        return redirect("stories:bridge", slug)
    story = str(_story(shelf, caller, asked).id)
    bridge = bridging.bridge(shelf, asked, caller, story=story, key=story)
    given = [None if at in bridge.slots else document for at, document in enumerate(bridge.chain)]
    context = {
        "corpus": shelf.corpus,
        "start": asked[0],
        "goal": asked[-1],
        "rows": _rows(bridge, given),
        "between": len(given) - 2,
        "open": len(bridge.slots),
        "is_cut_short": len(given) < len(asked),
        "longer": _spell([*given[:-1], None, given[-1]])
        if len(asked) == len(given) < MAX_BRIDGES + 2
        else "",
        "shorter": _spell(_without_last_slot(given)) if bridge.slots and len(given) > 3 else "",
        "whole": _spell(bridge.chain),
        "impression": bridge.impression or "",
        "map": atlas.draw(shelf, bridge.chain),
    }
    return render(request, "stories/bridge.html", context)


@require_POST
def pin(request: HttpRequest, slug: str) -> HttpResponse:
    shelf, caller = Shelf.public(slug), page_caller(request)
    asked, form = _parse(shelf, request.GET.get("chain", "")), ChoiceForm(shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, _address(shelf, asked))
    document, impression = form.cleaned_data["page"], form.cleaned_data["impression"]
    react(caller, impression, Reaction.Kind.PIN, document.external_id)
    if all(asked):
        react(caller, impression, Reaction.Kind.FINISH)
    return redirect(f"{_address(shelf, asked)}#page-{document.pk}")


@require_POST
@refusing_long_stories
def read(request: HttpRequest, slug: str) -> HttpResponse:
    """Take the chain as it stands, and keep it as a story."""
    shelf, caller = Shelf.public(slug), page_caller(request)
    asked, form = _parse(shelf, request.GET.get("chain", "")), AnswerForm(shelf, request.POST)
    if not form.is_valid():
        return try_again(request, form, _address(shelf, asked))
    pages, impression = [each for each in asked if each], form.cleaned_data["impression"]
    story = _story(shelf, caller, asked)
    with transaction.atomic():
        if "had_open_slots" in request.POST:  # Otherwise the last pin finished it.
            react(caller, impression, Reaction.Kind.FINISH)
        return redirect(keeping.keep(story, walking.lay(story, pages)[-1], pages, impression))


def _parse(shelf: Shelf, text: str) -> Chain:
    keys = keys_in(text, MAX_BRIDGES + 2)
    found = shelf.by_key(keys)
    chain = [found.get(key) for key in keys]
    if len(keys) < 2 or not (chain[0] and chain[-1]) or len(found) != len(keys) - keys.count(0):
        raise Http404
    return chain


def _spell(chain: Chain) -> str:
    return ".".join(str(document.pk if document else 0) for document in chain)


def _address(shelf: Shelf, chain: Chain) -> str:
    return f"{reverse('stories:chain', args=[shelf.corpus.slug])}?chain={_spell(chain)}"


def _story(shelf: Shelf, caller: Caller, chain: Chain) -> Story:
    return story_from(shelf, caller, f"bridge {_spell([chain[0], chain[-1]])}")


def _without_last_slot(chain: Chain) -> Chain:
    last = max(at for at, document in enumerate(chain) if document is None)
    return [*chain[:last], *chain[last + 1 :]]


def _rows(bridge: bridging.Bridge, given: Chain) -> list[Row]:
    def spell_with(at: int, document: Document | None) -> str:
        return _spell([*given[:at], document, *given[at + 1 :]])

    teasers = catalogue.teasers([document.pk for document in bridge.chain])
    return [
        Row(
            document,
            teasers.get(document.pk, ""),
            link=bridge.links[at - 1] if at else None,
            pinned=spell_with(at, document) if at in bridge.slots else "",
            unpinned=spell_with(at, None) if given[at] and 0 < at < len(given) - 1 else "",
            alternatives=[
                (offer, spell_with(at, offer.document))
                for offer in bridge.slots.get(at, [])
                if offer.document != document
            ],
        )
        for at, document in enumerate(bridge.chain)
    ]
