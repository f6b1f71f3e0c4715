"""Intervals and tests in which the visitor is the unit, as one visitor's lists are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import TypedDict

from scipy.special import chdtrc, stdtrit

ALPHA = 0.05
FEWEST_VISITORS = 20  # With fewer, the interval's approximation is not to be trusted.


class Estimate(TypedDict):
    value: float
    margin: float | None  # Half the width of the interval, where one can be given.
    visitors: int


@dataclass
class Ratio:
    """Σy / Σx over visitors, such as clicks over lists, in constant memory."""

    visitors: int = 0
    x: float = 0
    y: float = 0
    xx: float = 0
    xy: float = 0
    yy: float = 0

    def add(self, y: float, x: float) -> None:
        if x:
            self.visitors += 1
            self.x += x
            self.y += y
            self.xx += x * x
            self.xy += x * y
            self.yy += y * y

    @property
    def value(self) -> float:
        return self.y / self.x

    @property
    def variance(self) -> float:
        """By the delta method: n / (n - 1) · Σ(y - value · x)² / (Σx)²."""
        residuals = self.yy - 2 * self.value * self.xy + self.value**2 * self.xx
        if residuals <= 1e-12 * self.yy:  # All visitors are alike, but for rounding.
            return 0
        return residuals / self.x**2 * self.visitors / (self.visitors - 1)

    def estimate(self, scale: float = 1, least_variance: float = 0) -> Estimate | None:
        if not self.visitors:
            return None
        variance = max(scale**2 * self.variance, least_variance)
        return _estimate(scale * self.value, variance, self.visitors, ALPHA)


def difference(arm: Ratio, control: Ratio, comparisons: int) -> Estimate | None:
    """`arm` less `control`, widened by Bonferroni's rule for the number of arms that are compared."""
    if not (visitors := min(arm.visitors, control.visitors)):
        return None
    return _estimate(
        arm.value - control.value, arm.variance + control.variance, visitors, ALPHA / comparisons
    )


def excludes_zero(estimate: Estimate | None) -> bool:
    return bool(estimate and estimate["margin"] and abs(estimate["value"]) > estimate["margin"])


def split_p_value(visitors: Sequence[int], weights: Sequence[int]) -> float:
    """How likely a split this far from the weights is, by Pearson's χ²."""
    if len(visitors) < 2 or sum(visitors) < FEWEST_VISITORS:
        return 1
    expected = [sum(visitors) * weight / sum(weights) for weight in weights]
    chi_squared = sum((seen - due) ** 2 / due for seen, due in zip(visitors, expected, strict=True))
    return float(chdtrc(len(visitors) - 1, chi_squared))


def _estimate(value: float, variance: float, visitors: int, alpha: float) -> Estimate:
    margin = None
    if variance and visitors >= FEWEST_VISITORS:
        margin = float(stdtrit(visitors - 1, 1 - alpha / 2)) * sqrt(variance)
    return {"value": value, "margin": margin, "visitors": visitors}
