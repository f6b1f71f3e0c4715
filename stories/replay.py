"""What each method would have listed where a logged list was shown."""

from collections.abc import Iterator, Sequence

from corpora.models import Corpus
from stories.engine import StoryModel, exploration
from stories.models import Recommender
from stories.pool import rank
from stories.reading import Reading
from stories.shelf import Shelf
from storysite.interactions.analysis.replays import Alternative
from storysite.interactions.models import Impression
from storysite.jobs import bundles
from storysite.jobs.live import Live
from storysite.jobs.models import ModelVersion

METHODS = [method for method in Recommender.Method.values if method != Recommender.Method.RANDOM]
DEPTH_PER_POOL_ITEM = 3  # How far down its own ranking a method is asked about the pool.


def replay(
    version: ModelVersion, impressions: Sequence[Impression]
) -> Iterator[tuple[Impression, dict[str, Alternative]]]:
    try:
        model = StoryModel.from_bundle(bundles.read(version.path))
    except (bundles.DamagedBundle, KeyError):  # It was pruned just now, or another release wrote it.
        return
    shelf = Shelf(Corpus.objects.get(subject=version.subject), Live(model, version.pk, version.folder))
    for impression in impressions:
        reading = Reading.from_log(shelf, impression.chain, impression.context)
        yield impression, _alternatives(shelf, reading, impression) if reading else {}


def _alternatives(shelf: Shelf, reading: Reading, impression: Impression) -> dict[str, Alternative]:
    pool, pins, share = (impression.context[name] for name in ("pool", "pins", "exploration"))
    alternatives = {}
    for method in METHODS:
        offers = rank(shelf, reading, method, DEPTH_PER_POOL_ITEM * len(pool), drift=shelf.recommender.drift)
        ranking = [offer.entry.external_id for offer in offers if not offer.pinned]
        alternatives[method] = within_pool(ranking, pool, pins, len(impression.items), share)
    return alternatives


def within_pool(
    ranking: Sequence[str], pool: Sequence[str], pins: int, length: int, share: float
) -> Alternative:
    """The list that `ranking` makes of the pool: the pins, the items that it ranks, and then any others."""
    ranks = {item: at for at, item in enumerate(pool)}
    wanted = list(dict.fromkeys([*pool[:pins], *ranking]))
    listed = [item for item in dict.fromkeys([*wanted, *pool]) if item in ranks][:length]
    chances = exploration.propensities([ranks[item] for item in listed], pins, len(pool), share)
    return Alternative(listed, chances, sum(item in ranks for item in wanted[:length]))
