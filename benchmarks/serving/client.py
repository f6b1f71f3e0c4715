"""An HTTP client that costs next to nothing. A library's overhead would flatter every ratio."""

import json
import re
import socket
import time
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

AGENT = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36"
CSRF = "c" * 32


class Answer(NamedTuple):
    seconds: float
    head: str
    body: bytes

    @property
    def location(self) -> str:
        return re.findall(r"\nLocation: ([^\r#]+)", self.head)[0]


class Client:
    """One visitor, on one connection."""

    def __init__(self, port: int) -> None:
        self.port, self.cookies, self.last_used = port, {"csrftoken": CSRF}, 0.0

    def get(self, path: str, **query: Any) -> Answer:
        return self._send("GET", f"{quote(path, safe='/%?=')}{'?' * bool(query)}{urlencode(query)}")

    def post(self, path: str, **form: Any) -> Answer:
        body = urlencode(form | {"csrfmiddlewaretoken": self.cookies["csrftoken"]})
        return self._send("POST", quote(path, safe="/%"), "application/x-www-form-urlencoded", body)

    def call(self, path: str, **body: Any) -> Answer:
        return self._send("POST", path, "application/json", json.dumps(body))

    def _send(self, method: str, path: str, kind: str = "text/plain", body: str = "") -> Answer:
        if time.monotonic() - self.last_used > 1:  # Gunicorn closes an idle connection.
            self.stream = socket.create_connection(("127.0.0.1", self.port)).makefile("rwb")
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = f"Host: localhost\r\nUser-Agent: {AGENT}\r\nCookie: {cookies}\r\nContent-Type: {kind}"
        message = f"{method} {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        started = time.perf_counter()
        self.stream.write(message.encode())
        self.stream.flush()
        head = b"".join(iter(self._line, b"\r\n")).decode()
        content = self.stream.read(int(re.findall(r"Content-Length: (\d+)|$", head)[0] or 0))
        seconds = time.perf_counter() - started
        if head[9] not in "23" or "chunked" in head:
            raise RuntimeError(f"{method} {path}: {head}")
        self.cookies |= dict(re.findall(r"Set-Cookie: +(\w+)=([^;]+)", head))
        self.last_used = time.monotonic()
        return Answer(seconds, head, content)

    def _line(self) -> bytes:
        if line := self.stream.readline():
            return line
        raise ConnectionError("The server hung up.")
