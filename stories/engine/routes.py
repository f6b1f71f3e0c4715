"""Where a walk from a page gets to, and from where it gets to a page, in a time that no corpus lengthens."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from stories.engine.arrays import best, gather, joined, row, summed
from stories.engine.model import StoryModel
from stories.engine.story import Page

FRONTIER = 50
STEPS_PER_PAGE = 50

Mass = tuple[np.ndarray, np.ndarray]  # Rows, and the chance at each.


def walk_from(model: StoryModel, page: Page) -> Iterator[Mass]:
    """The chance of standing on each page after one step, after two, and so on."""
    return _walk(model.routes.forward, page)


def walk_to(model: StoryModel, page: Page) -> Iterator[Mass]:
    """Backward messages: each page's chance of standing on `page` after one step, after two, and so on."""
    return _walk(model.routes.backward, page)


def total(steps: Sequence[Mass]) -> Mass:
    """The chance of standing on each page at any of the steps. Its rows are sorted."""
    return summed(
        joined((rows for rows, _ in steps), np.int32), joined((mass for _, mass in steps), np.float32)
    )


def _walk(steps: csr_array, page: Page) -> Iterator[Mass]:
    rows, chances = row(steps, page.row) if page.row >= 0 else page.near
    while True:
        yield rows, chances
        kept = best(chances, FRONTIER)
        rows, chances = summed(*gather(steps, rows[kept], chances[kept], STEPS_PER_PAGE))
