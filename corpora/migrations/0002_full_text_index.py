"""The full-text indexes over `SearchEntry`, which the ORM cannot describe.

SQLite drops a table's triggers when Django rebuilds it, so a migration that alters `SearchEntry` must
create them again.
"""

from typing import Any

from django.db import migrations

INSERT = "INSERT INTO corpora_search_{0} (rowid, {0}) VALUES (new.document_id, new.{0});"
DELETE = "INSERT INTO corpora_search_{0} (corpora_search_{0}, rowid, {0}) VALUES ('delete', old.document_id, old.{0});"

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE corpora_search_{0} USING fts5({0}, content=corpora_searchentry, content_rowid=document_id, tokenize=ascii)",
        f"CREATE TRIGGER corpora_search_{{0}}_insert AFTER INSERT ON corpora_searchentry BEGIN {INSERT} END",
        f"CREATE TRIGGER corpora_search_{{0}}_delete AFTER DELETE ON corpora_searchentry BEGIN {DELETE} END",
        f"CREATE TRIGGER corpora_search_{{0}}_update AFTER UPDATE ON corpora_searchentry BEGIN {DELETE} {INSERT} END",
    ],
    "postgresql": [
        "ALTER TABLE corpora_searchentry ALTER {0} SET STORAGE EXTERNAL",  # Ranking reads it: no compression.
        "ALTER TABLE corpora_searchentry ADD {0}_tokens tsvector GENERATED ALWAYS AS (array_to_tsvector(array_remove(string_to_array({0}, ' '), ''))) STORED",
        "CREATE INDEX corpora_search_{0} ON corpora_searchentry USING gin ({0}_tokens)",
    ],
}
DROP = {
    "sqlite": [
        *(f"DROP TRIGGER corpora_search_{{0}}_{event}" for event in ("insert", "delete", "update")),
        "DROP TABLE corpora_search_{0}",
    ],
    "postgresql": ["ALTER TABLE corpora_searchentry DROP {0}_tokens"],
}


def for_each_column(statements: dict[str, list[str]]) -> Any:
    def run(apps: Any, editor: Any) -> None:
        for column in ("title", "body"):
            for statement in statements[editor.connection.vendor]:
                editor.execute(statement.format(column))

    return run


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial")]
    operations = [migrations.RunPython(for_each_column(CREATE), for_each_column(DROP))]
