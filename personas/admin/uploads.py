from typing import Any

from django.contrib import admin
from django.core.files.base import ContentFile
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from corpora.admin.uploads import UploadAdmin
from corpora.models import Corpus
from personas.admin.forms import UtteranceUploadForm
from personas.models import Cast, Persona, UtteranceUpload


@admin.register(UtteranceUpload)
class UtteranceUploadAdmin(UploadAdmin):
    form = UtteranceUploadForm
    formats_help = _(
        "A table, JSON Lines, text, Aozora Bunko text, an X archive, a Twilog CSV, a Mastodon outbox, or a "
        "zip of them. Only the owner's own public words are taken. Nothing is stored before the preview."
    )

    def targets(self, request: HttpRequest) -> QuerySet:
        return Persona.objects.filter(cast__in=Cast.objects.editable_by(request.user))

    def create_target(self, request: HttpRequest, name: str, slug: str) -> Persona:
        """In a cast of its own, which nobody sees while its one persona is hidden."""
        suffix = f"-{get_random_string(6).lower()}" if Cast.objects.filter(slug=slug).exists() else ""
        cast = Cast.objects.create(name=name, slug=slug[:43] + suffix, is_public=True)
        cast.editors.add(request.user)  # type: ignore[arg-type]
        return Persona.objects.create(cast=cast, name=name, slug=slug)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        into, (title, source) = super().get_fieldsets(request, obj)
        return [into, (title, source | {"fields": [*source["fields"], "corpus"]})]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any) -> Any:
        form = super().get_form(request, obj, change, **options)
        form.base_fields["corpus"].queryset = Corpus.objects.editable_by(request.user)
        form.base_fields["corpus"].widget.can_add_related = False
        return form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if obj.corpus:  # Every upload has a file. This one is never read: `store` turns to the corpus.
            obj.file = form.cleaned_data["file"] = ContentFile(b"", name=obj.corpus.slug)
        super().save_model(request, obj, form, change)
