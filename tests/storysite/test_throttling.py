import socket
import time
from uuid import uuid4

import pytest
from rest_framework.authtoken.models import Token

from storysite.throttling import Limiter

PAGE, API = "/admin/login/", "/api/v1/reactions/"


@pytest.fixture
def refused(client, db, settings):
    """Whether the third of three requests from a client that no other test uses is refused."""
    settings.STORYSITE_ANON_RATE = "2/hour"
    network = f"2001:db8:{uuid4().hex[:4]}:{uuid4().hex[:4]}"

    def refused(address, headers=lambda number, client: {}):
        for number in range(3):
            origin = f"{network}::{number}"
            response = client.get(address, **{"REMOTE_ADDR": origin} | headers(number, origin))
        return response.status_code == 429 and int(response["Retry-After"]) > 0

    return refused


@pytest.mark.parametrize(("address", "limited"), [(PAGE, True), (API, True), ("/healthz", False)])
def test_pages_and_the_api_are_limited_alike(refused, address, limited):
    assert refused(address) is limited


def test_a_forged_header_does_not_dodge_the_limit(refused):
    assert refused(API, lambda number, client: {"HTTP_X_FORWARDED_FOR": f"192.0.2.{number}"})


def test_behind_a_proxy_only_its_own_word_counts(refused, settings):
    settings.STORYSITE_PROXIES = 1

    def proxied(forwarded):
        return {"REMOTE_ADDR": "127.0.0.1", "HTTP_X_FORWARDED_FOR": forwarded}

    assert refused(API, lambda number, client: proxied(f"192.0.2.{number}, {client}"))
    assert not refused(API, lambda number, client: proxied(f"2001:db8:{uuid4().hex[:4]}:{number}::1"))


def test_only_a_real_token_lifts_the_limit(refused, admin_user):
    token = Token.objects.create(user=admin_user)
    assert not refused(API, lambda number, client: {"HTTP_AUTHORIZATION": f"Token {token}"})
    assert refused(API, lambda number, client: {"HTTP_AUTHORIZATION": "Token guess"})


def test_each_clients_window_opens_again_when_it_has_run_out(monkeypatch):
    limiter, start = Limiter("2/minute", ""), time.time()

    def wait_at(seconds, client):
        for clock in ("time.time", "storysite.throttling.time"):
            monkeypatch.setattr(clock, lambda: start + seconds)
        return limiter.seconds_to_wait(client)

    assert [wait_at(0, "a"), wait_at(10, "a"), wait_at(20, "a"), wait_at(20, "b")] == [0, 0, 40, 0]
    assert [wait_at(59, "a"), wait_at(61, "a")] == [1, 0]


def test_the_limit_holds_while_redis_is_down():
    with socket.socket() as unanswering:
        unanswering.bind(("127.0.0.1", 0))
        limiter = Limiter("1/hour", f"redis://127.0.0.1:{unanswering.getsockname()[1]}")
        assert [limiter.seconds_to_wait("someone") > 0 for _ in range(2)] == [False, True]


def test_guessing_passwords_locks_that_client_out(client, admin_user, settings):
    def log_in(password, origin):
        return client.post(PAGE, {"username": "admin", "password": password}, REMOTE_ADDR=origin).status_code

    for _ in range(settings.AXES_FAILURE_LIMIT):
        log_in("guess", "192.0.2.1")
    assert log_in("password", "192.0.2.1") == 429
    assert log_in("password", "192.0.2.2") == 302
