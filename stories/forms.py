import re
from typing import Any, Self

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from corpora.models import Document
from corpora.search import suggest
from stories import catalogue
from stories.engine import MAX_BRIDGES
from stories.models import Chapter, KeptStory
from stories.places import Place
from stories.reading import MAX_WORDS
from stories.shelf import Shelf

MAX_OWN_TEXT: int = Chapter._meta.get_field("text").max_length  # type: ignore[assignment]
MAX_QUERY = 200
KEY = "[0-9]{1,18}"  # A primary key that any database can compare.


class TitleField(forms.CharField):
    """A public document, picked by typing its title. `#12` at the end tells namesakes apart."""

    shelf: Shelf

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=600, **options)

    @staticmethod
    def spell(document: Document | None) -> str:
        """What to type for exactly this document."""
        return f"{document} #{document.pk}" if document else ""

    def clean(self, value: Any) -> Document | None:
        if not (typed := super().clean(value)):
            return None
        numbered = re.search(f"#({KEY})$", typed)
        found = list(self.shelf.by_key([int(numbered[1])]).values()) if numbered else []
        found = found or suggest(self.shelf.corpus, typed, limit=1)
        if not found:
            raise ValidationError(_("No page has “%(typed)s” in its title.") % {"typed": typed})
        return found[0]


class OwnTextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A browser counts a line end as one character, and sends it as two."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class ShelfForm(forms.Form):
    def __init__(self, shelf: Shelf, data: Any = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial, label_suffix="")
        self.shelf = shelf
        for field in self.fields.values():
            if isinstance(field, TitleField):
                field.shelf = shelf

    @classmethod
    def at(cls, place: Place, data: Any) -> Self:
        return cls(place.shelf, data)


class AnswerForm(ShelfForm):
    """An answer to a list of pages."""

    impression = forms.UUIDField(required=False, widget=forms.HiddenInput)


class ChoiceForm(AnswerForm):
    page = forms.RegexField(f"^{KEY}$", widget=forms.HiddenInput)

    def clean_page(self) -> Document:
        key = int(self.cleaned_data["page"])
        if document := self.shelf.by_key([key]).get(key):
            return document
        raise ValidationError(_("That page is not available. Go back and choose another."))


class JumpForm(ShelfForm):
    title = TitleField(label=_("Title of a page"))


class OwnTextForm(AnswerForm):
    text = OwnTextField(label=_("Your own words"), max_length=MAX_OWN_TEXT, widget=forms.Textarea)


class SteeringForm(ShelfForm):
    theme = forms.ChoiceField(label=_("Theme"), required=False)
    words = forms.CharField(label=_("Words to lean towards"), max_length=MAX_WORDS, required=False)
    goal = TitleField(label=_("A page to walk towards"), required=False)
    guide = forms.ChoiceField(label=_("Guide"), required=False)

    def __init__(self, place: Place, data: Any) -> None:
        """It holds only the fields that were sent, so that it leaves the rest of the steering alone."""
        super().__init__(place.shelf, data)
        choices = {
            "theme": lambda: [(name, name) for name in catalogue.themes(place.shelf)],
            "guide": lambda: [(slug, guide.name) for slug, guide in place.guides.items()],
        }
        self.fields = {name: field for name, field in self.fields.items() if name in data}
        for name in choices.keys() & self.fields.keys():
            self.fields[name].choices = [("", "—"), *choices[name]()]  # type: ignore[attr-defined]

    def clean_goal(self) -> int | None:
        return self.cleaned_data["goal"] and self.cleaned_data["goal"].pk


class EndsForm(ShelfForm):
    LENGTHS = [str(length) for length in range(1, MAX_BRIDGES + 1)]

    start = TitleField(label=_("Start"))
    goal = TitleField(label=_("Goal"))
    length = forms.IntegerField(label=_("Pages between"), min_value=1, max_value=MAX_BRIDGES, required=False)

    def clean(self) -> None:
        if (start := self.cleaned_data.get("start")) and start == self.cleaned_data.get("goal"):
            self.add_error("goal", _("Choose a different page from the start."))


class SearchForm(forms.Form):
    q = forms.CharField(max_length=MAX_QUERY, required=False)


class NameForm(forms.Form):
    title = forms.CharField(
        label=_("Name your story"),
        label_suffix="",
        max_length=KeptStory._meta.get_field("title").max_length,
        required=False,
    )


def keys_in(text: str, limit: int) -> list[int]:
    """The numbers of `12.0.45`, or none if it is anything else."""
    is_valid = re.fullmatch(rf"{KEY}(\.{KEY}){{0,{limit - 1}}}", text)
    return [int(part) for part in text.split(".")] if is_valid else []
