"""The base of the site's management commands."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from storysite import home


class SiteCommand(BaseCommand):
    """Works on a new data folder, or after an upgrade, without a separate `migrate`."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with home.exclusively(settings.STORYSITE_HOME):
                executor = MigrationExecutor(connection)
                if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                    call_command("migrate", verbosity=0)
        except OperationalError as error:
            raise CommandError(f"Cannot use the database. Check DATABASE_URL.\n{error}") from error
        return super().execute(*args, **options)
