"""Which part of the log to export, as admin, the API and the command all ask for it."""

from datetime import date, datetime, time
from functools import partial
from importlib.util import find_spec
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from storysite.interactions.exports.formats import FORMATS, File
from storysite.interactions.models import Experiment, Impression, Traffic
from storysite.jobs.models import Subject

TRAFFIC = {
    "human": [Traffic.HUMAN],
    "all": [Traffic.HUMAN, *Traffic.flagged()],
    "simulated": [Traffic.SIMULATED],
}


def _slugs(kind: str) -> list[tuple[str, str]]:
    """Includes deleted corpora and casts, as their log outlives them."""
    logged = Impression.objects.values_list("subject", flat=True).distinct()
    keys = sorted({*logged, *Subject.objects.values_list("key", flat=True)})
    slugs = [key.partition(":")[2] for key in keys if key.startswith(f"{kind}:")]
    return [("", "---------"), *((slug, slug) for slug in slugs)]


def _date_field(label: Any, help_text: Any) -> forms.DateField:
    return forms.DateField(
        label=label, help_text=help_text, required=False, widget=forms.DateInput({"type": "date"})
    )


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[(name, layout.label) for name, layout in FORMATS.items()],
        help_text=_("Each comes with a data dictionary."),
    )
    corpus = forms.ChoiceField(label=_("Corpus"), required=False, choices=partial(_slugs, "corpus"))
    cast = forms.ChoiceField(label=_("Cast"), required=False, choices=partial(_slugs, "cast"))
    experiment = forms.ModelChoiceField(
        Experiment.objects.order_by("name"),
        label=_("Experiment"),
        required=False,
        to_field_name="name",
        error_messages={"invalid_choice": _("No experiment is named “%(value)s”.")},
    )
    since = _date_field(_("First day"), _("In the site's time zone."))
    until = _date_field(_("Last day"), _("This day is included."))
    traffic = forms.ChoiceField(
        label=_("Traffic"),
        required=False,
        choices=[
            ("human", _("Visitors")),
            ("all", _("Visitors, bots and staff")),
            ("simulated", _("Simulated visitors only")),
        ],
    )

    def clean_format(self) -> str:
        name = self.cleaned_data["format"] or "csv"
        if name == "parquet" and not find_spec("pyarrow"):
            raise forms.ValidationError(_("Parquet needs pyarrow: pip install pyarrow"))
        return name

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", _("The last day is before the first."))
        for name, day in (("since", since), ("until", until)):
            if day and not date(1970, 1, 1) <= day < date(9999, 1, 1):
                self.add_error(name, forms.DateField.default_error_messages["invalid"])

    def export(self) -> list[File]:
        traffic = TRAFFIC[self.cleaned_data["traffic"] or "human"]
        return FORMATS[self.cleaned_data["format"]].files(self._lists().filter(traffic__in=traffic))

    def flagged_left_out(self) -> int:
        if self.cleaned_data["traffic"] not in ("", "human"):
            return 0
        return self._lists().filter(traffic__in=Traffic.flagged()).count()

    def _lists(self) -> QuerySet[Impression]:
        chosen = self.cleaned_data
        wanted = Q(created_at__lte=timezone.now())  # Every file then holds the same lists.
        if subjects := [f"{kind}:{chosen[kind]}" for kind in ("corpus", "cast") if chosen[kind]]:
            wanted &= Q(subject__in=subjects)
        if chosen["experiment"]:
            wanted &= Q(arm__in=chosen["experiment"].arms.all())
        if chosen["since"]:
            wanted &= Q(created_at__gte=timezone.make_aware(datetime.combine(chosen["since"], time.min)))
        if chosen["until"]:
            wanted &= Q(created_at__lte=timezone.make_aware(datetime.combine(chosen["until"], time.max)))
        return Impression.objects.filter(wanted)
