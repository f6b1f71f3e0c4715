from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin import widgets
from django.db.models import ForeignKey
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from corpora.admin.lists import CORPUS
from corpora.editing import free_id
from corpora.models import Corpus, Document
from corpora.readers import limits
from corpora.readers.values import tidy


class DocumentPicker(widgets.AutocompleteSelect):
    """Offers one corpus's documents, by title, as the editor types."""

    def __init__(self, field: ForeignKey, corpus: Corpus) -> None:
        super().__init__(field, admin.site)
        self.corpus = corpus

    def get_url(self) -> str:
        return f"{super().get_url()}?{CORPUS}={self.corpus.pk}"


def document_field(field: ForeignKey, corpus: Corpus) -> Any:
    choices = corpus.documents.only("corpus", "title", "external_id")
    return field.formfield(queryset=choices, widget=DocumentPicker(field, corpus))


class CategoryInput(widgets.AdminTextInputWidget):
    """Suggests the categories in use, and takes a new one too."""

    template_name = "admin/corpora/category_input.html"

    def __init__(self, suggestions: list[str]) -> None:
        super().__init__({"list": "categories", "autocomplete": "off"})
        self.suggestions = suggestions

    def get_context(self, *args: Any, **options: Any) -> dict[str, Any]:
        return super().get_context(*args, **options) | {"suggestions": self.suggestions}


class DocumentForm(forms.ModelForm):
    text = forms.CharField(
        label=_("Text"),
        help_text=_("Markdown: ## a heading, **bold**, [a link](https://example.com)."),
        required=False,
        strip=False,
        max_length=limits.TEXT_CHARACTERS,
        widget=widgets.AdminTextareaWidget({"rows": 18}),
    )
    opened = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        help_texts = {
            "published": _("Untick it to keep a draft, or to withdraw the page at once."),
            "publish_at": _("A published document stays hidden until this time."),
            "category": _("Visitors can browse and steer by it."),
        }
        widgets = {"credit": widgets.AdminTextareaWidget({"rows": 2})}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["opened"] = self.instance.updated_at.isoformat() if self.instance.pk else ""
        if "external_id" in self.fields:
            self.fields["external_id"].required = False
            self.fields["external_id"].help_text = _(
                "Left empty, it is made from the title. It cannot change."
            )

    def is_multipart(self) -> bool:
        return True  # URL-encoding would triple a Japanese text, and take a long one over the size limit.

    def clean_text(self) -> str:
        return tidy(self.cleaned_data["text"])

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        if data.get("opened") not in (None, "", self.initial["opened"]):
            self.data = {**dict(self.data.items()), "opened": self.initial["opened"]}
            raise forms.ValidationError(
                _("It has changed since you opened it. Save again to replace that version with yours.")
            )
        if not (self.errors or data["title"] or data["text"].strip()):
            raise forms.ValidationError(_("Give a title or a text."))
        if data.get("corpus") and data.get("external_id") == "":
            data["external_id"] = free_id(data["corpus"], data.get("title", ""))
        return data


class ScheduleForm(forms.Form):
    publish_at = forms.SplitDateTimeField(
        label=_("Publish at"),
        widget=widgets.AdminSplitDateTime,
        help_text=_("Until then they are hidden, also those that are published now."),
    )

    def clean_publish_at(self) -> datetime:
        if self.cleaned_data["publish_at"] <= timezone.now():
            raise forms.ValidationError(_("That time has passed."))
        return self.cleaned_data["publish_at"]


class CategoryForm(forms.Form):
    category = Document._meta.get_field("category").formfield(help_text=_("Leave it empty for none."))
