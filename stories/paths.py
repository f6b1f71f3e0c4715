"""What a corpus learns from: imported reading paths, and the clicks of real visitors."""

from collections.abc import Iterable, Iterator, Mapping

from corpora.models import Corpus
from stories.engine.clicks import Click, paths_from_clicks
from stories.engine.transitions import ReadingPath
from storysite.interactions.models import Impression, Reaction, Shown, Traffic

RECENT_CLICKS = 300_000
UNKNOWN = -1  # The key of a withdrawn page or a visitor's own text. A path breaks there.


def training_paths(corpus: Corpus, keys: Mapping[str, int]) -> list[ReadingPath]:
    """`keys` gives the key of each document to learn about, by its id."""
    imported = corpus.reading_paths.order_by("pk").values_list("visitor", "documents").iterator()
    paths = [ReadingPath(visitor, keys_of(documents, keys)) for visitor, documents in imported]
    return paths + paths_from_clicks(list(_clicks(corpus, keys))[::-1])


def keys_of(ids: Iterable[str], keys: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(keys.get(each, UNKNOWN) for each in ids)


def _clicks(corpus: Corpus, keys: Mapping[str, int]) -> Iterator[Click]:
    """Newest first."""
    clicks = Reaction.objects.filter(
        kind=Reaction.Kind.CLICK,
        impression__subject=corpus.subject_id,
        impression__kind=Impression.Kind.NEXT,
        impression__traffic=Traffic.HUMAN,
        impression__visitor__isnull=False,
    ).order_by("-pk")
    rows = clicks.values_list("impression__visitor", "impression__chain", "impression__items", "item")
    for visitor, chain, items, item in rows[:RECENT_CLICKS].iterator():
        if chain and chain[-1] in keys and item in keys:
            shown = sorted((Shown(*row) for row in items), key=lambda each: each.position)
            yield Click(
                str(visitor), keys_of(chain, keys), keys_of((each.item for each in shown), keys), keys[item]
            )
