"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta

from dateutil import parser

from corpora.readers.refusals import Unreadable
from corpora.readers.refusals import gettext_noop as _

_YEAR_BEFORE_ERA = {
    "明治": 1867,
    "大正": 1911,
    "昭和": 1925,
    "平成": 1988,
    "令和": 2018,
    "S": 1925,
    "H": 1988,
    "R": 2018,
}
_ERA_YEAR = re.compile(rf"^({'|'.join(_YEAR_BEFORE_ERA)}) ?(\d\d?|元)(?=[ 年./-])")
_JAPANESE_SPELLINGS = [
    (r"\([月火水木金土日]\)|\(?[月火水木金土日]曜日?\)?", " "),
    (r"(\d+) ?年 ?(\d+) ?月 ?(\d+) ?日", r"\1-\2-\3 "),
    (r"(\d+) ?年 ?(\d+) ?月", r"\1-\2"),
    (r"年$|秒", ""),
    (r"(\d+)時(\d+)分(?=\d)", r"\1:\2:"),
    (r"(\d+)時(\d+)分", r"\1:\2"),
    (r"時", ":00"),
    (r"午前 ?([\d:]+)", r"\1 AM"),
    (r"午後 ?([\d:]+)", r"\1 PM"),
]
_ZONES = {"JST": 9 * 3600}
_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time())
_JANUARY_FIRST = datetime.combine(date.min, time())


def parse_datetime(value: str) -> datetime:
    """The moment that `value` names, naive unless it gives a zone. 01/02/2024 is refused, not guessed."""
    try:
        readings = _readings(unicodedata.normalize("NFKC", value[:100]).strip())
    except (ValueError, ArithmeticError):
        message = _("“%(value)s” is not a date. Write it like 2024-01-05.")
        raise Unreadable(message, value=value) from None
    if len(readings) > 1:
        message = _("The date “%(value)s” can be read in more than one way. Write it like 2024-01-05.")
        raise Unreadable(message, value=value)
    return readings.pop()


def _readings(text: str) -> set[datetime]:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return {_SPREADSHEET_EPOCH + timedelta(seconds=round(float(text) * 86400))}
    if re.fullmatch(r"\d{10}(\d{3})?", text):  # Unix time, in seconds or milliseconds.
        return {datetime.fromisoformat("1970-01-01T00:00Z") + timedelta(seconds=int(text[:10]))}
    text = _ERA_YEAR.sub(lambda era: str(_YEAR_BEFORE_ERA[era[1]] + int(era[2].replace("元", "1"))), text)
    for spelling, replacement in _JAPANESE_SPELLINGS:
        text = re.sub(spelling, replacement, text)
    orders = [(False, True)] if re.match(r"\d{4}", text) else [(False, False), (True, False), (False, True)]
    readings = {
        parser.parse(text, default=_JANUARY_FIRST, dayfirst=day_first, yearfirst=year_first, tzinfos=_ZONES)
        for day_first, year_first in orders
    }
    if any(reading.year == _JANUARY_FIRST.year for reading in readings):
        raise ValueError("no year")
    return readings
