"""Whatever the bytes, the readers give storable records or refusals."""

import gzip
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from corpora.readers import files, limits
from corpora.readers.columns import RECORD_FIELDS
from corpora.text import markup
from tests.corpora.readers.samples import RECORD, SAMPLES, read, zipped

SPLINTERS = [
    b"\0",
    b"\xff",
    b"\n",
    b'"',
    b"<",
    b">",
    b"[",
    b"{",
    b"-",
    b"9" * 30,
    b"\\ud800",
    b"&#0;",
    b"&#xD800;",
]
LAUGHS = '<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><rss xmlns:wp="http://wordpress.org/export/">&b;</rss>'


def mutated(data, generator):
    data = bytearray(data)
    for _ in range(generator.randint(1, 4)):
        at, other = generator.randrange(len(data) + 1), generator.randrange(len(data) + 1)
        splinter = generator.choice(
            [generator.choice(SPLINTERS), data[other : other + 20], generator.randbytes(1)]
        )
        data[at : at + generator.choice([0, 1, len(splinter), 30])] = splinter
    return bytes(data)


def assert_storable(name, data):
    for kind in (files.documents, files.utterances):
        records, refusals = read(name, data, kind)
        for text in [*refusals, *(field for record in records for field in record if isinstance(field, str))]:
            assert b"\0" not in text.encode()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_never_crashes_its_reader(name):
    generator = random.Random(name)
    data = SAMPLES[name].encode() if isinstance(SAMPLES[name], str) else SAMPLES[name]
    for _ in range(25):
        assert_storable(name, mutated(data, generator))


@given(
    st.dictionaries(
        st.sampled_from(list(RECORD_FIELDS)),
        st.recursive(
            st.none() | st.booleans() | st.floats() | st.text(st.characters()), st.lists, max_leaves=3
        ),
    )
)
def test_a_record_of_any_shape_is_read_or_refused(record):
    assert_storable("a.jsonl", json.dumps({"text": "文"} | record))


def test_nul_is_dropped_and_a_lone_surrogate_is_refused():
    [record], [refusal] = read("a.jsonl", '{"text": "前\\u0000後"}\n{"text": "\\ud800"}')
    assert (record.text, refusal[:26]) == ("前後", "a.jsonl:2: Some characters")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.zip", lambda: zipped({"a.txt": bytes(2**24)}), "unpacks to more than"),
        ("a.txt.gz", lambda: gzip.compress(bytes(2**24)), "unpacks to more than"),
        ("a.xlsx", lambda: zipped({"xl/sharedStrings.xml": bytes(2**24)}), "unpacks to more than"),
        ("a.zip", lambda: zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": "x"})})}), "nested more than 3"),
        ("a.xml", lambda: LAUGHS, "declares entities"),
        ("a.xml", lambda: LAUGHS.replace("wordpress", "example"), "declares entities"),
        ("a.jsonl", lambda: "a" * (limits.LINE_CHARACTERS + 1), "A line is longer"),
        ("a.txt", lambda: "a" * (limits.TEXT_CHARACTERS + 1), "“text” is longer"),
        ("a.md", lambda: bytes(limits.PAGE_BYTES + 1), "larger than 16 MB"),
        ("a.json", lambda: "[" * 100_000, "cannot be read as JSON"),
        ("a.html", lambda: "<div>" * 100_000, "nested more than"),
        ("a.html", lambda: "<div></span>" * 50_000, "nested more than"),
        (
            "a.html",
            lambda: f"<p {' '.join(f'a{n}' for n in range(9000))}>文</p>",
            "more than 5,000 attributes",
        ),
        ("a.jsonl.gz", lambda: gzip.compress(RECORD.encode())[:-9], "cannot be read as gzip"),
        ("a.csv", lambda: "", "empty"),
        ("a.csv", lambda: "id,title,text\n,,\n", "no rows under the header"),
        ("a.doc", lambda: "x", "Save it as .docx"),
    ],
)
def test_input_past_a_limit_is_refused_with_its_cause(name, make, cause, monkeypatch):
    monkeypatch.setattr(limits, "UNPACK_ALLOWANCE_BYTES", 2**20)
    records, [refusal] = read(name, make())
    assert records == []
    assert cause in refusal


@given(st.lists(st.sampled_from([*"ab_*#-+=>|~`[]()!\\ \n.1あ", "<b>", "&amp;", "    "])).map("".join))
def test_escaped_text_is_shown_and_searched_as_it_was_written(text):
    escaped = markup.escape(text)
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(escaped)
    assert {block.type for block in blocks} <= {"paragraph_open", "inline", "paragraph_close"}
    shown = "".join(token.content for block in blocks for token in block.children or [])
    assert "".join(shown.split()) == "".join(text.split()) == "".join(markup.plain(escaped).split())
