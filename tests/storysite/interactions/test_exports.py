import csv
import io
import json
import tracemalloc
from datetime import UTC, datetime
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import yaml
from django.core.management import CommandError, call_command
from rest_framework.authtoken.models import Token

from storysite.interactions import privacy
from storysite.interactions.exports.formats import FORMATS
from storysite.interactions.models import Impression, Shown, Traffic
from storysite.interactions.recording import record_reaction


@pytest.fixture
def export(db, tmp_path):
    def export(*arguments):
        call_command("export_logs", "--out", tmp_path, *arguments, stdout=io.StringIO())
        return tmp_path

    return export


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def items(folder):
    return [row["item"] for row in rows(folder / "impressions.csv")]


def test_csv_has_a_row_per_item_shown_and_per_reaction(show, export):
    impression = show("清水寺", "茶道", chain=["京都", None], model_version=7)
    for key in ("first", "second"):
        record_reaction(impression, "茶道", "click", key)
    record_reaction(impression, "清水寺", "like")

    folder = export("--format", "csv")

    first, second = rows(folder / "impressions.csv")
    expected = {"impression": str(impression), "item": "清水寺", "position": "1", "propensity": "0.25"}
    expected |= {"method": "default", "model_version": "7", "score": "-0.5", "chain": '["京都",null]'}
    assert first.items() >= expected.items()
    assert (first["clicked"], second["clicked"]) == ("0", "1")
    reactions = [(row["impression"], row["item"], row["kind"]) for row in rows(folder / "reactions.csv")]
    assert reactions[1:] == [(str(impression), "茶道", "click"), (str(impression), "清水寺", "like")]
    assert (folder / "impressions.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_an_empty_list_is_exported_as_a_list(show, export, experiment):
    show(method="none", arm=experiment.arms.get(name="nothing"))

    folder = export()

    assert items(folder) == []
    assert [(r["experiment"], r["arm"]) for r in rows(folder / "lists.csv")] == [(experiment.name, "nothing")]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n=1", "＝1"])
def test_no_cell_is_a_formula(show, export, visitor, draft, text):
    privacy.choose(visitor.id, shares_texts=True)
    record_reaction(show(text, text=text, arm=draft.arms.create(name=text)), text, "click")

    folder = export()

    [item], [reaction], [listed] = (rows(folder / f"{n}.csv") for n in ("impressions", "reactions", "lists"))
    assert item["item"] == item["arm"] == reaction["item"] == listed["text"] == f"'{text}"
    assert json.loads((export("--format", "jsonl") / "lists.jsonl").read_text())["text"] == text


@pytest.mark.parametrize("name", ["impressions", "reactions", "lists"])
def test_the_three_general_formats_hold_the_same_values(show, export, name):
    record_reaction(show('a,"b\n', "茶", chain=["京"], context={"story": "s"}), "茶", "read", value=2.5)
    for layout in ("csv", "jsonl", "parquet"):
        folder = export("--format", layout)

    frames = [
        pd.read_csv(folder / f"{name}.csv"),
        pd.read_json(folder / f"{name}.jsonl", lines=True),
        pd.read_parquet(folder / f"{name}.parquet"),
    ]

    def values(frame):
        frame["time"] = pd.to_datetime(frame["time"])
        for column in {"chain", "context"} & set(frame):
            frame[column] = [json.loads(cell) if isinstance(cell, str) else cell for cell in frame[column]]
        return frame.astype(object).where(frame.notna(), None).to_dict("records")

    assert values(frames[0]) == values(frames[1]) == values(frames[2]) != []


@pytest.mark.parametrize("layout", FORMATS)
def test_no_format_gives_away_ids_or_words(show, export, visitor, layout):
    story = "6f1c0c3e9d5b4c7e"
    record_reaction(show("a", text="my secret", context={"story": story}), "a", "click")

    files = [path for path in export("--format", layout).rglob("*") if path.is_file()]

    for path in files:
        content = pd.read_parquet(path).to_csv() if path.suffix == ".parquet" else path.read_text()
        assert not any(s in content for s in (visitor.id.hex, str(visitor.id), story, "my secret"))


@pytest.mark.parametrize("layout", FORMATS)
def test_an_empty_log_exports_with_a_dictionary_of_every_file(export, layout):
    folder = export("--format", layout)

    dictionary = (folder / "DICTIONARY.md").read_text()
    for path in folder.rglob("*.*"):
        assert path.name == "DICTIONARY.md" or f"## {path.relative_to(folder)}" in dictionary
        if path.suffix == ".csv":
            assert all(f"| `{column}` |" in dictionary for column in pd.read_csv(path))


def test_a_visitor_has_one_pseudonym_in_all_files_and_exports(show, export, new_visitor):
    record_reaction(show("a"), "a", "click")
    show("b", to=new_visitor())
    show("c", to=new_visitor(returning=False, keeps_cookies=False))

    first, other, nobody = (row["visitor"] for row in rows(export() / "impressions.csv"))

    assert first == rows(export() / "reactions.csv")[0]["visitor"] != other != nobody == ""


def test_words_are_exported_only_while_their_writer_consents(show, export, visitor, new_visitor):
    show("a", text="mine")
    show("a", text="theirs", to=new_visitor())

    privacy.choose(visitor.id, shares_texts=True)
    assert [row["text"] for row in rows(export() / "lists.csv")] == ["mine", ""]
    privacy.choose(visitor.id, shares_texts=False)
    assert [row["text"] for row in rows(export() / "lists.csv")] == ["", ""]


def test_bots_and_staff_are_left_out_by_default_and_simulations_never_mix(show, export, new_visitor):
    for traffic in Traffic.values:
        record_reaction(show(traffic, to=new_visitor(traffic=traffic)), traffic, "click")

    assert items(export()) == [row["item"] for row in rows(export() / "reactions.csv")] == ["human"]
    assert items(export("--traffic", "all")) == ["human", "bot", "staff"]
    assert items(export("--traffic", "simulated")) == ["simulated"]


def test_filters_by_corpus_experiment_and_local_day(show, export, experiment):
    show("other", subject="corpus:nara")
    show("tested", arm=experiment.arms.first())
    Impression.objects.filter(id=show("old")).update(created_at=datetime(2025, 3, 1, 15, tzinfo=UTC))

    assert items(export("--corpus", "nara")) == ["other"]
    assert items(export("--experiment", experiment.name)) == ["tested"]
    assert items(export("--since", "2025-03-02", "--until", "2025-03-02")) == ["old"]
    assert items(export("--until", "2025-03-01")) == []
    assert items(export("--since", "2025-03-03")) == ["other", "tested"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--corpus", "typo"], "--corpus: .*typo"),
        (["--experiment", "typo"], "No experiment is named"),
        (["--since", "soon"], "--since: Enter a valid date"),
        (["--since", "0001-01-01"], "--since: Enter a valid date"),
        (["--since", "2025-03-02", "--until", "2025-03-01"], "before the first"),
        (["--out", __file__], "Cannot write to"),
    ],
)
def test_a_mistake_is_named(export, arguments, message):
    with pytest.raises(CommandError, match=message):
        export(*arguments)


