"""The text layer of a PDF, with the lines of each paragraph joined again."""

import re
import unicodedata
from contextlib import closing

import pypdfium2

from corpora.readers import limits
from corpora.readers.refusals import Unreadable, parsing
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Markup, Source
from corpora.readers.text import heading

_PAGE_NUMBER = re.compile(r"\A[- ]*\d{1,4}[- ]*\n|\n[- ]*\d{1,4}[- ]*\Z")
# Some PDF writers give 日 as the look-alike radical ⽇, and fi as one ligature.
_LOOK_ALIKES = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
_RADICALS = str.maketrans("⺠⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "民西長青食鬼麦黄斉歯竜亀", "\ufffe\x02")
_FILE_NAME_AS_TITLE = re.compile(
    r"^Microsoft \w+ - |\.\w{3,4}$|^untitled$|^about:blank$|^無題", re.IGNORECASE
)


def read(source: Source) -> Entries:
    source.check_size(limits.WHOLE_FILE_BYTES)
    with parsing("PDF"), closing(pypdfium2.PdfDocument(source.stream.read())) as pdf:
        if len(pdf) > limits.PDF_PAGES:
            raise Unreadable(_("It has more than %(limit)s pages."), limit=f"{limits.PDF_PAGES:,}")
        title = pdf.get_metadata_value("Title").strip()
        pages = [_page_text(page) for page in pdf]
    text = _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), "\n".join(pages))
    text = _paragraphs(text.translate(_RADICALS))
    if not text:
        raise Unreadable(_("The PDF has no text layer. Run scanned pages through OCR first."))
    title = "" if _FILE_NAME_AS_TITLE.search(title) else title
    yield source.whole(Markup.PLAIN, title=title or heading(text), text=text)


def _page_text(page: pypdfium2.PdfPage) -> str:
    with closing(page):
        return _PAGE_NUMBER.sub("", page.get_textpage().get_text_range().replace("\r\n", "\n").strip())


def _paragraphs(text: str) -> str:
    """A line that fills the measure runs on into the next, unless that one is indented."""
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    widths = [len(line.encode("cp932", "replace")) for line in lines]
    full = 0.8 * sorted(widths)[len(widths) * 9 // 10] if lines else 0
    pieces = []
    for line, width, following in zip(lines, widths, [*lines[1:], "　"], strict=False):
        if width < full or following.startswith("　"):
            pieces.append(line + "\n\n")
        else:
            pieces.append(line + " " * (line[-1].isascii() and following[0].isascii()))
    return "".join(pieces).strip("\n")
