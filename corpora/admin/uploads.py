"""Uploads in admin: a form to start one, and one page that follows it from preview to import."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.crypto import get_random_string
from django.utils.text import capfirst, slugify
from django.utils.translation import gettext, gettext_lazy

from corpora import uploading
from corpora.admin.lists import CorpusList
from corpora.admin.upload_forms import MappingForm, RefreshForm, UploadForm
from corpora.models import Corpus, DocumentUpload, Upload
from corpora.outcomes import Change
from corpora.readers.archives import tidy_name

_RELOAD_SECONDS = "2"


class UploadAdmin(admin.ModelAdmin):
    """A subclass says which targets a user may fill, and how to make a new one."""

    form = UploadForm
    add_form_template = "corpora/admin/upload_add.html"
    formats_help: Any = ""
    actions = None

    def __init__(self, model: type[Upload], site: admin.AdminSite) -> None:
        super().__init__(model, site)
        self.list_display = ["name", model.target_field, "state", "refresh_hours", "created_by", "created_at"]

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return [self.model.target_field, "job", "created_by"]

    def targets(self, request: HttpRequest) -> QuerySet:
        raise NotImplementedError

    def create_target(self, request: HttpRequest, name: str, slug: str) -> Any:
        """A new target that is not public, and that this user may edit."""
        raise NotImplementedError

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return (
            super().get_queryset(request).filter(**{f"{self.model.target_field}__in": self.targets(request)})
        )

    @admin.display(description=gettext_lazy("state"))
    def state(self, upload: Upload) -> str:
        return upload.status

    def get_fieldsets(self, request: HttpRequest, obj: Upload | None = None) -> Any:
        target = [self.model.target_field, *["new_name"] * self._may_create_target(request)]
        source = {"fields": ["file", "address", "refresh_hours"], "description": self.formats_help}
        return [(gettext("Into"), {"fields": target}), (gettext("From"), source)]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any) -> Any:
        form = super().get_form(request, obj, change, **options)
        form.base_fields[self.model.target_field].queryset = self.targets(request)  # type: ignore[attr-defined]
        form.base_fields[self.model.target_field].widget.can_add_related = False
        if not self._may_create_target(request):
            del form.base_fields["new_name"]
        return form

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        context = {"title": gettext("Import from a file or a site")}
        return super().add_view(request, form_url, context)

    def save_model(self, request: HttpRequest, obj: Upload, form: Any, change: bool) -> None:
        if name := form.cleaned_data.get("new_name"):
            setattr(obj, obj.target_field, self.create_target(request, name, self._free_slug(name)))
            obj.made_target = True
        obj.name = obj.address or tidy_name(form.cleaned_data["file"].name)
        obj.created_by_id = request.user.pk
        obj.save()
        uploading.start(obj)

    def response_add(self, request: HttpRequest, obj: Upload, post_url_continue: Any = None) -> HttpResponse:
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", obj.pk)

    def delete_model(self, request: HttpRequest, obj: Upload) -> None:
        uploading.cancel(obj)
        obj.file.delete(save=False)
        obj.delete()

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **options: Any) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        upload = self.get_object(request, object_id)
        if upload is None:
            raise Http404
        if request.method != "POST":
            return self._review(request, upload)
        if not self.has_change_permission(request, upload):
            raise PermissionDenied
        with transaction.atomic():
            upload = self.model.objects.select_for_update().get(pk=upload.pk)
            # A second tab, or a second click, must not act on a preview that its user has not seen.
            if request.POST.get("job") != str(upload.job_id) or not self._act(request, upload):
                messages.warning(request, gettext("This import has moved on. Nothing was changed."))
        return HttpResponseRedirect(request.path)

    def _act(self, request: HttpRequest, upload: Upload) -> bool:
        is_preview = upload.is_done and not upload.confirmed_at
        match request.POST.get("action"):
            case "confirm" if is_preview:
                uploading.confirm(upload, make_public="make_public" in request.POST)
            case "preview" if is_preview and (mapping := MappingForm(upload, request.POST)).is_valid():
                upload.columns |= mapping.mapping()
                upload.overwrite = "overwrite" in request.POST
                uploading.restart(upload)
            case "again" if not upload.is_working:
                uploading.restart(upload)
            case "stop":
                uploading.cancel(upload)
            case "schedule" if upload.address and (schedule := RefreshForm(request.POST)).is_valid():
                upload.refresh_hours = schedule.cleaned_data["refresh_hours"]
                upload.save(update_fields=["refresh_hours"])
            case _:
                return False
        self.log_change(request, upload, request.POST["action"])
        return True

    def _review(self, request: HttpRequest, upload: Upload) -> HttpResponse:
        counts = upload.report.get("counts", {})
        context = self.admin_site.each_context(request) | {
            "title": f"{capfirst(upload.status)}: {upload.name}",
            "opts": self.opts,
            "upload": upload,
            "groups": [_group(upload, change) for change in Change],
            "to_store": counts.get(Change.NEW, 0) + counts.get(Change.CHANGED, 0),
            "mapping": MappingForm(upload),
            "schedule": RefreshForm(initial={"refresh_hours": upload.refresh_hours}),
            "may_change": self.has_change_permission(request, upload),
            "may_delete": self.has_delete_permission(request, upload),
        }
        headers = {"Refresh": _RELOAD_SECONDS} if upload.is_working else {}
        return TemplateResponse(request, "corpora/admin/upload.html", context, headers=headers)

    def _target_model(self) -> Any:
        return self.opts.get_field(self.model.target_field).related_model

    def _may_create_target(self, request: HttpRequest) -> bool:
        target = self._target_model()._meta
        return request.user.has_perm(f"{target.app_label}.add_{target.model_name}")

    def _free_slug(self, name: str) -> str:
        slug = slugify(name, allow_unicode=True)[:40]
        is_free = slug and not self._target_model().objects.filter(slug=slug).exists()
        return slug if is_free else f"{slug}-{get_random_string(6).lower()}".lstrip("-")


def _group(upload: Upload, change: Change) -> dict[str, Any]:
    rows = [
        row | {"cause": row["cause"] and gettext(row["cause"][0]) % row["cause"][1]}
        for row in upload.report.get("rows", {}).get(change, [])
    ]
    count = upload.report.get("counts", {}).get(change, 0)
    return {
        "change": change.value,
        "label": change.label,
        "count": count,
        "rows": rows,
        "more": count - len(rows),
    }


@admin.register(DocumentUpload)
class DocumentUploadAdmin(CorpusList, UploadAdmin):
    formats_help = gettext_lazy(
        "CSV, TSV, Excel, JSON, Markdown, HTML, text, Aozora Bunko text, PDF, Word, an export from "
        "WordPress, Movable Type or Hatena Blog, or a zip of them. Nothing is stored before the preview."
    )

    def targets(self, request: HttpRequest) -> QuerySet:
        return Corpus.objects.editable_by(request.user)

    def create_target(self, request: HttpRequest, name: str, slug: str) -> Corpus:
        corpus = Corpus.objects.create(name=name, slug=slug)
        corpus.editors.add(request.user)  # type: ignore[arg-type]
        return corpus
