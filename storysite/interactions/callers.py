"""Who is asking: a signed random id, in a cookie on pages and a `visitor` token in the API."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from crawlerdetect import CrawlerDetect
from django.conf import settings
from django.core import signing
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.functional import cached_property
from rest_framework.request import Request

from storysite.interactions.models import Traffic, Visitor
from storysite.prepared import prepared

COOKIE = "visitor"
COOKIE_AGE = timedelta(days=365)

_crawlers = CrawlerDetect()
# The API is meant for programs, so only one that calls itself a crawler counts as a bot there.
_SELF_DECLARED_CRAWLER = re.compile("bot|crawl|spider", re.IGNORECASE)
_PURPOSE_HEADERS = ("Sec-Purpose", "Purpose", "X-Moz")


@prepared
def _opt_outs(visitor_id: str) -> QuerySet:
    return Visitor.objects.filter(id=visitor_id, opted_out=True).values_list("opted_out")


@dataclass(frozen=True)
class Caller:
    id: UUID
    returning: bool  # It sent its id back.
    traffic: Traffic = Traffic.HUMAN
    keeps_cookies: bool = True
    privacy_control: bool = False
    prefetching: bool = False  # The browser asks ahead of time, and the visitor may never look.
    sent_token: str = ""

    @property
    def token(self) -> str:
        return self.sent_token or signing.Signer(salt=COOKIE).sign(self.id.hex)

    @property
    def logged_id(self) -> UUID | None:
        """A page hands a newcomer a cookie; an API caller is nobody until it sends its token back."""
        return self.id if self.returning or self.keeps_cookies else None

    @cached_property
    def opted_out(self) -> bool:
        return self.privacy_control or (self.returning and bool(_opt_outs(self.id.hex)))

    @property
    def is_logged(self) -> bool:
        return not (self.prefetching or self.opted_out)


def page_caller(request: HttpRequest) -> Caller:
    """The visitor behind a page request. The response then carries their cookie."""
    if "caller" not in vars(request):
        is_bot = _crawlers.is_crawler(request.headers.get("User-Agent", "")[:500])
        vars(request)["caller"] = _identify(request, "", is_bot=is_bot, keeps_cookies=True)
    return vars(request)["caller"]


def api_caller(request: Request, token: str = "") -> Caller:
    is_bot = bool(_SELF_DECLARED_CRAWLER.search(request.headers.get("User-Agent", "")))
    return _identify(request, token, is_bot=is_bot, keeps_cookies=False)


def _identify(request: HttpRequest, token: str, *, is_bot: bool, keeps_cookies: bool) -> Caller:
    token = token or request.COOKIES.get(COOKIE, "")
    try:
        known = UUID(signing.Signer(salt=COOKIE).unsign(token))
    except signing.BadSignature:
        known = None
    traffic = Traffic.STAFF if request.user.is_staff else Traffic.BOT if is_bot else Traffic.HUMAN
    return Caller(
        known or uuid4(),
        returning=bool(known),
        traffic=traffic,
        keeps_cookies=keeps_cookies,
        privacy_control=request.headers.get("Sec-GPC") == "1",
        prefetching=any("prefetch" in request.headers.get(name, "") for name in _PURPOSE_HEADERS),
        sent_token=token if known else "",
    )


def remember_visitors(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if caller := vars(request).get("caller"):
            patch_cache_control(response, private=True)
            if caller.prefetching:  # It was not logged, so the real visit has to ask again.
                patch_cache_control(response, no_store=True)
            if not caller.returning:
                secure = settings.SESSION_COOKIE_SECURE
                response.set_cookie(
                    COOKIE, caller.token, COOKIE_AGE, secure=secure, httponly=True, samesite="Lax"
                )
        return response

    return middleware
