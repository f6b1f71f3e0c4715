"""Keeping a few child processes alive until told to stop."""

import logging
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import Self

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5
CHECK_SECONDS = 0.5
RESTART_SECONDS = 2


class Supervisor:
    """Starts `commands` on entry and stops them on exit. SIGTERM and a hang-up count as Ctrl-C."""

    def __init__(self, commands: Mapping[str, Sequence[str]]) -> None:
        self.commands = commands
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        self.stopping = False

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._ask_to_stop)
        for name in self.commands:
            self._start(name)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        for child in self.children.values():
            child.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in self.children.values():
            try:
                child.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                child.kill()  # A worker in mid-job: the next one takes the job up again.
                child.wait()

    def watch(self) -> None:
        while not self.stopping:
            for name, child in self.children.items():
                if child.poll() is not None:
                    time.sleep(RESTART_SECONDS)
                    if not self.stopping:
                        logger.error(
                            "The %s ended with status %s; starting it again.", name, child.returncode
                        )
                        self._start(name)
            time.sleep(CHECK_SECONDS)

    def _start(self, name: str) -> None:
        self.children[name] = subprocess.Popen(self.commands[name], stdin=subprocess.DEVNULL)

    def _ask_to_stop(self, *_signal: object) -> None:
        self.stopping = True
