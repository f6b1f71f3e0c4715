from html import escape

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.language import language_of
from corpora.text.rendering import to_html


def html(text, **options):
    return (
        to_html(text, **{"language": "en"} | options)
        .replace("\n", "")
        .replace(' rel="noopener noreferrer"', "")
    )


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("清水寺", "ja"),
        ("Django と Celery を使う", "ja"),
        ("ｶﾀｶﾅ", "ja"),
        ("The word 茶 travelled west by sea.", "en"),
        ("1603", "default"),
    ],
)
def test_a_text_is_in_the_language_of_most_of_it(text, language):
    assert language_of(text, "default") == language


def test_headings_lists_links_and_tables_are_kept():
    assert html("## A\n\n3. [b](https://example.org)\n\n|c|\n|-|\n|d|") == (
        '<h2>A</h2><ol start="3"><li><a href="https://example.org">b</a></li></ol>'
        "<table><thead><tr><th>c</th></tr></thead><tbody><tr><td>d</td></tr></tbody></table>"
    )


def test_headings_rank_below_the_pages_own_and_do_not_repeat_it():
    assert html("# Tea\n# A\n#### B", title="Tea", top_heading=3) == "<h3>A</h3><h4>B</h4>"


def test_a_passage_in_the_other_language_is_marked():
    assert html("Tea\n\nお茶\n\n- 抹茶") == '<p>Tea</p><p lang="ja">お茶</p><ul><li lang="ja">抹茶</li></ul>'


def test_a_line_end_adds_no_space_to_japanese_but_a_hard_break_and_code_keep_theirs():
    rendered = to_html("茶を\n飲む。  \n次\n\n```\n一\n二\n```", language="ja")
    assert rendered == "<p>茶を飲む。<br>\n次</p>\n<pre><code>一\n二\n</code></pre>\n"


def test_a_japanese_heading_needs_no_blank_line_after_it():
    assert html("## 概要\n本文", language="ja") == "<h2>概要</h2><p>本文</p>"


def test_links_start_from_the_source_and_images_become_links():
    assert html("[a](b.html) ![cat](/c.png)", source="https://example.org/x/") == (
        '<p><a href="https://example.org/x/b.html">a</a> <a href="https://example.org/c.png">cat</a></p>'
    )
    assert html("[a](b.md) [c](/read/d/)") == '<p><a>a</a> <a href="/read/d/">c</a></p>'


def test_a_linked_image_keeps_its_link():
    assert (
        html("[![cat](https://a.example/c.png)](https://b.example)")
        == '<p><a href="https://b.example">cat</a></p>'
    )


PIECES = [
    *("<script>", "</script>", "<img src=x onerror=a>", "<a href=' javascript:a'>", "<a href='http://[x'>"),
    *("<p style='a' id='next' class='card' hx-get='/'>", "<form>", "<svg>", "<iframe>", "<!--", "</div>"),
    *(
        "[a](",
        "![a](",
        "javascript:a",
        "data:text/html,a",
        ")",
        "\n",
        "\n\n",
        "# ",
        "- ",
        "|",
        "`",
        "茶",
        "\0",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_runs_loads_or_restyles_anything(text):
    for element in BeautifulSoup(html(text), "html.parser").find_all():
        assert element.name not in {"script", "img", "form", "svg", "iframe", "h1"}
        assert element.attrs.keys() <= {"href", "lang"}
        assert element.get("href", "/").startswith(("/", "http"))


def test_emphasis_may_end_in_japanese_punctuation():
    assert html("これは**「茶」**です", language="ja") == "<p>これは<strong>「茶」</strong>です</p>"


@pytest.mark.parametrize(
    "text",
    [
        ">" * 100_000,
        "<div></span>" * 20_000,
        "|a" * 3000 + "\n" + "|-" * 3000 + "\nx" * 3000,
        "|a" * 199 + "\r" + "|-" * 199 + "\rx" * 5000,
        "<p " + " ".join(f"a{n}=1" for n in range(10_000)) + ">",
    ],
    ids=["quotations", "tags", "wide table", "long table", "attributes"],
)
def test_a_text_past_all_reason_is_shown_as_it_is(text):
    assert html(text) == f"<pre>{escape(''.join(text.splitlines()), quote=False)}</pre>"


def test_a_long_text_with_a_large_table_is_within_reason():
    rendered = html("|a" * 20 + "\n" + "|-" * 20 + "\n|b|c|" * 500 + "\n\nd" * 5000)
    assert (rendered.count("<tr>"), rendered.count("<p>")) == (501, 5000)


def test_unclosed_tags_do_not_multiply():
    assert html("".join(f"<u id={n}>a\n\n" for n in range(500))).count("<u>") <= 4 * 500
