import os
import shutil
import subprocess
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError
from django.db import connection


class Command(BaseCommand):
    """Not a `SiteCommand`: a backup taken before an upgrade must not migrate anything."""

    help = "Copy the database, secret key, uploads and models into a new folder, while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *, folder: Path, **options: Any) -> None:
        folder = folder.resolve()
        if folder.is_relative_to(settings.STORYSITE_HOME):
            raise CommandError("Choose a folder outside the data folder.")
        try:
            folder.mkdir(mode=0o700, parents=True)
        except OSError as error:
            raise CommandError(f"Cannot create {folder}: {error.strerror}.") from error
        try:
            self.copy_database(folder)
            for name in ("models", "uploads"):
                shutil.copytree(settings.STORYSITE_HOME / name, folder / name)
            (folder / "secret_key").write_text(settings.SECRET_KEY)
        except (OSError, DatabaseError, subprocess.CalledProcessError) as error:
            shutil.rmtree(folder)  # So that nobody trusts half a backup.
            raise CommandError(f"Nothing was backed up: {error}") from error
        self.stdout.write(f"Backed up to {folder}")

    def copy_database(self, folder: Path) -> None:
        if connection.vendor == "sqlite":
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(folder / "storysite.sqlite3")])
            return
        (_psql, *address), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
        dump = ["pg_dump", "--format=custom", f"--file={folder / 'postgres.dump'}", *address]
        subprocess.run(dump, env=os.environ | (secrets or {}), check=True)
