"""Which reader a file gets. Readers go by name, so that a parser loads only when it is needed."""

import re
from collections.abc import Callable
from pkgutil import resolve_name

from corpora.readers.refusals import Unreadable, declares_entities
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Source

BY_SUFFIX = {
    ".csv": "delimited:read",
    ".tsv": "delimited:read",
    ".xlsx": "excel:read",
    ".xlsm": "excel:read",
    ".jsonl": "json_records:read_lines",
    ".ndjson": "json_records:read_lines",
    ".json": "json_records:read_either",
    ".js": "tweets:read",
    ".md": "markdown:read",
    ".markdown": "markdown:read",
    ".html": "webpage:read",
    ".htm": "webpage:read",
    ".xhtml": "webpage:read",
    ".pdf": "pdf:read",
    ".docx": "word:read",
}
# These suffixes say little, so the file's first lines decide.
_TEXT_SUFFIXES = {".txt", ".text", ".log", ".mt", ""}
_XML_SUFFIXES = {".xml", ".rss", ".rdf", ".atom", ".wxr"}
_BY_CONTENT = {
    r"\A<(?s:.*)wordpress\.org/export/": "wordpress:read",
    r"\A<(?s:.*)(?<=<)(?:rss|feed|rdf:RDF)[\s>]": "feed:read",
    r"\A<(?s:.*)(?<=<)(?:urlset|sitemapindex)[\s>]": "sitemap:read",
    r"(?i)\A(?:<\?xml[^>]*>\s*)?<(?:!doctype )?html": "webpage:read",
    r"(?ms)(?=.*?^(?:TITLE|AUTHOR|DATE):).*?^-----\s+BODY:": "movabletype:read",
    r'\A\{\s*"': "json_records:read_either",
    r"\A---\n\w+ *:": "markdown:read",
}


def reader_for(source: Source) -> Callable[[Source], Entries]:
    return resolve_name(f"corpora.readers.{BY_SUFFIX.get(source.suffix) or _by_content(source)}")


def _by_content(source: Source) -> str:
    suffix = source.suffix
    if suffix in (".xls", ".doc"):
        raise Unreadable(_("This is an old Office format. Save it as %(suffix)sx."), suffix=suffix)
    if suffix not in _TEXT_SUFFIXES | _XML_SUFFIXES:
        raise Unreadable(_("Files of type %(suffix)s cannot be imported."), suffix=suffix)
    head = re.sub("\r\n?", "\n", source.head())
    if "\0" in head:
        raise Unreadable(_("This is not a text file."))
    if head.startswith("<") and "<!ENTITY" in head:
        raise declares_entities()
    for pattern, reader in _BY_CONTENT.items():
        if re.match(pattern, head):
            return reader
    if suffix in _XML_SUFFIXES:
        raise Unreadable(_("This XML is not a WordPress export, a feed or a sitemap."))
    # Excel's "Unicode text" is a table in a .txt file.
    headers = (source.columns.match(line.split("\t")) for line in head.split("\n")[:10])
    is_table = any(len(fields) > 1 and source.columns.required in fields for fields in headers)
    return "delimited:read" if is_table else "text:read"
