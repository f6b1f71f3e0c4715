"""The files of each format, with their data dictionary."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from storysite.interactions.exports import toolkits, writers
from storysite.interactions.exports.tables import TABLES, Column, Lists, Row, Table


class File(NamedTuple):
    name: str
    meaning: str
    columns: list[Column]
    chunks: Iterable[bytes]


class Format(NamedTuple):
    label: str
    advice: str
    data_files: Callable[[Lists], list[File]]

    def files(self, lists: Lists) -> list[File]:
        """To be written in this order."""
        files = self.data_files(lists)
        return [*files, File("DICTIONARY.md", "", [], ["\n".join(self._dictionary(files)).encode()])]

    def _dictionary(self, files: list[File]) -> Iterator[str]:
        yield f"# Data dictionary: {self.label}\n\n{self.advice}\n"
        for file in files:
            yield f"## {file.name}\n\n{file.meaning}\n"
            if file.columns:
                yield "| column | type | meaning |\n|---|---|---|"
                yield from (f"| `{name}` | {type_} | {meaning} |" for name, type_, meaning in file.columns)
                yield ""


def _tables(suffix: str, write: Callable[[Table, Lists], Iterator[bytes]], lists: Lists) -> list[File]:
    return [
        File(f"{table.name}.{suffix}", table.meaning, table.columns, write(table, lists)) for table in TABLES
    ]


def _delimited(name: str, meaning: str, columns: list[Column], rows: Iterable[Row], by: str = ",") -> File:
    return File(name, meaning, columns, writers.delimited((column.name for column in columns), rows, by))


def _recbole(lists: Lists) -> list[File]:
    meaning = "A row for each page that a known visitor opened, recommended or not."
    rows = toolkits.recbole_rows(lists)
    return [
        _delimited("storysite/storysite.inter", meaning, toolkits.RECBOLE_COLUMNS, rows, by="\t"),
        File("storysite.yaml", "Makes RecBole keep the time column.", [], [toolkits.RECBOLE_CONFIG]),
    ]


def _open_bandit(lists: Lists) -> list[File]:
    log = toolkits.BanditLog(lists)
    meaning = "A row for each item of each next-page list."
    return [
        _delimited("bts/all/all.csv", meaning, toolkits.ROUND_COLUMNS, log.rounds()),
        _delimited(
            "bts/all/item_context.csv", "A row for each item.", toolkits.ACTION_COLUMNS, log.actions()
        ),
    ]


FORMATS = {
    "csv": Format(
        "CSV",
        "UTF-8 with a byte order mark. A text that starts with `=`, `+`, `-` or `@` has an apostrophe put "
        "before it, so that no spreadsheet runs it. JSON Lines and Parquet hold such texts unchanged.",
        partial(_tables, "csv", writers.as_csv),
    ),
    "jsonl": Format(
        "JSON Lines", "UTF-8, one object a line.", partial(_tables, "jsonl", writers.as_json_lines)
    ),
    "parquet": Format(
        "Parquet", "Columns of type json are strings.", partial(_tables, "parquet", writers.as_parquet)
    ),
    "recbole": Format(
        "RecBole",
        'From this folder: `Config(model="BPR", dataset="storysite", config_file_list=["storysite.yaml"])`.',
        _recbole,
    ),
    "obp": Format(
        "Open Bandit Pipeline",
        'From this folder: `OpenBanditDataset("bts", "all", data_path=Path("."))`. The loader accepts only '
        "its own names for policy and campaign; `bts` says nothing about how these lists were made.",
        _open_bandit,
    ),
}
