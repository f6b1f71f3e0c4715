"""A file as people really save it reads the same as a clean one."""

from datetime import date, datetime

import pytest

from corpora.readers.dates import parse_datetime
from corpora.readers.refusals import Unreadable
from tests.corpora.readers.samples import RECORD, SAMPLES, TABLE, read, workbook, zipped

CLEAN = [("1", "髙瀬川①", "舟が通る, 静かに。\n二行目", date(2024, 1, 5)), ("2", "鴨川", "鳥が来る。", None)]


def with_separator(separator):
    return TABLE.replace(",", separator).replace(f"{separator} ", ", ")


VARIANTS = {
    "Shift_JIS.csv": TABLE.replace("\n", "\r\n").encode("cp932"),
    "UTF-16.txt": with_separator("\t").encode("utf-16"),
    "BOM.CSV": TABLE.encode("utf-8-sig"),
    "semicolons.csv": "sep=;\n" + with_separator(";"),
    "old Mac.csv": TABLE.replace("\n", "\r"),
    "title.csv": "川の一覧, 2024年版\n\n,,,\n" + TABLE + ",,,\n\n",
    "names.csv": TABLE.replace("id,title,text,date", "ＩＤ, タイトル ,本文（必須）,投稿日"),
    "a.xlsx": workbook(
        ["川の一覧"], [], [None, "ID", "題名", "本文", "日付"], *([None, int(r[0]), *r[1:]] for r in CLEAN)
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_table_reads_the_same_however_it_was_saved(name):
    records, refusals = read(name, VARIANTS[name])
    assert ([(r.id, r.title, r.text, r.date) for r in records], refusals) == (CLEAN, [])


def test_a_bad_row_is_refused_by_its_line():
    records, refusals = read("a.csv", TABLE + '3,桂川,橋,が,ある\n合計,,,\n4,宇治川,"閉じない\n')
    assert len(records) == 2
    assert [refusal[:24] for refusal in refusals] == [
        "a.csv:5: The row has mor",
        "a.csv:6: The “text” cell",
        "a.csv:7: A quotation mar",
    ]


def test_the_editors_mapping_comes_before_the_names():
    [record], _ = read("a.csv", "text,備考,date\n甲,乙,不明\n", 備考="text", date="")
    assert (record.text, record.date) == ("乙", None)


def test_one_stray_byte_spoils_one_record_only():
    line = f"{RECORD}\n".encode()
    records, [refusal] = read("a.jsonl", line + b'{"text": "\xff\x81"}\n' + line)
    assert [record.title for record in records] == ["塩", "塩"]
    assert refusal.startswith("a.jsonl:2: Some characters are not valid")


def test_japanese_after_a_long_ascii_start_is_read():
    records, _ = read(
        "a.csv", ("text\n" + ("word " * 2000 + "\n") * 30 + "最後の行だけ日本語。\n").encode("cp932")
    )
    assert records[-1].text == "最後の行だけ日本語。"


def test_a_zip_with_shift_jis_names():
    name = "資料/予定表.txt".encode("cp932")  # The second bytes of 予 and 表 are backslashes.
    archive = zipped({"x" * len(name): "本文です。"}).replace(b"x" * len(name), name)
    assert [record.id for record in read("a.zip", archive)[0]] == ["資料/予定表.txt"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2024-01-05",
            "2024/1/5",
            "2024.1.5",
            "20240105",
            "２０２４年１月５日（金）",
            "令和6年1月5日",
            "R6.1.5",
        ),
        *(
            "45296",
            "Jan 5, 2024",
            "5 January 2024",
            "Fri, 05 Jan 2024 23:00:00 -0800",
            "2024年1月5日 午後3時5分",
        ),
    ],
)
def test_a_date_in_any_usual_spelling(text):
    assert parse_datetime(text).date() == date(2024, 1, 5)


def test_a_time_of_day_is_kept():
    assert parse_datetime("2024年1月5日 午後3時5分") == datetime.fromisoformat("2024-01-05 15:05")


@pytest.mark.parametrize("text", ["01/02/2024", "24/1/5", "1月5日", "2024-13-01", "2024-02-30", "soon", "7"])
def test_a_date_is_never_guessed(text):
    with pytest.raises(Unreadable, match="Write it like 2024-01-05"):
        parse_datetime(text)


@pytest.mark.parametrize("name", ["blog.txt", "aozora.txt"])
def test_spaces_at_line_ends_do_not_hide_a_format(name):
    def outline(text):
        return [(r.title, r.text.split(), r.credit, r.published) for r in read(name, text)[0]]

    assert outline(SAMPLES[name].replace("\n", "  \r\n")) == outline(SAMPLES[name])


def test_a_post_that_lacks_its_last_separator_does_not_swallow_the_next():
    records, _ = read("blog.txt", SAMPLES["blog.txt"].replace("内緒\n-----\n-", "内緒\n-"))
    assert [(record.published, "内緒" in record.text) for record in records] == [(True, False), (False, True)]
