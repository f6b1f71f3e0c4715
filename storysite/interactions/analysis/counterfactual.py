"""What exploration lets the log say about lists that were not shown.

Both estimates rest on the item-position model: the chance of a click depends on the story so far, the
item and its position, but not on the rest of the list.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from storysite.interactions.analysis.history import Entry
from storysite.interactions.analysis.statistics import FEWEST_VISITORS, Ratio
from storysite.interactions.models import Impression, Reaction

LEAST_REACH = 0.5  # Below it, the lists that were estimated are more ours than the method's.
FEWEST_EFFECTIVE_CLICKS = 10


class PositionBias:
    """Click rates by position: as shown, and as they would be with the pool's items in a random order."""

    def __init__(self) -> None:
        self._rates: dict[int, tuple[Ratio, Ratio]] = defaultdict(lambda: (Ratio(), Ratio()))

    def add(self, entries: Sequence[Entry]) -> None:
        sums: dict[int, list[float]] = defaultdict(lambda: [0, 0, 0, 0])
        for entry in entries:
            if entry.kind != Impression.Kind.NEXT:
                continue
            clicked = entry.items_with(Reaction.Kind.CLICK)
            pool = 0 if entry.context.get("pins") else len(entry.context.get("pool", ()))
            for shown in entry.shown:
                click, weight = shown.item in clicked, pool and 1 / (pool * shown.propensity)
                here = sums[shown.position]
                here[:] = here[0] + click, here[1] + 1, here[2] + weight * click, here[3] + weight
        for position, (clicks, times, weighted_clicks, weights) in sums.items():
            as_shown, shuffled = self._rates[position]
            as_shown.add(clicks, times)
            shuffled.add(weighted_clicks, weights)

    def figures(self) -> list[dict[str, Any]]:
        return [
            {
                "position": position,
                "as_shown": as_shown.estimate(),
                "shuffled": shuffled.estimate() if _rests_on_enough(shuffled) else None,
            }
            for position, (as_shown, shuffled) in sorted(self._rates.items())
        ]


def _rests_on_enough(rate: Ratio) -> bool:
    """Until enough lists were really shuffled, reweighting only hands back the rates as shown."""
    return rate.visitors >= FEWEST_VISITORS and rate.x**2 / rate.xx * rate.value >= FEWEST_EFFECTIVE_CLICKS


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
