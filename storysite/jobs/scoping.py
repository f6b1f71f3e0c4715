"""Admin that keeps an editor to the corpora and casts that are assigned to them."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import BaseModelAdmin
from django.contrib.admin.utils import get_fields_from_path
from django.contrib.auth.models import User
from django.db.models import Field, ForeignKey, QuerySet
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest
from django.utils.translation import gettext


class Scoped(BaseModelAdmin):
    """For a `ModelAdmin` or an inline. Other people's rows are as unknown as rows that do not exist.

    Django's lists, pages, history, actions and autocomplete all start from `get_queryset`.
    """

    owner_path: str  # The lookup from this model to its corpus or cast, or "" for one of those.

    def owners(self, request: HttpRequest) -> QuerySet:
        path = get_fields_from_path(self.model, self.owner_path) if self.owner_path else []
        model: Any = path[-1].related_model if path else self.model
        return model.objects.editable_by(request.user)

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        # Given as values, since the database picks its index by them.
        keys = list(self.owners(request).values_list("pk", flat=True))
        return super().get_queryset(request).filter(**{f"{self.owner_path or 'pk'}__in": keys})

    def formfield_for_foreignkey(self, db_field: ForeignKey, request: HttpRequest, **options: Any) -> Any:
        related = db_field.remote_field.model
        if self.admin_site.is_registered(related):
            options.setdefault("queryset", self.admin_site.get_model_admin(related).get_queryset(request))
        return super().formfield_for_foreignkey(db_field, request, **options)


class ScopedFilter(admin.RelatedFieldListFilter):
    """`list_filter = [("corpus", ScopedFilter)]` names only what the user may see, and scans no rows."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: admin.ModelAdmin) -> Any:
        related = model_admin.admin_site.get_model_admin(field.related_model)
        return [(row.pk, str(row)) for row in related.get_queryset(request)]

    def has_output(self) -> bool:
        """Django applies only a filter that it shows, and an action on all rows must keep to it."""
        return super().has_output() or bool(self.used_parameters)


class TrainableAdmin(Scoped, admin.ModelAdmin):
    """A corpus or a cast. Its slug is fixed, and only those who manage users assign its editors."""

    owner_path = ""

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        locked = {"slug": obj is not None, "editors": not request.user.has_perm("auth.change_user")}
        return [*super().get_readonly_fields(request, obj), *filter(locked.get, locked)]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["name"]}

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **options: Any) -> Any:
        if db_field.name != "editors":
            return super().formfield_for_dbfield(db_field, request, **options)
        return db_field.formfield(
            queryset=User.objects.order_by("username"),
            widget=CheckboxSelectMultiple,
            help_text=gettext("Each also needs staff status and the group Editors."),
        )

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change and not request.user.is_superuser:
            form.instance.editors.add(request.user)
