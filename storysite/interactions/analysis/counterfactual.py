"""What exploration lets the log say about lists that were not shown.

Both estimates rest on the item-position model: the chance of a click depends on the story so far, the
item and its position, but not on the rest of the list.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from storysite.interactions.analysis.history import Entry
from storysite.interactions.analysis.statistics import FEWEST_VISITORS, Ratio
from storysite.interactions.models import Impression, Reaction

LEAST_REACH = 0.5  # Below it, the lists that were estimated are more ours than the method's.
FEWEST_EFFECTIVE_CLICKS = 10


@dataclass
class _Position:
    as_shown: Ratio = field(default_factory=Ratio)
    shuffled: Ratio = field(default_factory=Ratio)
    strangers: int = 0  # Items that stood here only because their list was shuffled.

    def add(self, clicks: Sequence[bool], weights: Sequence[float]) -> None:
        self.as_shown.add(sum(clicks), len(clicks))
        self.shuffled.add(sum(compress(weights, clicks)), sum(weights))
        self.strangers += sum(round(weight, 9) >= 1 for weight in weights)

    def figures(self) -> dict[str, Any]:
        # Until enough lists were really shuffled, reweighting only hands back the rate as shown.
        enough = self.strangers * self.as_shown.value >= FEWEST_EFFECTIVE_CLICKS
        return {
            "as_shown": self.as_shown.estimate(),
            "shuffled": self.shuffled.estimate() if enough else None,
        }


class PositionBias:
    """Click rates by position: as shown, and as they would be with the pool's items in a random order."""

    def __init__(self) -> None:
        self._positions: dict[int, _Position] = defaultdict(_Position)

    def add(self, entries: Sequence[Entry]) -> None:
        clicks, weights = defaultdict(list), defaultdict(list)
        for entry in entries:
            if entry.kind == Impression.Kind.NEXT:
                clicked = entry.items_with(Reaction.Kind.CLICK)
                pool = 0 if entry.context.get("pins") else len(entry.context.get("pool", ()))
                for shown in entry.shown:
                    clicks[shown.position].append(shown.item in clicked)
                    weights[shown.position].append(pool and 1 / (pool * shown.propensity))
        for position in clicks:
            self._positions[position].add(clicks[position], weights[position])

    def figures(self) -> list[dict[str, Any]]:
        return [{"position": at, **position.figures()} for at, position in sorted(self._positions.items())]


@dataclass
class _Method:
    """Clicks per list under another method, by item-position inverse propensity scoring."""

    ips: Ratio = field(default_factory=Ratio)  # Σ weight · click / lists
    self_normalised: Ratio = field(default_factory=Ratio)  # Σ weight · click / Σ weight
    places: int = 0
    clicks: int = 0
    within_reach: int = 0
    inverse_propensities: float = 0

    def add(self, name: str, entries: Sequence[Entry]) -> None:
        lists = weights = weighted_clicks = 0.0
        for entry in entries:
            if agreement := (entry.agreements or {}).get(name):
                clicked = entry.items_with(Reaction.Kind.CLICK)
                for shown in entry.shown:
                    if shown.position in agreement.positions:
                        weights += 1 / shown.propensity
                        weighted_clicks += (shown.item in clicked) / shown.propensity
                lists += 1
                self.places += len(entry.shown)
                self.clicks += len(clicked)
                self.within_reach += agreement.within_reach
                self.inverse_propensities += agreement.inverse_propensities
        self.ips.add(weighted_clicks, lists)
        self.self_normalised.add(weighted_clicks, weights)

    def figures(self) -> dict[str, Any]:
        # The weights that turned up say nothing of the large ones that did not. So the effective
        # sample size and a floor for the variance come from the propensities of the method's own lists.
        lists, click_rate = self.ips.x, self.clicks / self.places
        effective = self.places**2 / self.inverse_propensities
        floor = click_rate * (self.inverse_propensities - self.places) / lists**2
        facts = {"effective_size": effective, "reach": self.within_reach / self.places}
        if facts["reach"] < LEAST_REACH:
            return facts | {"problem": "out_of_reach"}
        if (
            effective * click_rate < FEWEST_EFFECTIVE_CLICKS
            or self.self_normalised.visitors < FEWEST_VISITORS
        ):
            return facts | {"problem": "too_few"}
        return facts | {
            "ips": self.ips.estimate(least_variance=floor),
            "self_normalised": self.self_normalised.estimate(self.places / lists, floor),
        }


class OtherMethods:
    def __init__(self) -> None:
        self._methods: dict[str, _Method] = defaultdict(_Method)
        self._logged = Ratio()
        self._lists: Counter[str] = Counter()

    def add(self, entries: Sequence[Entry]) -> None:
        lists = [entry for entry in entries if entry.kind == Impression.Kind.NEXT and entry.shown]
        self._lists.update(map(_replay_state, lists))
        replayed = [entry for entry in lists if entry.agreements]
        self._logged.add(sum(len(entry.items_with(Reaction.Kind.CLICK)) for entry in replayed), len(replayed))
        for name in {name for entry in replayed for name in entry.agreements or ()}:
            self._methods[name].add(name, replayed)

    def figures(self) -> dict[str, Any]:
        methods = [{"method": name, **method.figures()} for name, method in sorted(self._methods.items())]
        return {"lists": dict(self._lists), "logged": self._logged.estimate(), "methods": methods}


def _replay_state(entry: Entry) -> str:
    if "pool" not in entry.context:
        return "unexplored"
    if entry.agreements is None:
        return "passed_over"
    return "replayed" if entry.agreements else "not_replayable"
