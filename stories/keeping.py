"""Finished stories: keeping, naming, sharing and copying them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from corpora.models import Document
from corpora.text import markup
from stories.models import Chapter, KeptStory, Step, Story
from stories.models.kept import new_token
from stories.places import Place, step_url, story_from
from stories.shelf import Shelf
from stories.walking import lay, store
from storysite.interactions.callers import Caller
from storysite.interactions.models import Reaction
from storysite.interactions.recording import react

Chain = Sequence[Document | str]


class Outline(NamedTuple):
    story: KeptStory
    chain: Chain  # What may be shown of it now.

    @property
    def title(self) -> str:
        """An unnamed story goes by its ends."""
        pages = [str(each) for each in self.chain if isinstance(each, Document)]
        return self.story.title or " → ".join(pages[:1] + pages[1:][-1:]) or str(self.story)


class Bookmark(NamedTuple):
    """The latest public page of a story that is not finished."""

    step: UUID
    title: str
    created_at: datetime
    slug: str
    corpus_name: str

    @property
    def url(self) -> str:
        return step_url(self.slug, self.step)


@transaction.atomic
def finish(place: Place, impression: UUID | None) -> KeptStory:
    store(place.story, [place.step])
    react(place.caller, impression, Reaction.Kind.FINISH)
    return keep(place.story, place.step, [stop.content for stop in place.trail], impression)


@transaction.atomic
def keep(story: Story, last_step: Step, chain: Chain, impression: UUID | None) -> KeptStory:
    """Private until its visitor shares it."""
    kept, is_new = KeptStory.objects.get_or_create(
        last_step=last_step, defaults={"corpus_id": story.corpus_id, "impression": impression}
    )
    if is_new:
        Chapter.objects.bulk_create(
            Chapter(story=kept, position=at, **{"text" if isinstance(each, str) else "document": each})
            for at, each in enumerate(chain, start=1)
        )
    return kept


def owned_by(caller: Caller) -> Q:
    return Q(last_step__story__visitor=caller.id)


def finished_by(caller: Caller) -> list[int]:
    """Their keys, newest first."""
    stories = KeptStory.objects.filter(owned_by(caller), corpus__is_public=True)
    return list(stories.order_by("-pk").values_list("pk", flat=True))


def under_way(caller: Caller) -> list[Bookmark]:
    """Newest first."""
    public = Document.objects.public().filter(pk=OuterRef("document"))
    latest = Step.objects.filter(Exists(public), story=OuterRef("pk")).order_by("-created_at").values("pk")
    ends = Story.objects.filter(visitor=caller.id).values(end=Subquery(latest[:1]))
    steps = Step.objects.filter(pk__in=ends, kept=None).order_by("-created_at")
    columns = "pk", "document__title", "created_at", "story__corpus__slug", "story__corpus__name"
    return list(map(Bookmark._make, steps.values_list(*columns)))


def rename(story: KeptStory, title: str) -> None:
    """An editor approved the old title, not this one."""
    KeptStory.objects.filter(pk=story.pk).exclude(title=title).update(title=title, is_approved=False)


@transaction.atomic
def share(story: KeptStory, caller: Caller) -> None:
    story.is_shared = True
    story.save(update_fields=["is_shared"])
    react(caller, story.impression, Reaction.Kind.SHARE)


def stop_sharing(story: KeptStory) -> None:
    """The old link is dead for good, even if the story is shared again."""
    story.is_shared, story.is_approved, story.token = False, False, new_token()
    story.save(update_fields=["is_shared", "is_approved", "token"])


def copy(shelf: Shelf, outline: Outline, caller: Caller) -> Step:
    """The last step of a story of the caller's own that has come the same way."""
    story = story_from(shelf, caller, f"copy {outline.story.pk}", copy_of=outline.story)
    return lay(story, outline.chain)[-1]


def outlines(stories: Sequence[KeptStory], *, with_texts: bool = False) -> list[Outline]:
    chapters = list(Chapter.objects.filter(story__in=stories))
    public = Document.objects.public().filter(pk__in={chapter.document_id for chapter in chapters})
    documents = (
        public.select_related("corpus") if with_texts else public.only("title", "external_id")
    ).in_bulk()
    chains: dict[int, list[Document | str]] = {story.pk: [] for story in stories}
    for chapter in chapters:
        if content := documents.get(chapter.document_id) or chapter.text:
            chains[chapter.story_id].append(content)
    return [Outline(story, chains[story.pk]) for story in stories]


def popular(stories: QuerySet[KeptStory], limit: int) -> list[Outline]:
    """Those that most visitors have continued come first, and then the newest."""
    counted = stories.annotate(followers=Count("copies__visitor", distinct=True))
    found = outlines(list(counted.order_by("-followers", "-pk")[:limit]))
    return [outline for outline in found if outline.chain]


def as_markdown(outline: Outline) -> str:
    blocks = [f"# {_one_line(outline.title)}", markup.escape(outline.story.introduction)]
    for each in outline.chain:
        if isinstance(each, str):
            blocks += ["---", "\n".join(f"> {line}" for line in markup.escape(each).split("\n"))]
        else:
            source = each.url and f"{_('Source')}: <{each.url}>"
            text = markup.without_hidden(each.text).strip()
            blocks += ["---", f"## {_one_line(str(each))}", text, markup.escape(each.credit), source]
    return "\n\n".join(block for block in blocks if block) + "\n"


def _one_line(text: str) -> str:
    return markup.escape(" ".join(text.split()))
