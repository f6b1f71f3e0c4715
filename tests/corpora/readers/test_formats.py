import subprocess
import sys
from datetime import date

import pytest

from corpora.readers import files
from tests.corpora.readers.samples import RECORD, SAMPLES, pdf, read, zipped

DAY = date(2024, 1, 5)


def sample(name, kind=files.documents):
    records, refusals = read(name, SAMPLES[name], kind)
    assert refusals == []
    return records


@pytest.mark.parametrize("name", SAMPLES)
def test_nothing_private_is_published_or_spoken(name):
    spoken = sample(name, files.utterances)
    assert spoken
    assert "内緒" not in str(spoken)
    if name != "outbox.json":  # Its 内緒 is a public quotation.
        assert "内緒" not in str([record for record in sample(name) if record.published])


def test_wordpress_posts_and_pages():
    first, untitled, empty, *hidden = sample("blog.xml")
    assert (first.title, first.date, first.category, first.credit) == ("藍 & 紅", DAY, "染め", "藍子")
    assert first.text == "一行目  \n二行目\n\n[次](https://blog.example/b)"
    assert (first.line, untitled.title, empty.text) == (7, "題のない頁", "")
    assert len({first.id, untitled.id, empty.id}) == 3
    assert [record.published for record in hidden] == [False] * 4


def test_movable_type_and_hatena():
    first, draft = sample("blog.txt")
    assert (first.title, first.date, first.category) == ("紙漉き", date(2024, 1, 2), "工芸")
    assert first.text.startswith("冬の楮を蒸す。")
    assert first.text.endswith("皮を剥ぐ。")
    assert (first.id != draft.id, draft.published, draft.line) == (True, False, 20)


def test_aozora_loses_its_marks_and_keeps_its_colophon_as_the_credit():
    [record], _ = read("a.txt", SAMPLES["aozora.txt"].replace("\n", "\r\n").encode("cp932"))
    assert (record.title, record.text) == ("雨の庭", "　古い石灯籠に苔が生え、鷗が鳴く。")
    assert record.credit == "架空　作者\n底本：「架空随筆集」架空書房\n入力：某"


def test_a_page_keeps_its_structure_and_loses_its_furniture():
    [record], _ = read("a.html", SAMPLES["a.html"].encode("euc_jp"))
    assert (record.id, record.title, record.date) == ("https://craft.example/urushi/", "漆の話", DAY)
    assert record.text.split("\n\n") == [
        "漆は乾くのではなく、空気中の水分と反応して固まる。",
        "## 道具",
        "- [刷毛](https://craft.example/hake)\n- へら",
        "だから梅雨の時期には仕事がはかどり、`室`の湿り気を加減する手間も減る。",
    ]


def test_word_keeps_lists_and_tables():
    [record] = sample("a.docx")
    assert record.title == "藍染め"
    assert record.text == "葉を\\*発酵\\*させる。\n\n- 灰汁\n\n| 色 | 回数 |\n| --- | --- |\n| 紺 | 20 |"


def test_a_pdf_has_its_lines_joined_and_a_scan_is_refused():
    [record] = sample("a.pdf")
    assert (record.title, record.text) == (
        "Salt",
        "Sea water is left in shallow pans until the sun has taken it.",
    )
    assert "OCR" in read("a.pdf", pdf())[1][0]


def test_a_feed_gives_the_newest_entry_for_each_link():
    [record] = sample("feed.xml")
    assert (record.id, record.title, record.text, record.date) == (
        "https://a.example/1",
        "新しい版",
        "竹を**編む**",
        DAY,
    )


@pytest.mark.parametrize(
    ("name", "text"), [("tweets.js", "塩 & *酢*"), ("twilog.csv", "塩 & 酢"), ("outbox.json", "雨が好きだ。")]
)
def test_social_archives_give_the_owners_own_public_words(name, text):
    assert [record.text for record in sample(name, files.utterances)] == [text]


