"""A whole HTML page: its main text, without navigation, comments or advertising."""

import copy
import re
from typing import Any

import lxml.html
import trafilatura

from corpora.readers import values
from corpora.readers.fragments import check_complexity
from corpora.readers.markdown import split_front_matter
from corpora.readers.refusals import no_text, parsing
from corpora.readers.source import Entries, Markup, Source

_NEVER_TEXT = """//body//*[
    self::script or self::style or self::template or self::rt or self::rp or self::nav or self::aside
    or self::footer or self::button or self::select or @hidden or @id='comments' or @class='comments'
    or @id='toc' or @class='toc'  or contains(translate(@style, ' ', ''), 'display:none')]"""
_BLOCKS = "p pre ul ol dl table blockquote h1 h2 h3 h4 h5 h6 div section article main body"
_NEAREST_BLOCK = f"ancestor-or-self::*[contains(' {_BLOCKS} ', concat(' ', name(), ' '))][1]"
_DATE = "//meta[@property='article:published_time' or @name='date']/@content | //article//time/@datetime"
_DISTINCTIVE_LENGTH = 12


def read(source: Source) -> Entries:
    front_matter, html = split_front_matter(source)
    html = re.sub(r"\s{200,}", "\n", values.tidy(html))  # Trafilatura is quadratic in a run of spaces.
    check_complexity(html)
    with parsing("HTML"):
        page = lxml.html.document_fromstring(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
        fields = _metadata(page, source.url) | front_matter
        text = _main_html(page, fields["title"])
    yield source.whole(Markup.HTML, **fields | {"text": text})


def _main_html(page: Any, title: str) -> str:
    """The page's own markup, from the first to the last passage that trafilatura takes for its main text.

    Trafilatura's output is not used itself, as it drops lists of links and breaks sentences at inline code.
    """
    for element in page.xpath(_NEVER_TEXT):
        element.drop_tree()
    extract = trafilatura.extract(copy.deepcopy(page), favor_precision=True, include_comments=False) or ""
    whole, lines = _letters(extract), set(map(_letters, extract.split("\n"))) - {""}

    def is_main(passage: str) -> bool:
        letters = _letters(passage)
        return letters in lines or (len(letters) >= _DISTINCTIVE_LENGTH and letters in whole)

    passages = page.xpath("//body//text()[not(ancestor::a)]")
    if not any(map(str.strip, passages)):
        raise no_text()
    for ordered, at_start in ((passages, True), (reversed(passages), False)):
        if passage := next(filter(is_main, ordered), None):
            parent = passage.getparent().getparent() if passage.is_tail else passage.getparent()
            _cut_beyond(parent.xpath(_NEAREST_BLOCK)[0], at_start)
    for heading in page.xpath("(//body//h1)[1]"):
        above = "".join(heading.xpath("preceding::text()[ancestor::body]"))
        if _words(heading) == title and len(_letters(above)) < len(whole) / 2:
            _cut_beyond(heading, at_start=True)
    for box in page.xpath("//body//div[.//a and not(.//text()[normalize-space() and not(ancestor::a)])]"):
        box.drop_tree()
    return lxml.html.tostring(page.body, encoding="unicode")


def _cut_beyond(block: Any, at_start: bool) -> None:
    for element in block.xpath("ancestor-or-self::*[ancestor::body]"):
        for sibling in list(element.itersiblings(preceding=at_start)):
            element.getparent().remove(sibling)
        if at_start:
            element.getparent().text = None
        else:
            element.tail = None


def _metadata(page: Any, url: str) -> dict[str, Any]:
    def every(path: str) -> list[str]:
        return list(filter(None, map(_words, page.xpath(path))))

    def first(path: str) -> str:
        return next(iter(every(path)), "")

    canonical = first("//link[@rel='canonical']/@href")
    title = first("//meta[@property='og:title']/@content") or first("//head/title")
    # The title usually adds the site's name to the heading, and some sites make their name a heading too.
    own = [heading for heading in every("//article//h1 | //main//h1") if heading in title]
    opening = [h for h in every("//h1 | //h2") if re.match(rf"{re.escape(h[:500])} ?(?:$|[-–—|｜:»])", title)]
    day = re.match(r"\d{4}-\d\d-\d\d", first(_DATE))
    return {
        "title": next(iter(own + opening), title) or first("//h1"),
        "url": url or (canonical if values.is_web_address(canonical) else ""),
        "date": day and day[0],
        "category": first("//meta[@property='article:section']/@content"),
        "credit": first("//meta[@name='author']/@content"),
    }


def _words(node: Any) -> str:
    return re.sub(r"[ \t\n]+", " ", node if isinstance(node, str) else node.text_content()).strip()


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
