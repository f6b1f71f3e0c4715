"""A finished story as one page, what can be done with it, and the list of a visitor's own."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from corpora.models import Corpus
from stories import atlas, keeping
from stories.forms import NameForm
from stories.keeping import Outline
from stories.models import KeptStory, Step
from stories.places import step_url
from stories.shelf import Shelf
from stories.strip import strip
from stories.views.common import refusing_long_stories, try_again
from storysite.interactions.callers import page_caller

PAGE_SIZE = 18


@require_safe
def kept(request: HttpRequest, token: str) -> HttpResponse:
    shelf, outline = _readable(request, token)
    story = outline.story
    context = {
        "corpus": shelf.corpus,
        "outline": outline,
        "story": story,
        "is_own": KeptStory.objects.filter(keeping.owned_by(page_caller(request)), pk=story.pk).exists(),
        "link": request.build_absolute_uri(story.get_absolute_url()),
        "form": NameForm(initial={"title": story.title}),
        "map": atlas.draw(shelf, outline.chain),
        "strip": strip(shelf, outline.chain),
    }
    return render(request, "stories/kept.html", context)


@require_safe
def download(request: HttpRequest, token: str) -> HttpResponse:
    _shelf, outline = _readable(request, token)
    name = slugify(outline.title, allow_unicode=True)[:60] or "story"
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.md")}
    return HttpResponse(keeping.as_markdown(outline), "text/markdown; charset=utf-8", headers=headers)


@require_POST
@refusing_long_stories
def carry_on(request: HttpRequest, token: str) -> HttpResponse:
    """Its own visitor goes on from where they finished, and anyone else in a copy."""
    (shelf, outline), caller = _readable(request, token), page_caller(request)
    if not outline.chain:
        raise Http404
    own = Step.objects.filter(kept=outline.story, story__visitor=caller.id).first()
    last = own or keeping.copy(shelf, outline, caller)
    return redirect(f"{step_url(shelf.corpus.slug, last.id)}#next")


@require_POST
def name(request: HttpRequest, token: str) -> HttpResponse:
    """Sharing comes with the name, so that a name typed just before is not lost."""
    story, form = _own(request, token), NameForm(request.POST)
    if not form.is_valid():
        return try_again(request, form, story.get_absolute_url())
    keeping.rename(story, form.cleaned_data["title"])
    if "share" in request.POST:
        keeping.share(story, page_caller(request))
    return redirect(story)


@require_POST
def unshare(request: HttpRequest, token: str) -> HttpResponse:
    keeping.stop_sharing(story := _own(request, token))
    return redirect(story)


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    caller = page_caller(request)
    finished, under_way = keeping.finished_by(caller), keeping.under_way(caller)
    page = Paginator(range(max(len(finished), len(under_way))), PAGE_SIZE).get_page(request.GET.get("page"))
    shown = slice((page.number - 1) * PAGE_SIZE, page.number * PAGE_SIZE)
    stories = KeptStory.objects.filter(pk__in=finished[shown]).order_by("-pk")
    context = {"page": page, "stories": keeping.outlines(list(stories)), "under_way": under_way[shown]}
    return render(request, "stories/mine.html", context)


def _readable(request: HttpRequest, token: str) -> tuple[Shelf, Outline]:
    readable = Q(is_shared=True) | keeping.owned_by(page_caller(request))
    if request.user.is_staff:  # Editors preview the stories that they put together, and no visitor's.
        readable |= Q(last_step=None, corpus__in=Corpus.objects.editable_by(request.user))
    story = get_object_or_404(KeptStory.objects.select_related("corpus"), readable, token=token)
    return Shelf.public(story.corpus.slug), keeping.outlines([story], with_texts=True)[0]


def _own(request: HttpRequest, token: str) -> KeptStory:
    owned = keeping.owned_by(page_caller(request))
    return get_object_or_404(KeptStory, owned, token=token, corpus__is_public=True)
