"""Progress bars for commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from storysite.jobs.runner import Progress


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """One bar on standard error that starts again with each stage. Silent unless that is a terminal."""
    with tqdm(desc=label, disable=None, leave=False) as bar:
        current = ""

        def show(stage: str, done: int, total: int) -> None:
            nonlocal current
            if bar.disable:
                return
            if stage != current:
                current = stage
                bar.set_description(f"{label}: {stage}", refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        yield show
