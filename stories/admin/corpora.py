"""What recommending adds to a corpus in admin: settings, themes, and the findings on its health page."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.widgets import AdminTextareaWidget
from django.core.paginator import Paginator
from django.db.models import Model, TextField
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpora.admin import corpora
from corpora.admin.corpora import list_url
from corpora.models import Corpus
from stories import health
from stories.admin.kept import Standing
from stories.models import KeptStory, Recommender, Rule, Theme
from stories.shelf import Shelf
from storysite.jobs.health import Link

ROWS = 15


class RecommenderInline(admin.StackedInline):
    model = Recommender
    verbose_name = verbose_name_plural = _("recommendations")
    can_delete = False
    classes = ["single"]


class ThemeInline(admin.TabularInline):
    model = Theme
    verbose_name_plural = _("themes to steer by, besides the categories")
    extra = 0
    formfield_overrides = {TextField: {"widget": AdminTextareaWidget({"rows": 2})}}


admin.site.unregister(Corpus)


@admin.register(Corpus)
class CorpusAdmin(corpora.CorpusAdmin):
    inlines = [RecommenderInline, ThemeInline]
    health_template = "admin/stories/health.html"

    def lists(self) -> list[tuple[str, type[Model]]]:
        return [*super().lists(), (gettext("Stories"), KeptStory), (gettext("Pins and blocks"), Rule)]

    def notes(self, request: HttpRequest, corpus: Corpus) -> list[Link]:
        waiting = corpus.kept_stories.filter(Standing.WAITING.condition).count()
        label = gettext("Stories to approve: %(count)s") % {"count": waiting}
        to_approve = Link(label, list_url(KeptStory, corpus, standing=Standing.WAITING))
        return super().notes(request, corpus) + [to_approve] * bool(waiting)

    def headline_figures(self, report: dict[str, Any]) -> dict[str, Any]:
        learning = report.get("learning", {})
        weights = {"built-in": gettext("built in"), "fitted": gettext("fitted to readers")}
        recall = gettext("Next page foreseen (%(method)s)")
        return {
            gettext("documents"): report.get("documents"),
            gettext("documents read anew"): report.get("analysed"),
            gettext("terms"): report.get("terms"),
            gettext("visitors learned from"): report.get("visitors"),
            gettext("their steps"): report.get("steps"),
            gettext("weights"): weights.get(learning.get("weights")),
            gettext("drift (Q/R)"): learning.get("drift"),
            **{
                recall % {"method": method}: "{mean:.0%} ({low:.0%}–{high:.0%})".format(**scores["recall"])
                for method, scores in learning.get("held_out", {}).items()
            },
        }

    def findings(self, request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
        shelf = Shelf.of(corpus)
        log = health.Log.recent(shelf)
        unoffered = health.never_recommended(shelf, log)
        lonely = Paginator(unoffered or [], 3 * ROWS).get_page(request.GET.get("lonely"))
        twins = Paginator(health.near_duplicates(shelf), ROWS).get_page(request.GET.get("twins"))
        found = shelf.by_key([*lonely, *(key for *keys, _cosine in twins for key in keys)])
        return {
            "is_trained": shelf.model is not None,
            "is_surveying": unoffered is None,
            "lonely": lonely,
            "lonely_documents": [found[key] for key in lonely if key in found],
            "twins": twins,
            "twin_documents": [
                (found[a], found[b], cosine) for a, b, cosine in twins if {a, b} <= found.keys()
            ],
            "has_most_twins": twins.paginator.count == health.MOST_PAIRS,
            "stops": health.stops(shelf, log, ROWS),
            "lists": len(log.views),
        }