def test_of_an_x_archive_only_the_posts_are_read():
    private = {
        "Your archive.html": "<p>内緒</p>",
        "data/direct-messages.js": "内緒",
        "data/README.txt": "内緒",
    }
    records, refusals = read("x.zip", zipped({"data/tweets.js": SAMPLES["tweets.js"], **private}))
    assert (len(records), refusals) == (1, [])
    deleted = SAMPLES["tweets.js"].replace("YTD.tweets", "YTD.deleted_tweets")
    assert read("deleted-tweets.js", deleted)[0] == []


def test_an_utterance_keeps_its_labels():
    [record], _ = read("a.csv", "発話,話題,意見タイプ\n3*4*5は楽しい,算数、計算,感情+\n", files.utterances)
    assert (record.text, record.topics, record.opinion_type) == ("3*4*5は楽しい", ("算数", "計算"), "感情+")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\ndraft: true\n---\n文"),
        ("a.md", "---\nPublished : no\n---\n文"),
        ("a.md", "+++\ndraft = true\n+++\n文"),
        ("a.md", "---\npassword: word\n---\n文"),
        ("a.md", "---\ndate: 2999-01-01\n---\n文"),
        ("a.txt", "TITLE: 題\nSTATUS: Publish\nDATE: 01/01/2999 00:00:00\n-----\nBODY:\n文\n-----\n"),
        ("_drafts/a.md", "文"),
        ("a.txt", "---\ndraft: true\n---\n文"),
        ("a.html", "---\ndraft: true\n---\n<p>文</p>"),
        ("a.csv", "本文,状態\n文,下書き"),
        ("a.csv", "本文,公開\n文,"),
        ("a.csv", "本文,公開,状態\n文,○,非公開"),
        ("a.json", '{"text": "文", "published": "FALSE"}'),
    ],
)
def test_every_way_of_saying_draft(name, text):
    assert [record.published for record in read(name, text)[0]] == [False]


@pytest.mark.parametrize(
    "text", ["---\ndraft: true\n文", "---\ndraft: [\n---\n文", "---\ndraft: perhaps\n---\n文"]
)
def test_front_matter_that_cannot_be_read_publishes_nothing(text):
    records, refusals = read("a.md", text)
    assert (records, len(refusals)) == ([], 1)


def test_markdown_takes_its_title_and_date_from_where_they_are():
    [record], _ = read("2024-01-05-x.md", "<!--\n# Old\n-->\n## 塩\n\n文\n\n```\n<!-- code -->\n```\n")
    assert (record.title, record.date, record.text) == ("塩", DAY, "文\n\n```\n<!-- code -->\n```")


def test_json_names_the_line_of_a_bad_record():
    records, refusals = read("a.json", f'[\n{RECORD},\n\n7,\n{{"text": []}}]')
    assert len(records) == 1
    assert refusals == ["a.json:4: A record must be a JSON object.", "a.json:5: “text” must be text."]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "text", [f"{RECORD}\n{RECORD}", f"[\n{RECORD},\n{RECORD}\n]", f'{{"posts": [{RECORD},{RECORD}]}}']
)
def test_either_json_layout_reads_under_either_name(name, text):
    assert [record.title for record in read(name, text)[0]] == ["塩", "塩"]


def test_a_folder_names_documents_by_their_relative_paths(tmp_path):
    (tmp_path / "食").mkdir()
    for name in ("食/塩.TXT", "食/photo.jpg", ".DS_Store", "slides.pptx"):
        (tmp_path / name).write_text("海水を煮詰める。")
    refusal, record = files.documents(files.read_path(tmp_path))
    assert (record.id, record.title) == ("食/塩.TXT", "塩")
    assert str(refusal) == "slides.pptx: Files of type .pptx cannot be imported."


def test_parsers_are_not_loaded_until_they_are_needed():
    code = "import sys, corpora.readers.files; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"trafilatura", "openpyxl", "docx", "pypdfium2", "feedparser", "lxml", "bs4"} & set(
        loaded.split()
    )
