from typing import Any

from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from personas.admin.forms import PinFormSet
from personas.admin.review import review
from personas.models import Cast, Persona, PinnedStance, Utterance
from storysite.jobs.scoping import Scoped, ScopedFilter, TrainableAdmin


def _links(*links: tuple[Any, str]) -> str:
    return format_html_join(" · ", '<a href="{1}">{0}</a>', links)


@admin.register(Cast)
class CastAdmin(TrainableAdmin):
    list_display = ["name", "slug", "is_public", "method", "work"]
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

    @admin.display(description=_("go to"))
    def work(self, cast: Cast) -> str:
        return _links(
            (_("Personas"), f"{reverse('admin:personas_persona_changelist')}?cast__id__exact={cast.pk}"),
            (_("Review views"), reverse("admin:personas_cast_review", args=[cast.pk])),
        )


class PinnedStanceInline(Scoped, admin.TabularInline):
    model = PinnedStance
    owner_path = "persona__cast"
    formset = PinFormSet
    extra = 1


@admin.register(Persona)
class PersonaAdmin(Scoped, admin.ModelAdmin):
    owner_path = "cast"
    list_display = ["name", "cast", "is_public", "utterance_count", "work"]
    list_filter = [("cast", ScopedFilter), "is_public"]
    list_select_related = ["cast"]
    search_fields = ["name", "slug"]
    fields = ["name", "slug", "cast", "description", "is_public", "work"]
    inlines = [PinnedStanceInline]

    def get_readonly_fields(self, request: HttpRequest, obj: Persona | None = None) -> list[str]:
        return ["work", "slug"] if obj else ["work"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Persona | None = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["name"]}

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        theirs = Utterance.objects.filter(persona__in=[row.pk for row in changelist.result_list])
        counts = dict(theirs.values_list("persona").annotate(Count("pk")))
        for persona in changelist.result_list:
            persona.utterance_count = counts.get(persona.pk, 0)
        return changelist

    @admin.display(description=_("utterances"))
    def utterance_count(self, persona: Any) -> str:
        return f"{persona.utterance_count:,}"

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
