"""The indexes over `SearchEntry` and `TitleEntry`, which the ORM cannot describe.

SQLite drops a table's triggers when Django rebuilds it, so a migration that alters either model must
create them again.
"""

from typing import Any

from django.db import migrations


def fts5(index: str, table: str, row: str) -> list[str]:
    """An index that keeps no copy of the text. `row` gives a row id and the tokens."""
    insert = f"INSERT INTO {index} (rowid, tokens) VALUES ({row.format('new')});"
    delete = f"INSERT INTO {index} ({index}, rowid, tokens) VALUES ('delete', {row.format('old')});"
    return [
        f"CREATE VIRTUAL TABLE {index} USING fts5(tokens, content='', tokenize=ascii)",
        f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN {insert} END",
        f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN {delete} END",
        f"CREATE TRIGGER {index}_update AFTER UPDATE ON {table} BEGIN {delete} {insert} END",
    ]


CREATE = {
    "sqlite": [
        *fts5("corpora_search_body", "corpora_searchentry", "{0}.document_id, search_tokens({0}.body)"),
        *fts5("corpora_search_title", "corpora_titleentry", "{0}.length << 48 | {0}.document_id, {0}.tokens"),
        # One segment for each batch of an import, and fewer merges: indexing takes 40% less time.
        "INSERT INTO corpora_search_body (corpora_search_body, rank) VALUES ('hashsize', 1 << 24), ('automerge', 16), ('crisismerge', 32)",
    ],
    "postgresql": [
        # Not compressed, since every search reads bodies and compressing slows an import.
        "ALTER TABLE corpora_searchentry ALTER body SET STORAGE EXTERNAL, ALTER numbers SET STORAGE EXTERNAL",
        # Without statistics the planner takes the index for any word. A scan would read every array.
        "ALTER TABLE corpora_searchentry ALTER numbers SET STATISTICS 0",
        "CREATE INDEX corpora_search_body ON corpora_searchentry USING gin (numbers)",
        "ALTER TABLE corpora_titleentry ADD vector tsvector GENERATED ALWAYS AS (array_to_tsvector(array_remove(string_to_array(tokens, ' '), ''))) STORED",
        "CREATE INDEX corpora_search_title ON corpora_titleentry USING gin (vector)",
    ],
}
DROP = {
    "sqlite": [
        statement
        for index in ("corpora_search_body", "corpora_search_title")
        for statement in (
            *(f"DROP TRIGGER {index}_{event}" for event in ("insert", "delete", "update")),
            f"DROP TABLE {index}",
        )
    ],
    "postgresql": ["DROP INDEX corpora_search_body", "ALTER TABLE corpora_titleentry DROP vector"],
}


def by_vendor(statements: dict[str, list[str]]) -> Any:
    def run(apps: Any, editor: Any) -> None:
        for statement in statements[editor.connection.vendor]:
            editor.execute(statement)

    return run


class Migration(migrations.Migration):
    dependencies = [("corpora", "0001_initial")]
    operations = [migrations.RunPython(by_vendor(CREATE), by_vendor(DROP))]
