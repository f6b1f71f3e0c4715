"""Word documents: headings, lists, tables and links, without comments, deleted or hidden text."""

import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from corpora.readers import values
from corpora.readers.archives import check_office_file
from corpora.readers.refusals import no_text, parsing
from corpora.readers.source import Entries, Markup, Source
from corpora.readers.text import heading
from corpora.text import markup

# `Paragraph.text` would miss tracked insertions and fields, and keep hidden text.
_SHOWN_RUNS = (
    ".//w:r[not(w:ruby or w:rPr/w:vanish or ancestor::w:del or ancestor::w:moveFrom or ancestor::w:rt"
    " or ancestor::*[local-name()='Fallback'])]"
)
_BLOCKS = "./w:p | ./w:tbl | ./w:sdt/w:sdtContent/w:p | ./w:sdt/w:sdtContent/w:tbl"


def read(source: Source) -> Entries:
    check_office_file(source)
    with parsing("Word"):
        document = docx.Document(source.stream)
        text = "\n\n".join(filter(None, _blocks(document)))
        title = document.core_properties.title
    if not text:
        raise no_text()
    # The title among a file's properties is often left over from the file that it was copied from.
    first = heading(markup.plain(text))
    yield source.whole(Markup.MARKDOWN, title=first if text.startswith("#") else title or first, text=text)


def _blocks(document: Any) -> Iterator[str]:
    styles = {style.style_id: style.name or "" for style in document.styles}
    for element in document.element.body.xpath(_BLOCKS):
        if element.tag.endswith("}tbl"):
            yield _table(Table(element, document))
        elif text := _text(Paragraph(element, document)):
            yield _prefix(styles.get(element.style, ""), element) + text


def _prefix(style: str, paragraph: Any) -> str:
    if level := re.fullmatch(r"Title|Heading ([1-6])", style):
        return "#" * int(level[1] or 1) + " "
    if style.startswith("List Number"):
        return "1. "
    if style.startswith("List Bullet") or paragraph.xpath("./w:pPr/w:numPr"):
        return "- "
    return "> " if style.endswith("Quote") else ""


def _text(paragraph: Paragraph) -> str:
    text = markup.escape("".join(run.text for run in paragraph._p.xpath(_SHOWN_RUNS)))
    for link in paragraph.hyperlinks:
        if (label := markup.escape(link.text)) and values.is_web_address(link.url):
            text = text.replace(label, f"[{label}](<{link.url}>)", 1)
    return text


def _table(table: Table) -> str:
    rows = [
        [
            " ".join(_text(Paragraph(p, table)) for p in cell.xpath(".//w:p")).replace("\n", "")
            for cell in row.tc_lst
        ]
        for row in table._tbl.tr_lst
    ]
    width = max(map(len, rows), default=0)
    lines = ["| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * width, *lines[1:]]) if width else ""
