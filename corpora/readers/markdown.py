"""Markdown, with YAML or TOML front matter as static site generators write it."""

import re
import tomllib
from typing import Any

import yaml

from corpora.readers import limits, values
from corpora.readers.columns import Columns
from corpora.readers.refusals import Unreadable, parsing, too_long
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.source import Entries, Markup, Source
from corpora.text import markup

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_OPENS_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n\w+ *[:=]")
_HEADING = re.compile(r"\A\s*+(?:#{1,6} +(.+)|(.+)\n=+$)|^# +(.+)", re.MULTILINE)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def read(source: Source) -> Entries:
    fields, body = split_front_matter(source)
    body = markup.without_hidden(body)
    if not fields.get("title") and (heading := _HEADING.search(body.partition("```")[0])):
        fields["title"] = markup.plain(heading[heading.lastindex or 0])
    yield source.whole(Markup.MARKDOWN, **fields | {"text": body})


def split_front_matter(source: Source) -> tuple[dict[str, Any], str]:
    text = source.text()
    block = _FRONT_MATTER.match(text)
    if not block and _OPENS_FRONT_MATTER.match(text):
        raise Unreadable(_("The front matter is not closed."), 1)
    front_matter = _parse(block[1], block[2]) if block else None
    if block and isinstance(front_matter, dict):
        return _fields(source, front_matter), text[block.end() :]
    return _fields(source, {}), text


def _parse(fence: str, block: str) -> Any:
    if len(block) > limits.FRONT_MATTER_CHARACTERS:
        raise too_long("front matter", limits.FRONT_MATTER_CHARACTERS, 1)
    with parsing("front matter"):
        # The base loader keeps every value as written: the id 010 is not 8, nor the title "No" false.
        return tomllib.loads(block) if fence == "+++" else yaml.load("\n" + block, yaml.BaseLoader) or {}


def _fields(source: Source, front_matter: dict[Any, Any]) -> dict[str, Any]:
    given = {key: value for key, value in front_matter.items() if value not in ("", "null", "~")}
    fields = Columns().rename(given)
    if not values.is_web_address(fields.get("url")):
        fields.pop("url", None)  # A permalink is relative to a site that the file does not name.
    if isinstance(author := fields.get("credit"), dict):
        fields["credit"] = author.get("name")
    if _DAY.match(values.line(fields, "published")):
        fields.setdefault("date", fields.pop("published"))
    if day := _DAY.match(source.path.name):
        fields.setdefault("date", day[0])
    if {"_drafts", "drafts", "下書き"} & set(source.path.parts):
        fields["published"] = False
    return fields
