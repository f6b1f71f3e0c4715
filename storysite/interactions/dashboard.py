"""A report's stored figures, made ready for its page."""

from typing import Any
from urllib.parse import urlencode

from storysite.interactions.analysis.measures import MEASURES
from storysite.interactions.analysis.reports import OVERVIEW
from storysite.interactions.charts import Scale
from storysite.interactions.models import Report
from storysite.jobs.models import ModelVersion
from storysite.jobs.reports import side_by_side

Figures = dict[str, Any]


def dashboard(report: Report) -> dict[str, Any]:
    figures = report.figures
    page = {
        "report": report,
        "overview_days": OVERVIEW.days,
        "export_query": _export_query(report),
        "models": _evaluations(report.subject),
    }
    if not figures:
        return page
    return page | {
        "figures": figures,
        "measures": [
            _measure(key, figures["measures"][key]) for key in MEASURES if key in figures["measures"]
        ],
        "positions": _positions(figures["positions"]),
        "others": _other_methods(figures["other_methods"]),
    }


def _export_query(report: Report) -> str:
    kind, _, slug = report.subject.partition(":")
    traffic = "simulated" if report.simulated else "human"
    return urlencode({kind: slug, "experiment": report.experiment or "", "traffic": traffic})


def _measure(key: str, rows: list[Figures]) -> Figures:
    measure = MEASURES[key]
    scale = Scale.fitting((row["estimate"] for row in rows), is_share=measure.is_share)
    drawn = [
        row | {"mark": scale.mark(row["estimate"]), "change": scale.change(row["change"])} for row in rows
    ]
    return {"name": measure.name, "meaning": measure.meaning, "scale": scale, "rows": drawn}


def _marked(rows: list[Figures], series: list[str], scale: Scale) -> list[Figures]:
    return [row | {name: scale.mark(row.get(name)) for name in series} for row in rows]


def _positions(rows: list[Figures]) -> Figures:
    series = ["as_shown", "shuffled"]
    scale = Scale.fitting((row[name] for row in rows for name in series), is_share=True)
    return {"scale": scale, "rows": _marked(rows, series, scale)}


def _other_methods(figures: Figures) -> Figures:
    series, rows = ["ips", "self_normalised"], figures["methods"]
    scale = Scale.fitting([figures["logged"], *(row.get(name) for row in rows for name in series)])
    logged = scale.mark(figures["logged"])
    return {"scale": scale, "lists": figures["lists"], "logged": logged, "rows": _marked(rows, series, scale)}


def _evaluations(subject_key: str) -> Figures:
    """What training reported, with a column for each kept version."""
    versions = list(ModelVersion.objects.filter(subject=subject_key).select_related("subject"))
    return {"versions": versions, "rows": side_by_side(version.report for version in versions)}
