import pytest

from tests.services import Postgres, Redis, find
from tests.system.processes import Site, articles


def running(service):
    if not find(service.program):
        pytest.skip(f"needs {service.program}")
    return service()


@pytest.fixture
def postgres():
    with running(Postgres) as server:
        yield server


@pytest.fixture
def redis():
    with running(Redis) as server:
        yield server


@pytest.fixture
def small_site(tmp_path):
    """SQLite and the filesystem broker, with a trained corpus and nothing running yet."""
    with Site(tmp_path) as site:
        yield stocked(site)


@pytest.fixture
def large_site(tmp_path, postgres, redis):
    """The same on Postgres and Redis."""
    with Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as site:
        yield stocked(site)


@pytest.fixture(params=["small_site", "large_site"])
def site(request):
    return request.getfixturevalue(request.param)


def stocked(site):
    site.import_records(articles(30))
    site.manage("train")
    return site
