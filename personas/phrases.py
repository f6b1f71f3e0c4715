"""The set sentences: everything that a persona says which is not a quotation."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from personas.engine.questions import Act

INFERRED = {
    "感情+": _("I would probably like %(topic)s."),
    "感情-": _("I probably would not like %(topic)s."),
    "批評+": _("I would probably think well of %(topic)s."),
    "批評-": _("I would probably think little of %(topic)s."),
    "メリット+": _("I would probably find %(topic)s useful."),
    "メリット-": _("I would probably see the drawbacks of %(topic)s."),
    "採否+": _("I would probably be in favour of %(topic)s."),
    "採否-": _("I would probably keep away from %(topic)s."),
    "出来事+": _("I would probably have good memories of %(topic)s."),
    "出来事-": _("I would probably have bad memories of %(topic)s."),
    "当為": _("I would probably have firm ideas about how %(topic)s ought to be."),
    "要望": _("I would probably wish something of %(topic)s."),
}
MARKED_AS_INFERRED = _("%(sentence)s (Inferred, not a quotation.)")

MEANINGS = {
    "感情+": pgettext_lazy("stance", "likes"),
    "感情-": pgettext_lazy("stance", "dislikes"),
    "批評+": pgettext_lazy("stance", "praises"),
    "批評-": pgettext_lazy("stance", "criticises"),
    "メリット+": pgettext_lazy("stance", "sees merit"),
    "メリット-": pgettext_lazy("stance", "sees drawbacks"),
    "採否+": pgettext_lazy("stance", "adopts"),
    "採否-": pgettext_lazy("stance", "avoids"),
    "出来事+": pgettext_lazy("stance", "good experience"),
    "出来事-": pgettext_lazy("stance", "bad experience"),
    "当為": pgettext_lazy("stance", "says it ought"),
    "要望": pgettext_lazy("stance", "wishes"),
}

# A conversation goes through each list in turn.
UNKNOWN = {
    "no_view": [
        _("I have nothing of my own to say about that."),
        _("That is something I have never spoken of."),
        _("I am afraid I have no view on that."),
    ],
    "no_topic": [_("What shall we talk about?"), _("Name a topic, and I will tell you what I think.")],
    "no_more": [_("That is all I have said about %(topic)s."), _("I have no more to say about %(topic)s.")],
    "no_reason": [_("I have given no further reason about %(topic)s.")],
    "only_a_guess": [_("It is only a guess, from what the others have said about %(topic)s.")],
    "not_japanese": [_("I understand Japanese only.")],
    Act.HELLO: [_("Hello, I am %(name)s."), _("Hello again.")],
    Act.THANKS: [_("You are welcome."), _("It was a pleasure.")],
    Act.GOODBYE: [_("Goodbye. Do come again."), _("Until next time.")],
    Act.WHO: [_("I am %(name)s. A program chooses my replies from my recorded words.")],
    Act.TOPICS: [_("Ask me what I think of something.")],
}
OFFER = _("%(sentence)s I could tell you about %(topics)s.")
TOPIC_SEPARATOR = _(", ")
WITHDRAWN = _("This reply is no longer available.")
