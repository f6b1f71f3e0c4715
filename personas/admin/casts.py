from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from personas.admin.forms import PinFormSet
from personas.admin.review import review
from personas.models import Cast, Persona, PinnedStance
from storysite.jobs.health import HealthAdmin, Link
from storysite.jobs.listing import NAMED, BigTableAdmin
from storysite.jobs.scoping import Scoped, ScopedFilter


def _links(*links: tuple[Any, str]) -> str:
    return format_html_join(" · ", '<a href="{1}">{0}</a>', links)


@admin.register(Cast)
class CastAdmin(BigTableAdmin, HealthAdmin):
    list_display = ["name", "slug", "visibility", "method", "health"]
    deletion_notice = _("Its personas, utterances and conversations go with it.")
    search_fields = ["name", "slug"]
    fieldsets = [
        (None, {"fields": ["name", "slug", "description", "is_public", "editors"]}),
        (_("Replies"), {"fields": ["method", "excluded_words"]}),
        (
            _("The paper's product model"),
            {
                "fields": ["topic_classes", "opinion_classes", "beta", "unlabelled_weight"],
                "classes": ["collapse"],
            },
        ),
    ]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(lambda request, pk: review(self, request, pk))
        return [path("<int:pk>/review/", view, name="personas_cast_review"), *super().get_urls()]

    def tabs(self, request: HttpRequest, cast: Cast) -> list[Link]:
        own = f"?cast__id__exact={cast.pk}"
        return [
            Link(gettext("Personas"), reverse("admin:personas_persona_changelist") + own),
            Link(gettext("Utterances"), reverse("admin:personas_utterance_changelist") + own),
            Link(gettext("Import"), reverse("admin:personas_utteranceupload_add")),
            Link(gettext("Review views"), reverse("admin:personas_cast_review", args=[cast.pk])),
            *super().tabs(request, cast),
        ]

    def notes(self, request: HttpRequest, cast: Cast) -> list[Link]:
        return [
            Link(persona.name, reverse("admin:personas_persona_change", args=[persona.pk]))
            for persona in cast.personas.all()[:NAMED]
        ]

    def headline_figures(self, report: dict[str, Any]) -> dict[str, Any]:
        top_1 = report.get("held-out stance", {})
        return {
            gettext("Topics"): report.get("topics"),
            gettext("Opinions"): report.get("opinions"),
            gettext("Views that can be quoted"): report.get("views"),
            gettext("Held-out cells"): report.get("held-out cells"),
            gettext("Right type: the default"): top_1.get("default"),
            gettext("Right type: the paper's model"): top_1.get("paper"),
            gettext("Right type: always the commonest"): top_1.get("majority"),
        }


class PinnedStanceInline(Scoped, admin.TabularInline):
    model = PinnedStance
    owner_path = "persona__cast"
    formset = PinFormSet
    extra = 1


@admin.register(Persona)
class PersonaAdmin(Scoped, BigTableAdmin):
    owner_path = "cast"
    list_display = ["name", "cast", "is_public", "work"]
    list_filter = [("cast", ScopedFilter), "is_public"]
    list_select_related = ["cast"]
    search_fields = ["name", "slug"]
    fields = ["name", "slug", "cast", "description", "is_public", "work"]
    deletion_notice = _("Its utterances and replies go with it.")
    inlines = [PinnedStanceInline]

    def get_readonly_fields(self, request: HttpRequest, obj: Persona | None = None) -> list[str]:
        return ["work", "slug"] if obj else ["work"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Persona | None = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["name"]}

    @admin.display(description=_("go to"))
    def work(self, persona: Persona) -> str:
        if persona.pk is None:
            return "-"
        return _links(
            (
                _("Utterances"),
                f"{reverse('admin:personas_utterance_changelist')}?persona__id__exact={persona.pk}",
            ),
            (_("Import"), f"{reverse('admin:personas_utteranceupload_add')}?persona={persona.pk}"),
            (
                _("Review views"),
                f"{reverse('admin:personas_cast_review', args=[persona.cast_id])}?persona={persona.pk}",
            ),
        )
