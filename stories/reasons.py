"""The engine's reasons, in the visitor's language."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext

from stories.engine import Reason, ReasonKind

_SENTENCES = {
    ReasonKind.TERMS: gettext_noop("Close to what you have read"),
    ReasonKind.MENTION: gettext_noop("Named on the page before"),
    ReasonKind.READERS: gettext_noop("Readers went this way"),
    ReasonKind.THEME: gettext_noop("Fits where you are steering"),
    ReasonKind.LIKED: gettext_noop("Like a page that you liked"),
    ReasonKind.GOAL: gettext_noop("Leads to your goal"),
    ReasonKind.EDITOR: gettext_noop("An editor's pick"),
    ReasonKind.POPULAR: gettext_noop("A page that many others lead to"),
    ReasonKind.RANDOM: gettext_noop("Something different"),
}


def headline(reason: Reason) -> str:
    return _(_SENTENCES[reason.kind])


def sentence(reason: Reason) -> str:
    """The headline with the terms behind it."""
    if not reason.terms:
        return headline(reason)
    terms = pgettext("between terms", ", ").join(reason.terms)
    return _("%(reason)s: %(terms)s") % {"reason": headline(reason), "terms": terms}
