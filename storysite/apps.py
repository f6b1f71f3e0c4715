from django.apps import AppConfig
from django.core.checks import register

from storysite import checks


class StorysiteConfig(AppConfig):
    name = "storysite"

    def ready(self) -> None:
        register(checks.environment)
        register(checks.deployment, deploy=True)
