from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from corpora.models import Upload
from corpora.readers import limits
from corpora.readers.refusals import too_large


class UploadForm(forms.ModelForm):
    """A file or a URL, into a target that exists or, where the admin offers `new_name`, into a new one."""

    new_name = forms.CharField(
        label=gettext_lazy("Or a new one, named"),
        max_length=200,
        required=False,
        help_text=gettext_lazy("It stays hidden from visitors until you confirm the import."),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields[self.instance.target_field].required = "new_name" not in self.fields

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if bool(data["file"]) == bool(data["address"]):
            self.add_error("file", gettext("Give either a file or a URL."))
        elif data["file"] and data["file"].size > limits.FILE_BYTES:
            cause = too_large(limits.FILE_BYTES)
            self.add_error("file", gettext(cause.template) % cause.values)
        elif data["file"] and data["refresh_hours"]:
            self.add_error("refresh_hours", gettext("Only a URL can be fetched again."))
        if bool(data[self.instance.target_field]) == bool(data.get("new_name")):
            self.add_error(self.instance.target_field, gettext("Either choose one or name a new one."))
        return data


class MappingForm(forms.Form):
    """How each column is read. It starts from how the last preview read them."""

    def __init__(self, upload: Upload, data: Any = None) -> None:
        super().__init__(data)
        self.columns = dict(upload.report.get("columns", []))
        choices = [("", gettext("(leave out)")), *upload.mappable_fields.items()]
        for number, (column, field) in enumerate(self.columns.items()):
            self.fields[f"column-{number}"] = forms.ChoiceField(
                label=column, label_suffix="", choices=choices, initial=field, required=False
            )

    def mapping(self) -> dict[str, str]:
        """The columns that the editor changed. The others go on being read by their names."""
        chosen = {column: self.cleaned_data[f"column-{number}"] for number, column in enumerate(self.columns)}
        return {column: field for column, field in chosen.items() if field != self.columns[column]}


class RefreshForm(forms.Form):
    refresh_hours = forms.TypedChoiceField(
        label=gettext_lazy("Fetch again"), choices=Upload.Refresh, coerce=int
    )