def test_recbole_gets_pages_opened_in_an_order_that_survives_float32(show, export):
    for item in ("NA", "tab\there", "c"):
        record_reaction(show(item, "unclicked"), item, "click")

    folder = export("--format", "recbole")

    opened = pd.read_csv(folder / "storysite/storysite.inter", sep="\t")
    assert list(opened["item_id:token"]) == ["corpus:kyoto/NA", "corpus:kyoto/tab\there", "corpus:kyoto/c"]
    assert (np.diff(opened["timestamp:float"].astype("float32")) > 0).all()
    assert "timestamp" in yaml.safe_load((folder / "storysite.yaml").read_text())["load_col"]["inter"]


def test_open_bandit_gets_numbered_actions_with_their_context(show, export):
    show("a", "b")
    record_reaction(show("b", "c"), "c", "click")
    show("d", kind=Impression.Kind.DIRECT)

    folder = export("--format", "obp") / "bts/all"

    rounds, actions = (pd.read_csv(folder / name, index_col=0) for name in ("all.csv", "item_context.csv"))
    assert list(rounds.item_id) == [0, 1, 1, 2]
    assert list(rounds.click) == [0, 0, 0, 1]
    assert set(rounds.propensity_score) == {0.25}
    assert list(actions.item_feature_1) == [f"corpus:kyoto/{item}" for item in "abc"]


def test_memory_does_not_grow_with_the_log(export):
    def peak_after_adding(count):
        shown = [Shown("a" * 500, 1, 0.5)]
        lists = (Impression(subject="corpus:kyoto", traffic="human", items=shown) for _ in range(count))
        Impression.objects.bulk_create(lists)
        tracemalloc.start()
        export()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert 1.2 * peak_after_adding(4100) > peak_after_adding(4100)


@pytest.mark.parametrize("layout", ["csv", "parquet"])
def test_the_api_streams_the_same_files_as_a_zip(api, show, export, researcher, layout):
    show("清水寺")
    api.credentials(HTTP_AUTHORIZATION=f"Token {Token.objects.create(user=researcher)}")

    response = api.get("/api/v1/logs/export/", {"format": layout, "corpus": "kyoto"})

    name = f"impressions.{layout}"
    archive = ZipFile(io.BytesIO(response.getvalue()))
    assert archive.read(name) == (export("--format", layout) / name).read_bytes()
    assert list(api.get("/api/v1/logs/export/", {"format": "xls"}).json()) == ["format"]


def test_the_api_refuses_editors_and_outsiders(api, editor):
    assert api.get("/api/v1/logs/export/").status_code == 401
    api.force_authenticate(editor)
    assert api.get("/api/v1/logs/export/").status_code == 403


def test_the_manuals_example_goes_from_an_export_to_a_result(
    show, new_visitor, experiment, tmp_path, monkeypatch, request
):
    control, nothing = experiment.arms.all()
    for pages in (["NA"], ["NA", "b", "c"]):
        reader = new_visitor()
        for page in pages:
            record_reaction(show(page, to=reader, arm=control), page, "click")
    show(to=new_visitor(), arm=nothing)
    manual = (request.config.rootpath / "docs/researchers.md").read_text()
    monkeypatch.chdir(tmp_path)
    call_command("export_logs", "--out", "study", "--experiment", experiment.name, stdout=io.StringIO())

    exec(manual.split("```python")[1].split("```")[0], example := {})

    assert example["result"]["mean"].to_dict() == {"control": 2, "nothing": 0}
