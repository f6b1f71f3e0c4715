"""What arms are compared on. Each measure turns one visitor's entries into a numerator and a denominator."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from storysite.interactions.analysis.history import Entry
from storysite.interactions.models import Impression, Reaction

LONGEST_READING = 1800  # Seconds. One tab left open should not decide a study.

Fraction = tuple[float, float]


class Measure(NamedTuple):
    name: Promise
    meaning: Promise
    of: Callable[[Sequence[Entry]], Fraction]
    is_share: bool = False


def _mean(values: Iterable[float]) -> Fraction:
    listed = list(values)
    return sum(listed), len(listed)


def _only(kind: Impression.Kind, entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind == kind]


def _per_reader(total: float, entries: Sequence[Entry]) -> Fraction:
    return total, any(entry.kind != Impression.Kind.REPLY for entry in entries)


def click_through(entries: Sequence[Entry]) -> Fraction:
    lists = _only(Impression.Kind.NEXT, entries)
    return _mean(bool(entry.items_with(Reaction.Kind.CLICK)) for entry in lists if entry.shown)


def story_length(entries: Sequence[Entry]) -> Fraction:
    lengths: dict[object, int] = defaultdict(int)
    for entry in _only(Impression.Kind.NEXT, entries):
        story = entry.context.get("story") or tuple(entry.chain[:1])
        lengths[story] = max(lengths[story], len(entry.chain) + bool(entry.items_with(Reaction.Kind.CLICK)))
    return _mean(lengths.values())


def pages_opened(entries: Sequence[Entry]) -> Fraction:
    pages = set().union(*(entry.items_with(Reaction.Kind.CLICK, Reaction.Kind.VISIT) for entry in entries))
    return _per_reader(len(pages), entries)


def bridge_completion(entries: Sequence[Entry]) -> Fraction:
    whole: dict[object, bool] = defaultdict(bool)
    for entry in _only(Impression.Kind.BRIDGE, entries):
        ends = (*entry.chain[:1], *entry.chain[-1:])
        whole[ends] |= None not in entry.chain or bool(entry.items_with(Reaction.Kind.FINISH))
    return _mean(whole.values())


def reading_time(entries: Sequence[Entry]) -> Fraction:
    seconds: dict[object, float] = defaultdict(float)
    for number, entry in enumerate(entries):
        for kind, item, value in entry.reactions:
            if kind == Reaction.Kind.READ and value is not None:
                seconds[number, item] = max(seconds[number, item], min(value, LONGEST_READING))
    return _mean(seconds.values())


def total_reading_time(entries: Sequence[Entry]) -> Fraction:
    return _per_reader(reading_time(entries)[0], entries)


def liked_replies(entries: Sequence[Entry]) -> Fraction:
    return _mean(
        bool(entry.items_with(Reaction.Kind.LIKE)) for entry in _only(Impression.Kind.REPLY, entries)
    )


def conversation_length(entries: Sequence[Entry]) -> Fraction:
    replies = _only(Impression.Kind.REPLY, entries)
    return len(replies), len({entry.context.get("story") for entry in replies})


MEASURES = {
    "click_through": Measure(
        _("Click-through"), _("Next-page lists with a click, of those shown."), click_through, is_share=True
    ),
    "story_length": Measure(_("Story length"), _("Steps per story."), story_length),
    "pages_opened": Measure(
        _("Pages per visitor"), _("Different pages opened, recommended or not."), pages_opened
    ),
    "bridge_completion": Measure(
        _("Bridge completion"), _("Bridges made whole, of those begun."), bridge_completion, is_share=True
    ),
    "reading_time": Measure(_("Reading time"), _("Seconds per page read."), reading_time),
    "total_reading_time": Measure(_("Reading time per visitor"), _("Seconds in all."), total_reading_time),
    "liked_replies": Measure(
        _("Liked replies"), _("Replies with a like, of those given."), liked_replies, is_share=True
    ),
    "conversation_length": Measure(
        _("Conversation length"), _("Replies per conversation."), conversation_length
    ),
}
