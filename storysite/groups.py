"""The ready-made groups. Permissions say what a user may do; a corpus's or cast's editors say where."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

EDITORS = "Editors"
RESEARCHERS = "Researchers"

_ALL = ("view", "add", "change", "delete")

PERMISSIONS: dict[str, dict[str, dict[str, tuple[str, ...]]]] = {
    EDITORS: {
        "corpora": {"corpus": ("view", "add", "change"), "document": _ALL, "documentupload": _ALL},
        "stories": dict.fromkeys(("recommender", "theme", "rule", "keptstory", "chapter"), _ALL),
        "personas": {
            "cast": ("view", "add", "change"),
            **dict.fromkeys(("persona", "pinnedstance", "utterance", "remark", "utteranceupload"), _ALL),
            "source": ("view", "change", "delete"),
        },
        "jobs": {"job": ("view",)},
    },
    RESEARCHERS: {
        "interactions": {
            "experiment": _ALL,
            "arm": _ALL,
            "impression": ("view", "export"),
            "reaction": ("view",),
            "report": ("view",),
        },
        "jobs": {"modelversion": ("view",)},
    },
}


def grant(app_config: AppConfig, using: str, **signal: Any) -> None:
    """Runs for each app after `migrate`. What an operator has added to a group stays."""
    for name, by_app in PERMISSIONS.items():
        if models := by_app.get(app_config.label):
            create_permissions(app_config, using=using, **signal)  # Django's own call may come later.
            codenames = [f"{verb}_{model}" for model, verbs in models.items() for verb in verbs]
            of_app = Permission.objects.using(using).filter(content_type__app_label=app_config.label)
            group, _created = Group.objects.using(using).get_or_create(name=name)
            group.permissions.add(*of_app.filter(codename__in=codenames))
