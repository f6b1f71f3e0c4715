from uuid import UUID, uuid4

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from personas import conversing, overview
from personas.forms import MessageForm
from personas.models import Cast, Persona, Turn
from personas.stage import Stage, public_cast, public_persona
from personas.transcript import transcript
from storysite.interactions import recording
from storysite.interactions.callers import page_caller
from storysite.interactions.models import Reaction

REACTIONS = (Reaction.Kind.LIKE, Reaction.Kind.NOT_THIS)


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    personas = Persona.objects.public().select_related("cast").order_by("cast_id", "pk")
    return render(request, "personas/index.html", {"personas": personas})


@require_http_methods(["GET", "HEAD", "POST"])
def talk_to_persona(request: HttpRequest, slug: str, conversation: UUID | None = None) -> HttpResponse:
    persona = public_persona(slug)
    return _talk(request, persona.cast, persona, conversation)


@require_http_methods(["GET", "HEAD", "POST"])
def talk_to_cast(request: HttpRequest, slug: str, conversation: UUID | None = None) -> HttpResponse:
    return _talk(request, public_cast(slug), None, conversation)


def _talk(request: HttpRequest, cast: Cast, persona: Persona | None, known_as: UUID | None) -> HttpResponse:
    caller = page_caller(request)
    form, typed = MessageForm(request.POST if request.method == "POST" else None), ""
    known_as = known_as or form.conversation_id()
    conversation = get_object_or_404(cast.conversations, pk=known_as, visitor=caller.id) if known_as else None
    if form.is_valid():
        typed, key = form.cleaned_data["text"], form.cleaned_data["key"]
        conversation = conversing.converse(
            cast, persona, typed, caller, conversation=conversation, key=key
        ).conversation
    name, slug = ("personas:persona", persona.slug) if persona else ("personas:cast", cast.slug)
    address = reverse(name, args=[slug, conversation.pk] if conversation else [slug])
    is_partial = bool(request.headers.get("HX-Request")) and form.is_bound
    if typed and not is_partial:
        return redirect(f"{address}#latest")
    stage = Stage(cast)
    context = {
        "cast": cast,
        "persona": persona,
        "stage": stage,
        "address": address,
        "form": MessageForm() if typed else form,
        "talk": transcript(stage, persona, conversation, typed),
        "conversation": conversation,
        "next_key": uuid4().hex,
        "is_logged": caller.is_logged,
    }
    if is_partial:
        response = render(
            request, "personas/_next.html", context | {"is_partial": True, "is_new": bool(typed)}
        )
        response["HX-Replace-Url"] = address
        return response
    return render(request, "personas/talk.html", context)


@require_POST
def react(request: HttpRequest, conversation: UUID, turn: int) -> HttpResponse:
    caller = page_caller(request)
    turns = Turn.objects.filter(conversation__visitor=caller.id, persona__in=Persona.objects.public())
    found = get_object_or_404(turns.select_related("persona__cast"), pk=turn, conversation=conversation)
    if (kind := request.POST.get("kind")) not in REACTIONS:
        raise Http404
    recording.react(caller, found.impression, Reaction.Kind(kind), found.item)
    if request.headers.get("HX-Request"):
        return render(request, "personas/_reactions.html", {"turn": found, "reaction": kind})
    name, owner = ("cast", found.persona.cast) if "cast" in request.POST else ("persona", found.persona)
    return redirect(reverse(f"personas:{name}", args=[owner.slug, conversation]) + f"#reply-{turn}")


@require_safe
def stances(request: HttpRequest, slug: str) -> HttpResponse:
    stage = Stage(public_cast(slug))
    page, topics = overview.grid(stage, request.GET.get("page"))
    return render(
        request, "personas/stances.html", {"cast": stage.cast, "stage": stage, "page": page, "topics": topics}
    )


@require_safe
def topic(request: HttpRequest, slug: str) -> HttpResponse:
    stage = Stage(public_cast(slug))
    asked = request.GET.get("q", "").replace("\0", "").strip()[: conversing.LONGEST_MESSAGE]
    context = {"cast": stage.cast, "asked": asked, "topic": overview.topic_named(stage, asked)}
    return render(request, "personas/topic.html", context)


@require_safe
def utterance(request: HttpRequest, pk: int) -> HttpResponse:
    found, around = overview.in_context(pk)
    return render(request, "personas/utterance.html", {"utterance": found, "around": around})
