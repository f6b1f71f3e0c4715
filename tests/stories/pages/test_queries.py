"""Each page costs a fixed number of queries, however long the story or the list."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stories.models import KeptStory


@pytest.mark.parametrize("length", [2, 6])
def test_each_page_has_a_fixed_query_count(tab, length):
    page = tab.url
    for _step in range(length - 1):
        step = tab.choose(tab.offers[0]).url
        kept = tab.another().press("Finish").press("Share by link").url
    KeptStory.objects.update(is_approved=True)
    tab.open(page).choose(tab.offers[1])
    chain = tab.open(f"/read/京/bridge/?start=清水寺&goal=茶道&length={length}").url
    expected = {
        "/": 4,
        "/read/京/": 7,
        "/read/京/pages/": 4,
        "/read/京/search/?q=茶": 4,
        "/read/京/titles/?q=茶": 2,
        "/read/京/bridge/": 1,
        "/read/京/dots.svg": 1,
        "/stories/": 5,
        "/sitemap-pages.xml": 3,
        page: 14,
        step: 12,
        f"{step}pictures/?around=1.2": 6,
        chain: 8,
        kept: 5,
        f"{kept}download/": 4,
    }
    counted = {}
    for address in expected:
        tab.open(address)  # The first request after an edit fills the caches.
        with CaptureQueriesContext(connection) as queries:
            tab.open(address)
        counted[address] = sum("SAVEPOINT" not in str(query["sql"]) for query in queries)
    assert counted == expected
