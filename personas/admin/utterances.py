from typing import Any

from django.contrib import admin
from django.contrib.admin.models import CHANGE
from django.db import transaction
from django.db.models import QuerySet, TextField, URLField
from django.forms import Textarea
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from personas.admin.forms import RemarkForm, UtteranceForm
from personas.models import Remark, Source, Utterance
from storysite.jobs.listing import BigTableAdmin
from storysite.jobs.scoping import Scoped, ScopedFilter


def _summary(remark: Remark) -> str:
    """A guess is in brackets."""
    guess = f"({remark.predicted})" if remark.predicted and remark.status in Remark.GUESSED else ""
    return f"{remark.topic} {remark.opinion_type or guess}".strip()


class RemarkInline(Scoped, admin.TabularInline):
    model = Remark
    owner_path = "utterance__cast"
    form = RemarkForm
    fields = ["topic", "opinion_type", "rejected", "status", "predicted", "chance"]
    readonly_fields = ["status", "predicted", "chance"]
    can_delete = False  # The next analysis would find it again. Rejecting lasts.
    extra = 1

    @admin.display(description=_("quotable"))
    def chance(self, remark: Remark) -> str:
        return f"{remark.quotable:.0%}" if remark.predicted else ""


@admin.register(Utterance)
class UtteranceAdmin(Scoped, BigTableAdmin):
    owner_path = "cast"
    form = UtteranceForm
    list_display = ["opening", "persona", "opinions", "in_use"]
    list_filter = [("cast", ScopedFilter), ("persona", ScopedFilter), "excluded"]
    list_select_related = ["persona"]
    search_fields = ["text"]
    ordering = ["-pk"]
    sortable_by = []
    fields = ["cast", "persona", "text", "excluded", "source"]
    inlines = [RemarkInline]
    actions = ["exclude_them", "restore_them", "delete_selected"]
    formfield_overrides = {TextField: {"widget": Textarea({"rows": 3, "class": "vLargeTextField"})}}

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).prefetch_related("remarks")

    def get_readonly_fields(self, request: HttpRequest, obj: Utterance | None = None) -> list[str]:
        """Words stay with whoever said them."""
        return ["source", "cast", "persona"] if obj else ["source"]

    def view_on_site(self, utterance: Utterance) -> str | None:
        return utterance.get_absolute_url() if utterance.persona_id and not utterance.excluded else None

    @admin.display(description=_("text"))
    def opening(self, utterance: Utterance) -> str:
        return Truncator(utterance.text).chars(80)

    @admin.display(description=_("in use"), boolean=True)
    def in_use(self, utterance: Utterance) -> bool:
        return not utterance.excluded

    @admin.display(description=_("topics"))
    def opinions(self, utterance: Utterance) -> str:
        return "、".join(map(_summary, utterance.remarks.all()))

    @admin.action(description=_("Exclude the selected utterances"), permissions=["change"])
    def exclude_them(self, request: HttpRequest, utterances: QuerySet) -> None:
        self.announce(request, utterances, gettext("Excluded"), CHANGE)
        utterances.update(excluded=True)

    @admin.action(description=_("Use the selected utterances again"), permissions=["change"])
    def restore_them(self, request: HttpRequest, utterances: QuerySet) -> None:
        self.announce(request, utterances, gettext("In use again"), CHANGE)
        utterances.update(excluded=False)


@admin.register(Source)
class SourceAdmin(Scoped, BigTableAdmin):
    owner_path = "persona__cast"
    list_display = ["__str__", "persona", "date"]
    list_filter = [("persona", ScopedFilter)]
    list_select_related = ["persona"]
    search_fields = ["title"]
    ordering = ["-pk"]
    fields = ["title", "url", "date", "credit", "document"]
    readonly_fields = ["document"]
    formfield_overrides = {URLField: {"assume_scheme": "https"}}
    deletion_notice = _("Its utterances and replies go with it.")

    def get_readonly_fields(self, request: HttpRequest, obj: Source | None = None) -> Any:
        """A document has its own title and credit."""
        return self.fields if obj and obj.document_id else self.readonly_fields

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Source) -> None:
        self.delete_queryset(request, Source.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        Utterance.objects.filter(source__in=queryset).delete()  # Not by cascade, so that it is remembered.
        super().delete_queryset(request, queryset)
