"""Where a chart's marks go, as percentages of its plot. The templates draw them in SVG."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import NamedTuple, Self

from storysite.interactions.analysis.statistics import Estimate


class Mark(NamedTuple):
    value: str
    interval: str  # Empty where there is none.
    at: str
    low: str
    high: str


@dataclass(frozen=True)
class Scale:
    """An axis from zero, in round steps."""

    step: float
    steps: int
    is_share: bool

    @classmethod
    def fitting(cls, estimates: Iterable[Estimate | None], *, is_share: bool = False) -> Self:
        top = max((each["value"] + (each["margin"] or 0) for each in estimates if each), default=0) or 1
        top = min(top, 1) if is_share else top
        unit = 10.0 ** floor(log10(top / 5))
        step = next(unit * factor for factor in (1, 2, 5, 10) if 5 * unit * factor >= top)
        return cls(step, ceil(round(top / step, 9)), is_share)

    @cached_property
    def ticks(self) -> list[tuple[str, str]]:
        values = [self.step * count for count in range(self.steps + 1)]
        return [(self._place(v), f"{100 * v:g}%" if self.is_share else f"{v:g}") for v in values]

    @cached_property
    def grid(self) -> str:
        """A path for a view box 100 wide and 1 high."""
        return "".join(f"M{at.rstrip('%')} 0v1" for at, _label in self.ticks)

    def mark(self, estimate: Estimate | None) -> Mark | None:
        if estimate is None:
            return None
        value, margin = estimate["value"], estimate["margin"] or 0
        low, high = max(value - margin, 0), min(value + margin, 1) if self.is_share else value + margin
        interval = f"{self._spell(low)} – {self._spell(high)}" if margin else ""
        return Mark(self._spell(value), interval, *map(self._place, (value, low, high)))

    def change(self, estimate: Estimate | None) -> str:
        if estimate is None:
            return ""
        spelt = self._spell(estimate["value"], sign="+")
        spelt += f" ± {self._spell(estimate['margin'])}" if estimate["margin"] else ""
        return f"{spelt.replace('%', '')} pt" if self.is_share else spelt

    def _place(self, value: float) -> str:
        return f"{value / (self.step * self.steps):.2%}"

    def _spell(self, value: float, sign: str = "") -> str:
        if self.is_share:
            return f"{value:{sign}.1%}"
        return f"{value:{sign},.{max(0, 1 - floor(log10(self.step)) + (self.step >= 1))}f}"
