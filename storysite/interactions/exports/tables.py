"""The three tables of an export: their columns and their rows."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from django.db.models import Case, FilteredRelation, Q, QuerySet, TextField, Value, When
from django.db.models.fields.json import KT
from django.utils.crypto import salted_hmac

from storysite.interactions.models import Arm, Impression, Reaction, Visitor

Lists = QuerySet[Impression]
Row = tuple[Any, ...]


class Column(NamedTuple):
    name: str
    type: Literal["text", "integer", "number", "time", "json"]
    meaning: str


class Spelling(NamedTuple):
    """How a format writes the values that are not numbers."""

    text: Callable[[str], Any]
    time: Callable[[datetime], Any]
    json: Callable[[Any], Any]


class Table(NamedTuple):
    name: str
    meaning: str
    columns: list[Column]
    rows: Callable[[Lists, Spelling], Iterator[Row]]


def pseudonyms(prefix: str) -> Callable[[object], str | None]:
    """Ids that are the same in all of this site's exports, and lead back to no cookie or address."""
    key = salted_hmac(__name__, prefix, algorithm="sha256").digest()

    @lru_cache(maxsize=4096)
    def rekey(real: object) -> str | None:
        return prefix + blake2b(str(real).encode(), key=key, digest_size=10).hexdigest() if real else None

    return rekey


def reactions_to(lists: Lists) -> QuerySet[Reaction]:
    return Reaction.objects.filter(impression__in=lists).order_by("created_at", "pk")


_LIST_COLUMNS = [
    Column("time", "time", "When the list was shown, in UTC."),
    Column("impression", "text", "The list's id. It joins the three tables."),
    Column("visitor", "text", "A pseudonym. Empty for an API caller that sent no token."),
    Column("story", "text", "A pseudonym for the story, bridge or conversation, where there is one."),
    Column("traffic", "text", "`human`, `bot`, `staff` or `simulated`."),
    Column("subject", "text", "`corpus:SLUG` or `cast:SLUG`."),
    Column("list_kind", "text", "`next`, `bridge`, `reply`, or `direct`: a page that nothing recommended."),
    Column("experiment", "text", "The experiment's name. Empty outside experiments."),
    Column("arm", "text", "The arm's name."),
    Column("method", "text", "What made the list. `none` is an arm with no recommendations."),
    Column("model_version", "integer", "The model that was live. Empty before the first training."),
    Column("chain", "json", "The ids so far, with null for an open slot or the visitor's own text."),
]


def _described(lists: Lists, spell: Spelling, *more: Any) -> Iterator[tuple[Row, list[Row]]]:
    """Each list's `_LIST_COLUMNS`, with the values of `more`: several rows of them, if they are joined."""
    visitor_of, story_of = pseudonyms("v"), pseudonyms("s")
    arms = Arm.objects.values_list("pk", "experiment__name", "name")
    names = {pk: (spell.text(experiment), spell.text(arm)) for pk, experiment, arm in arms}
    fields = ["id", "created_at", "visitor", "story", "traffic", "subject", "kind", "arm", "method"]
    ordered = lists.annotate(story=KT("context__story")).order_by("created_at", "id")
    found = ordered.values_list(*fields, "model_version", "chain", *more)
    for pk, group in groupby(found.iterator(), itemgetter(0)):
        rows = list(group)
        _, at, visitor, story, traffic, subject, kind, arm, method, version, chain = rows[0][:11]
        who = (spell.time(at), str(pk), visitor_of(visitor), story_of(story), traffic)
        what = (subject, kind, *names.get(arm, (None, None)), method, version, spell.json(chain))
        yield who + what, [row[11:] for row in rows]


def _list_rows(lists: Lists, spell: Spelling) -> Iterator[Row]:
    consenting = Visitor.objects.filter(shares_texts=True).values("id")
    shared_text = Case(When(visitor__in=consenting, then="text"), default=Value(""), output_field=TextField())
    for described, [(context, text)] in _described(lists, spell, "context", shared_text):
        context.pop("story", None)  # The real id would open the story, with the visitor's words in it.
        yield *described, spell.json(context), spell.text(text) or None


def _item_rows(lists: Lists, spell: Spelling) -> Iterator[Row]:
    clicks = FilteredRelation("reactions", condition=Q(reactions__kind=Reaction.Kind.CLICK))
    for described, joined in _described(lists.annotate(clicks=clicks), spell, "items", "clicks__item"):
        clicked = [item for _, item in joined]
        for item, position, score, propensity, slot in joined[0][0]:
            yield *described, spell.text(item), position, slot, score, propensity, int(item in clicked)


def _reaction_rows(lists: Lists, spell: Spelling) -> Iterator[Row]:
    visitor_of = pseudonyms("v")
    fields = ["created_at", "impression", "impression__visitor", "item", "kind", "value"]
    for at, impression, visitor, item, kind, value in reactions_to(lists).values_list(*fields).iterator():
        yield spell.time(at), str(impression), visitor_of(visitor), spell.text(item) or None, kind, value


IMPRESSIONS = Table(
    "impressions",
    "A row for each item shown.",
    [
        *_LIST_COLUMNS,
        Column("item", "text", "The id of the document or utterance."),
        Column("position", "integer", "From 1. In a bridge, within its slot."),
        Column("slot", "integer", "In a bridge, the index in `chain` that the item is a candidate for."),
        Column("score", "number", "The method's score. Comparable only within one list."),
        Column("propensity", "number", "The probability that this item stood at this position."),
        Column("clicked", "integer", "1 if the item has a `click` reaction, else 0."),
    ],
    _item_rows,
)
REACTIONS = Table(
    "reactions",
    "A row for each reaction to one of the exported lists.",
    [
        Column("time", "time", "When it arrived, in UTC."),
        *_LIST_COLUMNS[1:3],
        Column("item", "text", "The item reacted to. Empty when it is about the whole list."),
        Column("kind", "text", f"One of {', '.join(f'`{kind}`' for kind in Reaction.Kind.values)}."),
        Column("value", "number", "For `read`, the reading time in seconds."),
    ],
    _reaction_rows,
)
LISTS = Table(
    "lists",
    "A row for each list, including the empty ones of an arm with no recommendations.",
    [
        *_LIST_COLUMNS,
        Column(
            "context", "json", "What else shaped the list. `pool` holds the ids that exploration drew on."
        ),
        Column("text", "text", "The visitor's own text or message, only if they consented to share it."),
    ],
    _list_rows,
)
TABLES = [IMPRESSIONS, REACTIONS, LISTS]
