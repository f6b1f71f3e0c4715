"""Fetching from the web for editors: politely, within limits, and never from the operator's own network."""

import io
import os
import queue
import threading
import time
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from django.conf import settings
from protego import Protego
from requests.adapters import HTTPAdapter
from requests_hardened.ip_filter import InvalidIPAddress
from requests_hardened.ip_filter_adapter import IPFilterAdapter

from corpora.readers import limits
from corpora.readers.refusals import Unreadable, too_large
from corpora.readers.refusals import gettext_noop as _
from corpora.readers.values import is_web_address

AGENT = "storysite"
RESPONSE_BYTES = 50 * limits.MEGABYTE  # As large as a sitemap may be.
RESPONSE_SECONDS = 30.0
MOST_REDIRECTS = 5
LONGEST_CRAWL_DELAY = 30

_ROBOTS_BYTES = 512_000


class Page(NamedTuple):
    url: str
    status: int
    media_type: str
    location: str
    body: bytes


class Fetcher:
    """Remembers each site's robots.txt for the length of one import."""

    def __init__(self) -> None:
        self._robots: dict[str, Protego | Unreadable] = {}

    def get(self, url: str) -> Page:
        page = self._follow(url, obey_robots=True)
        if page.status != 200:
            raise Unreadable(_("The server answered with status %(status)s."), status=page.status)
        return page

    def _follow(self, url: str, *, obey_robots: bool) -> Page:
        try:
            for _hop in range(MOST_REDIRECTS + 1):
                if not is_web_address(url) or "@" in urlsplit(url).netloc:
                    raise Unreadable(_("Only http:// and https:// addresses without a login are fetched."))
                if obey_robots:
                    self._ask_robots(url)
                page = _get_in_time(url)
                if not page.location:
                    return page
                url = urljoin(url, page.location)
        except Unreadable:
            raise
        except InvalidIPAddress as error:
            message = _("%(host)s is a private address. The operator can allow it in %(setting)s.")
            raise Unreadable(
                message, host=urlsplit(url).netloc, setting="STORYSITE_ALLOWED_FETCH_HOSTS"
            ) from error
        except requests.exceptions.SSLError as error:
            message = _("The site's certificate cannot be trusted, or it does not speak HTTPS.")
            raise Unreadable(message) from error
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError) as error:
            raise _too_slow() from error
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise Unreadable(_("It cannot be fetched: %(error)s"), error=error) from error
        raise Unreadable(_("It redirects more than %(limit)s times."), limit=MOST_REDIRECTS)

    def _ask_robots(self, url: str) -> None:
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            try:
                self._robots[address] = self._read_robots(address)
            except Unreadable as cause:
                self._robots[address] = cause
        rules = self._robots[address]
        if isinstance(rules, Unreadable):
            raise rules.with_traceback(None)
        if not rules.can_fetch(url, AGENT):
            raise Unreadable(_("The site's robots.txt forbids fetching it."))
        time.sleep(min(rules.crawl_delay(AGENT) or 0, LONGEST_CRAWL_DELAY))

    def _read_robots(self, address: str) -> Protego:
        """RFC 9309: a missing file allows everything, and a server error nothing."""
        page = self._follow(address, obey_robots=False)
        if page.status >= 500 or page.status == 429:
            raise Unreadable(_("The site's robots.txt answered with status %(status)s."), status=page.status)
        return Protego.parse(
            page.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace") if page.status == 200 else ""
        )


def _get_in_time(url: str) -> Page:
    """A socket's timeout starts again with every byte, so only a second thread can bound the whole."""
    answer: queue.SimpleQueue[Page | Exception] = queue.SimpleQueue()

    def get() -> None:
        try:
            answer.put(_get(url))
        except Exception as error:
            answer.put(error)

    threading.Thread(target=get, daemon=True).start()
    try:
        page = answer.get(timeout=RESPONSE_SECONDS)
    except queue.Empty:
        raise _too_slow() from None
    if isinstance(page, Exception):
        raise page
    return page


def _get(url: str) -> Page:
    # No session: it would take proxies and passwords from the environment, and read a redirect's whole body.
    request = requests.Request("GET", url, {"User-Agent": AGENT, "Accept-Encoding": "gzip"}).prepare()
    target = urlsplit(str(request.url))
    is_allowed = {target.hostname, target.netloc} & set(
        map(str.lower, settings.STORYSITE_ALLOWED_FETCH_HOSTS)
    )
    adapter = HTTPAdapter() if is_allowed else IPFilterAdapter(is_https_proto=target.scheme == "https")
    deadline = time.monotonic() + RESPONSE_SECONDS
    body = io.BytesIO()
    authorities = os.environ.get("REQUESTS_CA_BUNDLE") or True
    with (
        closing(adapter),
        adapter.send(request, stream=True, timeout=RESPONSE_SECONDS, verify=authorities) as response,
    ):
        while response.status_code == 200 and (block := response.raw.read1(2**16, decode_content=True)):
            body.write(block)
            if body.tell() > RESPONSE_BYTES:
                raise too_large(RESPONSE_BYTES)
            if time.monotonic() > deadline:
                raise _too_slow()
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    location = response.headers["Location"].encode("latin-1").decode() if response.is_redirect else ""
    return Page(url, response.status_code, media_type, location, body.getvalue())


def _too_slow() -> Unreadable:
    return Unreadable(_("The server took more than %(limit)s seconds."), limit=f"{RESPONSE_SECONDS:g}")
