from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy

from corpora.admin.upload_forms import UploadForm
from personas import reviewing
from personas.engine.remarks import LONGEST_TOPIC, key_of
from personas.models import OPINION_CHOICES, Remark, Utterance
from personas.models.utterances import digest_of


class PinFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        super().clean()
        rows = [getattr(form, "cleaned_data", {}) for form in self.forms]
        keys = [key_of(row["topic"]) for row in rows if row.get("topic") and not row.get("DELETE")]
        if len(set(keys)) < len(keys):
            raise forms.ValidationError(gettext("This topic is pinned already, perhaps in another spelling."))


class UtteranceForm(forms.ModelForm):
    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or "cast" not in data:
            return data
        if data["persona"] and data["persona"].cast != data["cast"]:
            self.add_error("persona", gettext("This persona belongs to another cast."))
        elif Utterance.objects.filter(
            cast=data["cast"], persona=data["persona"], imported=digest_of(data["text"])
        ):
            self.add_error("text", gettext("This utterance is here already."))
        return data


class RemarkForm(forms.ModelForm):
    """Any change is a decision."""

    rejected = forms.BooleanField(label=pgettext_lazy("remark", "rejected"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["rejected"] = self.instance.status == Remark.Status.REJECTED

    def save(self, commit: bool = True) -> Remark:
        remark = super().save(commit=False)
        if commit and self.cleaned_data["rejected"]:
            reviewing.reject(remark)
        elif commit:
            reviewing.approve(remark, remark.opinion_type)
        return remark


class DecisionForm(forms.Form):
    remark = forms.IntegerField(min_value=1, max_value=2**63 - 1)
    topic = forms.CharField(max_length=LONGEST_TOPIC, required=False)
    decision = forms.ChoiceField(
        choices=[*OPINION_CHOICES, *((name, name) for name in ("reject", "exclude", "undo"))]
    )


class UtteranceUploadForm(UploadForm):
    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or not data["corpus"]:
            return super().clean()
        if data["file"] or data["address"] or data["refresh_hours"]:
            self.add_error("corpus", gettext("Give only one of a file, a URL and a corpus."))
        if bool(data["persona"]) == bool(data.get("new_name")):
            self.add_error("persona", gettext("Either choose one or name a new one."))
        return data
