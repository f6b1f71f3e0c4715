"""Abstract models for the things that are trained, and for the rows that they are trained on.

Every way of writing such a row raises its subject's revision in the same transaction, so no caller
has to remember to ask for a retraining.
"""

from collections.abc import Iterable
from typing import Any, ClassVar, Self, TypeVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

from storysite.jobs.models import Subject

Row = TypeVar("Row", bound=models.Model)


class TrainableQuerySet(models.QuerySet[Row]):
    def public(self) -> Self:
        return self.filter(is_public=True)

    def editable_by(self, user: User | AnonymousUser) -> Self:
        return self.all() if user.is_superuser else self.filter(editors__pk__in=[user.pk])

    @transaction.atomic
    def update(self, **values: Any) -> int:
        Subject.objects.filter(key__in=self.values("subject")).touch()
        return super().update(**values)

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        keys = list(self.values_list("subject", flat=True))
        deleted = super().delete()
        Subject.objects.filter(key__in=keys).delete()
        return deleted


class Trainable(models.Model):
    """A corpus or a cast."""

    subject_kind: ClassVar[str]

    slug = models.SlugField(
        _("slug"), unique=True, allow_unicode=True, help_text=_("Part of its addresses. It cannot change.")
    )
    name = models.CharField(_("name"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    is_public = models.BooleanField(_("public"), default=False)
    editors = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, verbose_name=_("editors"))
    subject = models.OneToOneField(Subject, models.PROTECT, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, **options: Any) -> None:
        if not self.subject_id:
            self.subject, _created = Subject.objects.get_or_create(key=f"{self.subject_kind}:{self.slug}")
        super().save(**options)
        self.touch()

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        deleted = super().delete(*args, **options)
        Subject.objects.filter(key=self.subject_id).delete()
        return deleted

    def touch(self) -> None:
        Subject.objects.filter(key=self.subject_id).touch()


class TrainingInputQuerySet(models.QuerySet[Row]):
    @transaction.atomic
    def update(self, **values: Any) -> int:
        self._touch()
        return super().update(**values)

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        self._touch()
        return super().delete()

    @transaction.atomic
    def bulk_create(self, objs: Iterable[Row], *args: Any, **options: Any) -> list[Row]:
        rows = super().bulk_create(objs, *args, **options)
        owner = self._owner_field()
        owners = owner.related_model._default_manager.filter(pk__in={getattr(r, owner.attname) for r in rows})
        Subject.objects.filter(key__in=owners.values("subject")).touch()
        return rows

    def _owner_field(self) -> Any:
        return self.model._meta.get_field(self.model.owner_field)  # type: ignore[attr-defined]

    def _touch(self) -> None:
        Subject.objects.filter(key__in=self.values(f"{self._owner_field().name}__subject")).touch()


class TrainingInput(models.Model):
    """A row that a model depends on. Its manager should be a `TrainingInputQuerySet`'s."""

    owner_field: ClassVar[str]  # The foreign key to its `Trainable`.

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, **options: Any) -> None:
        if self.pk:  # It may be leaving one owner for another.
            TrainingInputQuerySet(type(self)).filter(pk=self.pk)._touch()
        super().save(**options)
        getattr(self, self.owner_field).touch()

    @transaction.atomic
    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        getattr(self, self.owner_field).touch()
        return super().delete(*args, **options)
