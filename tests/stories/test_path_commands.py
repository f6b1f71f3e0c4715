import io
import json

import pytest
from django.core.management import CommandError, call_command

from corpora.models import Corpus

TEXTS = {"tea": "green leaves", "matcha": "green powder", "bowl": "powder and clay", "7": "clay kiln"}


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(slug="notes", name="Notes", is_public=True)
    for name, text in TEXTS.items():
        corpus.documents.create(external_id=name, text=text, url=f"https://example.com/茶/{name}/")
    return corpus


@pytest.fixture
def run(corpus, tmp_path):
    def run(command, content, name="paths.jsonl", *options, encoding="utf-8"):
        if not isinstance(content, str):
            content = "\n".join(map(json.dumps, content))
        (file := tmp_path / name).write_text(content, encoding)
        where = ["--paths", file] if command == "evaluate_stories" else [file]
        call_command(
            command, "notes", *where, *options, stdout=(out := io.StringIO()), stderr=(err := io.StringIO())
        )
        return out.getvalue(), err.getvalue()

    return run


def stored(corpus):
    return sorted(corpus.reading_paths.values_list("documents", flat=True))


def test_importing_again_adds_nothing_and_visitors_are_not_named(corpus, run):
    lines = [{"visitor": "ann@example.com", "documents": ["tea", "tea", "bowl", 7]}]
    assert "1 new" in run("import_paths", lines)[0]
    assert "0 new" in run("import_paths", lines)[0]
    assert stored(corpus) == [["tea", "bowl", "7"]]
    assert "ann" not in corpus.reading_paths.get().visitor


def test_importing_makes_the_model_stale(corpus, run, train):
    train(corpus)
    run("import_paths", [{"visitor": "a", "documents": ["tea", "bowl"]}])
    corpus.subject.refresh_from_db()
    assert corpus.subject.stale_since


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        (
            "visitor,time,document\na,2024-01-05T09:10,bowl\nb,2024-01-05T09:01,7\na,2024-01-05T09:00,tea\n"
            "a,2024-01-05T12:00,matcha\na,2024-01-05T12:01,7",
            "utf-8",
        ),
        (
            "閲覧記録\n\n訪問者;日付;時刻;ＵＲＬ\nあ;2024/1/5;9:10;http://www.example.com/%E8%8C%B6/bowl?utm_source=x#top\n;;;\n"
            "あ;2024年1月5日;9:00;/茶/tea/index.html\nあ;2024/1/6;9:05;/茶/matcha\nあ;2024/1/6;9:06;/茶/7/?page=2",
            "cp932",
        ),
        ("User ID\tPage\na\ttea\nb\tmatcha\na\tbowl\nb\t7", "utf-16"),
    ],
)
def test_page_views_become_visits(corpus, run, table, encoding):
    assert run("import_paths", table, "views.csv", encoding=encoding)[1] == ""
    assert stored(corpus) == [["matcha", "7"], ["tea", "bowl"]]


def test_bad_rows_and_unknown_pages_are_reported_and_the_rest_is_kept(corpus, run):
    rows = [
        "a,2024-01-05,tea",
        "a,2024-01-05,https://other.example/茶/7/",
        "a,2024-01-05,bowl",
        "a,2024-01-05,7",
    ]
    _, errors = run(
        "import_paths", "\n".join(["visitor,time,url", "a,soon,tea", ",2024-01-05,tea", *rows]), "v.csv"
    )
    assert "v.csv:2: “soon” is not a date" in errors
    assert "v.csv:3: A page view needs a “visitor”" in errors
    assert "other.example" in errors
    assert stored(corpus) == [["bowl", "7"]]


def test_a_file_with_nothing_usable_fails(run):
    with pytest.raises(CommandError, match="no path"):
        run("import_paths", [{"visitor": "a", "documents": ["tea", "unknown"]}])


def test_an_unknown_corpus_or_a_missing_model_is_named(run):
    with pytest.raises(CommandError, match="no corpus"):
        call_command("import_paths", "other", "paths.jsonl")
    with pytest.raises(CommandError, match="train"):
        run("evaluate_stories", [{"documents": ["tea", "bowl"]}])


def test_every_method_is_judged_with_intervals(corpus, run, train):
    train(corpus)
    lines = [
        {"visitor": "a", "documents": ["tea", "matcha", "bowl"]},
        {"visitor": "b", "documents": ["7", "bowl", "matcha"], "reached_goal": False},
    ]
    results = json.loads(run("evaluate_stories", lines, "test.jsonl", "--json")[0])
    assert set(results["next"]) == {"default", "paper", "similar", "counts", "popular", "random"}
    assert results["next"]["similar"]["cases"] == 4
    assert results["next"]["similar"]["mrr"] == {"mean": 1, "low": 1, "high": 1}
    assert results["bridges"]["default"]["cases"] == results["bridges"]["default"]["recall"]["mean"] == 1
    assert "similar   1.000 (1.000-1.000)" in run("evaluate_stories", lines)[0]


def test_judging_on_visitors_that_were_learned_from_is_pointed_out(corpus, run, train):
    run("import_paths", lines := [{"visitor": "a", "documents": ["tea", "bowl"]}])
    train(corpus)
    assert "flatters" in run("evaluate_stories", lines)[1]
