"""One request limit for anonymous clients, on pages as on the API."""

import ipaddress
import logging
from collections.abc import Callable
from http import HTTPStatus
from threading import Lock
from time import monotonic, time
from uuid import uuid4

import limits
from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from limits.errors import StorageError
from limits.strategies import FixedWindowRateLimiter
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]
REDIS_RETRY_SECONDS = 10


def client_key(request: HttpRequest) -> str:
    """A keyed hash of the client's address, which itself is never stored.

    Each trusted proxy appends one address to X-Forwarded-For. Anything before those is the client's
    own claim, and is ignored.
    """
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [hop.strip() for hop in forwarded if hop] + [request.META.get("REMOTE_ADDR", "")]
    return salted_hmac(__name__, _network(hops[-1 - settings.STORYSITE_PROXIES :][0])).hexdigest()


def _network(address: str) -> str:
    """An IPv6 client holds a whole /64."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.packed[:8].hex())


class Limiter:
    """Counts in Redis where there is one, and in this process while there is none."""

    def __init__(self, rate: str, redis_url: str) -> None:
        self.rate = limits.parse(rate)
        # Not the memory storage of `limits`, which starts a thread to go over every client each 10 ms.
        self.windows, self.lock = LocMemCache(str(uuid4()), {"OPTIONS": {"MAX_ENTRIES": 100_000}}), Lock()
        self.shared, self.redis_down_until = None, 0.0
        if redis_url:
            timeouts = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
            storage = limits.storage.RedisStorage(redis_url, wrap_exceptions=True, **timeouts)  # type: ignore[arg-type]
            self.shared = FixedWindowRateLimiter(storage)

    def seconds_to_wait(self, key: str) -> int:
        until = self._refused_until(key)
        return max(1, round(until - time())) if until else 0

    def _refused_until(self, key: str) -> float | None:
        if self.shared and monotonic() >= self.redis_down_until:
            try:
                is_allowed = self.shared.hit(self.rate, key)
                return None if is_allowed else self.shared.get_window_stats(self.rate, key).reset_time
            except StorageError:
                logger.warning("Redis does not answer; each web process limits requests by itself.")
                self.redis_down_until = monotonic() + REDIS_RETRY_SECONDS
        with self.lock:
            hits, end = self.windows.get(key) or (0, time() + self.rate.get_expiry())
            self.windows.set(key, (hits + 1, end), end - time())
        return end if hits >= self.rate.amount else None


def limit_anonymous_requests(get_response: View) -> View:
    limiter = Limiter(settings.STORYSITE_ANON_RATE, settings.REDIS_URL)

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return get_response(request)
        wait = limiter.seconds_to_wait(client_key(request))
        # Asked last, so that only a client over the limit costs a query.
        if not wait or _is_signed_in(request):
            return get_response(request)
        status = HTTPStatus.TOO_MANY_REQUESTS
        response: HttpResponse
        if request.path.startswith("/api/"):
            response = JsonResponse({"detail": f"Too many requests. Wait {wait} s."}, status=status)
        else:
            response = render(request, "429.html", {"seconds": wait}, status=status)
        response["Retry-After"] = wait
        return response

    return middleware


def _is_signed_in(request: HttpRequest) -> bool:
    try:
        return request.user.is_authenticated or bool(TokenAuthentication().authenticate(request))  # type: ignore[arg-type]
    except AuthenticationFailed:
        return False
