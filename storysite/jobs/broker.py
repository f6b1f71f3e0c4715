"""Kombu's filesystem transport, made to survive a message that was never written whole."""

from contextlib import suppress
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # A full disk leaves empty files, and each would end the worker. The next sweep makes up for them.
        while True:
            with suppress(ValueError):
                return super()._get(queue)


class Transport(filesystem.Transport):
    Channel = Channel
