from django.apps import AppConfig
from django.core.checks import register
from django.db.models.signals import post_migrate

from storysite import checks


class StorysiteConfig(AppConfig):
    name = "storysite"

    def ready(self) -> None:
        from storysite import groups  # It imports models.

        register(checks.proxy)
        register(checks.models_folder)
        register(checks.https, deploy=True)
        post_migrate.connect(groups.grant)
