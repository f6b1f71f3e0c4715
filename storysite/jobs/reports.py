"""Setting model versions' reports side by side."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Row = tuple[str, list[str]]


def side_by_side(reports: Iterable[Mapping[str, Any]]) -> list[Row]:
    """A row for each figure that any report has, with a cell for each report."""
    columns = [dict(_figures(report)) for report in reports]
    names = dict.fromkeys(name for column in columns for name in column)
    return [(name, [column.get(name, "") for column in columns]) for name in names]


def _figures(value: Any, *path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _figures(inner, *path, name.replace("_", " "))
    elif not isinstance(value, list) and value is not None:
        yield " · ".join(path), f"{value:.3f}" if isinstance(value, float) else str(value)
