"""Editors' own stories, and those that visitors have shared. A visitor's unshared story is not here."""

from math import inf
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.widgets import AdminTextareaWidget
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet, TextChoices, TextField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from corpora.admin.forms import document_field
from corpora.admin.lists import CORPUS, CorpusList, tabs
from stories import keeping
from stories.models import Chapter, KeptStory
from storysite.jobs.health import badge, row_to_view
from storysite.jobs.listing import BigTableAdmin

REVIEWED_AT_ONCE = 50


class Standing(TextChoices):
    WAITING = "waiting", _("Waiting for approval")
    LISTED = "listed", _("Listed")
    UNLISTED = "unlisted", _("Not listed")

    @classmethod
    def of(cls, story: KeptStory) -> "Standing":
        if story.is_shared and story.is_approved:
            return cls.LISTED
        return cls.UNLISTED if story.is_curated else cls.WAITING

    @property
    def condition(self) -> Q:
        listed = Q(is_shared=True, is_approved=True)
        return {
            Standing.WAITING: Q(is_shared=True, is_approved=False, last_step__isnull=False),
            Standing.LISTED: listed,
            Standing.UNLISTED: ~listed & Q(last_step=None),
        }[self]


class StandingFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        return Standing.choices

    def queryset(self, request: HttpRequest, stories: QuerySet) -> QuerySet:
        chosen = self.value() or ""
        return stories.filter(Standing(chosen).condition) if chosen in Standing.values else stories


class ChapterInline(admin.TabularInline):
    model = Chapter
    fields = ["position", "document", "text"]
    extra = 1
    formfield_overrides = {TextField: {"widget": AdminTextareaWidget({"rows": 2})}}

    def get_formset(self, request: HttpRequest, obj: Any = None, **options: Any) -> Any:
        formset = super().get_formset(request, obj, **options)
        fields = formset.form.base_fields
        fields["document"] = document_field(Chapter.document.field, obj.corpus)
        fields["position"].required, fields["position"].initial = False, None
        fields["position"].help_text = gettext("Left empty, it comes last.")
        return formset


@admin.register(KeptStory)
class KeptStoryAdmin(CorpusList, BigTableAdmin):
    list_display = ["__str__", "author", "standing", "corpus", "created_at"]
    list_filter = [*CorpusList.list_filter, StandingFilter]
    search_fields = ["title"]
    ordering = ["-pk"]
    actions = ["review", "unlist"]
    formfield_overrides = {TextField: {"widget": AdminTextareaWidget({"rows": 3})}}
    view_on_site = False  # The page links to it while it is shared.

    def get_queryset(self, request: HttpRequest) -> QuerySet[KeptStory]:
        return super().get_queryset(request).filter(Q(is_shared=True) | Q(last_step=None))

    @admin.display(description=_("made by"))
    def author(self, story: KeptStory) -> str:
        return gettext("Editors") if story.is_curated else gettext("A visitor")

    @admin.display(description=_("state"))
    def standing(self, story: KeptStory) -> str:
        standing = Standing.of(story)
        tone = {Standing.LISTED: "good", Standing.WAITING: "waiting"}.get(standing, "plain")
        return badge(tone, str(standing.label))

    # Editors' stories

    def get_fields(self, request: HttpRequest, obj: KeptStory | None = None) -> list[Any]:
        return ["corpus", "title", "introduction", *(["is_shared", "is_approved"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: KeptStory | None = None) -> list[Any]:
        return ["corpus"] if obj else []

    def get_inlines(self, request: HttpRequest, obj: KeptStory | None) -> list[Any]:
        return [ChapterInline] if obj else []  # Their pickers need to know the corpus.

    def response_add(
        self, request: HttpRequest, obj: KeptStory, post_url_continue: Any = None
    ) -> HttpResponse:
        messages.success(request, gettext("Now add its chapters: documents, and texts between them."))
        return redirect("admin:stories_keptstory_change", obj.pk)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        """Numbers the chapters from 1, in the order that the editor gave."""
        rows = [row for row in formset if row.cleaned_data and row not in formset.deleted_forms]
        rows.sort(
            key=lambda row: inf if row.cleaned_data["position"] is None else row.cleaned_data["position"]
        )
        kept = [row.instance for row in rows]
        for position, chapter in enumerate(kept, start=1):
            chapter.position = position
        formset.save()
        Chapter.objects.bulk_update(kept, ["position"])

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **options: Any) -> Any:
        if story := options.get("obj"):
            context |= {"title": str(story), "subtitle": None, "tabs": tabs(request, story.corpus)}
        return super().render_change_form(request, context, *args, **options)

    def has_delete_permission(self, request: HttpRequest, obj: KeptStory | None = None) -> bool:
        return bool(obj and obj.is_curated) and super().has_delete_permission(request, obj)

    # Visitors' stories: an editor decides on them, and changes no word

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> HttpResponse:
        story = row_to_view(self, request, object_id)
        if story.is_curated:
            return super().change_view(request, object_id, *args, **options)
        if response := self.review(request, self.get_queryset(request).filter(pk=story.pk)):
            return response
        return redirect(f"{reverse('admin:stories_keptstory_changelist')}?{CORPUS}={story.corpus_id}")

    @admin.action(description=_("Read and approve…"), permissions=["change"])
    def review(self, request: HttpRequest, stories: QuerySet[KeptStory]) -> HttpResponse | None:
        if "decision" in request.POST:
            self._decide(request, stories)
            return None
        context = {
            "title": gettext("Read and approve"),
            "opts": self.opts,
            "outlines": [
                (outline, self.standing(outline.story))
                for outline in keeping.outlines(list(stories[:REVIEWED_AT_ONCE]))
            ],
            "may_change": self.has_change_permission(request),
        }
        return render(request, "admin/stories/review.html", self.admin_site.each_context(request) | context)

    @admin.action(description=_("Take off the list"), permissions=["change"])
    def unlist(self, request: HttpRequest, stories: QuerySet[KeptStory]) -> None:
        count = stories.update(is_approved=False)
        messages.success(request, gettext("Taken off the list: %(count)s") % {"count": count})

    @transaction.atomic
    def _decide(self, request: HttpRequest, stories: QuerySet[KeptStory]) -> None:
        """Nothing goes in the history, where a visitor's title would outlive their erasing it."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        decision = request.POST["decision"]
        for story in stories.select_for_update(of=["self"]):
            if decision == "unshare":
                keeping.stop_sharing(story)
                messages.success(request, gettext("Its link no longer works: %(title)s") % {"title": story})
            elif decision == "unlist":
                self.unlist(request, stories.filter(pk=story.pk))
            elif request.POST.get(f"title-{story.pk}") == story.title:
                story.is_shared = story.is_approved = True
                story.save(update_fields=["is_shared", "is_approved"])
                messages.success(request, gettext("Listed: %(title)s") % {"title": story})
            else:
                renamed = gettext("Its visitor has just renamed it. Read it again: %(title)s")
                messages.warning(request, renamed % {"title": story})
