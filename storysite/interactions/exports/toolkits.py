"""The layouts that RecBole and Open Bandit Pipeline load."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from storysite.interactions.exports.tables import IMPRESSIONS, Column, Lists, Row, pseudonyms, reactions_to
from storysite.interactions.exports.writers import PLAIN
from storysite.interactions.models import Impression, Reaction

_ITEM = "The subject and the document's id, as in `corpus:kyoto/42`."

RECBOLE_COLUMNS = [
    Column("user_id:token", "text", "The visitor's pseudonym."),
    Column("item_id:token", "text", _ITEM),
    Column("timestamp:float", "number", "The row's rank in time. RecBole's float32 would scramble seconds."),
    Column("session_id:token", "text", "The story's pseudonym, else the visitor's."),
]
RECBOLE_CONFIG = b"""\
# Run RecBole from this folder, with dataset="storysite".
data_path: .
load_col:
  inter: [user_id, item_id, timestamp]
eval_args:
  order: TO
  group_by: user
  split: {LS: valid_and_test}
  mode: full
"""


def recbole_rows(lists: Lists) -> Iterator[Row]:
    visitor_of, story_of = pseudonyms("v"), pseudonyms("s")
    known = lists.filter(visitor__isnull=False).exclude(kind=Impression.Kind.REPLY)
    opened = reactions_to(known).filter(kind__in=[Reaction.Kind.CLICK, Reaction.Kind.VISIT])
    fields = ["impression__visitor", "impression__subject", "item", "impression__context"]
    rank = 0
    for visitor, subject, item, context in opened.values_list(*fields).iterator():
        rank += max(1, int(np.spacing(np.float32(rank))))  # Past 2**24, float32 skips integers.
        session = story_of(context.get("story")) or visitor_of(visitor)
        yield visitor_of(visitor), f"{subject}/{item}", rank, session


ROUND_COLUMNS = [
    Column("round", "integer", "The row's number."),
    Column("timestamp", "time", "When the list was shown, in UTC."),
    Column("item_id", "integer", "The row of `item_context.csv`."),
    Column("position", "integer", "From 1."),
    Column("click", "integer", "1 if the item was clicked, else 0."),
    Column("propensity_score", "number", "The probability that this item stood at this position."),
    Column("user_feature_0", "integer", "How many steps the story had."),
    Column("impression", "text", "The list's id."),
    Column("visitor", "text", "The visitor's pseudonym."),
]
ACTION_COLUMNS = [
    Column("row", "integer", "The row's number."),
    Column("item_id", "integer", "The same number, as `all.csv` uses it."),
    Column("item_feature_0", "number", "The item's share of all rounds."),
    Column("item_feature_1", "text", _ITEM),
]


class BanditLog:
    """Items are numbered as the rounds go by, so `actions` is read after `rounds`."""

    def __init__(self, lists: Lists) -> None:
        self._lists = lists.filter(kind=Impression.Kind.NEXT)
        self._numbers: dict[str, int] = {}
        self._shown: Counter[str] = Counter()

    def rounds(self) -> Iterator[Row]:
        names = [column.name for column in IMPRESSIONS.columns]
        for number, values in enumerate(IMPRESSIONS.rows(self._lists, PLAIN)):
            row = dict(zip(names, values, strict=True))
            item = f"{row['subject']}/{row['item']}"
            self._shown[item] += 1
            action = self._numbers.setdefault(item, len(self._numbers))
            feedback = row["position"], row["clicked"], row["propensity"]
            yield number, row["time"], action, *feedback, len(row["chain"]), row["impression"], row["visitor"]

    def actions(self) -> Iterator[Row]:
        rounds = self._shown.total()
        for item, number in self._numbers.items():
            yield number, number, self._shown[item] / rounds, item
