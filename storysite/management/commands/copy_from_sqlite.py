from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction

from storysite.commands import SiteCommand
from storysite.jobs.models import Subject

SOURCE = "sqlite"


class Command(SiteCommand):
    """`dumpdata` would round times to milliseconds, and `loaddata` saves one row at a time."""

    help = "Copy every row of a stopped SQLite site into the empty Postgres database of DATABASE_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, default=settings.STORYSITE_HOME / "storysite.sqlite3"
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise CommandError("Set DATABASE_URL to the Postgres database to copy into.")
        if not file.is_file():
            raise CommandError(f"There is no SQLite file at {file}.")
        if User.objects.exists() or Subject.objects.exists():
            raise CommandError("That Postgres database already holds a site. Use a new one.")
        source = {"ENGINE": "django.db.backends.sqlite3", "NAME": file, "OPTIONS": {}}
        connections.settings[SOURCE] = connection.settings_dict | source
        call_command("migrate", database=SOURCE, verbosity=0)

        everything = apps.get_models(include_auto_created=True)
        tables = [model for model in everything if model._meta.managed and not model._meta.proxy]
        with transaction.atomic(), connection.cursor() as cursor:
            # Migrating made permissions, whose ids may differ from the source's.
            for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in tables]):
                cursor.execute(statement)
            with search_indexes_built_last(cursor):
                rows = sum(copy_table(model, cursor) for model in tables)
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
        self.stdout.write(f"Copied {rows:,} rows.")


@contextmanager
def search_indexes_built_last(cursor: Any) -> Iterator[None]:
    """Filling a GIN index row by row gets slower as it grows."""
    cursor.execute(
        "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = ANY(%s) AND indexdef LIKE %s",
        [connection.introspection.django_table_names(), "% USING gin %"],
    )
    definitions = dict(cursor.fetchall())
    for name in definitions:
        cursor.execute(f"DROP INDEX {connection.ops.quote_name(name)}")
    yield
    connection.check_constraints()  # A table with checks pending takes no new index.
    cursor.execute("SET LOCAL maintenance_work_mem = '512MB'")
    for definition in definitions.values():
        cursor.execute(definition)


def copy_table(model: type[models.Model], cursor: Any) -> int:
    target = connections["default"]
    fields = [field for field in model._meta.concrete_fields if not field.generated]
    rows = model._base_manager.using(SOURCE).order_by().values_list(*(field.attname for field in fields))
    quote = target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    with cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy:
        for row in rows.iterator():
            copy.write_row(
                [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
            )
    return cursor.rowcount
