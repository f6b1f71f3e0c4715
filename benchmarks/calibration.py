"""Whether the dashboard's statistics are right, on simulated visitors whose preferences are known.

Assignment, exploration and the analysis are the site's own. Only the corpus and the log are in memory.
"""

import argparse
import os
from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from uuid import UUID

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "storysite.settings")
django.setup()

from stories.engine.exploration import arrange  # noqa: E402
from stories.replay import within_pool  # noqa: E402
from stories.simulation import Reader  # noqa: E402
from storysite.interactions.analysis.history import Entry, History  # noqa: E402
from storysite.interactions.analysis.summary import summarise  # noqa: E402
from storysite.interactions.assignment import draw  # noqa: E402
from storysite.interactions.models import Arm, Impression, Reaction, Shown  # noqa: E402

PAGES, LENGTH, POOL = 40, 4, 12
ORDER_NOISE = {"keen": 0.05, "fair": 0.15, "poor": 1.0}


class World:
    """Each page has a pool of successors with known appeals, which three methods rank well or badly."""

    def __init__(self, seed: int, *, one_click: bool = False) -> None:
        self.rng, self.one_click = np.random.default_rng(seed), one_click
        self.shuffler = Random(seed)
        self.appeals = self.rng.beta(2, 3, (PAGES, POOL))
        self.rankings = {
            method: np.argsort(-self.appeals + self.rng.normal(0, noise, (PAGES, POOL))).astype(str).tolist()
            for method, noise in ORDER_NOISE.items()
        }

    def true_clicks_per_list(self, method: str) -> float:
        appeals = [
            self._appeals(page, ranking[:LENGTH]) for page, ranking in enumerate(self.rankings[method])
        ]
        eagerness = (np.arange(50) + 0.5) / 50
        chances = np.array([[Reader(e, self.rng).chances(row) for row in appeals] for e in eagerness])
        return float((1 - (1 - chances).prod(-1) if self.one_click else chances.sum(-1)).mean())

    def visit(self, method: str, share: float, targets: Sequence[str] = ()) -> list[Entry]:
        reader = Reader.drawn(self.rng)
        pages = self.rng.integers(PAGES, size=self.rng.geometric(0.2))
        return [self._entry(reader, page, method, share, targets) for page in pages]

    def _appeals(self, page: int, items: Sequence[str]) -> list[float]:
        return [float(self.appeals[page, int(item)]) for item in items]

    def _entry(self, reader: Reader, page: int, method: str, share: float, targets: Sequence[str]) -> Entry:
        pool = self.rankings[method][page]
        arranged = arrange(0, POOL, LENGTH, share, self.shuffler)
        items = [pool[rank] for rank in arranged.ranks]
        shown = [Shown(item, at + 1, 0, arranged.propensities[at]) for at, item in enumerate(items)]
        clicks = reader.clicks(self._appeals(page, items))[: 1 if self.one_click else None]
        others = {name: within_pool(self.rankings[name][page], pool, 0, LENGTH, share) for name in targets}
        return Entry(
            Impression.Kind.NEXT,
            shown,
            context={"pool": pool} if share else {},
            reactions=[(Reaction.Kind.CLICK, items[at], None) for at in clicks],
            agreements={name: other.agreement(shown) for name, other in others.items()},
        )


def experiment(seed: int, methods: tuple[str, str], visitors: int) -> dict[str, bool]:
    """Whether click-through differs between two arms: by the dashboard, and by a test over lists."""
    world = World(seed)
    arms = [Arm(pk=pk, experiment_id=seed, method=method) for pk, method in enumerate(methods)]
    assigned = [draw(arms, UUID(bytes=world.rng.bytes(16))) for _ in range(visitors)]
    histories = [History(arm.pk, world.visit(arm.method, 0)) for arm in assigned]
    figures = summarise(histories, arms)
    first, second = (
        np.array([bool(entry.reactions) for h in histories if h.arm == arm.pk for entry in h.entries])
        for arm in arms
    )
    z = (first.mean() - second.mean()) / sqrt(first.var() / len(first) + second.var() / len(second))
    return {
        "differs": figures["measures"]["click_through"][1]["significant"],
        "differs, taking lists as independent": abs(z) > 1.96,
        "uneven split": figures["uneven"],
    }


def off_policy(seed: int, visitors: int, share: float, *, one_click: bool = False) -> dict[str, float]:
    """Whether the intervals for other methods cover their true value, where the dashboard gives them."""
    world, targets = World(seed, one_click=one_click), ["keen", "poor"]
    histories = (History(None, world.visit("fair", share, targets)) for _ in range(visitors))
    figures = summarise(histories)["other_methods"]
    outcome: dict[str, float] = {}
    for row in figures["methods"]:
        method, truth = row["method"], world.true_clicks_per_list(row["method"])
        outcome[f"{method}: estimated"] = "problem" not in row
        estimates = {name: row.get(name) for name in ("ips", "self_normalised")} | {
            "logged": figures["logged"]
        }
        for name, estimate in estimates.items():
            if estimate:
                outcome[f"{method}: {name} covers"] = abs(estimate["value"] - truth) <= estimate["margin"]
                outcome[f"{method}: {name} / truth"] = estimate["value"] / truth
    return outcome


def rates(trial: Callable[[int], dict], runs: int) -> dict[str, float]:
    outcomes = [trial(seed) for seed in range(runs)]
    names = sorted({name for outcome in outcomes for name in outcome})
    return {
        name: float(np.mean([outcome[name] for outcome in outcomes if name in outcome])) for name in names
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    studies: dict[str, tuple[Callable[[int], dict], int]] = {
        "Identical arms, 300 visitors": (lambda seed: experiment(seed, ("fair", "fair"), 300), 5 * runs),
        "Poor against keen, 600 visitors": (lambda seed: experiment(seed, ("poor", "keen"), 600), runs),
        "Off-policy, 30% shuffled, 600 visitors": (lambda seed: off_policy(seed, 600, 0.3), runs),
        "Off-policy, 5% shuffled, 1,000 visitors": (lambda seed: off_policy(seed, 1000, 0.05), runs),
        "Off-policy, 30% shuffled, 600 visitors who stop at their first click": (
            lambda seed: off_policy(seed, 600, 0.3, one_click=True),
            runs,
        ),
    }
    for title, (trial, count) in studies.items():
        print(f"{title}, {count} runs")
        for name, rate in rates(trial, count).items():
            print(f"  {name:40} {rate:.3f}", flush=True)


if __name__ == "__main__":
    main()
