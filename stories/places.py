"""Where a visitor stands in a story: the steps that led there, and how they steer from there."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self
from uuid import UUID, uuid5

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.http import Http404
from django.urls import reverse
from django.utils import timezone

from corpora.models import Document
from stories.guides import Guide, guides_for
from stories.models import Step, Story
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.interactions.callers import Caller
from storysite.prepared import prepared


class Stop(NamedTuple):
    """A step that may be shown: `content` is a public document, or the visitor's own text."""

    step: Step
    content: Document | str
    url: str


def story_from(shelf: Shelf, caller: Caller, origin: str, **fields: Any) -> Story:
    """A visitor's story of today from one origin, not yet saved.

    Its id is known before it exists, so that the first list is logged under it, and a form that is sent
    twice, or again after Back, adds to the same story.
    """
    identity = uuid5(caller.id, f"{shelf.corpus.pk} {origin} {timezone.localdate()}")
    return Story(id=identity, corpus=shelf.corpus, visitor=caller.id, **fields)


def new_step(story: Story, parent_id: UUID | None, content: Document | str, **fields: Any) -> Step:
    """Not yet saved. The same step always has the same id."""
    step = Step(story=story, parent_id=parent_id, **fields)
    if isinstance(content, str):
        step.text = content
    else:
        step.document_id = content.pk
    step.id = uuid5(story.id, json.dumps([str(parent_id), step.document_id, step.text, step.steering]))
    return step


def step_url(slug: str, step_id: UUID) -> str:
    return reverse("stories:step", args=[slug, step_id])


@dataclass(frozen=True)
class Place:
    shelf: Shelf
    caller: Caller
    story: Story
    path: list[Step]  # From the story's first step to this one.
    branches: list[Step]  # The steps that were taken from here before.
    documents: dict[int, Document]  # Those that the story names and that are public now.
    url: str

    @classmethod
    def at_page(cls, shelf: Shelf, caller: Caller, key: int) -> Self:
        """The start of a story that nothing has been stored of."""
        documents = _documents(shelf, {key}, whole=key)
        if key not in documents:
            raise Http404
        story = story_from(shelf, caller, f"page {key}")
        first = new_step(story, None, documents[key])
        return cls(shelf, caller, story, [first], [], documents, documents[key].get_absolute_url())

    @classmethod
    def at_step(cls, shelf: Shelf, caller: Caller, step_id: UUID) -> Self:
        story, steps = _load(shelf, caller, step_id)
        path = [here := steps[step_id]]
        while parent_id := path[0].parent_id:
            path.insert(0, steps[parent_id])
        branches = _branches(here, steps)
        named = [step.document_id for step in path + branches]
        keys = {key for key in (*named, *story.liked, *story.disliked, here.steering.get("goal")) if key}
        documents = _documents(shelf, keys, whole=here.document_id)
        return cls(shelf, caller, story, path, branches, documents, step_url(shelf.corpus.slug, step_id))

    @property
    def step(self) -> Step:
        return self.path[-1]

    @property
    def content(self) -> Document | str:
        """Empty when its document has been withdrawn."""
        return self._content(self.step)

    @property
    def document(self) -> Document | None:
        return self.content if isinstance(self.content, Document) else None

    @cached_property
    def trail(self) -> list[Stop]:
        return self._stops(self.path)

    @property
    def onward(self) -> list[Stop]:
        return self._stops(self.branches)

    @property
    def goal(self) -> Document | None:
        return self.documents.get(self.step.steering.get("goal"))

    @property
    def has_arrived(self) -> bool:
        return self.goal is not None and self.goal == self.document

    @cached_property
    def guides(self) -> dict[str, Guide]:
        return {guide.slug: guide for guide in guides_for(self.shelf.corpus)}

    @property
    def guide(self) -> Guide | None:
        return self.guides.get(self.step.steering.get("guide"))

    def reading(self, themes: list[str]) -> Reading:
        """A theme that is not among `themes` any more is dropped, since it may name what was withdrawn."""
        theme = self.step.steering.get("theme")
        return Reading(
            [stop.content for stop in self.trail],
            theme=theme if theme in themes else "",
            words=self.step.steering.get("words", ""),
            guide=self.guide.slug if self.guide else "",
            interests=self.guide.interests() if self.guide else (),
            goal=None if self.has_arrived else self.goal,
            liked=[self.documents[key] for key in self.story.liked if key in self.documents],
            disliked=[self.documents[key] for key in self.story.disliked if key in self.documents],
        )

    def _content(self, step: Step) -> Document | str:
        return self.documents.get(step.document_id or 0) or step.text

    def _stops(self, steps: list[Step]) -> list[Stop]:
        slug = self.shelf.corpus.slug
        return [
            Stop(step, content, self.url if step is self.step else step_url(slug, step.id))
            for step in steps
            if (content := self._content(step))
        ]


def _branches(here: Step, steps: dict[UUID, Step]) -> list[Step]:
    """The latest step to each page from here, however either of them was steered."""

    def spot(step: Step) -> tuple[object, ...]:
        return step.parent_id, step.document_id, step.text

    children = (
        step for step in steps.values() if step.parent_id and spot(steps[step.parent_id]) == spot(here)
    )
    return list({(step.document_id, step.text): step for step in children}.values())


def _documents(shelf: Shelf, keys: set[int], whole: int | None) -> dict[int, Document]:
    """The public ones, as a list needs them, and one of them with all that is needed to read it."""
    documents = shelf.by_key(keys)
    if document := documents.get(whole or 0):
        for row in _rest_of(document.pk):
            document.date, document.url, document.credit, document.text = row
    return documents


def _load(shelf: Shelf, caller: Caller, step_id: UUID) -> tuple[Story, dict[UUID, Step]]:
    """The caller's story that holds this step, with all its steps, oldest first."""
    rows = _tree(shelf.corpus.pk, caller.id.hex, step_id.hex)
    opinions = rows and _opinions(UUID(rows[0][0]).hex)
    if not opinions:
        raise Http404
    liked, disliked = map(json.loads, opinions[0])
    story = Story(id=UUID(rows[0][0]), corpus=shelf.corpus, visitor=caller.id, liked=liked, disliked=disliked)
    steps = (
        Step(
            id=UUID(own),
            story=story,
            parent_id=parent and UUID(parent),
            arrival=arrival and UUID(arrival),
            steering=json.loads(steering),
            document_id=document,
            text=text,
        )
        for _story, own, parent, arrival, steering, document, text in rows
    )
    return story, {step.id: step for step in steps}


def _as_text(*columns: str) -> list[Cast]:
    return [Cast(column, TextField()) for column in columns]


@prepared
def _tree(corpus: int, visitor: str, step: str) -> QuerySet:
    steps = Step.objects.filter(story__corpus=corpus, story__visitor=visitor, story__steps__id=step)
    columns = _as_text("story", "id", "parent", "arrival", "steering")
    return steps.order_by("created_at").values_list(*columns, "document", "text")


@prepared
def _opinions(story: str) -> QuerySet:
    return Story.objects.filter(pk=story).values_list(*_as_text("liked", "disliked"))


@prepared
def _rest_of(document: int) -> QuerySet:
    return Document.objects.filter(pk=document).values_list("date", "url", "credit", "text")
