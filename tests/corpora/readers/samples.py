"""Small files in every format, each with the traps of the real thing."""

import gzip
import io
import json
import zipfile
from datetime import date

import docx
import openpyxl

from corpora.readers import files
from corpora.readers.columns import Columns
from corpora.readers.refusals import Refusal
from corpora.readers.source import Source


def read(name, content, kind=files.documents, **columns):
    """The records of a file, and its refusals as text."""
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    found = list(kind(files.read_source(Source(name, stream, Columns(columns)))))
    return [r for r in found if not isinstance(r, Refusal)], [str(r) for r in found if isinstance(r, Refusal)]


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    hidden = book.create_sheet("控え")
    hidden.sheet_state = "hidden"
    hidden.append(["本文"])
    hidden.append(["内緒"])
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def word():
    document = docx.Document()
    document.add_heading("藍染め", 0)
    paragraph = document.add_paragraph("葉を*発酵*させる。")
    paragraph.add_run("内緒").font.hidden = True
    document.add_paragraph("灰汁", "List Bullet")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ("色", "回数", "紺", "20"), strict=True):
        cell.text = text
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def pdf(*lines):
    text = " ".join(f"({line}) Tj 0 -14 Td" for line in lines)
    page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>"
    content = f"BT /F 12 Tf 50 700 Td {text} ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<<{page}>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def post(number, title, body, status="publish", kind="post", password=""):
    return f"""<item><title>{title}</title><link>https://blog.example/{number}/</link><guid>same</guid>
<dc:creator>ai</dc:creator><excerpt:encoded>抜粋</excerpt:encoded>
<content:encoded><![CDATA[{body}]]></content:encoded><wp:post_id>{number}</wp:post_id>
<wp:post_date>2024-01-05 09:00:00</wp:post_date><wp:status>{status}</wp:status>
<wp:post_type>{kind}</wp:post_type><wp:post_password>{password}</wp:post_password>
<category domain="post_tag">夏</category><category domain="category">染め</category>
<wp:comment><wp:comment_content>内緒</wp:comment_content></wp:comment></item>
"""


def note(text, to, cc=(), kind="Create"):
    return {"type": kind, "object": {"url": "https://social.example/1", "to": to, "cc": cc, "content": text}}


def tweet(number, text):
    return {
        "tweet": {"id_str": str(number), "created_at": "Fri Jan 05 10:00:00 +0000 2024", "full_text": text}
    }


BODY = '一行目\x0b\n二行目\n\n[caption id="a"]<a href="/b">次</a>[/caption]<!-- 内緒 --><script>内緒</script>'
WORDPRESS = f"""
<?xml version="1.0" encoding="UTF-8"?>
<rss xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/" xmlns:wp="http://wordpress.org/export/1.2/"
 xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><wp:author><wp:author_login>ai</wp:author_login>
<wp:author_display_name>藍子</wp:author_display_name></wp:author>
{post(1, "藍 &amp;amp; 紅", BODY)}{post("", "", "題のない頁", kind="page")}{post(3, "本文なし", "")}
{post(4, "甲", "内緒", "draft")}{post(5, "乙", "内緒", "future")}{post(6, "丙", "内緒", "private")}
{post(7, "丁", "内緒", password="word")}{post(8, "内緒", "", kind="nav_menu_item")}
</channel></rss>"""

MOVABLE_TYPE = """\
TITLE: 紙漉き\x20
BASENAME: entry
STATUS: Publish
CONVERT BREAKS: 0
DATE: 01/02/2024 03:00:00 PM
CATEGORY: 工芸
-----
BODY:
<p>冬の<a class="keyword" href="https://words.example/k">楮</a>を蒸す。</p>
--------
-----
EXTENDED BODY:
<p>皮を剥ぐ。</p>
-----
COMMENT:
AUTHOR: 客
内緒
-----
--------
TITLE: 下書き
BASENAME: entry
STATUS: Draft
-----
BODY:
内緒
-----
--------
"""

