"""All of a dashboard's figures, in one pass over visitors."""

from collections.abc import Iterable, Sequence
from typing import Any

from storysite.interactions.analysis.counterfactual import OtherMethods, PositionBias
from storysite.interactions.analysis.history import History
from storysite.interactions.analysis.measures import MEASURES
from storysite.interactions.analysis.statistics import Ratio, difference, excludes_zero, split_p_value
from storysite.interactions.models import Arm, Impression

UNEVEN_BELOW = 0.001  # Strict, because the split is tested again at every look.


class _Group:
    def __init__(self, name: str = "", weight: int = 1) -> None:
        self.name, self.weight = name, weight
        self.visitors = self.lists = 0
        self.ratios = {key: Ratio() for key in MEASURES}

    def add(self, history: History) -> None:
        self.visitors += 1
        self.lists += sum(entry.kind != Impression.Kind.DIRECT for entry in history.entries)
        for key, measure in MEASURES.items():
            self.ratios[key].add(*measure.of(history.entries))


def summarise(histories: Iterable[History], arms: Sequence[Arm] = ()) -> dict[str, Any]:
    """The first arm is the control. With no arms, all visitors are one group."""
    by_arm: dict[int | None, _Group] = {arm.pk: _Group(arm.name, arm.weight) for arm in arms}
    groups = list(by_arm.values()) or [_Group()]
    positions, others = PositionBias(), OtherMethods()
    for history in histories:
        (by_arm[history.arm] if arms else groups[0]).add(history)
        positions.add(history.entries)
        others.add(history.entries)
    visitors, weights = [group.visitors for group in groups], [group.weight for group in groups]
    return {
        "visitors": sum(visitors),
        "lists": sum(group.lists for group in groups),
        "arms": [
            {"name": g.name, "visitors": g.visitors, "lists": g.lists, "due": g.weight / sum(weights)}
            for g in by_arm.values()
        ],
        "uneven": split_p_value(visitors, weights) < UNEVEN_BELOW,
        "measures": {key: _compared(key, groups) for key in MEASURES if any(g.ratios[key].x for g in groups)},
        "positions": positions.figures(),
        "other_methods": others.figures(),
    }


def _compared(key: str, groups: Sequence[_Group]) -> list[dict[str, Any]]:
    """A row for each group, set against the first one that has this measure."""
    control, *rest = measured = [group for group in groups if group.ratios[key].x]
    changes = {group: difference(group.ratios[key], control.ratios[key], len(measured) - 1) for group in rest}
    return [
        {
            "arm": group.name,
            "estimate": group.ratios[key].estimate(),
            "is_control": group is control,
            "change": changes.get(group),
            "significant": excludes_zero(changes.get(group)),
        }
        for group in groups
    ]
