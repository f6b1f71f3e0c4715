"""Checking the single values of an entry: strings, addresses and whether it is public."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from corpora.readers import limits
from corpora.readers.columns import VISIBILITY
from corpora.readers.dates import parse_datetime
from corpora.readers.refusals import Unreadable, too_long, undecodable
from corpora.readers.refusals import gettext_noop as _

_SUSPECT = re.compile("[\x00-\x08\x0b-\x1f\ufeff\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")

_YES = {"true", "t", "yes", "y", "on", "1", "1.0", "はい", "○", "◯", "〇", "✓", "✔", "可"}
_NO = {"false", "f", "no", "n", "off", "0", "0.0", "いいえ", "×", "✕", "-", "不可", "否"}
_PUBLIC = {"publish", "published", "public", "live", "公開", "公開中", "公開済", "公開済み"}
_NOT_PUBLIC = {
    *("draft", "private", "pending", "future", "scheduled", "unpublished", "withdrawn", "hidden", "trash"),
    *(
        "protected",
        "unlisted",
        "direct",
        "下書き",
        "非公開",
        "未公開",
        "限定公開",
        "予約",
        "予約投稿",
        "保留",
    ),
}


def tidy(text: str) -> str:
    """One kind of line ending, and no control characters."""
    if not _SUSPECT.search(text):
        return text
    if _SURROGATE.search(text):
        raise undecodable()
    return _SUSPECT.sub("", re.sub("\r\n?|[\v\f]", "\n", text))


def string(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    if isinstance(value, list | dict | set | bytes):
        raise Unreadable(_("“%(field)s” must be text."), field=name)
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # A spreadsheet's 12 is 12.0.
    text = "" if value is None else tidy(str(value))
    limit = limits.FIELD_CHARACTERS.get(name, limits.TEXT_CHARACTERS)
    if len(text) > limit:
        raise too_long(name, limit)
    return text


def line(fields: Mapping[str, Any], name: str) -> str:
    return " ".join(part.strip() for part in string(fields, name).strip().split("\n"))


def strings(fields: Mapping[str, Any], name: str) -> list[str]:
    """A field that may be one value or a list."""
    value = fields.get(name)
    items = (string({name: item}, name).strip() for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if item]


def is_web_address(value: object) -> bool:
    return isinstance(value, str) and bool(re.match(r"https?://[^\s/\[]", value, re.IGNORECASE))


def url(fields: Mapping[str, Any]) -> str:
    address = line(fields, "url")
    if address and not is_web_address(address):
        raise Unreadable(_("The URL “%(value)s” does not start with http:// or https://."), value=address)
    return address


def moment(fields: Mapping[str, Any], name: str) -> datetime | None:
    text = line(fields, name)
    return parse_datetime(text) if text else None


def day(fields: Mapping[str, Any]) -> date | None:
    found = moment(fields, "date")
    return found.date() if found else None


def is_published(fields: Mapping[str, Any]) -> bool:
    """True unless a field says otherwise. In a column such as 公開, a blank is the lack of a tick."""
    return not any(_withholds(fields, name) for name in fields if name.startswith(VISIBILITY))


def _withholds(fields: Mapping[str, Any], name: str) -> bool:
    if name.startswith("password"):
        return bool(line(fields, name))
    if name.startswith("draft"):
        return bool(_flag(fields, name, yes=_NOT_PUBLIC, no=_PUBLIC))
    is_public = _flag(fields, name, yes=_PUBLIC, no=_NOT_PUBLIC)
    return not is_public if name.startswith("status") else is_public is False


def _flag(fields: Mapping[str, Any], name: str, yes: set[str], no: set[str]) -> bool | None:
    word = unicodedata.normalize("NFKC", line(fields, name)).casefold()
    if not word:
        return None
    if word in _YES or word in yes:
        return True
    if word in _NO or word in no:
        return False
    raise Unreadable(_("“%(field)s” must be true or false, not “%(value)s”."), field=name, value=word)
