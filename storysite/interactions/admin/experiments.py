from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from storysite.interactions.forms import ArmForm, ExperimentForm
from storysite.interactions.models import Arm, Experiment


def _arm_form(experiment: Experiment) -> type[ArmForm]:
    return import_string(settings.STORYSITE_ARM_FORMS[experiment.subject.partition(":")[0]])


class DraftArms(admin.TabularInline):
    model = Arm
    verbose_name_plural = _("arms (the first is the control)")

    class Media:
        css = {"all": ["interactions/arms.css"]}

    def get_extra(self, request: HttpRequest, obj: Any = None, **options: Any) -> int:
        return max(0, 2 - obj.arms.count())

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [*ArmForm.Meta.fields, *_arm_form(obj).setting_names()]

    def get_formset(self, request: HttpRequest, obj: Any = None, **options: Any) -> Any:
        return super().get_formset(request, obj, **{**options, "form": _arm_form(obj)})


class LockedArms(admin.TabularInline):
    model = Arm
    fields = readonly_fields = ("name", "weight", "method", "locked_settings")
    can_delete = False
    max_num = 0
    Media = DraftArms.Media

    @admin.display(description=_("settings"))
    def locked_settings(self, arm: Arm) -> str:
        return ", ".join(f"{name} = {value}" for name, value in arm.settings.items() if value is not None)


@admin.register(Experiment)
class ExperimentAdmin(admin.ModelAdmin):
    form = ExperimentForm
    list_display = ["name", "subject", "state", "started_at", "stopped_at", "results"]
    actions = None

    def get_fields(self, request: HttpRequest, obj: Experiment | None = None) -> list[Any]:
        later = ["state", "started_at", "stopped_at", "results"] if obj and obj.started_at else []
        return [*ExperimentForm.Meta.fields, *later]

    def get_readonly_fields(self, request: HttpRequest, obj: Experiment | None = None) -> list[Any]:
        if obj is None:
            return []
        return self.get_fields(request, obj) if obj.started_at else ["subject"]

    def get_inlines(self, request: HttpRequest, obj: Experiment | None) -> list[Any]:
        if obj is None or not obj.pk:
            return []
        return [DraftArms if not obj.started_at and self.has_change_permission(request) else LockedArms]

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> dict[str, Any]:
        options = super().get_formset_kwargs(request, obj, inline, prefix)
        if isinstance(inline, DraftArms):
            options["form_kwargs"] = {"initial": _arm_form(obj).usual_settings(obj.subject)}
        return options

    def has_delete_permission(self, request: HttpRequest, obj: Experiment | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.started_at)

    def response_add(self, request: HttpRequest, obj: Experiment, *args: Any, **options: Any) -> HttpResponse:
        return redirect("admin:interactions_experiment_change", obj.pk)

    def response_change(self, request: HttpRequest, obj: Experiment) -> HttpResponse:
        if "_launch" in request.POST:
            try:
                obj.launch()
            except ValidationError as error:
                self.message_user(request, error.messages[0], messages.ERROR)
            else:
                self.message_user(request, _("The experiment is running, and its settings are locked."))
        elif "_stop" in request.POST:
            obj.stop()
            self.message_user(request, _("The experiment has stopped."))
        else:
            return super().response_change(request, obj)
        return redirect(request.path)

    @admin.display(description=_("state"))
    def state(self, experiment: Experiment) -> str:
        return str(
            _("running") if experiment.is_running else _("over") if experiment.stopped_at else _("draft")
        )

    @admin.display(description=_("results"))
    def results(self, experiment: Experiment) -> str:
        reports = experiment.reports.order_by("simulated").values_list("pk", "simulated")
        links = [
            (
                reverse("admin:interactions_report_change", args=[pk]),
                _("Simulated") if made else _("Dashboard"),
            )
            for pk, made in reports
        ]
        return format_html_join(" · ", '<a href="{}">{}</a>', links)
