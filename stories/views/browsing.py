"""Finding a start: the front page, a corpus's home page, its themes, and search."""

from collections import Counter

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from corpora import search as searching
from corpora.models import Corpus
from stories import atlas, catalogue, keeping
from stories.forms import MAX_QUERY, EndsForm, SearchForm, TitleField
from stories.models import KeptStory
from stories.shelf import Shelf

NEW_PAGES = 9
POPULAR_STORIES = 6
HOME_THEMES = 24
PAGE_SIZE = 24
SUGGESTIONS = 8


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "corpora": sorted(Corpus.objects.public(), key=lambda corpus: corpus.language != get_language()),
        "stories": keeping.popular(KeptStory.objects.listed(), POPULAR_STORIES),
    }
    return render(request, "stories/index.html", context)


@require_safe
def home(request: HttpRequest, slug: str) -> HttpResponse:
    shelf = Shelf.public(slug)
    keys = catalogue.listing(shelf)
    context = {
        "corpus": shelf.corpus,
        "size": len(keys),
        "themes": catalogue.themes(shelf)[:HOME_THEMES],
        "cards": catalogue.cards(shelf, keys[:NEW_PAGES]),
        "stories": keeping.popular(KeptStory.objects.listed().filter(corpus=shelf.corpus), POPULAR_STORIES),
        "map": atlas.overview(shelf),
        "form": EndsForm(shelf),
    }
    return render(request, "stories/home.html", context)


@require_safe
def browse(request: HttpRequest, slug: str) -> HttpResponse:
    shelf = Shelf.public(slug)
    theme, themes = request.GET.get("theme", ""), catalogue.themes(shelf)
    if theme and theme not in themes:
        raise Http404
    page = Paginator(catalogue.listing(shelf, theme), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "corpus": shelf.corpus,
        "theme": theme,
        "themes": themes,
        "page": page,
        "cards": catalogue.cards(shelf, page.object_list),  # type: ignore[arg-type]
    }
    return render(request, "stories/browse.html", context)


@require_safe
def search(request: HttpRequest, slug: str) -> HttpResponse:
    shelf, form = Shelf.public(slug), SearchForm(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    results = searching.search(shelf.corpus, query)
    page = Paginator(results, PAGE_SIZE // 2).get_page(request.GET.get("page"))  # type: ignore[arg-type,var-annotated]
    context = {
        "corpus": shelf.corpus,
        "form": form,
        "query": query,
        "page": page,
        "hits": list(map(results.hit, page)),
        "is_cut_short": results.is_cut_short,
        "themes": [] if results else catalogue.themes(shelf)[:HOME_THEMES],
    }
    return render(request, "stories/search.html", context, status=400 if form.errors else 200)


@require_safe
def titles(request: HttpRequest, slug: str) -> HttpResponse:
    """The options under a field in which a title is being typed."""
    corpus = Shelf.public(slug).corpus
    found = searching.suggest(corpus, request.GET.get("q", "")[:MAX_QUERY], SUGGESTIONS)
    times = Counter(document.title for document in found)
    options = [(each, TitleField.spell(each) if times[each.title] > 1 else each.title) for each in found]
    return render(request, "stories/parts/titles.html", {"options": options})


@require_safe
@gzip_page
@cache_control(private=True, max_age=24 * 3600)  # Pages ask by an address that changes with every edit.
def dots(request: HttpRequest, slug: str) -> HttpResponse:
    shelf = Shelf.public(slug)
    if shelf.model is None:
        raise Http404
    return HttpResponse(atlas.dots(shelf), content_type="image/svg+xml")
