"""Backups, and the move from SQLite to Postgres."""

import subprocess

from tests.services import find
from tests.system.processes import Site

ALL_ROWS = """
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    for row in model._base_manager.order_by("pk").values():
        print(model.__name__, __import__("json").dumps(row, default=repr, sort_keys=True))
"""


def contents(site):
    return sorted(site.manage("shell", "--no-imports", "--command", ALL_ROWS).splitlines())


def use(site):
    """Leave a user, an impression and a reaction behind, and return the visitor's token."""
    site.create_admin()
    web = site.start_web()
    listed = site.next_pages("d1")
    site.post("reactions", impression=listed["impression"], item=listed["results"][0]["id"], kind="like")
    site.kill(web)
    return listed["visitor"]


def assert_serves_as_before(site, visitor):
    site.start_web()
    listed = site.post("corpora/nihon/next", chain=["d1"], visitor=visitor).json()
    assert (listed["method"], listed["visitor"]) == ("default", visitor)
    assert (
        site.get("/api/v1/corpora/nihon/documents/", params={"q": "頁17"}).json()["results"][0]["id"] == "d17"
    )
    assert site.import_records([{"id": "new", "text": "茶"}]).startswith("1 new")


def test_a_backup_restores_everything(site, tmp_path):
    visitor = use(site)
    elsewhere = tmp_path / "elsewhere"
    site.manage("backup", elsewhere / "home")
    environment = {}
    if url := site.env.get("DATABASE_URL"):
        site.sql("CREATE DATABASE restored")
        environment["DATABASE_URL"] = url = url.rpartition("/")[0] + "/restored"
        restore = [find("pg_restore"), "--no-owner", "--dbname", url, elsewhere / "home" / "postgres.dump"]
        subprocess.run(restore, check=True)
    with Site(elsewhere, **environment) as restored:
        assert contents(restored) == contents(site)
        assert_serves_as_before(restored, visitor)


def test_moving_to_postgres_loses_nothing(small_site, postgres):
    visitor = use(small_site)
    with Site(small_site.folder, DATABASE_URL=postgres.url) as moved:
        moved.manage("copy_from_sqlite")
        assert contents(moved) == contents(small_site)
        assert_serves_as_before(moved, visitor)
