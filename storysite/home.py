"""The data folder."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def prepare(home: Path) -> Path:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("broker", "models", "uploads"):
            (home / name).mkdir(exist_ok=True)
    except OSError as error:
        raise SystemExit(
            f"Cannot use {home} for data ({error.strerror}). Set STORYSITE_HOME to a writable folder."
        ) from error
    return home


@contextmanager
def exclusively(home: Path) -> Iterator[None]:
    """Keep processes that start together from setting up the same thing twice."""
    with (home / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def secret_key(home: Path) -> str:
    """This installation's key, generated on first use."""
    path = home / "secret_key"
    if not path.exists():
        with exclusively(home):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text().strip()