AOZORA = """\
雨の庭
架空　作者

-------------------------------------------------------
【テキスト中に現れる記号について】
《》：ルビ
-------------------------------------------------------

　古い｜石灯籠《いしどうろう》に苔［＃「苔」に傍点］が生え、※［＃「區＋鳥」、第3水準1-94-69］が鳴く。

底本：「架空随筆集」架空書房
入力：某
"""

PAGE = """<?xml version="1.0" encoding="EUC-JP"?>
<html><head><title>漆の話 | 工房だより</title><link rel="canonical" href="https://craft.example/urushi/">
<meta property="article:published_time" content="2024-01-05T09:00:00+09:00"></head><body>
<nav><a href="/">内緒</a></nav><article><h1>漆の話</h1>
<p><ruby>漆<rt>うるし</rt></ruby>は乾くのではなく、空気中の水分と反応して固まる。</p>
<h2>道具</h2><ul><li><a href="../hake">刷毛</a></li><li>へら</li></ul><p hidden>内緒</p>
<p>だから梅雨の時期には仕事がはかどり、<code>室</code>の湿り気を加減する手間も減る。</p></article>
<div id="comments"><p>内緒の感想をここに長々と書き込んだ読者がいたとする。</p></div></body></html>"""

FEED = """<feed xmlns="http://www.w3.org/2005/Atom">
<entry><title>新しい版</title><link href="https://a.example/1"/><updated>2024-01-05T09:00:00Z</updated>
<content type="html">&lt;p&gt;竹を&lt;b&gt;編む&lt;/b&gt;&lt;/p&gt;</content></entry>
<entry><title>古い版</title><link href="https://a.example/1"/><content>竹を割る</content></entry></feed>"""

EVERYONE = "https://www.w3.org/ns/activitystreams#Public"
NOTES = [
    note("<p>雨が好きだ。</p><blockquote>内緒</blockquote>", [EVERYONE]),
    note("内緒", ["followers"], [EVERYONE]),
    note("内緒", ["friend"]),
    note("内緒", [EVERYONE], kind="Announce"),
]
POSTS = [tweet(1, "@friend 塩 &amp; *酢* https://t.co/abc"), tweet(2, "RT @friend: 内緒")]
TWILOG = """\
"1","https://x.com/me/status/1","2024-01-05 09:00:00","塩 &amp; 酢","1"
"2","https://x.com/you/status/2","2024-01-05 09:00:00","内緒","2"
"""
TABLE = 'id,title,text,date\n1,髙瀬川①,"舟が通る, 静かに。\n二行目",2024-01-05\n2,鴨川,鳥が来る。,\n'
RECORD = json.dumps({"id": 1, "title": "塩", "text": "海水", "date": "2024-01-05"}, ensure_ascii=False)

SAMPLES = {
    "a.csv": TABLE,
    "a.xlsx": workbook(["題名", "本文", "日付"], ["塩", "海水", date(2024, 1, 5)]),
    "a.jsonl": f"{RECORD}\n" * 2,
    "a.json": f"[\n{RECORD},\n{RECORD}\n]",
    "a.jsonl.gz": gzip.compress(RECORD.encode(), mtime=0),
    "a.zip": zipped({"a.md": "# 塩\n海水", "b.csv": TABLE}),
    "a.md": "---\ntitle: 塩\ndate: 2024-01-05\ncategories: [食]\n---\n[海](https://a.example)<!-- 内緒 -->",
    "a.html": PAGE,
    "a.docx": word(),
    "a.pdf": pdf("Salt", "Sea water is left in shallow pans until the", "sun has taken it."),
    "aozora.txt": AOZORA,
    "blog.txt": MOVABLE_TYPE,
    "blog.xml": WORDPRESS,
    "feed.xml": FEED,
    "outbox.json": json.dumps({"orderedItems": NOTES}),
    "tweets.js": "window.YTD.tweets.part0 = " + json.dumps(POSTS),
    "twilog.csv": TWILOG,
}
