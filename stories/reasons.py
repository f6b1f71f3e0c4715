"""The engine's reasons, in the visitor's language."""

from functools import cache

from django.utils.translation import get_language, gettext_noop, pgettext
from django.utils.translation import gettext as _

from stories.engine import Reason, ReasonKind

_SENTENCES = {
    ReasonKind.TERMS: gettext_noop("Words in common"),
    ReasonKind.MENTION: gettext_noop("Mentioned in the text"),
    ReasonKind.READERS: gettext_noop("Readers went this way"),
    ReasonKind.THEME: gettext_noop("Fits where you are steering"),
    ReasonKind.LIKED: gettext_noop("Like a page that you liked"),
    ReasonKind.GOAL: gettext_noop("Leads to your goal"),
    ReasonKind.EDITOR: gettext_noop("An editor's pick"),
    ReasonKind.POPULAR: gettext_noop("A page that many others lead to"),
    ReasonKind.RANDOM: gettext_noop("Something different"),
}


def headline(reason: Reason) -> str:
    return _wording(reason.kind, get_language())[0]


def sentence(reason: Reason) -> str:
    """The headline with the terms behind it."""
    head, pattern, comma = _wording(reason.kind, get_language())
    return pattern % {"reason": head, "terms": comma.join(reason.terms)} if reason.terms else head


@cache
def _wording(kind: ReasonKind, language: str | None) -> tuple[str, str, str]:
    return _(_SENTENCES[kind]), _("%(reason)s: %(terms)s"), pgettext("between terms", ", ")
