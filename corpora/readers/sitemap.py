"""Sitemaps and sitemap indexes. They hold addresses, which only a live import follows."""

from collections.abc import Iterator

from corpora.readers.refusals import Unreadable
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Source
from corpora.readers.xml_stream import elements


def addresses(source: Source) -> Iterator[str]:
    for _line, element in elements(source, "url", "sitemap"):
        if address := element.findtext("loc", "").strip():
            yield address


def read(source: Source) -> Entries:
    message = _("This sitemap lists %(count)s addresses and holds no text. Import it by its URL instead.")
    raise Unreadable(message, count=sum(1 for _address in addresses(source)))
