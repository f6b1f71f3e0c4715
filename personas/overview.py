"""A cast's opinions outside a conversation: the grid, one topic's evidence, and a quotation in context."""

from django.core.paginator import Page, Paginator
from django.http import Http404
from django.shortcuts import get_object_or_404

from personas import reply
from personas.engine.remarks import key_of
from personas.models import Utterance
from personas.stage import Stage
from personas.topics import Topic

TOPICS_PER_PAGE = 25
NEIGHBOURS = 2


def grid(stage: Stage, number: str | None) -> tuple[Page, list[Topic]]:
    """One page of the paper's table 6."""
    count = len(stage.model.topics.featured) if stage.model else 0
    page = Paginator(range(count), TOPICS_PER_PAGE).get_page(number)
    topics = stage.topics(stage.featured(TOPICS_PER_PAGE, (page.number - 1) * TOPICS_PER_PAGE))
    return page, [topic for topic in topics.values() if any(cell.opinion_type for cell in topic.cells)]


def topic_named(stage: Stage, text: str) -> Topic | None:
    """The topic that a word, or a question, names."""
    keys = [key for subject in reply.read(stage, [], text).subjects[:1] for key in subject.keys]
    topics = stage.topics([key_of(text), *keys], in_full=stage.personas).values()
    return next(
        (topic for topic in topics if any(cell.quotes or cell.opinion_type for cell in topic.cells)), None
    )


def in_context(pk: int) -> tuple[Utterance, list[Utterance]]:
    """A public utterance, and a run of its source's sentences with it among them."""
    public = Utterance.objects.in_use().filter(persona__isnull=False, cast__is_public=True)
    found = get_object_or_404(public.select_related("cast", "persona", "source__document__corpus"), pk=pk)
    if found.cast.excludes(found.text):
        raise Http404
    near = public.filter(source=found.source, pk__range=(pk - NEIGHBOURS, pk + NEIGHBOURS)).order_by("pk")
    return found, [one for one in near if not found.cast.excludes(one.text)] if found.source else [found]
